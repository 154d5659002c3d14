//! The pattern after `@pattern`, as authors write it.

use crate::parse::script::early_errors::pattern_error;

/// Each word may be the last of the pattern and costs a parse, so only so many are tried.
const MOST_WORDS: usize = 50;

/// `/source/flags`
struct RegexLiteral<'t> {
    source: &'t str,
    flags: &'t str,
}

/// A pattern without the quotes or slashes around it and the prose after it. `None` if it has flags that matter.
pub fn written_pattern(line: &str) -> Option<String> {
    let pattern = unquote(without_prose(line));
    let Some(literal) = regex_literal(&pattern) else {
        return Some(pattern);
    };

    // These flags change what matches, and JSON Schema has no place for them.
    if literal.flags.contains(['i', 'm', 's', 'v']) {
        return None;
    }
    Some(literal.source.to_owned())
}

/// Whether a pattern without quotes ends in words that may be about it, as in `[a-z]+ lower case only`.
pub fn may_end_in_prose(line: &str) -> bool {
    let Some((start, rest)) = line.split_once(' ') else {
        return false;
    };

    let is_whole_pattern =
        start.contains(['[', '\\', '+', '*', '{', '(', '|']) && pattern_error(start).is_none();
    let is_prose = rest.contains(char::is_alphabetic)
        && !rest.contains(['\\', '[', '$', '+', '*', '?', '{', '|']);

    is_whole_pattern && is_prose
}

/// The shortest start of `line` that is surely a whole pattern, or else all of it.
fn without_prose(line: &str) -> &str {
    let spaces = line.match_indices(' ').take(MOST_WORDS);
    let word_ends = spaces.map(|(offset, _)| offset).chain([line.len()]);

    for end in word_ends {
        let start = line[..end].trim_end_matches([',', '.', ';']);
        let rest = &line[start.len()..];
        if is_closed(start, rest) && pattern_error(start).is_none() {
            return start;
        }
    }
    line
}

/// Whether `start` ends in a way that leaves no room for `rest` in the pattern.
fn is_closed(start: &str, rest: &str) -> bool {
    // After a closing `$`, a space could never match. Only another alternative may follow.
    let ends_with_anchor = start.ends_with('$') && !start.ends_with("\\$");
    if ends_with_anchor && !rest.trim_start().starts_with('|') {
        return true;
    }
    regex_literal(start).is_some() || inside_quotes(start).is_some()
}

fn unquote(text: &str) -> String {
    match inside_quotes(text) {
        None => text.to_owned(),
        Some(code) if text.starts_with('`') => code.to_owned(),
        // A string doubles each backslash, but a single one is meant as it stands.
        Some(string) => string.replace("\\\\", "\\"),
    }
}

fn inside_quotes(text: &str) -> Option<&str> {
    let quote = text.chars().next()?;
    if !matches!(quote, '"' | '\'' | '`') {
        return None;
    }

    let inside = text[1..].strip_suffix(quote)?;
    (!inside.contains(quote)).then_some(inside)
}

/// Reads `text` as a regex literal, if it is surely one. `/api/` and `/users/\d+/` are as likely paths to find.
fn regex_literal(text: &str) -> Option<RegexLiteral<'_>> {
    let (source, flags) = text.strip_prefix('/')?.rsplit_once('/')?;

    let is_anchored = source.starts_with('^') || source.ends_with('$');
    let has_regex_syntax = source.contains(['\\', '[']);
    let has_unescaped_slash = source.replace("\\/", "").contains('/');
    let has_valid_flags = flags.chars().all(|flag| "dgimsuvy".contains(flag));

    let is_literal = is_anchored || (has_regex_syntax && !has_unescaped_slash);
    (is_literal && has_valid_flags).then_some(RegexLiteral { source, flags })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(line: &str) -> String {
        written_pattern(line).unwrap()
    }

    #[test]
    fn quotes_and_slashes_are_no_part_of_the_pattern() {
        assert_eq!(pattern("'^a b$'"), "^a b$");
        assert_eq!(pattern(r"/^\d+$/g"), r"^\d+$");
        assert_eq!(pattern(r"`/[a-z]+/`"), "[a-z]+");
    }

    #[test]
    fn only_a_string_has_its_backslashes_doubled() {
        assert_eq!(pattern(r#""^\\d+\.$""#), r"^\d+\.$");
        assert_eq!(pattern(r"`^a\\b$`"), r"^a\\b$");
    }

    #[test]
    fn the_slashes_of_a_path_stay() {
        assert_eq!(pattern("/api/"), "/api/");
        assert_eq!(pattern(r"/users/\d+/"), r"/users/\d+/");
    }

    #[test]
    fn prose_after_a_closed_pattern_is_dropped() {
        assert_eq!(pattern("^[A-Z]{3}$, as in EUR"), "^[A-Z]{3}$");
        assert_eq!(pattern("^a$ |^b$"), "^a$ |^b$");
        assert_eq!(pattern(r"^\$ \d+$"), r"^\$ \d+$");
    }

    #[test]
    fn a_flag_that_changes_matching_is_refused() {
        assert_eq!(written_pattern("/^yes$/i"), None);
    }

    #[test]
    fn words_after_an_open_pattern_may_be_prose() {
        assert!(may_end_in_prose("[a-z]+ lower case only"));
        assert!(!may_end_in_prose(r"[a-z]+ \d+"));
        assert!(!may_end_in_prose("New York"));
    }
}
