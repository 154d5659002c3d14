//! What argparse takes each word for: an option, or a value.

use super::Release;
use crate::command_line::judge::{Argument, Fault, Parsing};
use crate::command_line::model::{Command, Parameter};

#[derive(Clone)]
pub enum Kind<'a> {
    Value,
    /// The first `--`. All words after it are values.
    Separator,
    Option(Spelling<'a>),
    /// An abbreviation of all these flags.
    Ambiguous(Vec<&'a str>),
    UnknownOption,
}

/// One way to read a word as an option.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub option: &'a Parameter,
    flag: &'a str,
    /// What follows the flag in the same word: `ft` in `--unit=ft` and in `-uft`.
    pub joined: Option<&'a str>,
}

pub fn classify<'a>(
    release: Release,
    command: &'a Command,
    arguments: &'a [Argument],
) -> Parsing<'a, Vec<Kind<'a>>> {
    let mut kinds = Vec::new();

    for argument in arguments {
        if argument.text == "--" {
            kinds.push(Kind::Separator);
            kinds.resize(arguments.len(), Kind::Value);
            break;
        }

        match kind_of(release, command, argument) {
            // An old argparse stops here even if the word is meant for a subcommand.
            Kind::Ambiguous(flags) if release == Release::Old => {
                return Err(Fault::AmbiguousOption(flags).at(argument, command));
            }
            kind => kinds.push(kind),
        }
    }
    Ok(kinds)
}

fn kind_of<'a>(release: Release, command: &'a Command, argument: &'a Argument) -> Kind<'a> {
    if !argument.starts_like_option() {
        return Kind::Value;
    }

    let (flag, joined) = argument.flag_and_value();
    if let Some(spelling) = Spelling::exact(command, flag, joined) {
        return Kind::Option(spelling);
    }

    match inexact_spellings(command, argument).as_slice() {
        [] => {}
        [only] => return Kind::Option(*only),
        several => return Kind::Ambiguous(several.iter().map(|one| one.flag).collect()),
    }

    let has_numeric_flags = command
        .flags()
        .any(|flag| is_negative_number(release, flag));
    let is_number = is_negative_number(release, &argument.text) && !has_numeric_flags;
    if is_number || argument.text.contains(' ') {
        Kind::Value
    } else {
        Kind::UnknownOption
    }
}

/// As an abbreviation, or as a short flag with more joined to it.
fn inexact_spellings<'a>(command: &'a Command, argument: &'a Argument) -> Vec<Spelling<'a>> {
    let text = argument.text.as_str();
    let is_long = text.starts_with("--");
    if is_long && !command.allows_abbreviations {
        return Vec::new();
    }

    let (start, value) = argument.flag_and_value();
    let (short_flag, after_short_flag) = text.split_at(text.ceil_char_boundary(2));

    let mut spellings = Vec::new();
    for option in command.options() {
        for flag in option.all_flags() {
            let joined = if !is_long && flag == short_flag {
                Some(after_short_flag)
            } else if flag.starts_with(start) {
                value
            } else {
                continue;
            };
            spellings.push(Spelling {
                option,
                flag,
                joined,
            });
        }
    }
    spellings
}

fn is_negative_number(release: Release, word: &str) -> bool {
    let Some(number) = word.strip_prefix('-') else {
        return false;
    };
    if release == Release::New {
        let digits = number.strip_prefix('.').unwrap_or(number);
        return digits.starts_with(|first: char| first.is_ascii_digit());
    }

    let (whole, fraction) = number.split_once('.').unwrap_or(("", number));
    !fraction.is_empty()
        && whole
            .chars()
            .chain(fraction.chars())
            .all(|one| one.is_ascii_digit())
}

impl Kind<'_> {
    pub fn is_option(&self) -> bool {
        !matches!(self, Self::Value | Self::Separator)
    }
}

impl<'a> Spelling<'a> {
    fn exact(command: &'a Command, flag: &str, joined: Option<&'a str>) -> Option<Self> {
        let option = command.option(flag)?;
        let flag = option.all_flags().find(|&own| own == flag)?;
        Some(Self {
            option,
            flag,
            joined,
        })
    }

    /// For a flag that takes no value, and has `joined` after it: `-q3` from `-vq3`.
    pub fn next_in_cluster(self, joined: &'a str, command: &'a Command) -> Result<Self, Fault<'a>> {
        if joined.is_empty() || self.flag.starts_with("--") {
            return Err(Fault::UnwantedValue(self.option));
        }

        let (letter, rest) = joined.split_at(joined.ceil_char_boundary(1));
        let flag = format!("-{letter}");
        let rest = rest.strip_prefix('=').unwrap_or(rest);

        let joined = (!rest.is_empty()).then_some(rest);
        Self::exact(command, &flag, joined).ok_or(Fault::UnknownOption(flag))
    }
}
