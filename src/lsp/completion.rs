//! Completion of header keys and values, file paths, anchors and tool names.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::cursor::{Cursor, at_cursor};
use super::navigation::key_page;
use super::protocol::TextEdit;
use super::server::{OpenSkill, Server};
use crate::base::paths;
use crate::base::text::Span;
use crate::hosts::targets::Basis;
use crate::hosts::{HOSTS, Host, KeyType};
use crate::parse::header;
use crate::parse::markdown::{Markdown, slug};
use crate::semantic::usage::FILE_READERS;

const MOST_ITEMS: usize = 2000;

/// The protocol's numbers for the icon of an item.
#[derive(Clone, Copy)]
enum Kind {
    Function = 3,
    Property = 10,
    Value = 12,
    File = 17,
    Reference = 18,
}

/// What is offered, and how many bytes before the cursor it replaces.
type Offer = (Vec<(String, Kind)>, usize);

pub fn complete(server: &Server, skill: OpenSkill, path: &str, params: &Value) -> Option<Value> {
    at_cursor(server, &skill, path, params, |cursor| {
        let (labels, typed) = match () {
            () if cursor.is_in_header() => in_header(cursor),
            () if paths::is_markdown(path) => in_page(cursor),
            () => in_script(cursor)?,
        };
        let range = cursor.range(Span::new(cursor.offset - typed, cursor.offset));
        let item = |(label, kind): (String, Kind)| {
            let is_key = matches!(kind, Kind::Property);
            let new_text = if is_key && !cursor.text[cursor.word().1.end..].starts_with(':') {
                format!("{label}: ")
            } else {
                label.clone()
            };
            let mut item = json!({ "label": label, "kind": kind as u8, "textEdit": TextEdit { range, new_text } });
            if let Some(page) = key_page(&label).filter(|_| is_key) {
                item["documentation"] = json!({ "kind": "markdown", "value": page });
            }
            item
        };
        Some(labels.into_iter().take(MOST_ITEMS).map(item).collect())
    })
}

fn in_header(cursor: &Cursor<'_, '_>) -> Offer {
    let (skill, before) = (cursor.skill, cursor.line_before());
    let hosts = || {
        HOSTS.iter().filter(|&host| {
            host == Host::spec()
                || skill.targets.has(host)
                || skill.targets.basis == Basis::Open && host.local
        })
    };
    let typed = cursor.offset - cursor.word().1.start;
    if typed == before.len() {
        let is_present = |key: &str| {
            skill.header().is_some_and(|header| {
                header
                    .fields
                    .iter()
                    .any(|field| field.key == key && field.key_span != cursor.word().1)
            })
        };
        let keys: BTreeSet<&str> = hosts()
            .flat_map(|host| host.keys.keys())
            .filter(|key| !is_present(key))
            .collect();
        return (
            keys.into_iter()
                .map(|key| (key.to_owned(), Kind::Property))
                .collect(),
            typed,
        );
    }
    let key_line = cursor.text[..cursor.offset]
        .lines()
        .rev()
        .find(|line| line.starts_with(char::is_alphabetic));
    let key = key_line
        .and_then(|line| line.split_once(':'))
        .map_or("", |(key, _)| key);
    let of_type = |kind: &KeyType| match kind {
        KeyType::Boolean | KeyType::LooseBoolean => vec!["true".to_owned(), "false".to_owned()],
        KeyType::Choice(choices) => choices.iter().map(|&choice| choice.to_owned()).collect(),
        _ => Vec::new(),
    };
    let values: Vec<String> = match key {
        "name" => skill.tree.place.folder.iter().cloned().collect(),
        "allowed-tools" => skill
            .tools
            .iter()
            .map(|tool| tool.stem().to_owned())
            .collect(),
        "dependencies" => sibling_names(cursor),
        _ => hosts()
            .find_map(|host| host.keys.get(key))
            .map(of_type)
            .unwrap_or_default(),
    };
    (
        values
            .into_iter()
            .map(|value| (value, Kind::Value))
            .collect(),
        typed,
    )
}

fn sibling_names(cursor: &Cursor<'_, '_>) -> Vec<String> {
    let Some(own) = cursor
        .skill
        .tree
        .place
        .absolute
        .as_deref()
        .map(std::path::Path::new)
    else {
        return Vec::new();
    };
    let siblings = own
        .parent()
        .map(crate::disk::find::siblings)
        .unwrap_or_default();
    siblings
        .iter()
        .filter(|sibling| *sibling != own)
        .filter_map(|sibling| Some(sibling.file_name()?.to_str()?.to_owned()))
        .collect()
}

fn in_page(cursor: &Cursor<'_, '_>) -> Offer {
    let (skill, before) = (cursor.skill, cursor.line_before());
    let typed = before
        .rsplit(|character: char| character.is_whitespace() || "(`\"'<，。：".contains(character))
        .next()
        .unwrap_or_default();
    let lead = &before[..before.len() - typed.len()];
    let is_link = lead.ends_with("](");
    let folder = if is_link {
        paths::parent(cursor.path)
    } else {
        ""
    };
    if let Some((page, fragment)) = typed.split_once('#').filter(|_| is_link) {
        let text = if page.is_empty() {
            Some(cursor.text)
        } else {
            skill.tree.text(&paths::join(folder, page))
        };
        let headings = text
            .map(|text| Markdown::parse(text, header::body_start(text)).headings)
            .unwrap_or_default();
        return (
            headings
                .iter()
                .map(|(_, heading)| (slug(heading), Kind::Reference))
                .collect(),
            fragment.len(),
        );
    }
    let tools = skill
        .tools
        .iter()
        .filter(|_| !is_link)
        .map(|tool| (format!("{}__{}", skill.name(), tool.stem()), Kind::Function));
    let dot = if typed.starts_with("./") { "./" } else { "" };
    let files = skill.tree.files().map(|(path, _)| path).filter(|path| {
        (is_link || lead.ends_with('`') || typed.contains('/'))
            && *path != cursor.path
            && !paths::file_name(path).starts_with('.')
    });
    let written = files
        .map(|path| format!("{dot}{}", paths::relative(folder, path)))
        .map(|path| {
            (
                if is_link {
                    path.replace(' ', "%20")
                } else {
                    path
                },
                Kind::File,
            )
        });
    (tools.chain(written).collect(), typed.len())
}

/// The files that `readReference('` and its kin may read.
fn in_script(cursor: &Cursor<'_, '_>) -> Option<Offer> {
    let (call, typed) = cursor.line_before().rsplit_once(['\'', '"', '`'])?;
    let callee = call.trim_end().strip_suffix('(')?;
    let (_, folder) = FILE_READERS
        .into_iter()
        .find(|(reader, _)| callee.ends_with(reader))?;
    Some((
        cursor
            .skill
            .tree
            .files()
            .filter_map(|(path, _)| Some((paths::below(folder, path)?.to_owned(), Kind::File)))
            .collect(),
        typed.len(),
    ))
}
