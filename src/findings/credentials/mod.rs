//! Finds credentials by the shapes that their vendors give them, and masks them.

mod mask;
mod private_keys;
mod samples;
mod shapes;
mod tokens;

pub use self::mask::{mask, mask_lines};
pub use self::private_keys::is_private_key_file;
use self::tokens::Boundaries;
use crate::base::text::Span;

pub struct Credential {
    /// As a message names it: "a GitHub token".
    pub kind: &'static str,
    pub span: Span,
    /// The part after the vendor's prefix, which is never shown.
    pub secret: Span,
}

/// The credentials in `text`, in order.
pub fn find(text: &str) -> Vec<Credential> {
    find_with(text, Boundaries::Required)
}

/// One credential of each kind in a file that is not UTF-8 text. Their spans are not offsets into `bytes`.
pub fn find_in_binary(bytes: &[u8]) -> Vec<Credential> {
    // SQLite stores the columns of a row with nothing between them, and a pickle's opcodes are letters.
    let is_pickle = matches!(bytes, [0x80, 2..=5, ..]);
    let boundaries = if is_sqlite(bytes) || is_pickle {
        Boundaries::Optional
    } else {
        Boundaries::Required
    };
    let mut found = find_with(&printable_strings(bytes), boundaries);

    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|credential| seen.insert(credential.kind));
    found
}

/// Whether `bytes` start as a SQLite database or its write-ahead log does.
pub fn is_sqlite(bytes: &[u8]) -> bool {
    bytes.starts_with(b"SQLite format 3\0") || matches!(bytes, [0x37, 0x7f, 0x06, 0x82 | 0x83, ..])
}

fn find_with(text: &str, boundaries: Boundaries) -> Vec<Credential> {
    let mut found = private_keys::find(text);
    found.extend(tokens::find(text, boundaries));
    found.sort_by_key(|credential| credential.span.start);

    // What looks like a token inside a key is part of the key.
    found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    found
}

/// The long runs of ASCII text in binary data, a line each, as the program `strings` gives them.
fn printable_strings(bytes: &[u8]) -> String {
    const SHORTEST: usize = 16;
    let is_text = |byte: &u8| *byte == 0 || byte.is_ascii_graphic() || byte.is_ascii_whitespace();

    let mut strings = String::new();
    for run in bytes.split(|byte| !is_text(byte)) {
        if run.len() < SHORTEST {
            continue;
        }
        for piece in run.split(|&byte| byte == 0) {
            strings.extend(piece.iter().copied().map(char::from));
            // In UTF-16 a zero byte follows each character. Elsewhere it ends a string.
            if piece.len() > 1 {
                strings.push('\n');
            }
        }
        strings.push('\n');
    }
    strings
}
