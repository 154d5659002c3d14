//! Whether a header value that is not valid YAML is plain text, or a faulty attempt at
//! other syntax.
//!
//! Quotes make any value valid. They keep its meaning only where the author meant one string.

use super::key_line::starts_with_lowercase_key;
use crate::hosts::{HOSTS, KEY_MEANINGS, KeyType};
use crate::parse::header::holds_text;

/// Whether `typed` is surely meant as one string, exactly as it stands.
pub fn is_plain_text(key: &str, typed: &str) -> bool {
    if !takes_a_string(key) || starts_like_yaml(typed) || holds_another_field(typed) {
        return false;
    }

    // A word processor's quotes around the whole value were meant as YAML's.
    if typed.starts_with(['“', '‘']) && typed.ends_with(['”', '’']) {
        return false;
    }
    if holds_text(key) {
        return true;
    }

    // The bullets and backticks of Markdown would become part of a tool's name or a glob.
    let has_markup = typed.starts_with("* ") || typed.starts_with('`');
    if has_markup && KEY_MEANINGS.has(key) {
        return false;
    }

    // `owner: name: Ann` may be a map, while `summary: Note: slow` is a sentence.
    !starts_with_lowercase_key(typed) && !typed.lines().any(is_list_item)
}

pub fn is_list_item(line: &str) -> bool {
    line.trim_start().starts_with("- ")
}

/// Splits `>- Use when` into the header of a block scalar, `>-`, and what follows the
/// spaces after it.
pub fn split_block_header(typed: &str) -> Option<(&str, &str)> {
    let after_style = typed.strip_prefix(['|', '>'])?;
    let mut rest = after_style.strip_prefix(['+', '-']).unwrap_or(after_style);

    // The digit of `|2` sets the indentation. That of `>3 files` is text.
    if let Some(after_digit) = rest.strip_prefix(|digit: char| digit.is_ascii_digit()) {
        let after_header = after_digit.trim_start_matches(['+', '-']);
        if after_header
            .trim_start_matches(' ')
            .starts_with(['\r', '\n'])
        {
            rest = after_header;
        }
    }

    if !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let block_header = &typed[..typed.len() - rest.len()];
    Some((block_header, rest.trim_start_matches([' ', '\t'])))
}

/// A key that no host knows may hold anything.
fn takes_a_string(key: &str) -> bool {
    let mut wanted = HOSTS.iter().filter_map(|host| host.keys.get(key));
    wanted.all(|wanted| {
        matches!(
            wanted,
            KeyType::String | KeyType::Text | KeyType::StringOrList
        )
    })
}

/// Whether it starts as a list, a block, a tag, an anchor or an alias does.
fn starts_like_yaml(typed: &str) -> bool {
    let mut characters = typed.chars();
    let Some(first) = characters.next() else {
        return false;
    };
    let rest = characters.as_str();

    match first {
        '-' | '?' => rest.starts_with(char::is_whitespace),
        // `>=3.10` and `>5 files` are comparisons.
        '>' => !rest.starts_with(|next: char| next == '=' || next.is_ascii_digit()),
        '|' => true,
        '!' => rest.starts_with(['!', '<']),
        '&' => rest.starts_with(char::is_alphanumeric),
        // `*shared` is an alias, but `*.md` is a glob and `*Bold* text` is Markdown.
        '*' => is_anchor_name(rest),
        '[' | '{' => {
            let is_closed = typed.matches(['[', '{']).count() == typed.matches([']', '}']).count();
            !is_closed || rest.trim_start().starts_with(['"', '\''])
        }
        _ => false,
    }
}

fn is_anchor_name(text: &str) -> bool {
    let is_allowed =
        |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    !text.is_empty() && text.chars().all(is_allowed)
}

/// Two lines that were joined by mistake, as in `name: demo description: Sorts rocks.`
fn holds_another_field(typed: &str) -> bool {
    typed
        .split_whitespace()
        .filter_map(|word| word.strip_suffix(':'))
        .any(|word| KEY_MEANINGS.has(word))
}

