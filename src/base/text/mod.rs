//! Text: byte spans, lines and columns, escaping, and the phrases of messages.

mod escape;
mod lines;
mod phrases;
mod span;

pub use self::escape::{is_unprintable, printable, printable_lines};
pub use self::lines::{LineIndex, Position, Unit};
pub use self::phrases::{counted, listed, nearest};
pub use self::span::Span;
use super::paths;

/// The byte order mark, which Windows programs put at the start of a file.
pub const BOM: char = '\u{feff}';

pub fn bom_length(text: &str) -> usize {
    if text.starts_with(BOM) {
        BOM.len_utf8()
    } else {
        0
    }
}

pub fn without_bom(text: &str) -> &str {
    &text[bom_length(text)..]
}

/// The line end that `text` uses, for lines that a fix adds.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The line that holds `offset`, without its line end.
pub fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or_default()
}

/// The same, cut to a few hundred bytes on either side, so that many offsets in one long line take linear time.
pub fn line_near(text: &str, offset: usize) -> &str {
    const NEARBY: usize = 400;

    let start = text.ceil_char_boundary(offset.saturating_sub(NEARBY));
    let end = text.floor_char_boundary(offset + NEARBY);
    line_at(&text[start..end], offset - start)
}

/// The program that a script's `#!` line names: `bash` for `#!/usr/bin/env -S bash -e`.
pub fn interpreter(script: &str) -> Option<&str> {
    let line = without_bom(script).strip_prefix("#!")?.lines().next()?;

    line.split_whitespace()
        .filter(|word| !word.starts_with('-') && !word.contains('='))
        .map(paths::file_name)
        .find(|&program| program != "env")
}

/// Whether `text` has one of `phrases` as whole words.
pub fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    for phrase in phrases {
        // `contains` is much faster than `match_indices`, and nearly always says no.
        if !text.contains(phrase) {
            continue;
        }

        for (start, _) in text.match_indices(phrase) {
            if !is_inside_word(text, start) && !is_inside_word(text, start + phrase.len()) {
                return true;
            }
        }
    }
    false
}

/// Only ASCII counts, since Chinese has no spaces between words.
fn is_inside_word(text: &str, offset: usize) -> bool {
    let is_word_character = |character: char| character.is_ascii_alphanumeric();
    text[..offset].ends_with(is_word_character) && text[offset..].starts_with(is_word_character)
}

/// The offsets at which `word` stands in `text` as a whole identifier.
pub fn word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_identifier_part =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');

    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&offset| {
        let before = &text[..offset];
        let after = &text[offset + word.len()..];
        !before.ends_with(is_identifier_part) && !after.starts_with(is_identifier_part)
    })
}

/// A rough count of a model's tokens. Against the o200k tokenizer it is 6% high on English and 12% low on Chinese.
pub fn estimated_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
