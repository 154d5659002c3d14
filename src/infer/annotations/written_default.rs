//! The value after `@default`, as authors write it.

use serde_json::{Map, Value};

use super::{Annotator, units};
use crate::parse::jsdoc::doc::{Position, Tag};
use crate::schema::Kinds;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What sets a remark off from the value before it.
const REMARK_SEPARATORS: [&str; 8] = [" - ", " – ", " — ", " -- ", " (", " // ", ". ", "; "];

/// Words that make a number only one part of the default, as in `10 if paged, else 100`.
#[rustfmt::skip]
const QUALIFIERS: [&str; 9] = ["if", "when", "unless", "or", "else", "otherwise", "for", "on", "times"];

/// Words that may say that there is no value.
const NO_VALUE: [&str; 5] = ["none", "empty", "unset", "nothing", "n/a"];

/// The starts of code that computes a value.
const CODE_PREFIXES: [&str; 4] = ["process.", "input.", "import.meta.", "DEFAULT_"];

#[derive(Debug, PartialEq)]
pub enum WrittenDefault {
    Value(Value),
    /// There is none, or code computes it on each call.
    Absent,
    /// The words are no value, or could be several.
    Unclear,
}

/// The parts of a tag's text that may be the value, from the longest to the shortest.
struct Candidates<'t> {
    whole: &'t str,
    first_line: &'t str,
    before_remark: &'t str,
}

impl<'t> Candidates<'t> {
    fn of(tag: &'t Tag) -> Self {
        let whole = without_markup(&tag.text);
        let first_line = whole.lines().next().unwrap_or_default().trim();

        // The brackets of `[sort=name - newest]` hold the value and nothing else.
        let before_remark = if tag.position == Position::InBrackets {
            first_line
        } else {
            without_markup(without_remark(first_line))
        };

        Self {
            whole,
            first_line,
            before_remark,
        }
    }
}

impl Annotator<'_, '_> {
    pub(super) fn written_default(
        &mut self,
        schema: &Map<String, Value>,
        tag: &Tag,
        description: &str,
    ) -> WrittenDefault {
        let candidates = Candidates::of(tag);
        let shortest = candidates.before_remark;
        if shortest.is_empty() || shortest == "undefined" {
            return WrittenDefault::Absent;
        }

        if let Some(default) = self.exact_default(schema, &candidates) {
            return default;
        }
        if is_call(shortest) {
            return WrittenDefault::Absent;
        }
        if let Some(default) = self.number_in_prose(&candidates, description) {
            return default;
        }
        if self.kinds.overlaps(Kinds::STRING) && self.is_bare_string(shortest, tag.position) {
            return WrittenDefault::Value(shortest.into());
        }
        WrittenDefault::Unclear
    }

    /// Reads the longest candidate that is a listed value, a literal or a constant.
    fn exact_default(
        &mut self,
        schema: &Map<String, Value>,
        candidates: &Candidates<'_>,
    ) -> Option<WrittenDefault> {
        let line = candidates.first_line;

        for candidate in [candidates.whole, line, candidates.before_remark] {
            if is_listed(schema, candidate) {
                return Some(WrittenDefault::Value(candidate.into()));
            }
            let Some(value) = self.value_of(candidate) else {
                continue;
            };

            // The remark in `5 (minutes)` may change what the number means.
            if value.is_number() && candidate.len() < line.len() {
                return None;
            }
            return Some(self.value_or_its_text(value, candidate));
        }
        None
    }

    /// On a field that takes strings, text that spells a value may also be the string itself.
    fn value_or_its_text(&mut self, value: Value, text: &str) -> WrittenDefault {
        if !self.kinds.overlaps(Kinds::STRING) {
            return WrittenDefault::Value(value);
        }

        if self.is_declared(text) {
            // In `@default description`, the word is as likely as the constant of that name.
            if text.chars().all(char::is_lowercase) && value != text {
                return WrittenDefault::Unclear;
            }
            return WrittenDefault::Value(value);
        }

        // `@default 1.10` on a string
        let is_scalar = value.is_number() || value.is_boolean();
        if is_scalar && !self.kinds.overlaps(Kinds::of(&value)) {
            return WrittenDefault::Value(text.into());
        }
        WrittenDefault::Value(value)
    }

    /// Reads a number that words follow, as in `30 seconds`.
    fn number_in_prose(
        &mut self,
        candidates: &Candidates<'_>,
        description: &str,
    ) -> Option<WrittenDefault> {
        if !self.kinds.overlaps(Kinds::NUMBER) {
            return None;
        }
        let number = self.leading_number(candidates.first_line)?;

        let is_rescaled =
            number.value != 0 && units::may_rescale(&number.next_word, self.field, description);
        let mut words = candidates.before_remark.split_whitespace();
        let is_qualified = words.any(|word| QUALIFIERS.contains(&word));

        if is_rescaled || is_qualified {
            Some(WrittenDefault::Unclear)
        } else {
            Some(WrittenDefault::Value(number.value))
        }
    }

    /// Whether text without quotes is surely the string itself.
    fn is_bare_string(&mut self, text: &str, position: Position) -> bool {
        let is_prose = position != Position::InBrackets && text.contains(char::is_whitespace);
        let says_none = NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(text));
        let is_code = text.starts_with(['"', '\'', '`', '{', '[', '<', '('])
            || CODE_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
            || self.is_declared(text);

        !is_prose && !says_none && !is_code
    }
}

