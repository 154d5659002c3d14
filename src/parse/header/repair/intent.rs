//! Whether a header value that is not valid YAML is plain text, or a faulty attempt at other syntax.
//!
//! Quotes make any value valid. They keep its meaning only where the author meant one string.

use super::{holds_text, starts_with_lowercase_key};
use crate::hosts::{HOSTS, KEY_MEANINGS, KeyType};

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

/// Whether a value that YAML reads as a list or map is surely text in brackets, such as `[TODO]` or `{{name}}`.
pub fn is_bracketed_text(typed: &str) -> bool {
    let inner = typed.trim_matches(['[', ']', '{', '}']).trim();
    let has_several_parts = inner.contains(',') || typed.starts_with('{') && inner.contains(':');

    typed.starts_with(['[', '{'])
        && !inner.is_empty()
        && !inner.starts_with(['"', '\''])
        && !has_several_parts
}

pub fn is_list_item(line: &str) -> bool {
    line.trim_start().starts_with("- ")
}

/// Splits `>- Use when` into the header of a block scalar and what follows it.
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

    rest.starts_with(char::is_whitespace)
        .then(|| typed.split_at(typed.len() - rest.len()))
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
        '*' => {
            !rest.is_empty()
                && rest
                    .chars()
                    .all(|next| next.is_alphanumeric() || matches!(next, '-' | '_'))
        }
        '[' | '{' => {
            let is_closed = typed.matches(['[', '{']).count() == typed.matches([']', '}']).count();
            !is_closed || rest.trim_start().starts_with(['"', '\''])
        }
        _ => false,
    }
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

    let has_escapes = if quote == "\"" {
        [
            "\\n", "\\t", "\\\"", "\\\\", "\\u", "\\'", "\\`", "\\\n", "\\\r",
        ]
        .iter()
        .any(|escape| inner.contains(escape))
    } else {
        inner.contains("''")
    };
    let Some((before, after)) = inner.split_once(quote) else {
        return (inner, !has_escapes);
    };

    let opens = before.ends_with([' ', '(']) && !after.starts_with(' ');
    let is_apostrophe = quote == "'"
        && before.ends_with(char::is_alphabetic)
        && after.starts_with(char::is_alphabetic);
    let is_paired = inner.matches(quote).count() % 2 == 0;

    // In `"a" or "b"` the outer quotes belong to the text; in `"say "a" now"` they do not.
    if is_apostrophe || opens && is_paired {
        (inner, !has_escapes)
    } else {
        (typed, false)
    }
}

/// Whether the quotes set off the first words of a sentence, as in `"Go" then more`. `rest` follows the first quote.
fn starts_with_quotation(quote: &str, rest: &str) -> bool {
    let Some((quotation, after)) = rest.split_once(quote) else {
        return false;
    };
    let same_line = after.lines().next().unwrap_or_default();

    // In `"Sorts rocks",` and `"Sorts rocks." Use it` they are YAML's own, with something stray after them.
    let sentence_goes_on = same_line.contains(char::is_alphanumeric)
        && !quotation.ends_with(['.', '。', ' '])
        && !same_line.trim_start().starts_with(['#', '/', '+']);
    // In `'It's fine` and `"Say "hi" now` the last quote was forgotten.
    let is_closed = !after.starts_with(|next: char| next.is_ascii_alphanumeric())
        && (quote == "'" || after.matches(quote).count() % 2 == 0);

    sentence_goes_on && is_closed && !rest.contains('\\')
}
