//! Finds credentials by the shapes that their vendors give them, and masks them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;

use crate::text::Span;

pub struct Credential {
    pub kind: &'static str,
    pub span: Span,
    /// The part after the vendor's prefix, which is never shown.
    pub secret: Span,
}

struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// Characters of the secret besides ASCII letters and digits.
    symbols: &'static str,
    length: RangeInclusive<usize>,
    /// Text that the vendor puts inside each secret.
    marker: &'static str,
}

const fn shape(
    kind: &'static str,
    prefixes: &'static [&'static str],
    symbols: &'static str,
    length: RangeInclusive<usize>,
) -> Shape {
    Shape { kind, prefixes, symbols, length, marker: "" }
}

const PRIVATE_KEY: &str = "PRIVATE KEY-----";

const SHAPES: &[Shape] = &[
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], "", 36..=36),
    shape("a GitHub token", &["github_pat_"], "_", 82..=82),
    shape("a GitLab token", &["glpat-"], "_-", 20..=64),
    shape("an AWS access key", &["AKIA"], "", 16..=16),
    shape("an Anthropic API key", &["sk-ant-api03-", "sk-ant-admin01-", "sk-ant-oat01-"], "_-", 80..=120),
    Shape {
        marker: "T3BlbkFJ",
        ..shape("an OpenAI API key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], "_-", 48..=200)
    },
    shape("a Google API key", &["AIza"], "_-", 35..=35),
    Shape { marker: "-", ..shape("a Slack token", &["xoxb-", "xoxp-"], "-", 45..=100) },
    shape("a Stripe live key", &["sk_live_", "rk_live_"], "", 24..=110),
    shape("an npm token", &["npm_"], "", 36..=36),
    shape("a PyPI token", &["pypi-AgEIcHlwaS5vcmc"], "_-", 50..=400),
    shape("a Hugging Face token", &["hf_"], "", 34..=34),
    shape("a SendGrid API key", &["SG."], "_-.", 66..=66),
];

/// Older OpenAI keys start with a bare `sk-`, which prose is full of, so they are found by their middle.
const OPENAI_MARKER: &str = "T3BlbkFJ";

/// Of the library's automata, this one is the quickest to build.
static KEYWORDS: LazyLock<NFA> = LazyLock::new(|| {
    let prefixes = SHAPES.iter().flat_map(|shape| shape.prefixes).chain(&[PRIVATE_KEY, OPENAI_MARKER]);
    NFA::builder()
        .match_kind(aho_corasick::MatchKind::LeftmostFirst)
        .build(prefixes)
        .expect("a few short keywords fit any automaton")
});

/// The credentials in `text`, in order.
pub fn find(text: &str) -> Vec<Credential> {
    let mut found: Vec<Credential> = Vec::new();
    for keyword in KEYWORDS.try_find_iter(text.into()).expect("an unanchored search cannot fail") {
        let span = Span::from(keyword.range());
        if found.last().is_some_and(|last| last.span.end > span.start) {
            continue;
        }
        found.extend(match &text[span.range()] {
            PRIVATE_KEY => private_key(text, span),
            OPENAI_MARKER => legacy_openai_key(text, span),
            prefix => {
                SHAPES.iter().find(|shape| shape.prefixes.contains(&prefix)).and_then(|shape| token(text, span, shape))
            }
        });
    }
    found
}

/// `text` with each secret replaced by as many asterisks, so that offsets stay.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for Credential { secret, .. } in find(text) {
        let stars: String = text[secret.range()]
            .chars()
            .map(|character| if character.is_ascii_graphic() { '*' } else { character })
            .collect();
        masked.to_mut().replace_range(secret.range(), &stars);
    }
    masked
}

/// Whether a file is a private key, in DER or PEM form, and not code or prose that holds one.
pub fn is_private_key_file(bytes: &[u8]) -> bool {
    // A sequence as long as the file that starts with a version: PKCS #8, PKCS #1 and SEC 1 all do.
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, content @ ..] => (usize::from(u16::from_be_bytes([*high, *low])), content),
        [0x30, 0x81, length, content @ ..] | [0x30, length, content @ ..] => (usize::from(*length), content),
        _ => (1, &[][..]),
    };
    if length == content.len() && matches!(content, [2, 1, 0 | 1, 2 | 4 | 0x30, ..]) {
        return true;
    }
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let starts_line = |key: &Credential| {
        text[..key.span.start]
            .rsplit('\n')
            .next()
            .is_some_and(|before| !before.contains(|character: char| character.is_ascii_graphic()))
    };
    let is_most_of_it = |key: &Credential| key.span.start < 8 || key.secret.range().len() * 3 > text.len();
    find(&text).iter().any(|key| text[key.span.range()].contains(PRIVATE_KEY) && starts_line(key) && is_most_of_it(key))
}

