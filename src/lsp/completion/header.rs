//! Completion of keys and values in the header of `SKILL.md`.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Candidate, Completions};
use crate::disk::find;
use crate::hosts::targets::{Basis, Targets};
use crate::hosts::{HOSTS, Host, KeyType};
use crate::lsp::cursor::Cursor;
use crate::parse::header::Header;
use crate::skill::Skill;

pub fn complete<'s>(cursor: &Cursor<'s, '_>, header: &Header) -> Completions<'s> {
    let typed = &cursor.text[cursor.word_span().start..cursor.offset];
    let starts_the_line = typed.len() == cursor.line_before().len();

    let candidates = if starts_the_line {
        unused_keys(cursor, header)
    } else {
        let key = last_key(&cursor.text[..cursor.offset]).unwrap_or_default();
        let values = values_of(key, cursor.skill);
        values.into_iter().map(Candidate::Value).collect()
    };
    Completions { candidates, typed }
}

fn unused_keys(cursor: &Cursor<'_, '_>, header: &Header) -> Vec<Candidate> {
    let mut keys: BTreeSet<&str> = relevant_hosts(&cursor.skill.targets)
        .flat_map(|host| host.keys.keys())
        .collect();

    // The key under the cursor is still being typed, so it is offered too.
    let current = cursor.word_span();
    for field in &header.fields {
        if field.key_span != current {
            keys.remove(field.key.as_str());
        }
    }

    keys.into_iter()
        .map(|key| Candidate::Key(key.to_owned()))
        .collect()
}

/// The specification, the targets and, for a skill that may go anywhere, every local host.
fn relevant_hosts(targets: &Targets) -> impl Iterator<Item = &'static Host> {
    let may_go_anywhere = targets.basis == Basis::Open;

    HOSTS.iter().filter(move |&host| {
        host == Host::spec() || targets.has(host) || (may_go_anywhere && host.local)
    })
}

/// The top-level key that the end of `text` belongs to. For a list, it is on an earlier line.
fn last_key(text: &str) -> Option<&str> {
    let line = text
        .lines()
        .rfind(|line| line.starts_with(char::is_alphabetic))?;
    let (key, _) = line.split_once(':')?;
    Some(key)
}

fn values_of(key: &str, skill: &Skill<'_>) -> Vec<String> {
    match key {
        "name" => skill.tree.place.folder.iter().cloned().collect(),
        "allowed-tools" => skill
            .tools
            .iter()
            .map(|tool| tool.stem().to_owned())
            .collect(),
        "dependencies" => sibling_names(skill).unwrap_or_default(),
        _ => choices(key, &skill.targets)
            .iter()
            .map(|&choice| choice.to_owned())
            .collect(),
    }
}

/// The values of a key that takes only a few.
fn choices(key: &str, targets: &Targets) -> &'static [&'static str] {
    match relevant_hosts(targets).find_map(|host| host.keys.get(key)) {
        Some(KeyType::Boolean | KeyType::LooseBoolean) => &["true", "false"],
        Some(KeyType::Choice(choices)) => choices,
        _ => &[],
    }
}

/// The folder names of the skills beside this one.
fn sibling_names(skill: &Skill<'_>) -> Option<Vec<String>> {
    let own_folder = Path::new(skill.tree.place.absolute.as_deref()?);

    let names = find::siblings(own_folder.parent()?)
        .iter()
        .filter(|folder| *folder != own_folder)
        .filter_map(|folder| folder.file_name()?.to_str())
        .map(str::to_owned)
        .collect();
    Some(names)
}
