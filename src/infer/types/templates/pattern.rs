//! Writes a template literal type as a regular expression, for the `pattern` of a schema.

use super::are_all_strings;
use crate::infer::types::model::{Template, Ty};

const ANY_CHARACTER: &str = r"[\s\S]";

impl Template {
    /// A regular expression for exactly the strings that `matches` takes.
    pub fn pattern(&self) -> String {
        let mut pattern = format!("^{}", escape(&self.texts[0]));
        for (index, text) in self.texts[1..].iter().enumerate() {
            pattern += &self.placeholder_pattern(index);
            pattern += &escape(text);
        }
        pattern + "$"
    }

    fn placeholder_pattern(&self, index: usize) -> String {
        let is_number = self.placeholders[index] == Ty::NUMBER;
        let is_last = index + 1 == self.placeholders.len();
        // The last placeholder takes all that is left, so nothing ends it early.
        let delimiter = (!is_last).then_some(self.texts[index + 1].as_str());

        match delimiter {
            // The `A` of `${A}${B}` takes one character.
            Some("") if is_number => r"[0-9\s]".to_owned(),
            Some("") => ANY_CHARACTER.to_owned(),
            delimiter if is_number => number_pattern(delimiter),
            // Where a string ends matters only if a later placeholder can refuse what is left:
            // `a-b-1` does not fit `${string}-${number}`.
            Some(delimiter) if !are_all_strings(&self.placeholders[index..]) => {
                unless_at(delimiter, ANY_CHARACTER) + "*"
            }
            _ => format!("{ANY_CHARACTER}*"),
        }
    }
}

/// What JavaScript's `Number()` reads, up to the first `delimiter`.
fn number_pattern(delimiter: Option<&str>) -> String {
    let class = |pattern, characters| character_class(pattern, characters, delimiter);

    let space = class(r"\s", " \t\r\n");
    let sign = class("[+-]", "+-");
    let digit = class("[0-9]", "0123456789");
    let point = class("[.]", ".");
    let mantissa = format!("(?:{digit}+(?:{point}{digit}*)?|{point}{digit}+)");
    let exponent = format!("(?:{}{sign}?{digit}+)", class("[eE]", "eE"));
    let decimal = format!("{sign}?{mantissa}{exponent}?");

    let hex = class("[xX]", "xX") + &class("[0-9a-fA-F]", "0123456789abcdefABCDEF");
    let octal = class("[oO]", "oO") + &class("[0-7]", "01234567");
    let binary = class("[bB]", "bB") + &class("[01]", "01");
    let prefixed = format!("{}(?:{hex}+|{octal}+|{binary}+)", class("0", "0"));

    format!("(?:{space}*(?:{decimal}|{prefixed}){space}*|{space}+)")
}

/// `pattern`, which matches one of `characters`, kept from matching the start of `delimiter`.
/// In `${number}.${number}`, the first number cannot hold a point.
fn character_class(pattern: &str, characters: &str, delimiter: Option<&str>) -> String {
    match delimiter {
        Some(delimiter) if delimiter.starts_with(|first| characters.contains(first)) => {
            unless_at(delimiter, pattern)
        }
        _ => pattern.to_owned(),
    }
}

/// `pattern`, except where `delimiter` starts.
fn unless_at(delimiter: &str, pattern: &str) -> String {
    format!("(?:(?!{}){pattern})", escape(delimiter))
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if r"\^$.|?*+()[]{}".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