fn token(text: &str, prefix: Span, shape: &Shape) -> Option<Credential> {
    // Inside a longer run, such as base64 data, the prefix is chance.
    let before = &text[..prefix.start];
    let escaped = ["\\n", "\\t", "%3D", "%20"].iter().any(|escape| before.ends_with(escape));
    if !escaped && before.ends_with(|character: char| character.is_ascii_alphanumeric() || character == '+') {
        return None;
    }
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || shape.symbols.as_bytes().contains(byte);
    let length = text[prefix.end..].bytes().take(shape.length.end() + 1).take_while(belongs).count();
    let body = text[prefix.end..][..length].trim_end_matches('.');
    let secret = Span::at(prefix.end, body.len());
    let in_base64 = before.ends_with('/') && text[secret.end..].starts_with(['+', '/']);
    let case_fits = match &text[prefix.range()] {
        "AKIA" => !body.contains(|character: char| character.is_ascii_lowercase()),
        _ => {
            body.contains(|character: char| character.is_ascii_lowercase())
                && body.contains(|character: char| character.is_ascii_uppercase())
        }
    };
    (shape.length.contains(&body.len()) && body.contains(shape.marker) && case_fits && !in_base64 && looks_random(body))
        .then_some(Credential { kind: shape.kind, span: Span::new(prefix.start, secret.end), secret })
}

fn legacy_openai_key(text: &str, marker: Span) -> Option<Credential> {
    let prefix = Span::at(marker.start.checked_sub(23)?, 3);
    (text.get(prefix.range())? == "sk-").then(|| token(text, prefix, &shape("an OpenAI API key", &[], "", 48..=48)))?
}

/// A PEM header counts only with key material and a footer after it.
fn private_key(text: &str, header_end: Span) -> Option<Credential> {
    const LONGEST_KEY: usize = 16 * 1024;
    const SHORTEST_KEY: usize = 64;
    let from = text.floor_char_boundary(header_end.start.saturating_sub(32));
    let start = from + text[from..header_end.start].rfind("-----BEGIN ")?;
    let after = &text[header_end.end..text.floor_char_boundary(header_end.end + LONGEST_KEY)];
    let body = &after[..after.find("-----")?];
    let is_base64 = |character: char| character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '=');
    let material: usize =
        body.split(|character| !is_base64(character)).filter(|run| run.len() >= 40 && varies(run)).map(str::len).sum();
    let secret = Span::at(header_end.end, body.len());
    (material >= SHORTEST_KEY && !body.contains("...")).then_some(Credential {
        kind: "a private key",
        span: Span::new(start, secret.end),
        secret,
    })
}

/// Tells a real secret from the samples that documentation shows.
fn looks_random(body: &str) -> bool {
    const SAMPLE_WORDS: [&str; 12] = [
        "example",
        "xxxxx",
        "00000",
        "123456",
        "abcdef",
        "sample",
        "placeholder",
        "redacted",
        "dummy",
        "yourkey",
        "yourtoken",
        "yourapi",
    ];
    let plain = body.to_ascii_lowercase().replace(['_', '-'], "");
    varies(body)
        && !SAMPLE_WORDS.iter().any(|word| plain.contains(word))
        && !counts_up(&plain, u8::is_ascii_digit)
        && !counts_up(&plain, u8::is_ascii_alphabetic)
}

/// Whether the characters of one class run on as in `A1B2C3D4E5F6G7`, which chance all but never does.
fn counts_up(body: &str, class: fn(&u8) -> bool) -> bool {
    const RUN: usize = 7;
    let members: Vec<u8> = body.bytes().filter(class).collect();
    members.windows(RUN).any(|run| run.windows(2).all(|pair| pair[0] + 1 == pair[1]))
}

fn varies(body: &str) -> bool {
    let seen = body.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 0x7f));
    seen.count_ones() as usize >= (body.len() / 2).min(16)
}
