//! Whether an interface takes a command. Each library's rules have a file of their own.

mod argparse;
mod click;
mod parse_args;
mod values;

use super::model::{Command, ExclusiveGroup, Interface, Library, Parameter};
use crate::base::text::Span;

/// One word after the script's name.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub text: String,
    pub span: Span,
    /// Whether its value stands for any value, as in `<file>` and `--out=$DIR`.
    pub is_stand_in: bool,
}

/// Why a script refuses a command.
pub struct Refusal<'a> {
    pub fault: Fault<'a>,
    /// The word at fault. `None` if one is missing.
    pub argument: Option<&'a Argument>,
    /// The command or subcommand that refuses.
    pub command: &'a Command,
    /// Whether the argparse of Python 3.13 and later takes the command.
    pub is_taken_by_new_python: bool,
}

pub enum Fault<'a> {
    /// With the flag, without any value that is joined to it.
    UnknownOption(String),
    /// With the flags that start with it.
    AmbiguousOption(Vec<&'a str>),
    UnknownSubcommand,
    MissingSubcommand,
    ExtraArgument,
    /// An option lacks some of its words.
    MissingValue(&'a Parameter),
    /// An option that takes no value is given one.
    UnwantedValue(&'a Parameter),
    InvalidValue(&'a Parameter, String),
    Missing(&'a Parameter),
    /// The option before it took its word.
    Swallowed {
        missing: &'a Parameter,
        by: &'a Parameter,
    },
    MissingOneOf(&'a ExclusiveGroup),
    Conflict(&'a Parameter, &'a Parameter),
}

/// Why parsing ends before the last word.
enum Stop<'a> {
    Refused(Refusal<'a>),
    /// The script ends well, as after `--help`, or what it does cannot be known.
    NoVerdict,
}

type Parsing<'a, T = ()> = Result<T, Stop<'a>>;

/// `None` if the script takes the command, or may do so.
pub fn refusal<'a>(interface: &'a Interface, arguments: &'a [Argument]) -> Option<Refusal<'a>> {
    if arguments.is_empty() && interface.handles_no_arguments {
        return None;
    }

    let command = &interface.command;
    let result = match interface.library {
        Library::Argparse => argparse::parse(command, arguments),
        Library::Click => click::parse(command, arguments),
        Library::ParseArgs => parse_args::parse(command, arguments),
    };
    match result {
        Err(Stop::Refused(refusal)) => Some(refusal),
        Ok(()) | Err(Stop::NoVerdict) => None,
    }
}

impl Argument {
    /// `--a=b` as `--a` and `b`.
    fn flag_and_value(&self) -> (&str, Option<&str>) {
        match self.text.split_once('=') {
            Some((flag, value)) => (flag, Some(value)),
            None => (&self.text, None),
        }
    }

    /// A lone `-` is a value: it stands for standard input.
    fn starts_like_option(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('-')
    }
}

impl<'a> Fault<'a> {
    fn at(self, argument: impl Into<Option<&'a Argument>>, command: &'a Command) -> Stop<'a> {
        Stop::Refused(Refusal {
            fault: self,
            argument: argument.into(),
            command,
            is_taken_by_new_python: false,
        })
    }

    /// Whether other words could mend it, while those that are there stay.
    pub fn is_about_number_of_words(&self) -> bool {
        matches!(
            self,
            Self::MissingSubcommand
                | Self::ExtraArgument
                | Self::MissingValue(_)
                | Self::Missing(_)
                | Self::Swallowed { .. }
                | Self::MissingOneOf(_)
        )
    }
}

/// The subcommand that `argument` names.
fn subcommand<'a>(command: &'a Command, argument: &'a Argument) -> Parsing<'a, &'a Command> {
    match command.child(&argument.text) {
        Some(child) => Ok(child),
        None if argument.is_stand_in || values::is_metavariable(&argument.text) => {
            Err(Stop::NoVerdict)
        }
        None => Err(Fault::UnknownSubcommand.at(argument, command)),
    }
}
