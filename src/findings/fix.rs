//! The edits that mend a finding.

use crate::base::text::Span;

/// Edits to the file of a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Whether it is sure to keep the author's meaning.
    pub safe: bool,
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub fn safe(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self {
            safe: true,
            title: title.into(),
            edits: vec![Edit {
                span,
                text: text.into(),
            }],
        }
    }

    /// A fix that only `--unsafe-fixes` applies.
    pub fn guessed(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::safe(title, span, text).safe_if(false)
    }

    /// Makes the fix unsafe, unless `sure`.
    pub fn safe_if(self, sure: bool) -> Self {
        Self {
            safe: self.safe && sure,
            ..self
        }
    }
}

/// `text` with `edits` made. They must be sorted and must not overlap.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;

    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}
