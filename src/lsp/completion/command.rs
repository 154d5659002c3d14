//! Completion of a script's options, subcommands and choices inside a documented command.

use super::{Candidate, Completions};
use crate::command_line::model::{Command, Parameter};
use crate::lsp::command::{CommandAtCursor, option_page, subcommand_page};
use crate::lsp::cursor::Cursor;

/// `None` outside a command, and where a path may as well be meant.
pub fn complete<'s>(cursor: &Cursor<'s, '_>) -> Option<Completions<'s>> {
    let at_cursor = CommandAtCursor::find(cursor)?;
    let command = at_cursor.command();
    let start = at_cursor
        .current
        .map_or(cursor.offset, |word| word.span.start);
    let typed = &cursor.text[start..cursor.offset];

    if let Some((flag, value)) = typed.split_once('=') {
        return choices(command.option(flag)?, value);
    }
    if let Some(option) = at_cursor
        .before
        .last()
        .and_then(|word| command.option(&word.text))
        && option.count.least() > 0
    {
        return choices(option, typed);
    }

    let candidates = options_and_subcommands(command);
    (!typed.contains('/')).then_some(Completions { candidates, typed })
}

fn choices<'s>(option: &Parameter, typed: &'s str) -> Option<Completions<'s>> {
    let words = option.value.choice_words();
    let candidates: Vec<Candidate> = words.into_iter().map(Candidate::Value).collect();
    (!candidates.is_empty()).then_some(Completions { candidates, typed })
}

fn options_and_subcommands(command: &Command) -> Vec<Candidate> {
    let mut candidates = Vec::new();

    for child in command.children() {
        candidates.push(Candidate::Option(
            child.name().to_owned(),
            subcommand_page(child),
        ));
    }
    for option in command.options() {
        for flag in option.all_flags() {
            candidates.push(Candidate::Option(flag.to_owned(), option_page(option)));
        }
    }
    candidates
}
