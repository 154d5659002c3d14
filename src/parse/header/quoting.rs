//! Fixes that put a value of the header in quotes.

use super::comments::without_trailing_comment;
use super::lines;
use crate::base::text::Span;
use crate::findings::Fix;
use crate::parse::yaml;

/// The help for a value that needs quotes.
pub const HELP: &str = "Put the whole value in quotes.";

/// A fix that makes the value in `span` a string, exactly as typed. Wrapped lines stay wrapped.
pub fn quote_value(text: &str, span: Span) -> Option<Fix> {
    let typed = &text[span.range()];

    // An alias such as `*version` stands for a value that is written elsewhere.
    if typed.starts_with('*') {
        return None;
    }

    Some(Quoted::new(typed)?.fix(span))
}

/// Like `quote_value`, but takes in the rest of the line, up to a comment that is meant as one.
pub fn quote_to_line_end(text: &str, span: Span) -> Option<Fix> {
    let line_end = match lines(text, span.end).next() {
        Some(rest_of_line) => rest_of_line.end,
        None => span.end,
    };
    let value = without_trailing_comment(text[span.start..line_end].trim_end());

    // An indented line that follows may look like a comment and still be more of the text.
    let next_line = text[line_end..].trim_start_matches(['\r', '\n']);
    let may_go_on = next_line.starts_with([' ', '\t']);

    let fix = quote_value(text, Span::at(span.start, value.text.len()))?;
    Some(fix.safe_if(value.is_sure && !may_go_on))
}

/// Text in quotes.
pub(super) struct Quoted {
    /// As it is written in the file.
    source: String,
    /// As YAML reads it, with wrapped lines joined.
    pub value: String,
}

impl Quoted {
    /// `None` if even quotes do not make `text` valid YAML.
    pub fn new(text: &str) -> Option<Self> {
        let text = indent_wrapped_lines(text);
        let source = if text.contains(['"', '\\']) {
            yaml::single_quoted(&text)
        } else {
            format!("\"{text}\"")
        };

        let value = read_as_value(&source)?;
        Some(Self { source, value })
    }

    pub fn fix(&self, span: Span) -> Fix {
        Fix::safe("Quote the value", span, &self.source)
    }
}

/// The text that YAML reads where `source` follows a key.
pub(super) fn read_as_value(source: &str) -> Option<String> {
    let root = yaml::parse_str(&format!("key: {source}")).ok()?;
    Some(root.get("key")?.text()?.to_owned())
}

/// Even inside quotes, each line after the first must be indented with spaces.
fn indent_wrapped_lines(text: &str) -> String {
    let mut indented = String::with_capacity(text.len());
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if index == 0 || line.starts_with([' ', '\r', '\n']) {
            indented.push_str(line);
        } else {
            indented.push_str("  ");
            indented.push_str(line.trim_start_matches('\t'));
        }
    }
    indented
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::apply_edits;

    #[test]
    fn the_quotes_that_need_no_escapes_are_chosen() {
        assert_eq!(Quoted::new("it's").unwrap().source, r#""it's""#);
        assert_eq!(Quoted::new(r"it's C:\x").unwrap().source, r"'it''s C:\x'");
    }

    #[test]
    fn wrapped_lines_are_indented() {
        let quoted = Quoted::new("a\n\tb\nc").unwrap();
        assert_eq!(quoted.source, "\"a\n  b\n  c\"");
        assert_eq!(quoted.value, "a b c");
    }

    #[test]
    fn an_alias_is_not_quoted() {
        assert_eq!(quote_value("*version", Span::at(0, 8)), None);
    }

    #[test]
    fn text_after_a_hash_is_quoted_and_a_comment_is_not() {
        let text = "a: Posts to #dev.  # draft\n";
        let fix = quote_to_line_end(text, Span::new(3, 11)).unwrap();

        assert!(fix.safe);
        assert_eq!(
            apply_edits(text, &fix.edits),
            "a: \"Posts to #dev.\"  # draft\n"
        );
    }
}
