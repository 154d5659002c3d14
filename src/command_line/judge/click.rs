//! Parses a command as click and Typer do.
//!
//! They first take all options out, then deal the other words to the positionals, and only then
//! look at values. They know no abbreviations, and take any word as the value of an option.

use super::values::{self, Given};
use super::{Argument, Fault, Parsing, Stop, subcommand};
use crate::command_line::model::{Command, Count, Parameter, Repetition};

pub fn parse<'a>(command: &'a Command, arguments: &'a [Argument]) -> Parsing<'a> {
    let arguments: Vec<&Argument> = arguments.iter().collect();
    parse_command(command, &arguments)
}

fn parse_command<'a>(command: &'a Command, arguments: &[&'a Argument]) -> Parsing<'a> {
    if command.is_open {
        return Err(Stop::NoVerdict);
    }

    let mut parser = Parser {
        command,
        rest: arguments,
        given: Vec::new(),
    };
    let values = parser.take_options()?;
    let left = parser.deal(&values)?;
    parser.check()?;

    match (left.split_first(), &command.subcommands) {
        // A group reads such a word as an option after all, and it may be `--help`.
        (Some((name, _)), Some(_)) if name.starts_like_option() && asks_for_help(command, left) => {
            Err(Stop::NoVerdict)
        }
        (Some((name, rest)), Some(_)) => parse_command(subcommand(command, name)?, rest),
        (Some((&extra, _)), None) => Err(Fault::ExtraArgument.at(extra, command)),
        (None, Some(all)) if all.is_required => Err(Fault::MissingSubcommand.at(None, command)),
        (None, _) => Ok(()),
    }
}

fn asks_for_help(command: &Command, words: &[&Argument]) -> bool {
    let mut options = words.iter().filter_map(|word| command.option(&word.text));
    options.any(|option| option.ends_run)
}

struct Parser<'a, 'w> {
    command: &'a Command,
    /// The words that are not yet read.
    rest: &'w [&'a Argument],
    given: Vec<(&'a Parameter, Vec<Given<'a>>)>,
}

impl<'a> Parser<'a, '_> {
    /// Returns the words that are no options. A group's options end at the first of them.
    fn take_options(&mut self) -> Parsing<'a, Vec<&'a Argument>> {
        let mut values = Vec::new();

        while let Some(&argument) = self.rest.split_off_first() {
            if argument.text == "--" {
                break;
            }
            if argument.starts_like_option() {
                self.take_option(argument)?;
                continue;
            }

            values.push(argument);
            if self.command.subcommands.is_some() {
                break;
            }
        }
        values.extend(self.rest);
        Ok(values)
    }

    fn take_option(&mut self, argument: &'a Argument) -> Parsing<'a> {
        let (flag, joined) = argument.flag_and_value();
        let is_short_flag = flag.chars().count() == 2;

        match self.command.option(flag) {
            Some(option) if !is_short_flag => self.take_values(option, joined, argument),
            _ if flag.starts_with("--") => Err(self.unknown(flag, argument)),
            _ => self.take_short_flags(argument),
        }
    }

    /// `-vq3`. The first flag that takes a value takes the rest of the word.
    fn take_short_flags(&mut self, argument: &'a Argument) -> Parsing<'a> {
        for (offset, letter) in argument.text.char_indices().skip(1) {
            let flag = format!("-{letter}");
            let Some(option) = self.command.option(&flag) else {
                return Err(self.unknown(&flag, argument));
            };

            if option.count != Count::Zero {
                let rest = &argument.text[offset + letter.len_utf8()..];
                let joined = (!rest.is_empty()).then_some(rest);
                return self.take_values(option, joined, argument);
            }
            self.take_values(option, None, argument)?;
        }
        Ok(())
    }

    fn unknown(&self, flag: &str, argument: &'a Argument) -> Stop<'a> {
        Fault::UnknownOption(flag.to_owned()).at(argument, self.command)
    }

    fn take_values(
        &mut self,
        option: &'a Parameter,
        joined: Option<&'a str>,
        argument: &'a Argument,
    ) -> Parsing<'a> {
        if joined.is_some() && option.count == Count::Zero {
            return Err(Fault::UnwantedValue(option).at(argument, self.command));
        }

        let mut values: Vec<Given<'_>> =
            Vec::from_iter(joined.map(|text| Given { text, argument }));
        while values.len() < option.count.most()
            && let Some((&next, rest)) = self.rest.split_first()
            && !(option.count == Count::Optional && next.starts_like_option())
        {
            values.push(next.into());
            self.rest = rest;
        }
        if values.len() < option.count.least() {
            return Err(Fault::MissingValue(option).at(argument, self.command));
        }

        // Only the last value is ever converted.
        if option.repetition == Repetition::LastWins {
            self.given
                .retain(|(earlier, _)| !std::ptr::eq(*earlier, option));
        }
        self.given.push((option, values));
        Ok(())
    }

    /// Gives the positionals their words, and returns those that are left.
    ///
    /// The positionals after a list of any length take theirs from the end.
    fn deal<'v>(&mut self, mut values: &'v [&'a Argument]) -> Parsing<'a, &'v [&'a Argument]> {
        let positionals: Vec<&Parameter> = self.command.positionals().collect();
        let list = positionals
            .iter()
            .position(|one| one.count.most() == usize::MAX);
        let (leading, trailing) = positionals.split_at(list.unwrap_or(positionals.len()));

        for &positional in leading {
            let (taken, rest) = values.split_at(positional.count.most().min(values.len()));
            self.give(positional, taken)?;
            values = rest;
        }
        for &positional in trailing.iter().rev() {
            let (rest, taken) =
                values.split_at(values.len().saturating_sub(positional.count.most()));
            self.give(positional, taken)?;
            values = rest;
        }
        Ok(values)
    }

    fn give(&mut self, positional: &'a Parameter, words: &[&'a Argument]) -> Parsing<'a> {
        let Some(&last) = words.last() else {
            return Ok(());
        };
        if words.len() < positional.count.least() {
            return Err(Fault::MissingValue(positional).at(last, self.command));
        }

        let values = words.iter().map(|&word| Given::from(word));
        self.given.push((positional, values.collect()));
        Ok(())
    }

    fn check(&self) -> Parsing<'a> {
        if self.given.iter().any(|(parameter, _)| parameter.ends_run) {
            return Err(Stop::NoVerdict);
        }

        for (parameter, values) in &self.given {
            for &value in values {
                values::check(self.command, parameter, value)?;
            }
        }

        for parameter in &self.command.parameters {
            let is_given = || {
                self.given
                    .iter()
                    .any(|(one, _)| std::ptr::eq(*one, parameter))
            };
            if parameter.is_required && !is_given() {
                return Err(Fault::Missing(parameter).at(None, self.command));
            }
        }
        Ok(())
    }
}
