//! Finds each `@word` of a line that has the form of a tag.

use super::vocabulary::{self, Role};

/// An `@word`, with its offsets in the line.
pub struct AtWord<'a> {
    pub start: usize,
    /// Past the name, and the `:` of `@minimum: 1`.
    pub end: usize,
    pub name: &'a str,
    pub role: Role,
}

/// The words that may be tags. Addresses, npm scopes, decorators and quoted text are none.
pub fn at_words(line: &str) -> Vec<AtWord<'_>> {
    let mut words = Vec::new();
    let mut quoted_until = 0;

    for (offset, character) in line.char_indices() {
        if offset < quoted_until {
            continue;
        }

        let before = &line[..offset];
        if opens_quote(before, character)
            && let Some(length) = line[offset + 1..].find(character)
        {
            quoted_until = offset + length + 2;
        } else if character == '@'
            && is_word_start(before)
            && let Some(word) = word_at(line, offset)
        {
            words.push(word);
        }
    }
    words
}

fn is_word_start(before: &str) -> bool {
    before.is_empty() || before.ends_with(|last: char| last.is_whitespace() || last == '(')
}

fn opens_quote(before: &str, character: char) -> bool {
    match character {
        '`' => true,
        // It does in `[to="@me"]`, and does not in `a 5" disk`.
        '"' => is_word_start(before) || before.ends_with('='),
        _ => false,
    }
}

/// The word whose `@` is at `start`.
fn word_at(line: &str, start: usize) -> Option<AtWord<'_>> {
    let text = &line[start + 1..];
    let rest = text.trim_start_matches(is_in_tag_name);
    let written = &text[..text.len() - rest.len()];
    if written.is_empty() {
        return None;
    }

    let (name, role) = vocabulary::identify(written);
    let separator = separator_length(rest, name, role)?;

    Some(AtWord {
        start,
        end: line.len() - rest.len() + separator,
        name,
        role,
    })
}

fn is_in_tag_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// How many bytes of `rest` set the tag off from its text. `None` if no tag goes on like this, as in `@scope/name`.
fn separator_length(rest: &str, name: &str, role: Role) -> Option<usize> {
    let is_keyword = matches!(role, Role::Constraint | Role::Misspelt(_)) || name == "default";
    let is_about_schema = !matches!(role, Role::Unknown | Role::Ordinary);

    let mut following = rest.chars();
    match following.next() {
        None | Some('{') => Some(0),
        Some(next) if next.is_whitespace() => Some(0),
        // `@minimum: 1` and `@minimum=1`
        Some(':' | '=') if is_about_schema => Some(1),
        // `@minimum(1)`
        Some('(') if is_keyword => Some(0),
        // `@integer, @minimum 1`
        Some(',' | ';' | '.') if is_keyword && following.next().is_none_or(char::is_whitespace) => {
            Some(1)
        }
        Some(_) => None,
    }
}
