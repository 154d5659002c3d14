//! Whether a word is a value that a parameter takes.

use serde_json::Value as Json;

use super::{Argument, Fault, Parsing};
use crate::command_line::model::{Command, Parameter, ValueKind, ValueType, word_of};

#[rustfmt::skip]
const BOOLEAN_WORDS: [&str; 13] = [
    "1", "true", "t", "yes", "y", "on", "0", "false", "f", "no", "n", "off", "",
];

const NAMES_FOR_NUMBERS: [&str; 7] = ["n", "num", "number", "count", "value", "id", "seconds"];

/// A value, and the word that holds it. In `--unit=ft`, the value is only a part of the word.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub text: &'a str,
    pub argument: &'a Argument,
}

impl<'a> From<&'a Argument> for Given<'a> {
    fn from(argument: &'a Argument) -> Self {
        Self {
            text: &argument.text,
            argument,
        }
    }
}

pub fn check<'a>(command: &'a Command, parameter: &'a Parameter, given: Given<'a>) -> Parsing<'a> {
    let Given { text, argument } = given;
    if argument.is_stand_in || fits(&parameter.value, text) || stands_for_any(parameter, text) {
        return Ok(());
    }
    Err(Fault::InvalidValue(parameter, text.to_owned()).at(argument, command))
}

fn fits(value: &ValueType, word: &str) -> bool {
    match value.kind {
        ValueKind::Boolean => BOOLEAN_WORDS.contains(&word.trim().to_lowercase().as_str()),
        ValueKind::Text => is_among_choices(value, |choice| match choice {
            Json::String(text) if value.ignores_case => text.to_lowercase() == word.to_lowercase(),
            _ => word_of(choice) == word,
        }),
        // Python reads the digits of every script as numbers.
        _ if !word.is_ascii() && word.contains(char::is_numeric) => true,
        ValueKind::Integer | ValueKind::Number => {
            number(value.kind, word).is_some_and(|number| is_allowed_number(value, number))
        }
    }
}

fn is_among_choices(value: &ValueType, is_match: impl Fn(&Json) -> bool) -> bool {
    let choices = value.choices.as_ref();
    choices.is_none_or(|choices| choices.iter().any(is_match))
}

/// As Python's `int` and `float` read it.
fn number(kind: ValueKind, word: &str) -> Option<f64> {
    let word = word.trim().replace('_', "");
    let unsigned = word.trim_start_matches(['+', '-']);

    if kind == ValueKind::Integer && !unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    word.parse().ok()
}

fn is_allowed_number(value: &ValueType, number: f64) -> bool {
    let is_too_small = value.minimum.is_some_and(|minimum| number < minimum);
    let is_too_large = value.maximum.is_some_and(|maximum| number > maximum);

    !is_too_small && !is_too_large && is_among_choices(value, |one| one.as_f64() == Some(number))
}

/// Whether the word is how a usage line writes any value.
fn stands_for_any(parameter: &Parameter, word: &str) -> bool {
    let choices = parameter.value.choice_words();

    // `--unit UNIT` is one, and `--unit FT` is a mistake.
    if is_metavariable(word) {
        let looks_like_choice =
            |choice: &String| choice.eq_ignore_ascii_case(word) || is_metavariable(choice);
        return word.eq_ignore_ascii_case(&parameter.name)
            || !choices.iter().any(looks_like_choice);
    }

    let is_choice = |part: &str| choices.iter().any(|choice| choice == part);
    let lists_choices = ["/", "-or-"]
        .iter()
        .any(|sign| word.split(sign).all(is_choice));
    lists_choices || describes_value(parameter, word)
}

/// `--start start_seconds`, `-n count` and `-n 数量`.
fn describes_value(parameter: &Parameter, word: &str) -> bool {
    if word.contains(|one: char| one.is_ascii_digit()) {
        return false;
    }

    let is_own_name = word.replace('-', "_") == parameter.name;
    let is_for_number = matches!(parameter.value.kind, ValueKind::Integer | ValueKind::Number);
    let is_description =
        !word.is_ascii() || word.contains('_') || NAMES_FOR_NUMBERS.contains(&word);

    is_own_name || (is_for_number && is_description)
}

pub fn is_metavariable(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_uppercase()) && !word.contains(char::is_lowercase)
}
