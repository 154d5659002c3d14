//! Recognises a line that starts with a key, also where its colon is mistyped.

use crate::hosts::KEY_MEANINGS;

pub const FULL_WIDTH_COLON: char = '：';
/// The plain, the no-break and the ideographic space.
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{3000}'];

/// The start of a `key: value` line.
#[derive(Debug, PartialEq, Eq)]
pub struct KeyLine<'a> {
    pub key: &'a str,
    /// The colon. A bad one includes the spaces after it.
    pub colon: &'a str,
    /// Whether YAML sees no key here, as in `name:demo` or `name：demo`.
    pub has_bad_colon: bool,
}

impl<'a> KeyLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches([' ', '\t']);
        let after_key = line.trim_start_matches(is_key_character);
        let key = &line[..line.len() - after_key.len()];
        if key.is_empty() {
            return None;
        }

        let from_colon = after_key.trim_start_matches(' ');
        if starts_with_key_colon(from_colon) {
            return Some(Self {
                key,
                colon: &from_colon[..1],
                has_bad_colon: false,
            });
        }

        // A bad colon counts only after a known key, or `https://example.com` would have one.
        let after_colon = from_colon.strip_prefix([':', FULL_WIDTH_COLON])?;
        if !KEY_MEANINGS.has(key) {
            return None;
        }
        let value = after_colon.trim_start_matches(SPACES);
        Some(Self {
            key,
            colon: &from_colon[..from_colon.len() - value.len()],
            has_bad_colon: true,
        })
    }
}

fn is_key_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '/')
}

/// Whether `text` starts with a colon that YAML reads as the end of a key.
pub fn starts_with_key_colon(text: &str) -> bool {
    let Some(after) = text.strip_prefix(':') else {
        return false;
    };
    after.is_empty() || after.starts_with(|next: char| next.is_ascii_whitespace())
}

/// `category: tools` looks like a field, while `Note: slow` looks like a sentence.
pub fn starts_with_lowercase_key(line: &str) -> bool {
    KeyLine::parse(line).is_some_and(|line| line.key.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_colon_counts_only_after_a_known_key() {
        let parse = |line| KeyLine::parse(line).map(|line| (line.key, line.colon));

        assert_eq!(parse("  my.key : x"), Some(("my.key", ":")));
        assert_eq!(parse("name：\u{3000}x"), Some(("name", "：\u{3000}")));
        assert_eq!(parse("https://example.com"), None);
        assert_eq!(parse("two words: x"), None);
        assert_eq!(parse(": x"), None);
    }
}
