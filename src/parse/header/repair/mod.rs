//! Reads a header that is not valid YAML entry by entry, names each fault, and works out its fix.
//!
//! An entry is a `key:` line with the lines that belong to it. Each is parsed on its own, so one
//! broken entry does not hide the others.

mod colon;
mod entry;
mod fault;
mod intent;
mod key_line;
mod misplaced_block;
mod tabs;
mod unquoted;

use self::entry::{BrokenEntry, Diagnosis, recovered_node};
pub use self::fault::Fault;
use self::key_line::KeyLine;
use super::{holds_text, indentation, lines};
use crate::base::text::Span;
use crate::hosts::Situation;
use crate::parse::yaml;
use crate::parse::yaml::{Node, Pair, Value};

/// How many levels of nested maps are read entry by entry.
const MAX_DEPTH: usize = 4;

pub struct Recovered {
    pub fields: Vec<Pair>,
    /// Never empty.
    pub faults: Vec<Fault>,
}

/// Reads the header in `span`. `error` is why it did not parse as a whole, or `None` if it parsed
/// as something other than a map.
pub fn recover(text: &str, span: Span, error: Option<yaml::Error>) -> Recovered {
    let mut reader = Reader {
        text,
        header: span,
        faults: Vec::new(),
    };
    let fields = reader.read_map(span, 0);

    let mut faults = reader.faults;
    if faults.is_empty() {
        faults.push(Fault::unexplained(text, span, error));
    }
    Recovered { fields, faults }
}

struct Reader<'a> {
    text: &'a str,
    header: Span,
    faults: Vec<Fault>,
}

impl Reader<'_> {
    fn read_map(&mut self, span: Span, depth: usize) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for entry in split_entries(self.text, span) {
            pairs.extend(self.read_entry(entry, depth));
        }
        pairs
    }

    fn read_entry(&mut self, span: Span, depth: usize) -> Vec<Pair> {
        let source = &self.text[span.range()];
        let first_line = source.split(['\r', '\n']).next().unwrap_or_default();
        let key_line = KeyLine::parse(first_line);

        // `name：a: b` parses, but with the key `name：a`.
        let has_bad_colon = key_line.as_ref().is_some_and(|line| line.has_bad_colon);
        let error = match yaml::parse(self.text, span) {
            Ok(Node {
                value: Value::Map(pairs),
                ..
            }) if !has_bad_colon => return pairs,
            other => other.err(),
        };

        let Some(key_line) = key_line else {
            self.faults.push(Fault::unexplained(self.text, span, error));
            return Vec::new();
        };
        let entry = BrokenEntry::new(self.text, span, &key_line, error);
        let value = if has_bad_colon {
            self.record(colon::diagnose(&entry))
        } else {
            self.read_broken_value(&entry, depth)
        };

        vec![Pair {
            key: entry.key.to_owned(),
            key_span: Span::of_slice(self.text, entry.key),
            value,
        }]
    }

    /// Tries each explanation of the fault in turn.
    fn read_broken_value(&mut self, entry: &BrokenEntry<'_>, depth: usize) -> Node {
        if let Some(diagnosis) = tabs::diagnose(entry) {
            return self.record(diagnosis);
        }
        if depth < MAX_DEPTH && holds_nested_map(entry) {
            return self.read_nested_map(entry, depth + 1);
        }
        if self.is_alias(entry.value) {
            return recovered_node(entry.value_span(), None);
        }

        let diagnosis = misplaced_block::diagnose(entry)
            .or_else(|| unquoted::diagnose(entry))
            .unwrap_or_else(|| entry.unexplained());
        self.record(diagnosis)
    }

    fn read_nested_map(&mut self, entry: &BrokenEntry<'_>, depth: usize) -> Node {
        let span = entry.value_span();
        let line_start = self.text[..span.start].trim_end_matches([' ', '\t']).len();

        let earlier_faults = self.faults.len();
        let pairs = self.read_map(Span::new(line_start, entry.span.end), depth);
        if self.faults.len() == earlier_faults {
            self.faults.push(entry.unexplained().fault);
        }

        // Which faults a host repairs is known only for top-level keys.
        for fault in &mut self.faults[earlier_faults..] {
            fault.situation = Situation::InvalidYaml;
        }

        let value = Value::Map(pairs);
        Node { span, value }
    }

    /// Whether `value` names an anchor of another entry. It then fails only when parsed alone.
    fn is_alias(&self, value: &str) -> bool {
        let Some(name) = value.strip_prefix('*') else {
            return false;
        };
        self.text[self.header.range()].contains(&format!("&{name}"))
    }

    /// Keeps the fault, and returns the value that was meant.
    fn record(&mut self, diagnosis: Diagnosis) -> Node {
        self.faults.push(diagnosis.fault);
        diagnosis.value
    }
}

