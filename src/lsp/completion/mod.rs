//! Completion of header keys and values, file paths, anchors, tool names and the options of scripts.

mod command;
mod header;
mod page;
mod script;

use lsp_types::{CompletionItem, CompletionItemKind, Range, TextEdit};

use super::convert::markdown;
use super::cursor::Cursor;
use super::hover::key_page;
use crate::base::paths;
use crate::base::text::Span;

/// The characters after which the client asks for completions by itself.
pub const TRIGGERS: [char; 9] = ['/', '(', '`', '#', ':', '_', '\'', '"', '-'];

const MAX_ITEMS: usize = 2000;

/// What may be written at the cursor. The client filters it by what is typed.
struct Completions<'s> {
    candidates: Vec<Candidate>,
    /// The text right before the cursor that a candidate replaces.
    typed: &'s str,
}

enum Candidate {
    Key(String),
    Value(String),
    Tool(String),
    File(String),
    Anchor(String),
    /// An option or a subcommand of a script, with its documentation.
    Option(String, String),
}

pub fn complete(cursor: &Cursor<'_, '_>) -> Option<Vec<CompletionItem>> {
    let Completions { candidates, typed } = if let Some(header) = cursor.enclosing_header() {
        header::complete(cursor, header)
    } else if paths::is_markdown(cursor.path) {
        command::complete(cursor).unwrap_or_else(|| page::complete(cursor))
    } else {
        script::complete(cursor)?
    };

    let replaced = cursor.range(Span::new(cursor.offset - typed.len(), cursor.offset));
    let items = candidates
        .into_iter()
        .take(MAX_ITEMS)
        .map(|candidate| item(candidate, replaced, cursor));
    Some(items.collect())
}

fn item(candidate: Candidate, replaced: Range, cursor: &Cursor<'_, '_>) -> CompletionItem {
    let mut documentation = None;
    let (label, kind) = match candidate {
        Candidate::Option(word, page) => {
            documentation = Some(markdown(page).into());
            (word, CompletionItemKind::Field)
        }
        Candidate::Key(key) => return key_item(key, replaced, cursor),
        Candidate::Value(value) => (value, CompletionItemKind::Value),
        Candidate::Tool(name) => (name, CompletionItemKind::Function),
        Candidate::File(path) => (path, CompletionItemKind::File),
        Candidate::Anchor(anchor) => (anchor, CompletionItemKind::Reference),
    };

    CompletionItem {
        kind: Some(kind),
        text_edit: Some(TextEdit::new(replaced, label.clone()).into()),
        label,
        documentation,
        ..CompletionItem::default()
    }
}

/// A key comes with its documentation, and with a colon unless the line has one.
fn key_item(key: String, replaced: Range, cursor: &Cursor<'_, '_>) -> CompletionItem {
    let has_colon = cursor.text[cursor.word_span().end..].starts_with(':');
    let new_text = if has_colon {
        key.clone()
    } else {
        format!("{key}: ")
    };

    CompletionItem {
        kind: Some(CompletionItemKind::Property),
        text_edit: Some(TextEdit::new(replaced, new_text).into()),
        documentation: key_page(&key).map(|page| markdown(page).into()),
        label: key,
        ..CompletionItem::default()
    }
}
