//! Private keys: as PEM and PGP blocks in text, and as whole files.

use memchr::memmem;

use super::Credential;
use super::samples::has_variety;
use crate::base::text::Span;

/// The PEM and PGP blocks in `text` that hold a private key.
pub fn find(text: &str) -> Vec<Credential> {
    memmem::find_iter(text.as_bytes(), "-----BEGIN ")
        .filter_map(|start| block_at(text, start))
        .collect()
}

/// A header counts only with key material and a footer after it.
fn block_at(text: &str, start: usize) -> Option<Credential> {
    const DASHES: &str = "-----";
    const LONGEST_KEY: usize = 48 * 1024;
    const SHORTEST_KEY: usize = 64;

    let block = &text[start + DASHES.len()..text.floor_char_boundary(start + LONGEST_KEY)];
    let (label, rest) = block.split_once(DASHES)?;
    let is_private = label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK");
    if !is_private || label.contains('\n') {
        return None;
    }

    let (body, _footer) = rest.split_once(DASHES)?;
    let is_base64 =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '+' | '/' | '=');
    let material: usize = body
        .split(|character| !is_base64(character))
        .filter(|run| run.len() >= 40 && has_variety(run))
        .map(str::len)
        .sum();
    if material < SHORTEST_KEY || body.contains("...") || body.split_whitespace().any(is_filler) {
        return None;
    }

    let secret = Span::of_slice(text, body);
    Some(Credential {
        kind: "a private key",
        span: Span::new(start, secret.end),
        secret,
    })
}

/// A made-up line such as `a1b2c3d4…`, in which letters and digits take turns.
fn is_filler(line: &str) -> bool {
    let takes_turns = |[first, second]: &[u8; 2]| first.is_ascii_digit() != second.is_ascii_digit();
    line.len() >= 40 && line.as_bytes().array_windows().all(takes_turns)
}

/// Whether a file is a private key, and not code or prose that holds one.
pub fn is_private_key_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PuTTY-User-Key-File-")
        || is_der_key(bytes)
        || is_binary_pgp_key(bytes)
        || is_pem_key(bytes)
}

/// PKCS #8, PKCS #1 and SEC 1 keys are each one sequence, as long as the file, that starts with a version.
fn is_der_key(bytes: &[u8]) -> bool {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, content @ ..] => {
            (usize::from(u16::from_be_bytes([*high, *low])), content)
        }
        [0x30, 0x81, length, content @ ..] | [0x30, length, content @ ..] => {
            (usize::from(*length), content)
        }
        _ => return false,
    };
    length == content.len() && matches!(content, [2, 1, 0 | 1, 2 | 4 | 0x30, ..])
}

/// `gpg --export-secret-keys` starts with a secret-key packet (RFC 9580): a tag, a length, a version,
/// four bytes of time and an algorithm.
fn is_binary_pgp_key(bytes: &[u8]) -> bool {
    let packet = match bytes {
        [0x94, _, packet @ ..] | [0xc5, 0..192, packet @ ..] => packet,
        [0x95, 0..32, _, packet @ ..] | [0xc5, 192..224, _, packet @ ..] => packet,
        _ => return false,
    };
    matches!(packet, [4..=6, _, _, _, _, 1 | 17 | 19 | 22 | 27 | 28, ..])
}

fn is_pem_key(bytes: &[u8]) -> bool {
    // Without its zero bytes, a key saved as UTF-16 reads as itself.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    for key in find(&text) {
        let before_on_line = text[..key.span.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let starts_line = !before_on_line.contains(|character: char| character.is_ascii_graphic());
        let starts_file = key.span.start < 8;
        let is_most_of_file = key.secret.range().len() * 3 > text.len();
        if starts_line && (starts_file || is_most_of_file) {
            return true;
        }
    }
    false
}
