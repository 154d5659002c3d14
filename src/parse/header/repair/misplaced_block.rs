//! A list or a block of text that starts on the line of its key, as in `paths: - src` or
//! `description: >- Use it`.

use super::entry::{BrokenEntry, Diagnosis};
use super::fault::{BlockKind, Fault, FaultKind};
use super::intent::{is_list_item, split_block_header};
use super::key_line::starts_with_lowercase_key;
use crate::base::text::{Span, line_end};
use crate::findings::Fix;
use crate::parse::header::{holds_text, indentation};

struct Block<'a> {
    kind: BlockKind,
    /// What belongs below the key.
    content: &'a str,
    /// Whether moving it there surely gives what the author meant.
    is_sure: bool,
}

/// `None` if the value is no such block.
pub fn diagnose(entry: &BrokenEntry<'_>) -> Option<Diagnosis> {
    if entry.starts_below_key() {
        return None;
    }
    let block = text_block(entry.value).or_else(|| list(entry.key, entry.value))?;

    let fix = move_to_next_line(entry, block.content).safe_if(block.is_sure);
    let Some(fixed) = entry.value_after(&fix) else {
        return Some(entry.unexplained());
    };

    let kind = FaultKind::MisplacedBlock {
        key: entry.key.to_owned(),
        block: block.kind,
    };
    let first_character = Span::at(entry.value_span().start, 1);
    Some(entry.diagnosis(Fault::new(kind, first_character, fix), &fixed))
}

fn text_block(value: &str) -> Option<Block<'_>> {
    let (block_header, content) = split_block_header(value)?;
    if content.starts_with(['\r', '\n', '#']) {
        return None;
    }

    // A bare `>` may also start a comparison or a quotation, and on a single line it mostly does.
    let is_bare = block_header.len() == 1;
    if is_bare && second_line(value).is_none() {
        return None;
    }

    // Inside a block, a comment or a key becomes text.
    let is_all_text = !content.contains(" #") && !content.lines().any(starts_with_lowercase_key);
    Some(Block {
        kind: BlockKind::Text,
        content,
        is_sure: is_all_text && !is_bare,
    })
}

fn list<'a>(key: &str, value: &'a str) -> Option<Block<'a>> {
    if !is_list_item(value) || holds_text(key) {
        return None;
    }

    // `- Read - Write` on one line would become a single item.
    let has_one_item_per_line = value.lines().all(|line| !line.trim_start().contains(" - "));
    Some(Block {
        kind: BlockKind::List,
        content: value,
        is_sure: has_one_item_per_line && second_line(value).is_none_or(is_list_item),
    })
}

/// Breaks the line before `content`, and indents it like the rest of the value.
fn move_to_next_line(entry: &BrokenEntry<'_>, content: &str) -> Fix {
    let indent = match second_line(entry.value) {
        Some(line) => indent_of(line).to_owned(),
        None => format!("{}  ", indent_of(entry.source())),
    };

    let content_start = Span::of_slice(entry.text, content).start;
    let before_gap = entry.text[..content_start].trim_end_matches([' ', '\t']);
    let gap = Span::new(before_gap.len(), content_start);

    let line_break = format!("{}{indent}", line_end(entry.text));
    Fix::safe("Start it on the next line", gap, line_break)
}

/// The first line after the first that is not blank.
fn second_line(value: &str) -> Option<&str> {
    value.lines().skip(1).find(|line| !line.trim().is_empty())
}

fn indent_of(line: &str) -> &str {
    &line[..indentation(line)]
}
