//! The value after `@default`, as authors write it.

use serde_json::{Map, Value};

use super::Annotator;
use super::units;
use crate::parse::jsdoc::doc::{Position, Tag};
use crate::schema::Kinds;

pub enum WrittenDefault {
    Value(Value),
    /// There is none, or code computes it on each call.
    Absent,
    /// The words are no value, or could be several.
    Unclear,
}

impl Annotator<'_, '_> {
    pub fn written_default(
        &mut self,
        schema: &Map<String, Value>,
        tag: &Tag,
        description: &str,
    ) -> WrittenDefault {
        let text = without_markup(&tag.text);
        let line = text.lines().next().unwrap_or_default().trim();

        // The longest reading comes first: a value over several lines, the line, then what stands before a remark.
        let is_closed = tag.position == Position::InBrackets;
        let short = if is_closed {
            line
        } else {
            without_markup(without_remark(line))
        };
        if short.is_empty() || short == "undefined" {
            return WrittenDefault::Absent;
        }
        for candidate in [text, line, short] {
            if is_listed(schema, candidate) {
                return WrittenDefault::Value(candidate.into());
            }
            let Some(value) = self.literal(candidate) else {
                continue;
            };
            if value.is_number() && candidate.len() < line.len() {
                break;
            }
            return self.literal_default(candidate, value);
        }

        if short.ends_with(')')
            && short.contains('(')
            && (!short.contains(' ') || short.starts_with("new "))
        {
            return WrittenDefault::Absent;
        }
        if self.kinds.overlaps(Kinds::NUMBER)
            && let Some((number, rest)) = self.number(line)
        {
            let word = first_word(&rest);
            let is_rescaled = number != 0 && units::may_rescale(word, self.field, description);
            // `10 if paged, else 100`
            let is_conditional = short.split_whitespace().any(|word| {
                matches!(
                    word,
                    "if" | "when" | "unless" | "or" | "else" | "otherwise" | "for" | "on" | "times"
                )
            });
            return if is_rescaled || is_conditional {
                WrittenDefault::Unclear
            } else {
                WrittenDefault::Value(number)
            };
        }
        if self.kinds.overlaps(Kinds::STRING) && self.is_bare_text(short, is_closed) {
            return WrittenDefault::Value(short.into());
        }
        WrittenDefault::Unclear
    }

    fn literal_default(&mut self, written: &str, value: Value) -> WrittenDefault {
        if !self.kinds.overlaps(Kinds::STRING) {
            return WrittenDefault::Value(value);
        }

        if self.named(written).is_some() {
            // In `@default description`, the word is as likely as the constant of that name.
            let is_plain_word = written.chars().all(char::is_lowercase) && value != written;
            return if is_plain_word {
                WrittenDefault::Unclear
            } else {
                WrittenDefault::Value(value)
            };
        }
        // `@default 007` on a string
        if (value.is_number() || value.is_boolean()) && !self.kinds.overlaps(Kinds::of(&value)) {
            return WrittenDefault::Value(written.into());
        }
        WrittenDefault::Value(value)
    }

    /// Whether text without quotes is surely the string itself.
    fn is_bare_text(&mut self, text: &str, is_closed: bool) -> bool {
        let is_prose = !is_closed && text.contains(char::is_whitespace);
        let says_none = ["none", "empty", "unset", "nothing", "n/a"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text));
        let is_code = text.starts_with(['"', '\'', '`', '{', '[', '<', '('])
            || ["process.", "input.", "import.meta."]
                .iter()
                .any(|start| text.starts_with(start))
            || text.starts_with("DEFAULT_")
            || self.named(text).is_some();

        !is_prose && !says_none && !is_code
    }
}

/// The first word of what follows a number, without the punctuation of `(minutes)` and `MB,`.
pub fn first_word(text: &str) -> &str {
    let word = text.split_whitespace().next().unwrap_or_default();
    // `300000 (five minutes)` and `1 (one day)` explain the number, and give it no unit.
    word.strip_prefix('(')
        .filter(|rest| rest.ends_with(')'))
        .unwrap_or(word)
        .trim_end_matches([')', ',', '.', ';'])
}

/// What stands before a remark, as in `"asc" - oldest first`, `true (on)` and `utf-8.`.
pub fn without_remark(line: &str) -> &str {
    let quote = line
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\'' | '`'));
    let quoted_length = quote
        .and_then(|quote| line[1..].find(quote))
        .map_or(0, |length| length + 2);

    let separators = [" - ", " – ", " — ", " -- ", " (", " // ", ". ", "; "];
    let remark = separators
        .iter()
        .filter_map(|separator| line[quoted_length..].find(separator))
        .min();
    let value = line[..remark.map_or(line.len(), |start| quoted_length + start)].trim_end();

    // In `.` and `../..`, the stop is the value.
    match value.strip_suffix(['.', ',', ';']) {
        Some(rest)
            if rest.ends_with(|last: char| last.is_alphanumeric() || "\"'`]}".contains(last)) =>
        {
            rest
        }
        _ => value,
    }
}

/// The inside of `` `5` ``, of a code fence, or of `{@link LIMIT}`.
fn without_markup(text: &str) -> &str {
    let inside = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);

    if let Some((_language, code)) = inside("```", "```").and_then(|fenced| fenced.split_once('\n'))
    {
        return code.trim();
    }
    let code = inside("`", "`").filter(|code| !code.contains('`'));
    code.or_else(|| inside("{@link ", "}"))
        .map_or(text, str::trim)
}

fn is_listed(schema: &Map<String, Value>, text: &str) -> bool {
    let values = schema.get("enum").and_then(Value::as_array);
    values.is_some_and(|values| values.iter().any(|value| value == text))
        || schema.get("const").is_some_and(|value| value == text)
}
