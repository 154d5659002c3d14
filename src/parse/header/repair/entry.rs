//! An entry of the header that does not parse, and what is found out about it.

use super::Fault;
use super::key_line::KeyLine;
use crate::base::text::Span;
use crate::findings::{Edit, Fix, apply_edits};
use crate::parse::header::comments::without_comment_lines;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Scalar, Style, Value};

pub struct BrokenEntry<'a> {
    /// The whole file.
    pub text: &'a str,
    /// From the start of the key's line to the next entry.
    pub span: Span,
    pub key: &'a str,
    pub colon: Span,
    /// As typed, without the blank space around it and the comment lines after it.
    pub value: &'a str,
    /// `None` if the entry parses, but not as the field that it looks like.
    pub error: Option<yaml::Error>,
}

/// What is wrong with an entry, and the value that its author meant.
pub struct Diagnosis {
    pub fault: Fault,
    pub value: Node,
}

impl<'a> BrokenEntry<'a> {
    pub fn new(text: &'a str, span: Span, line: &KeyLine<'a>, error: Option<yaml::Error>) -> Self {
        let colon = Span::of_slice(text, line.colon);
        Self {
            text,
            span,
            key: line.key,
            colon,
            value: without_comment_lines(&text[colon.end..span.end]),
            error,
        }
    }

    pub fn source(&self) -> &'a str {
        &self.text[self.span.range()]
    }

    pub fn value_span(&self) -> Span {
        Span::of_slice(self.text, self.value)
    }

    /// Whether the value starts on a later line than its key.
    pub fn starts_below_key(&self) -> bool {
        self.text[self.colon.end..self.value_span().start].contains(['\n', '\r'])
    }

    /// The value after `fix`, if the entry is then one valid field. Its spans are not those
    /// of the file.
    pub fn value_after(&self, fix: &Fix) -> Option<Node> {
        let start = self.span.start;
        let relative_to_entry = |edit: &Edit| Edit {
            span: Span::new(edit.span.start - start, edit.span.end - start),
            text: edit.text.clone(),
        };
        let edits: Vec<Edit> = fix.edits.iter().map(relative_to_entry).collect();

        let fixed = yaml::parse_str(&apply_edits(self.source(), &edits)).ok()?;
        match fixed.pairs() {
            [field] => Some(field.value.clone()),
            _ => None,
        }
    }

    /// The diagnosis for an entry whose value becomes `fixed` once `fault` is fixed.
    pub fn diagnosis(&self, fault: Fault, fixed: &Node) -> Diagnosis {
        let value = recovered_node(self.value_span(), fixed.text().map(str::to_owned));
        Diagnosis { fault, value }
    }

    /// The diagnosis where nothing is known but the parser's error.
    pub fn unexplained(&self) -> Diagnosis {
        Diagnosis {
            fault: Fault::unexplained(self.text, self.span, self.error.clone()),
            value: recovered_node(self.value_span(), None),
        }
    }
}

/// A node with the text that was meant, or a broken one if that is not known.
pub fn recovered_node(span: Span, text: Option<String>) -> Node {
    let value = match text {
        Some(text) => Value::Scalar(Scalar {
            text,
            kind: Kind::String,
            style: Style::Recovered,
        }),
        None => Value::Broken,
    };
    Node { span, value }
}
