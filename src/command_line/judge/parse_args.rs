//! Parses a command as `parseArgs` of Node's `util` does in its strict mode.

use super::{Argument, Fault, Parsing};
use crate::command_line::model::{Command, Count, Parameter};

pub fn parse<'a>(command: &'a Command, mut rest: &'a [Argument]) -> Parsing<'a> {
    let mut has_passed_separator = false;

    while let Some(argument) = rest.split_off_first() {
        if has_passed_separator || !argument.starts_like_option() {
            if command.positionals().next().is_none() {
                return Err(Fault::ExtraArgument.at(argument, command));
            }
        } else if argument.text == "--" {
            has_passed_separator = true;
        } else if let Some(option) = option_without_its_value(command, argument)? {
            // A value that starts with a dash must be joined to its flag.
            let value = rest.split_off_first();
            if value.is_none_or(Argument::starts_like_option) {
                return Err(Fault::MissingValue(option).at(argument, command));
            }
        }
    }
    Ok(())
}

/// Checks the flags in one word. Returns the last one's option if that still needs a value.
fn option_without_its_value<'a>(
    command: &'a Command,
    argument: &'a Argument,
) -> Parsing<'a, Option<&'a Parameter>> {
    let unknown = |flag: &str| Fault::UnknownOption(flag.to_owned()).at(argument, command);

    if argument.text.starts_with("--") {
        let (flag, joined) = argument.flag_and_value();
        let option = command.option(flag).ok_or_else(|| unknown(flag))?;

        return match (option.count, joined) {
            (Count::Zero, Some(_)) => Err(Fault::UnwantedValue(option).at(argument, command)),
            (Count::One, None) => Ok(Some(option)),
            _ => Ok(None),
        };
    }

    let mut letters = argument.text.chars().skip(1).peekable();
    while let Some(letter) = letters.next() {
        let flag = format!("-{letter}");
        let option = command.option(&flag).ok_or_else(|| unknown(&flag))?;

        if option.count == Count::One {
            return Ok(letters.peek().is_none().then_some(option));
        }
    }
    Ok(None)
}
