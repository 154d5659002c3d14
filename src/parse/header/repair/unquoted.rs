//! Text that needs quotes, as in `description: Use when: asked`, or whose quotes are broken.

use super::entry::{BrokenEntry, Diagnosis, recovered_node};
use super::fault::{Fault, FaultKind, NeedsQuotes, character_at};
use super::intent;
use super::key_line::{KeyLine, starts_with_key_colon, starts_with_lowercase_key};
use crate::base::text::Span;
use crate::hosts::KEY_MEANINGS;
use crate::parse::header::comments::without_trailing_comment;
use crate::parse::header::quoting::Quoted;
use crate::parse::header::{holds_text, indentation};

const RESERVED_CHARACTERS: [char; 10] = ['@', '%', '{', '&', '!', '|', '>', ',', ']', '}'];

/// `None` if the value is not meant as text, or quotes do not make the entry valid.
pub fn diagnose(entry: &BrokenEntry<'_>) -> Option<Diagnosis> {
    if !may_be_text(entry) {
        return None;
    }
    let value = without_trailing_comment(entry.value);
    let value_span = Span::of_slice(entry.text, value.text);

    let (cause, cause_span) = find_cause(entry, value.text);
    let (meant, is_meant_text_sure) = match cause {
        NeedsQuotes::BrokenQuotes => intent::meant_by_quotes(entry.key, value.text),
        NeedsQuotes::UnindentedLine => (value.text, false),
        _ => (value.text, true),
    };
    let is_sure = is_meant_text_sure
        && value.is_sure
        && !may_hold_indented_key(entry.key, value.text)
        && intent::is_plain_text(entry.key, value.text);

    let quoted = Quoted::new(meant);
    let fix = quoted
        .as_ref()
        .map(|quoted| quoted.fix(value_span).safe_if(is_sure));

    // The fault may lie beside the value, in a comment or in the indentation.
    if let Some(fix) = &fix
        && entry.value_after(fix).is_none()
    {
        return None;
    }

    let key = entry.key.to_owned();
    let mut fault = Fault::new(FaultKind::NeedsQuotes { key, cause }, cause_span, fix);
    fault.may_hide_keys = unindented_line(value.text).is_some();
    Some(Diagnosis {
        fault,
        value: recovered_node(value_span, quoted.map(|quoted| quoted.value)),
    })
}

fn may_be_text(entry: &BrokenEntry<'_>) -> bool {
    let value = entry.value;
    if value.is_empty() || is_block_scalar(value) || holds_known_field(value) {
        return false;
    }

    let looks_like_collection = entry.starts_below_key() || value.starts_with(['[', '{']);
    holds_text(entry.key) || !looks_like_collection
}

/// Whether the value starts with a `|` or a `>` that ends its line, as it should.
fn is_block_scalar(value: &str) -> bool {
    intent::split_block_header(value)
        .is_some_and(|(_, content)| content.starts_with(['\r', '\n', '#']))
}

/// Whether a later line is a field such as `license: MIT`, which quotes would swallow.
fn holds_known_field(value: &str) -> bool {
    let mut key_lines = value.lines().skip(1).filter_map(KeyLine::parse);
    key_lines.any(|line| KEY_MEANINGS.has(line.key))
}

/// A later line such as `  category: tools` may be a field that is indented by mistake.
fn may_hold_indented_key(key: &str, value: &str) -> bool {
    let mut later_lines = value.lines().skip(1);
    if holds_text(key) {
        later_lines.any(starts_with_lowercase_key)
    } else {
        later_lines.any(|line| KeyLine::parse(line).is_some())
    }
}

/// Why `value` is not valid as it stands, and the place that shows it.
fn find_cause(entry: &BrokenEntry<'_>, value: &str) -> (NeedsQuotes, Span) {
    let span = Span::of_slice(entry.text, value);
    let first_character = Span::at(span.start, 1);

    if value.starts_with(['"', '\'']) {
        let place = match &entry.error {
            Some(error) => character_at(entry.text, error.offset.clamp(span.start, span.end - 1)),
            None => first_character,
        };
        return (NeedsQuotes::BrokenQuotes, place);
    }
    if let Some(line) = unindented_line(value) {
        let place = Span::of_slice(entry.text, line);
        return (NeedsQuotes::UnindentedLine, place);
    }
    if let Some(cause) = bad_first_character(value) {
        return (cause, first_character);
    }
    if let Some(offset) = key_colon_offset(value) {
        let is_wrapped = value.contains('\n');
        let place = Span::at(span.start + offset, 1);
        return (NeedsQuotes::Colon { is_wrapped }, place);
    }
    (NeedsQuotes::Other, span)
}

fn unindented_line(value: &str) -> Option<&str> {
    let mut later_lines = value.lines().skip(1);
    later_lines.find(|line| !line.is_empty() && indentation(line) == 0)
}

fn bad_first_character(value: &str) -> Option<NeedsQuotes> {
    match value.chars().next()? {
        '`' => Some(NeedsQuotes::LeadingBacktick),
        '*' => Some(NeedsQuotes::LeadingAsterisk),
        '[' => Some(NeedsQuotes::LeadingBracket),
        other if RESERVED_CHARACTERS.contains(&other) => Some(NeedsQuotes::ReservedCharacter),
        _ => None,
    }
}

fn key_colon_offset(value: &str) -> Option<usize> {
    let mut colons = value.match_indices(':').map(|(offset, _)| offset);
    colons.find(|&offset| starts_with_key_colon(&value[offset..]))
}
