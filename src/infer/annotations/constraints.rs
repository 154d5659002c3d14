//! The tags that restrict values, such as `@minimum`, `@pattern` and `@format`.

use serde_json::{Map, Value};

use super::written_default::without_remark;
use super::written_pattern::{may_end_in_prose, written_pattern};
use super::written_value::Named;
use super::{Annotator, add_keyword, units};
use crate::findings::quoted;
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::Exact;
use crate::parse::jsdoc::doc::Tag;
use crate::parse::script::early_errors::pattern_error;
use crate::schema::Kinds;

/// The formats of JSON Schema 2020-12.
#[rustfmt::skip]
const FORMATS: &[&str] = &[
    "date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6", "uri",
    "uri-reference", "iri", "iri-reference", "uuid", "uri-template", "json-pointer", "relative-json-pointer", "regex",
];

/// Each lower bound with its upper bound.
const BOUND_PAIRS: [(&str, &str); 5] = [
    ("minimum", "maximum"),
    ("exclusiveMinimum", "exclusiveMaximum"),
    ("minLength", "maxLength"),
    ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
];

/// What is wrong with the value of a tag. A message shows the tag, and then this.
#[derive(Debug, thiserror::Error)]
enum InvalidValue {
    #[error("needs a number")]
    NoNumber,
    #[error("needs a number above 0")]
    NoPositiveNumber,
    #[error("needs a whole number of 0 or more")]
    NoCount,
    #[error("needs the name of a format")]
    EmptyFormat,
    #[error("needs a string, where it names a constant")]
    ConstantIsNoString,
    #[error("needs a regular expression without flags")]
    PatternWithFlags,
    #[error("needs a regular expression (it is empty)")]
    EmptyPattern,
    #[error("needs a regular expression ({syntax_error})")]
    BrokenPattern { syntax_error: String },
}

/// What the number of a tag stands for.
#[derive(Clone, Copy)]
enum Quantity {
    /// A value of the field itself, as in `@minimum`.
    Value,
    /// `@multipleOf`
    Divisor,
    /// The characters of a string.
    Length,
    /// The items of an array, or the properties of an object.
    Count,
}

impl Annotator<'_, '_> {
    pub(super) fn add_constraint(
        &mut self,
        schema: &mut Map<String, Value>,
        tag: &Tag,
        description: &str,
    ) -> Exact<()> {
        let Some(name) = self.full_name(tag) else {
            return Ok(());
        };
        let Some(value) = self.constraint_value(tag, description)? else {
            return Ok(());
        };
        if !self.kinds.overlaps(constrained_kinds(name)) {
            self.warn_of_wrong_type(tag, name);
            return Ok(());
        }

        let keyword = if name == "integer" { "type" } else { name };
        add_keyword(schema, keyword, value);

        if let Some((lower, upper)) = crossed_bounds(schema, name) {
            let message = format!("`@{lower}` and `@{upper}` leave no value that fits.");
            self.warn(tag, message, "Swap them, or correct one.");
        }
        Ok(())
    }

