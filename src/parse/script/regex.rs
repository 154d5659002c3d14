//! Parses JavaScript regular expressions: literals in scripts, and the `pattern` of a schema.

use swc_ecma_regexp::ast::Pattern;
use swc_ecma_regexp::{LiteralParser, Options};

/// The parser recurses for each group and class, so more of them could overflow the stack.
const MAX_GROUPS: usize = 500;

/// Why the `pattern` of a schema is not a regular expression.
pub fn pattern_error(pattern: &str) -> Option<String> {
    parse_pattern(pattern)?.err()
}

/// Parses the `pattern` of a schema, in Unicode mode if it is valid there.
/// Returns `None` if it has too many groups to parse.
pub fn parse_pattern(pattern: &str) -> Option<Result<Pattern, String>> {
    let in_unicode_mode = parse_regex(&with_hex_escapes(pattern), "u")?;

    if in_unicode_mode.is_ok() || needs_unicode_mode(pattern) {
        return Some(in_unicode_mode);
    }
    parse_regex(pattern, "")
}

/// Whether every validator reads `pattern` in Unicode mode, or cannot read it as it is meant at all.
pub fn is_surely_unicode_mode(pattern: &str) -> bool {
    needs_unicode_mode(pattern) || matches!(parse_regex(pattern, "u"), Some(Ok(_)))
}

/// Outside Unicode mode, `\p{L}` would silently match the letter p.
fn needs_unicode_mode(pattern: &str) -> bool {
    pattern.contains("\\p{") || pattern.contains("\\P{")
}

/// Why `/pattern/flags` is not a regular expression.
pub(super) fn literal_error(pattern: &str, flags: &str) -> Option<String> {
    parse_regex(pattern, flags)?.err()
}

fn parse_regex(pattern: &str, flags: &str) -> Option<Result<Pattern, String>> {
    if pattern.matches(['(', '[']).count() > MAX_GROUPS {
        return None;
    }
    let parser = LiteralParser::new(pattern, Some(flags), Options::default());
    Some(parser.parse().map_err(|error| error.to_string()))
}

/// Rewrites `\_` as `\x5f`. Such needless escapes are common, and Unicode mode refuses them.
fn with_hex_escapes(pattern: &str) -> String {
    let mut rewritten = String::new();
    let mut is_escaped = false;

    for character in pattern.chars() {
        if is_escaped && character.is_ascii() && !character.is_ascii_alphanumeric() {
            rewritten += &format!("x{:02x}", u32::from(character));
        } else {
            rewritten.push(character);
        }
        is_escaped = !is_escaped && character == '\\';
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_punctuation_becomes_hex() {
        assert_eq!(with_hex_escapes(r"\_\d\\_"), r"\x5f\d\x5c_");
    }

    #[test]
    fn only_a_unicode_property_requires_unicode_mode() {
        assert_eq!(pattern_error(r"\p{L}\_"), None);
        assert_eq!(pattern_error(r"[\w-.]"), None);
        assert!(pattern_error(r"\p{L}[\w-.]").is_some());
        assert!(pattern_error("(").is_some());
    }

    #[test]
    fn a_pattern_with_too_many_groups_is_not_parsed() {
        assert!(parse_pattern(&"(".repeat(MAX_GROUPS + 1)).is_none());
    }
}