/// Splits the map in `span` before each key that is indented as far as its first line.
fn split_entries(text: &str, span: Span) -> Vec<Span> {
    let mut content_lines =
        lines(&text[..span.end], span.start).filter(|line| has_content(&text[line.range()]));
    let Some(first_line) = content_lines.next() else {
        return Vec::new();
    };
    let map_indentation = indentation(&text[first_line.range()]);

    let mut entries = Vec::new();
    let mut entry_start = first_line.start;
    for line in content_lines {
        let source = &text[line.range()];
        if indentation(source) == map_indentation && KeyLine::parse(source).is_some() {
            entries.push(Span::new(entry_start, line.start));
            entry_start = line.start;
        }
    }
    entries.push(Span::new(entry_start, span.end));
    entries
}

/// Whether the line is neither blank nor a comment.
fn has_content(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && !line.starts_with('#')
}

fn holds_nested_map(entry: &BrokenEntry<'_>) -> bool {
    entry.starts_below_key() && !holds_text(entry.key) && KeyLine::parse(entry.value).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::apply_edits;

    fn recover_all(text: &str) -> Recovered {
        recover(text, Span::at(0, text.len()), yaml::parse_str(text).err())
    }

    fn only_fault(text: &str) -> Fault {
        let mut faults = recover_all(text).faults;
        assert_eq!(faults.len(), 1, "{faults:?}");
        faults.remove(0)
    }

    #[track_caller]
    fn assert_safe_fix(text: &str, expected: &str) {
        let fix = only_fault(text).fix.unwrap();
        assert_eq!(apply_edits(text, &fix.edits), expected);
        assert!(fix.safe);
    }

    #[test]
    fn a_broken_entry_does_not_hide_the_others() {
        let fields = recover_all("name: a\ndescription: Use: x\n# note\nlicense: MIT\n").fields;
        let texts: Vec<_> = fields.iter().map(|field| field.value.text()).collect();
        assert_eq!(texts, [Some("a"), Some("Use: x"), Some("MIT")]);
    }

    #[test]
    fn each_fault_names_the_situation_that_hosts_differ_on() {
        for (text, situation) in [
            ("description: Use: x", Situation::UnquotedColon),
            ("description: Use\n  For: x", Situation::WrappedColon),
            ("description: `x` sorts", Situation::LeadingBacktick),
            ("description: *Bold* text", Situation::LeadingAsterisk),
            ("description: [Beta] Sorts", Situation::TextAfterBrackets),
            ("description: 'It's fine'", Situation::BrokenQuotes),
            ("metadata:\n\ta: b", Situation::TabIndentation),
            ("metadata:\n  a: Use: x", Situation::InvalidYaml),
        ] {
            assert_eq!(only_fault(text).situation, situation, "{text}");
        }
    }

    #[test]
    fn clear_faults_have_safe_fixes() {
        assert_safe_fix("description: Use: x", "description: \"Use: x\"");
        assert_safe_fix("description: 'It's'", "description: \"It's\"");
        assert_safe_fix("name：demo", "name: demo");
        assert_safe_fix("name:demo", "name: demo");
        assert_safe_fix("metadata:\n\ta: b", "metadata:\n  a: b");
        assert_safe_fix("paths: - a\n  - b", "paths:\n  - a\n  - b");
        assert_safe_fix("description: >- Use it", "description: >-\n  Use it");
    }

    #[test]
    fn a_value_with_two_readings_has_no_safe_fix() {
        for text in [
            "metadata: version: 1",
            "name: demo description: Sorts rocks.",
            "paths: - a - b",
            "name:#1",
        ] {
            assert!(!only_fault(text).fix.unwrap().safe, "{text}");
        }
    }

    #[test]
    fn text_without_keys_may_hide_some() {
        let fault = only_fault("Just words");
        assert!(fault.may_hide_keys);
        assert_eq!(
            fault.kind.to_string(),
            "The header is not valid YAML: it is not a list of `key: value` lines."
        );
    }

    #[test]
    fn an_alias_to_another_entry_is_no_fault() {
        let fault = only_fault("a: &x 1\nb: *x\ndescription: Use: x");
        assert_eq!(fault.situation, Situation::UnquotedColon);
    }
}