/// What stands before a remark, as in `"asc" - oldest first`, `true (on)` and `utf-8.`.
pub fn without_remark(line: &str) -> &str {
    // A separator inside the quotes of `"a - b"` starts no remark.
    let search_start = quoted_length(line);
    let remark = REMARK_SEPARATORS
        .iter()
        .filter_map(|separator| line[search_start..].find(separator))
        .min();

    let end = remark.map_or(line.len(), |offset| search_start + offset);
    without_final_punctuation(line[..end].trim_end())
}

/// The length of the string that `text` starts with, with its quotes, or else 0.
fn quoted_length(text: &str) -> usize {
    for quote in QUOTES {
        if let Some(rest) = text.strip_prefix(quote)
            && let Some(length) = rest.find(quote)
        {
            return length + 2;
        }
    }
    0
}

/// Drops the stop of `utf-8.`, but not that of `.` or `../..`, where it is the value.
fn without_final_punctuation(text: &str) -> &str {
    let ends_value = |last: char| last.is_alphanumeric() || "\"'`]}".contains(last);

    match text.strip_suffix(['.', ',', ';']) {
        Some(value) if value.ends_with(ends_value) => value,
        _ => text,
    }
}

/// The inside of a code fence, of `` `5` ``, or of `{@link LIMIT}`.
fn without_markup(text: &str) -> &str {
    let between = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);

    if let Some(fenced) = between("```", "```")
        && let Some((_language, code)) = fenced.split_once('\n')
    {
        return code.trim();
    }
    if let Some(code) = between("`", "`")
        && !code.contains('`')
    {
        return code.trim();
    }
    between("{@link ", "}").map_or(text, str::trim)
}

/// `Date.now()` or `new Date()`
fn is_call(text: &str) -> bool {
    let is_one_expression = !text.contains(' ') || text.starts_with("new ");
    is_one_expression && text.contains('(') && text.ends_with(')')
}

/// Whether `text` is one of the strings that the schema lists.
fn is_listed(schema: &Map<String, Value>, text: &str) -> bool {
    if let Some(Value::Array(values)) = schema.get("enum")
        && values.iter().any(|value| value == text)
    {
        return true;
    }
    schema.get("const").is_some_and(|value| value == text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::WrittenDefault::{Absent, Unclear};
    use super::*;
    use crate::base::text::Span;
    use crate::infer::annotations::Remarks;
    use crate::infer::constants::Constants;
    use crate::infer::testing::with_script;
    use crate::parse::jsdoc::doc::Role;

    const SCRIPT: &str = "const LIMITS = { page: 25 }; const label = 'Total'; export {};";

    /// Reads `@default <text>` on a field called `timeoutMs` with this schema.
    fn read(schema: &Value, text: &str) -> WrittenDefault {
        let schema = schema.as_object().unwrap();
        let mut tag = Tag::new(
            "default",
            Role::Annotation,
            Span::default(),
            Position::LineStart,
        );
        tag.text = text.to_owned();

        with_script(SCRIPT, |program, script| {
            let mut annotator = Annotator {
                constants: &mut Constants::new(program),
                remarks: &mut Remarks::default(),
                script,
                kinds: Kinds::of_schema(schema),
                field: "timeoutMs",
            };
            annotator.written_default(schema, &tag, "")
        })
    }

    fn on_string(text: &str) -> WrittenDefault {
        read(&json!({ "type": "string" }), text)
    }

    fn on_number(text: &str) -> WrittenDefault {
        read(&json!({ "type": "number" }), text)
    }

    fn value(value: impl Into<Value>) -> WrittenDefault {
        WrittenDefault::Value(value.into())
    }

    #[test]
    fn markup_and_remarks_are_no_part_of_the_value() {
        assert_eq!(on_string("'asc' - oldest first"), value("asc"));
        assert_eq!(on_string("\"a - b\""), value("a - b"));
        assert_eq!(on_string("utf-8."), value("utf-8"));
        assert_eq!(on_string("../.."), value("../.."));
        assert_eq!(on_number("`5`"), value(5));
    }

    #[test]
    fn a_literal_may_span_lines() {
        assert_eq!(
            read(&json!({ "type": "object" }), "{\n  a: [-1, 'b'],\n}"),
            value(json!({ "a": [-1, "b"] }))
        );
    }

    #[test]
    fn a_number_on_a_string_keeps_its_spelling() {
        assert_eq!(on_string("1.10"), value("1.10"));
    }

    #[test]
    fn a_name_stands_for_its_constant_unless_it_is_a_plain_word() {
        assert_eq!(on_number("{@link LIMITS.page}"), value(25));
        assert_eq!(on_string("label"), Unclear);
    }

    #[test]
    fn a_number_counts_only_in_the_unit_of_its_field() {
        assert_eq!(on_number("500 ms"), value(500));
        assert_eq!(on_number("5 * 60000 (five minutes)"), value(300_000));
        assert_eq!(on_number("0 minutes"), value(0));
        assert_eq!(on_number("5 minutes"), Unclear);
        assert_eq!(on_number("5 (minutes)"), Unclear);
    }

    #[test]
    fn conditions_formulas_and_prose_are_unclear() {
        assert_eq!(on_number("10 if paged, else 100"), Unclear);
        assert_eq!(on_number("2 ** 10"), Unclear);
        assert_eq!(on_string("current directory"), Unclear);
        assert_eq!(on_string("none"), Unclear);
    }

    #[test]
    fn a_listed_value_needs_no_quotes() {
        let schema = json!({ "type": "string", "enum": ["none", "all"] });
        assert_eq!(read(&schema, "none"), value("none"));
    }

    #[test]
    fn a_computed_default_is_absent() {
        assert_eq!(on_number("Date.now()"), Absent);
        assert_eq!(on_string("new Date()"), Absent);
        assert_eq!(on_string("undefined"), Absent);
    }
}
