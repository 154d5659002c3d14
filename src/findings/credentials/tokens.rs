//! Finds the tokens of [`SHAPES`] in text.

use std::sync::LazyLock;

use aho_corasick::MatchKind;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;

use super::Credential;
use super::samples::looks_random;
use super::shapes::{AWS_SECRET, AWS_SECRET_NAMES, SHAPES, Shape};
use crate::base::text::Span;

/// An AWS access key, with its prefix.
const SHORTEST_TOKEN: usize = 20;

/// A table, since most bytes of a skill are looked up in it.
static IS_TOKEN_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'+');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boundaries {
    /// A token is a word of its own.
    Required,
    /// Other values may touch a token on both sides.
    Optional,
}

/// Of the library's automata, this one is the quickest to build.
static PREFIXES: LazyLock<NFA> = LazyLock::new(|| {
    let prefixes = SHAPES
        .iter()
        .flat_map(|shape| shape.prefixes)
        .chain(AWS_SECRET_NAMES);
    NFA::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .prefilter(false)
        .build(prefixes)
        .expect("short keywords fit any automaton")
});

pub fn find(text: &str, boundaries: Boundaries) -> Vec<Credential> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(word) = next_long_word(text.as_bytes(), from) {
        from = word.end;
        if is_plain_name(&text[word.range()]) {
            continue;
        }

        let matches = PREFIXES
            .try_find_iter(text[word.range()].into())
            .expect("an unanchored search cannot fail");
        for prefix in matches {
            let prefix = Span::from(prefix.range()).shifted(word.start);
            // In the middle of a long run of base64, any prefix turns up by chance.
            let is_near_an_end = prefix.start - word.start < 256 || word.end - prefix.end < 256;
            let may_touch = boundaries == Boundaries::Optional && is_near_an_end;
            found.extend(token_at(text, prefix, may_touch));
        }
    }
    found
}

/// The next run of token characters that is long enough to hold a token. Prose has few, so most of it is skipped.
fn next_long_word(text: &[u8], mut start: usize) -> Option<Span> {
    let ends_word = |byte: &u8| !IS_TOKEN_BYTE[usize::from(*byte)];
    loop {
        let window = text.get(start..start + SHORTEST_TOKEN)?;
        if let Some(last_break) = window.iter().rposition(ends_word) {
            start += last_break + 1;
            continue;
        }
        let length = text[start..]
            .iter()
            .position(ends_word)
            .unwrap_or(text.len() - start);
        return Some(Span::at(start, length));
    }
}

/// Most long words are paths and identifiers in lower case. A random secret has a capital or a digit.
fn is_plain_name(word: &str) -> bool {
    let is_random = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    !word.bytes().any(is_random) && !AWS_SECRET_NAMES.iter().any(|name| word.contains(name))
}

fn token_at(text: &str, prefix: Span, may_touch: bool) -> Option<Credential> {
    let keyword = &text[prefix.range()];
    if AWS_SECRET_NAMES.contains(&keyword) {
        let value = text[prefix.end..].trim_start_matches([' ', '\t', '=', ':', '"', '\'']);
        let start = text.len() - value.len();
        return match_shape(text, Span::at(start, 0), &AWS_SECRET, false);
    }

    if !may_touch && continues_a_word(&text[..prefix.start]) {
        return None;
    }
    let mut shapes = SHAPES
        .iter()
        .filter(|shape| shape.prefixes.contains(&keyword));
    shapes.find_map(|shape| match_shape(text, prefix, shape, may_touch))
}

/// Whether what follows `before` is the middle of a longer run, such as base64 data.
fn continues_a_word(before: &str) -> bool {
    let is_word_part = |character: char| character.is_ascii_alphanumeric() || character == '+';
    before.ends_with(is_word_part) && !ends_in_escape(before)
}

