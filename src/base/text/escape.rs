//! Text from a skill, made safe to print.

use std::borrow::Cow;

use super::BOM;

/// Whether a character can move a terminal's cursor, reorder a line or hide text.
pub fn is_unprintable(character: char) -> bool {
    let is_direction_mark = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let is_direction_control =
        matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_line_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let is_invisible = matches!(character, BOM | '\u{e0000}'..='\u{e007f}');

    character.is_control()
        || is_direction_mark
        || is_direction_control
        || is_line_separator
        || is_invisible
}

/// `text` on one line, with each unprintable character written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }

    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unprintable(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Like `printable`, but line breaks and tabs stay.
pub fn printable_lines(text: &str) -> String {
    let mut lines = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();

    while let Some(character) = characters.next() {
        let ends_line =
            character == '\n' || (character == '\r' && characters.peek() == Some(&'\n'));
        if is_unprintable(character) && !ends_line && character != '\t' {
            lines.extend(character.escape_default());
        } else {
            lines.push(character);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_shown_not_obeyed() {
        assert_eq!(
            printable("a\x1b[2J\u{202e}\n岩"),
            "a\\u{1b}[2J\\u{202e}\\n岩"
        );
    }
}