    /// The name of a tag, with `@min` and `@max` written out. `None` where those could be about a length.
    fn full_name<'t>(&mut self, tag: &'t Tag) -> Option<&'t str> {
        let full_name = match tag.name.as_str() {
            "min" => "minimum",
            "max" => "maximum",
            name => return Some(name),
        };
        let is_number = self.kinds.without(Kinds::NUMBER | Kinds::NULL).is_empty();
        if is_number {
            return Some(full_name);
        }

        let short = &tag.name;
        let message = format!("`@{short}` is only read on a number, so it has no effect here.");
        let help = format!("Write `@{short}Length` for a string, or `@{short}Items` for an array.");
        self.warn(tag, message, &help);
        None
    }

    /// The value of the keyword, or `None` if the tag adds none.
    fn constraint_value(&mut self, tag: &Tag, description: &str) -> Exact<Option<Value>> {
        let line = tag.text.lines().next().unwrap_or_default().trim();
        let is_off = line.split_whitespace().next() == Some("false");

        match tag.name.as_str() {
            "integer" if is_off => Ok(None),
            "integer" => Ok(Some(self.kinds.as_integers().to_json())),
            "uniqueItems" => Ok(Some(Value::Bool(!is_off))),
            "pattern" => self.pattern(tag, line),
            "format" => self.format(tag, line),
            _ => self.bound(tag, line, description),
        }
    }

    fn pattern(&mut self, tag: &Tag, line: &str) -> Exact<Option<Value>> {
        let pattern = self
            .valid_pattern(line)
            .map_err(|reason| self.invalid(tag, reason))?;

        if pattern == line && may_end_in_prose(line) {
            let message = "It is unclear where this pattern ends, so the schema lacks it.";
            self.warn(tag, message.to_owned(), "Put the pattern in quotes.");
            return Ok(None);
        }
        Ok(Some(pattern.into()))
    }

    /// The pattern that a line gives, in place or by the name of a constant.
    fn valid_pattern(&mut self, line: &str) -> Result<String, InvalidValue> {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let pattern = match self.look_up(first_word) {
            Named::Constant(Value::String(pattern)) => pattern,
            Named::Constant(_) | Named::NoConstant => return Err(InvalidValue::ConstantIsNoString),
            Named::Nothing => written_pattern(line).ok_or(InvalidValue::PatternWithFlags)?,
        };

        if pattern.is_empty() {
            return Err(InvalidValue::EmptyPattern);
        }
        if let Some(error) = pattern_error(&pattern) {
            let syntax_error = error.to_string();
            return Err(InvalidValue::BrokenPattern { syntax_error });
        }
        Ok(pattern)
    }

    fn format(&mut self, tag: &Tag, line: &str) -> Exact<Option<Value>> {
        let written = without_remark(line);
        let name = written.trim_matches(['"', '\'', '`', '{', '}']);
        if name.is_empty() {
            return Err(self.invalid(tag, InvalidValue::EmptyFormat));
        }
        let Some((first_word, _)) = name.split_once(char::is_whitespace) else {
            return Ok(Some(name.into()));
        };

        // `@format email of the sender` starts with a format, and `@format ISO 8601` does not.
        let first_word = first_word.trim_end_matches(['"', '\'', '`', '}', ',']);
        if FORMATS.contains(&first_word) {
            return Ok(Some(first_word.into()));
        }
        let is_quoted = written.starts_with(['"', '\'', '`', '{']);
        if is_quoted {
            return Ok(Some(name.into()));
        }

        let name = quoted(name);
        let message = format!("{name} is not the name of a format, so the schema lacks it.");
        let help = "Write one name, such as `date-time`, and move the rest into the description.";
        self.warn(tag, message, help);
        Ok(None)
    }

    fn bound(&mut self, tag: &Tag, line: &str, description: &str) -> Exact<Option<Value>> {
        let name = tag.name.as_str();
        let quantity = Quantity::of(name);
        let number = match self.leading_number(line) {
            Some(number) if quantity.allows(&number.value) => number,
            _ => return Err(self.invalid(tag, quantity.requirement())),
        };
        let next_word = number.next_word.as_str();

        // `@maximum 10 (exclusive)`
        if next_word == "exclusive" && !name.starts_with("exclusive") {
            let message = format!(
                "`@{name}` includes its bound, but this one is called exclusive, so the schema lacks it."
            );
            let help =
                "Write `@exclusiveMinimum` or `@exclusiveMaximum`, or the last value that fits.";
            self.warn(tag, message, help);
            return Ok(None);
        }

        // `@maximum 5 MB`. Zero is the same in any unit.
        if number.value != 0 && quantity.may_be_rescaled_by(next_word, self.field, description) {
            let unit = quoted(next_word);
            let message = format!(
                "{unit} may not be what `@{name}` counts here, so the schema lacks this bound."
            );
            let help =
                "Write the number alone, in the field's own unit, as in `@maximum 5 * 1024`.";
            self.warn(tag, message, help);
            return Ok(None);
        }
        Ok(Some(number.value))
    }

    fn warn_of_wrong_type(&mut self, tag: &Tag, name: &str) {
        let message = format!("`@{name}` has no effect on {}.", self.kinds.describe());
        let help = if self.kinds.overlaps(Kinds::ARRAY) {
            "To constrain the items of an array, put the tag on a type alias for them."
        } else {
            "Remove the tag, or use one for this type."
        };
        self.warn(tag, message, help);
    }

    fn invalid(&self, tag: &Tag, reason: InvalidValue) -> Box<Problem> {
        let name = &tag.name;
        self.site(tag).error(
            ProblemKind::InvalidSchema,
            format!("`@{name}` {reason}."),
            &format!("Write the value alone after `@{name}`."),
        )
    }
}

impl Quantity {
    fn of(tag_name: &str) -> Self {
        match tag_name {
            "multipleOf" => Self::Divisor,
            "minLength" | "maxLength" => Self::Length,
            "minItems" | "maxItems" | "minProperties" | "maxProperties" => Self::Count,
            _ => Self::Value,
        }
    }

    fn allows(self, number: &Value) -> bool {
        match self {
            Self::Value => true,
            Self::Divisor => number.as_f64().is_some_and(|number| number > 0.0),
            Self::Length | Self::Count => number.is_u64(),
        }
    }

    /// The error for a value that it does not allow.
    fn requirement(self) -> InvalidValue {
        match self {
            Self::Value => InvalidValue::NoNumber,
            Self::Divisor => InvalidValue::NoPositiveNumber,
            Self::Length | Self::Count => InvalidValue::NoCount,
        }
    }

    /// Whether `word` may make the number before it mean another one, in the field with this name and description.
    fn may_be_rescaled_by(self, word: &str, field: &str, description: &str) -> bool {
        match self {
            Self::Value | Self::Divisor => units::may_rescale(word, field, description),
            // `@maxLength 50 words`
            Self::Length => units::is_measure(word),
            // In `@maxItems 7 days`, the days are the items.
            Self::Count => units::is_multiplier(word),
        }
    }
}

/// The kinds of value that a constraint restricts.
fn constrained_kinds(name: &str) -> Kinds {
    match name {
        "format" => Kinds::STRING | Kinds::NUMBER,
        "pattern" | "minLength" | "maxLength" => Kinds::STRING,
        "minItems" | "maxItems" | "uniqueItems" => Kinds::ARRAY,
        "minProperties" | "maxProperties" => Kinds::OBJECT,
        _ => Kinds::NUMBER,
    }
}

/// The pair of bounds with `keyword` in it, if the lower is above the upper.
fn crossed_bounds(
    schema: &Map<String, Value>,
    keyword: &str,
) -> Option<(&'static str, &'static str)> {
    let (lower, upper) = BOUND_PAIRS
        .into_iter()
        .find(|&(lower, upper)| keyword == lower || keyword == upper)?;

    let is_crossed = schema.get(lower)?.as_f64()? > schema.get(upper)?.as_f64()?;
    is_crossed.then_some((lower, upper))
}
