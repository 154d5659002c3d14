//! The documented command that the cursor is in, and what its script says of the word there.

use std::rc::Rc;

use super::cursor::Cursor;
use super::hover::code_block;
use crate::base::text::printable;
use crate::command_line::judge::Argument;
use crate::command_line::model::{
    Command, Count, Definition, Interface, Parameter, ValueKind, word_of,
};

pub struct CommandAtCursor<'s> {
    interface: Rc<Interface>,
    /// The arguments that end before the cursor.
    pub before: &'s [Argument],
    /// The one that the cursor is in, or at the end of.
    pub current: Option<&'s Argument>,
}

impl<'s> CommandAtCursor<'s> {
    pub fn find(cursor: &Cursor<'s, '_>) -> Option<Self> {
        let mut invocations = cursor.skill.invocations().iter();
        let invocation = invocations
            .find(|one| one.page == cursor.path && one.reaches(cursor.offset, cursor.text))?;

        let arguments = &invocation.arguments;
        let (before, rest) =
            arguments.split_at(arguments.partition_point(|one| one.span.end < cursor.offset));
        Some(Self {
            interface: cursor.skill.interface(invocation.script)?,
            before,
            current: rest.first().filter(|next| next.span.start <= cursor.offset),
        })
    }

    /// The script, or the subcommand that the words so far have chosen.
    pub fn command(&self) -> &Command {
        let mut command = &self.interface.command;
        let mut is_value = false;

        for argument in self.before {
            if !is_value && let Some(child) = command.child(&argument.text) {
                command = child;
            }
            is_value = command
                .option(&argument.text)
                .is_some_and(|option| option.count.least() > 0);
        }
        command
    }

    /// The documentation of the option or subcommand under the cursor.
    pub fn page(&self) -> Option<String> {
        let word = &self.current?.text;
        match self.option() {
            Some(option) => Some(option_page(option)),
            None => self.command().child(word).map(subcommand_page),
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        match self.option() {
            Some(option) => Some(&option.definition),
            None => Some(&self.command().child(&self.current?.text)?.definition),
        }
    }

    fn option(&self) -> Option<&Parameter> {
        let flag = self.current?.text.split('=').next()?;
        self.command().option(flag)
    }
}

pub fn option_page(option: &Parameter) -> String {
    let flags: Vec<&str> = option.all_flags().collect();
    let mut lines = vec![format!("{}{}", flags.join(", "), values_of(option))];

    lines.extend(option.help.clone());
    if option.is_required {
        lines.push("Required.".to_owned());
    }
    if let Some(default) = &option.default {
        lines.push(format!("Default: {}", word_of(default)));
    }
    as_text(&lines)
}

pub fn subcommand_page(command: &Command) -> String {
    let mut lines = vec![command.names.join(", ")];
    lines.extend(command.help.clone());
    as_text(&lines)
}

/// As a usage line writes them, with a space before.
fn values_of(option: &Parameter) -> String {
    let value = match option.value.kind {
        _ if option.value.choices.is_some() => {
            format!("{{{}}}", option.value.choice_words().join(","))
        }
        ValueKind::Text => "TEXT".to_owned(),
        ValueKind::Integer => "INTEGER".to_owned(),
        ValueKind::Number => "NUMBER".to_owned(),
        ValueKind::Boolean => "BOOLEAN".to_owned(),
    };

    match option.count {
        Count::Zero => String::new(),
        Count::One => format!(" {value}"),
        Count::Optional => format!(" [{value}]"),
        Count::Any | Count::Rest => format!(" [{value} ...]"),
        Count::AtLeastOne => format!(" {value} ..."),
        Count::Exactly(count) => format!(" {value} (times {count})"),
    }
}

fn as_text(lines: &[String]) -> String {
    let text: String = lines
        .iter()
        .map(|line| format!("{}\n", printable(line)))
        .collect();
    code_block("text", &text)
}