/// The text meant by a value that starts with a quote, and whether that is sure.
pub fn meant_by_quotes<'a>(key: &str, typed: &'a str) -> (&'a str, bool) {
    let (quote, rest) = typed.split_at(1);
    let Some(inner) = rest.strip_suffix(quote) else {
        if !rest.contains(quote) {
            return (rest, false);
        }
        // In `allowed-tools: "Read", Write` the quotes are no part of a name.
        return (typed, holds_text(key) && starts_with_quotation(quote, rest));
    };

    // In `"a" or "b"` the outer quotes belong to the text; in `"say "a" now"` they do not.
    if outer_quotes_enclose(quote, inner) {
        (inner, !has_escapes(quote, inner))
    } else {
        (typed, false)
    }
}

/// Whether the first and the last quote are a pair. `inner` is the text between them.
fn outer_quotes_enclose(quote: &str, inner: &str) -> bool {
    let Some((before, after)) = inner.split_once(quote) else {
        return true;
    };

    let is_apostrophe = quote == "'"
        && before.ends_with(char::is_alphabetic)
        && after.starts_with(char::is_alphabetic);
    let opens_quotation = before.ends_with([' ', '(']) && !after.starts_with(' ');
    let is_paired = inner.matches(quote).count().is_multiple_of(2);

    is_apostrophe || (opens_quotation && is_paired)
}

/// Whether the author escaped something, which new quotes would keep as literal text.
fn has_escapes(quote: &str, inner: &str) -> bool {
    const ESCAPED: [char; 9] = ['n', 't', 'u', '"', '\'', '`', '\\', '\n', '\r'];

    if quote == "'" {
        return inner.contains("''");
    }
    inner
        .match_indices('\\')
        .any(|(at, _)| inner[at + 1..].starts_with(ESCAPED))
}

/// Whether the quotes set off the first words of a sentence, as in `"Go" then more`. `rest`
/// follows the first quote.
fn starts_with_quotation(quote: &str, rest: &str) -> bool {
    let Some((quotation, after)) = rest.split_once(quote) else {
        return false;
    };
    let same_line = after.lines().next().unwrap_or_default();

    // In `"Sorts rocks",` and `"Sorts rocks." Use it` they are YAML's own, with something
    // stray after them.
    let sentence_goes_on = same_line.contains(char::is_alphanumeric)
        && !quotation.ends_with(['.', '。', ' '])
        && !same_line.trim_start().starts_with(['#', '/', '+']);
    // In `'It's fine` and `"Say "hi" now` the last quote was forgotten.
    let is_closed = !after.starts_with(|next: char| next.is_ascii_alphanumeric())
        && (quote == "'" || after.matches(quote).count() % 2 == 0);

    sentence_goes_on && is_closed && !rest.contains('\\')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_at_other_syntax_are_no_plain_text() {
        assert!(is_plain_text("description", ">=3.10: needed"));
        assert!(is_plain_text("summary", "Note: slow"));
        assert!(!is_plain_text("owner", "name: Ann"));
        assert!(!is_plain_text("description", "[a, b"));
        assert!(!is_plain_text("description", "“Use: x”"));
    }

    #[test]
    fn a_block_header_is_told_from_a_comparison() {
        assert_eq!(split_block_header(">- Use"), Some((">-", "Use")));
        assert_eq!(split_block_header("|2\n a"), Some(("|2", "\n a")));
        assert_eq!(split_block_header(">3 files"), None);
    }

    #[test]
    fn outer_quotes_are_dropped_only_if_they_enclose_the_text() {
        let meant = |typed| meant_by_quotes("description", typed);

        assert_eq!(meant(r#""say "a" now""#), (r#"say "a" now"#, true));
        assert_eq!(meant(r#""a" or "b""#), (r#""a" or "b""#, false));
        assert_eq!(meant(r#""Go" then more"#), (r#""Go" then more"#, true));
        assert_eq!(meant(r#""never closed"#), ("never closed", false));
        assert_eq!(meant(r#""C:\x\n""#), (r"C:\x\n", false));
    }
}
