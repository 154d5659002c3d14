//! The header of `SKILL.md`: its fences, and its fields as far as they can be read.

pub mod comments;
mod fences;
mod lines;
pub mod quoting;
mod repair;

pub use self::fences::{FENCE, FenceFault, body_start};
pub use self::lines::{indentation, lines};
pub use self::repair::Fault;
use super::yaml;
use super::yaml::{Kind, Node, Pair, Value};
use crate::base::limits;
use crate::base::text::Span;
use crate::hosts::KEY_MEANINGS;

#[derive(Debug, Default)]
pub struct Header {
    /// The YAML between the fences, if there is a header.
    pub span: Option<Span>,
    pub fields: Vec<Pair>,
    /// Where the Markdown body starts.
    pub body: usize,
    pub fence_faults: Vec<(FenceFault, Span)>,
    pub yaml_faults: Vec<Fault>,
    pub past_limit: Option<PastLimit>,
}

/// The limit that kept a header from being read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PastLimit {
    #[error("it is larger than {} KiB", limits::HEADER_BYTES / 1024)]
    TooLarge { offset: usize },
    #[error(transparent)]
    Yaml(yaml::Error),
}

impl PastLimit {
    pub fn offset(&self) -> usize {
        match self {
            Self::TooLarge { offset } => *offset,
            Self::Yaml(error) => error.offset,
        }
    }
}

impl Header {
    pub fn parse(text: &str) -> Self {
        let mut header = fences::locate(text);
        let Some(span) = header.span else {
            return header;
        };
        if span.range().len() > limits::HEADER_BYTES {
            header.past_limit = Some(PastLimit::TooLarge { offset: span.start });
            return header;
        }

        let error = match yaml::parse(text, span) {
            Ok(Node {
                value: Value::Map(fields),
                ..
            }) => return Self { fields, ..header },
            Ok(root) if root.is(Kind::Null) => return header,
            Ok(_) => None,
            Err(error) if error.is_past_limit() => {
                header.past_limit = Some(PastLimit::Yaml(error));
                return header;
            }
            Err(error) => Some(error),
        };

        if let Some(end) = end_of_unclosed_header(text, span) {
            return Self::parse(&text[..end]);
        }

        let recovered = repair::recover(text, span, error);
        header.fields = recovered.fields;
        header.yaml_faults = recovered.faults;
        header
    }

    /// Tells the file of a skill from a page that only happens to be named `skill.md`.
    pub fn describes_a_skill(text: &str) -> bool {
        let header = Self::parse(text);
        header.get("name").is_some() || header.get("description").is_some()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        yaml::find(&self.fields, key).map(|pair| &pair.value)
    }

    /// The text of a field without the space around it, unless it is blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        let text = self.get(key)?.text()?.trim();
        if text.is_empty() { None } else { Some(text) }
    }

    /// The fields below `metadata`.
    pub fn metadata(&self) -> &[Pair] {
        self.get("metadata").map(Node::pairs).unwrap_or_default()
    }

    pub fn version(&self) -> Option<&str> {
        self.text("version")
            .or_else(|| self.get("metadata")?.get("version")?.text())
    }

    /// Whether all keys could be read, so that one that was not found is surely absent.
    pub fn has_all_keys(&self) -> bool {
        let is_unclosed = self
            .fence_faults
            .iter()
            .any(|(fault, _)| *fault == FenceFault::Unclosed);
        let may_hide_keys = self.yaml_faults.iter().any(|fault| fault.may_hide_keys);

        self.span.is_some() && self.past_limit.is_none() && !is_unclosed && !may_hide_keys
    }
}

/// Where the fields end, if the `---` that seems to close `header` is a horizontal rule in
/// the body:
///
/// ```text
/// ---
/// name: demo
///
/// # Usage
/// Run it.
/// ---
/// ```
fn end_of_unclosed_header(text: &str, header: Span) -> Option<usize> {
    let text = &text[..header.end];
    let blank_line = lines(text, header.start).find(|line| text[line.range()].trim().is_empty())?;
    if blank_line.start == header.start {
        return None;
    }

    let mut later_lines = lines(text, blank_line.start)
        .map(|line| &text[line.range()])
        .filter(|line| !line.trim().is_empty());
    if !is_heading(later_lines.next()?) || later_lines.any(starts_with_known_key) {
        return None;
    }

    let fields = Span::new(header.start, blank_line.start);
    yaml::parse(text, fields).is_ok().then_some(fields.end)
}

fn is_heading(line: &str) -> bool {
    line.trim_start().starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn starts_with_known_key(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(key, _)| KEY_MEANINGS.has(key))
}

/// Whether the value of a key is meant as text, whatever it looks like to YAML.
pub fn holds_text(key: &str) -> bool {
    matches!(
        key,
        "name"
            | "description"
            | "license"
            | "compatibility"
            | "when_to_use"
            | "argument-hint"
            | "short-description"
    )
}

/// The names in a string or a list of strings, each with the string that holds it.
pub fn names_in(value: &Node) -> Vec<(&Node, &str)> {
    let mut names = Vec::new();
    for node in value.items().iter().chain([value]) {
        let text = node.text().unwrap_or_default();
        names.extend(split_names(text).map(|name| (node, name)));
    }
    names
}

/// The names in a string such as `Bash(git add:*) Read, Grep`.
pub fn split_names(names: &str) -> impl Iterator<Item = &str> {
    let mut open_parentheses = 0usize;
    let is_separator = move |character: char| {
        match character {
            '(' => open_parentheses += 1,
            ')' => open_parentheses = open_parentheses.saturating_sub(1),
            _ => {}
        }
        open_parentheses == 0 && (character.is_whitespace() || character == ',')
    };
    names.split(is_separator).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_read_and_the_body_follows() {
        let text = "---\nname: ' demo '\nlicense: ''\nmetadata:\n  version: 1.10\n---\nBody";
        let header = Header::parse(text);

        assert_eq!(header.text("name"), Some("demo"));
        assert_eq!(header.text("license"), None);
        assert_eq!(header.version(), Some("1.10"));
        assert_eq!(&text[header.body..], "Body");
        assert!(header.has_all_keys());
    }

    #[test]
    fn a_horizontal_rule_in_the_body_does_not_close_the_header() {
        let text = "---\nname: demo\n\n# Usage\nRun it.\n---\nMore";
        let header = Header::parse(text);

        assert_eq!(
            header.fence_faults,
            [(FenceFault::Unclosed, Span::at(0, 3))]
        );
        assert_eq!(header.text("name"), Some("demo"));
        assert!(text[header.body..].starts_with("\n# Usage"));
        assert!(!header.has_all_keys());
    }

    #[test]
    fn a_huge_header_is_not_read() {
        let text = format!("---\nname: {}\n---\n", "a".repeat(limits::HEADER_BYTES));
        let header = Header::parse(&text);

        assert_eq!(header.past_limit, Some(PastLimit::TooLarge { offset: 4 }));
        assert_eq!(header.fields, []);
    }

    #[test]
    fn a_name_or_a_description_marks_a_skill() {
        assert!(Header::describes_a_skill("---\ndescription: a: b\n---\n"));
        assert!(!Header::describes_a_skill("---\ntitle: Skills\n---\n"));
    }

    #[test]
    fn names_are_not_split_inside_parentheses() {
        let names: Vec<&str> = split_names("Bash(git add:*, x) Read, Grep) Edit").collect();
        assert_eq!(names, ["Bash(git add:*, x)", "Read", "Grep)", "Edit"]);
    }
}
