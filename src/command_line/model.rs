//! One model for the interfaces of all libraries.

use serde_json::Value as Json;

use crate::base::text::Span;

#[derive(Clone, Debug)]
pub struct Interface {
    pub library: Library,
    pub command: Command,
    /// Whether the script deals with an empty command line itself, before the library sees it.
    pub handles_no_arguments: bool,
}

/// Whose rules a command line is parsed by. Typer has those of click.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Argparse,
    Click,
    ParseArgs,
}

/// A script, or one of its subcommands.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The name of a subcommand, and then its aliases.
    pub names: Vec<String>,
    pub help: Option<String>,
    /// Options and positionals, in the order of their definition.
    pub parameters: Vec<Parameter>,
    pub exclusive_groups: Vec<ExclusiveGroup>,
    /// One of them follows the positionals.
    pub subcommands: Option<Subcommands>,
    pub allows_abbreviations: bool,
    /// Whether a part of it cannot be known. Nothing is said about such a command.
    pub is_open: bool,
    pub definition: Definition,
}

#[derive(Clone, Debug, Default)]
pub struct Subcommands {
    /// The name under which the script receives the choice.
    pub name: Option<String>,
    pub commands: Vec<Command>,
    pub is_required: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ExclusiveGroup {
    /// Indexes into the command's parameters.
    pub members: Vec<usize>,
    pub is_required: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// The name under which the script receives it, such as `dry_run`.
    pub name: String,
    /// Such as `-n` and `--dry-run`. A positional has none.
    pub flags: Vec<String>,
    /// Those that turn it off, such as `--no-dry-run`.
    pub negated_flags: Vec<String>,
    pub count: Count,
    pub value: ValueType,
    pub repetition: Repetition,
    pub is_required: bool,
    /// Whether the script ends as soon as it is given, as it does for `--help`.
    pub ends_run: bool,
    pub default: Option<Json>,
    pub help: Option<String>,
    pub definition: Definition,
}

/// How many words it takes each time that it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Count {
    Zero,
    #[default]
    One,
    Optional,
    Any,
    AtLeastOne,
    /// As a list, even if it is one word.
    Exactly(usize),
    /// All that follows, options too.
    Rest,
}

/// What giving an option twice means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repetition {
    #[default]
    LastWins,
    Collected,
    Counted,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueType {
    pub kind: ValueKind,
    pub choices: Option<Vec<Json>>,
    pub ignores_case: bool,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ValueKind {
    /// Also text that a function of the script converts, and may refuse.
    #[default]
    Text,
    Integer,
    Number,
    Boolean,
}

/// A place in a script.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub path: String,
    pub span: Span,
}

impl Command {
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn options(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|one| !one.is_positional())
    }

    pub fn positionals(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|one| one.is_positional())
    }

    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().flat_map(Parameter::all_flags)
    }

    pub fn option(&self, flag: &str) -> Option<&Parameter> {
        self.options()
            .find(|option| option.all_flags().any(|own| own == flag))
    }

    pub fn children(&self) -> &[Self] {
        match &self.subcommands {
            Some(subcommands) => &subcommands.commands,
            None => &[],
        }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        let mut children = self.children().iter();
        children.find(|child| child.names.iter().any(|own| own == name))
    }

    /// This command or one below it, the first for which `test` holds.
    pub fn find(&self, test: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if test(self) {
            return Some(self);
        }
        self.children().iter().find_map(|child| child.find(test))
    }
}

impl Parameter {
    /// An option such as `--help`, which the library adds and answers itself.
    pub(super) fn built_in(flags: Vec<String>, help: &str, definition: &Definition) -> Self {
        Self {
            name: name_of_option(&flags),
            flags,
            count: Count::Zero,
            ends_run: true,
            help: Some(help.to_owned()),
            definition: definition.clone(),
            ..Self::default()
        }
    }

    pub fn is_positional(&self) -> bool {
        self.flags.is_empty()
    }

    pub fn all_flags(&self) -> impl Iterator<Item = &str> {
        let flags = self.flags.iter().chain(&self.negated_flags);
        flags.map(String::as_str)
    }

    /// What a message calls it: its long flag, or else its short one, or else its name.
    pub fn title(&self) -> &str {
        main_flag(&self.flags).unwrap_or(&self.name)
    }
}

/// `dry_run` for `-n` and `--dry-run`.
pub(super) fn name_of_option(flags: &[String]) -> String {
    let flag = main_flag(flags).map_or("", String::as_str);
    flag.trim_start_matches('-').replace('-', "_")
}

fn main_flag(flags: &[String]) -> Option<&String> {
    let long = flags.iter().find(|flag| flag.starts_with("--"));
    long.or(flags.first())
}

impl Count {
    pub const fn least(self) -> usize {
        match self {
            Self::Zero | Self::Optional | Self::Any | Self::Rest => 0,
            Self::One | Self::AtLeastOne => 1,
            Self::Exactly(count) => count,
        }
    }

    pub const fn most(self) -> usize {
        match self {
            Self::Zero => 0,
            Self::One | Self::Optional => 1,
            Self::Exactly(count) => count,
            Self::Any | Self::AtLeastOne | Self::Rest => usize::MAX,
        }
    }

    pub const fn is_list(self) -> bool {
        !matches!(self, Self::Zero | Self::One | Self::Optional)
    }
}

impl ValueType {
    pub(super) fn of_kind(kind: ValueKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    /// The choices as a command spells them.
    pub fn choice_words(&self) -> Vec<String> {
        self.choices.iter().flatten().map(word_of).collect()
    }
}

/// A value as a command spells it.
pub fn word_of(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}