/// `\n` in a string, `%3A` in an address, or a colour code in a log.
fn ends_in_escape(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'\\', b'n' | b't'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., b'm'] => {
            let is_parameter = |character: char| character.is_ascii_digit() || character == ';';
            text[..text.len() - 1]
                .trim_end_matches(is_parameter)
                .ends_with("\x1b[")
        }
        _ => false,
    }
}

fn match_shape(text: &str, prefix: Span, shape: &Shape, may_touch: bool) -> Option<Credential> {
    // One character more shows that the word is too long for this shape.
    let most = if may_touch {
        *shape.length.end()
    } else {
        shape.length.end() + 1
    };
    let rest = &text[prefix.end..];
    let length = rest
        .bytes()
        .take(most)
        .take_while(|&byte| shape.alphabet.contains(byte))
        .count();
    // A full stop after a token ends the sentence.
    let body = rest[..length].trim_end_matches('.');
    let secret = Span::at(prefix.end, body.len());

    let fits = shape.length.contains(&body.len())
        && body.contains(shape.marker)
        && shape.alphabet.has_expected_letters(body)
        && looks_random(body);
    let is_in_base64 =
        text[..prefix.start].ends_with('/') && text[secret.end..].starts_with(['+', '/']);
    if !fits || is_in_base64 {
        return None;
    }
    Some(Credential {
        kind: shape.kind,
        span: Span::new(prefix.start, secret.end),
        secret,
    })
}

#[cfg(test)]
mod tests {
    use super::super::shapes::Alphabet;
    use super::*;

    fn random_secret(shape: &Shape, random: &mut fastrand::Rng) -> String {
        let mut secret = shape.marker.to_owned();
        while secret.len() < *shape.length.start() {
            secret.push(match shape.alphabet {
                Alphabet::MixedCase(_) => random.alphanumeric(),
                Alphabet::UpperCase => random.uppercase(),
                Alphabet::Hexadecimal(_) => random.digit(16),
            });
        }
        secret
    }

    fn kinds(text: &str) -> Vec<&'static str> {
        find(text, Boundaries::Required)
            .iter()
            .map(|token| token.kind)
            .collect()
    }

    #[test]
    fn each_shape_is_found_as_a_word_and_not_inside_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for shape in SHAPES {
            for prefix in shape.prefixes {
                let token = format!("{prefix}{}", random_secret(shape, &mut random));

                assert_eq!(kinds(&format!("key=\"{token}\"")), [shape.kind], "{token}");
                assert_eq!(kinds(&format!("Use {token}.")), [shape.kind], "{token}");
                assert_eq!(kinds(&format!("base64{token}")), [""; 0], "{token}");
            }
        }
    }

    #[test]
    fn an_escape_before_a_token_does_not_hide_it() {
        let shape = &SHAPES[0];
        let token =
            shape.prefixes[0].to_owned() + &random_secret(shape, &mut fastrand::Rng::with_seed(3));

        for escape in ["\\n", "user%3A", "\x1b[1;32m"] {
            assert_eq!(
                kinds(&format!("{escape}{token}")),
                [shape.kind],
                "{escape:?}"
            );
        }
    }

    #[test]
    fn samples_are_no_tokens() {
        for shape in SHAPES {
            let sample = format!(
                "{}{}",
                shape.prefixes[0],
                "xX".repeat(shape.length.start() / 2)
            );
            assert_eq!(kinds(&sample), [""; 0], "{sample}");
        }
    }

    #[test]
    fn an_aws_secret_is_known_by_its_name() {
        let secret = random_secret(&AWS_SECRET, &mut fastrand::Rng::with_seed(2));

        assert_eq!(
            kinds(&format!("aws_secret_access_key = {secret}")),
            [AWS_SECRET.kind]
        );
        assert_eq!(
            kinds(&format!("AWS_SECRET_ACCESS_KEY={secret}")),
            [AWS_SECRET.kind]
        );
        assert_eq!(kinds(&format!("checksum = {secret}")), [""; 0]);
    }
}
