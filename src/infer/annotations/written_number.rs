//! The number at the start of a tag's text, as in `@maximum 5 * 1024 bytes`.

use serde_json::Value;

use super::Annotator;
use crate::infer::constants::json_number;

/// What may end a number in a sentence.
const PUNCTUATION: [char; 3] = [',', ';', '.'];

pub struct LeadingNumber {
    pub value: Value,
    /// The first word of the prose after it, which may be a unit. Empty if there is none.
    pub next_word: String,
}

impl Annotator<'_, '_> {
    /// The number or product that `line` starts with. `None` if it is part of another formula or of a range.
    pub(super) fn leading_number(&mut self, line: &str) -> Option<LeadingNumber> {
        let spaced = line.replace('*', " * ");
        let words: Vec<&str> = spaced.split_whitespace().collect();

        let (first, mut rest) = words.split_first()?;
        let mut value = self.number_of(first.trim_end_matches(PUNCTUATION).trim_matches('`'))?;

        while let ["*", factor, after @ ..] = rest
            && let Some(factor) = self.number_of(factor.trim_end_matches(PUNCTUATION))
        {
            value = json_number(value.as_f64()? * factor.as_f64()?)?;
            rest = after;
        }
        if self.continues_formula(rest) {
            return None;
        }

        let next_word = rest.first().copied().unwrap_or_default();
        Some(LeadingNumber {
            value,
            next_word: without_punctuation(next_word).to_owned(),
        })
    }

    /// Whether the words after a number may be more of a formula, and not prose.
    fn continues_formula(&mut self, words: &[&str]) -> bool {
        match *words {
            [] => false,
            // `1 - 5` is a range, but the dash in `1 - 2 is too slow` leads to prose.
            ["-" | "x" | "×", last] => self.is_operand(last),
            // `2 ** 10`
            ["*", "*", exponent, ..] => self.is_operand(exponent),
            ["+" | "/" | "^" | "<<" | "to" | "..", next, ..] => self.is_operand(next),
            // `2 * size` has a factor that is no constant. `2 *inclusive*` has a second asterisk.
            ["*", ref others @ ..] => !others.contains(&"*"),
            // `10 000`, or `10 +5`
            [only] => starts_with_digit(only) || self.is_operand(only),
            [next, ..] => starts_with_digit(next),
        }
    }

    fn is_operand(&mut self, word: &str) -> bool {
        self.number_of(word.trim_start_matches('+')).is_some()
    }

    fn number_of(&mut self, word: &str) -> Option<Value> {
        self.value_of(word).filter(Value::is_number)
    }
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// The word in `(minutes)` or `MB,`.
fn without_punctuation(word: &str) -> &str {
    // `1 (one day)` explains its number and gives it no unit, so `(one` keeps its bracket.
    let word = match word.strip_prefix('(') {
        Some(inside) if inside.ends_with(')') => inside,
        _ => word,
    };
    word.trim_end_matches([')', ',', '.', ';'])
}
