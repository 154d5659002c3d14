//! Makes an input for the fuzz tests by a few random edits of a sample.

use std::ops::Range;

use fastrand::Rng;

/// Text that means something to one of the parsers.
const SYNTAX: [&str; 40] = [
    "\n", "\r\n", "\r", "\t", " ", ":", ": ", " #", "'", "\"", "`", "```", "\\", "---", "&a ",
    "*a", "- ", "? ", "|", "[", "]", "{", "}", "(", ")", "<", ">", "${", "...", "/", "../", "@",
    "*/", "/**", "岩", "🙂", "\u{feff}", "\u{a0}", "\0", "%",
];

/// One of the samples, with one to four edits.
pub fn mutate(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = samples[rng.usize(..samples.len())].clone();

    for _ in 0..rng.usize(1..5) {
        let donor = &samples[rng.usize(..samples.len())];
        match rng.usize(..8) {
            0 | 1 => insert_syntax(rng, &mut bytes),
            2 => delete_text(rng, &mut bytes),
            3 => copy_text(rng, &mut bytes, donor),
            4 => replace_byte(rng, &mut bytes),
            _ => replace_word(rng, &mut bytes, donor),
        }
    }

    bytes
}

fn insert_syntax(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let place = random_range(rng, bytes, 2);
    let syntax = SYNTAX[rng.usize(..SYNTAX.len())];
    bytes.splice(place, syntax.bytes());
}

fn delete_text(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let place = random_range(rng, bytes, 20);
    bytes.drain(place);
}

fn copy_text(rng: &mut Rng, bytes: &mut Vec<u8>, donor: &[u8]) {
    let place = random_range(rng, bytes, 8);
    let text = &donor[random_range(rng, donor, 60)];
    bytes.splice(place, text.iter().copied());
}

fn replace_byte(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.usize(..=bytes.len());
    let byte = rng.u8(..);

    match bytes.get_mut(at) {
        Some(old) => *old = byte,
        None => bytes.push(byte),
    }
}

/// Replaces a word with one from the donor or from the same text.
fn replace_word(rng: &mut Rng, bytes: &mut Vec<u8>, donor: &[u8]) {
    let source = if rng.bool() { donor } else { bytes.as_slice() };
    let place = random_word(rng, bytes);
    let word = source[random_word(rng, source)].to_vec();
    bytes.splice(place, word);
}

/// A range of up to about `max_length` bytes.
///
/// It starts and ends at the ends of words. That keeps more inputs parsable, so that they reach the evaluators.
fn random_range(rng: &mut Rng, bytes: &[u8], max_length: usize) -> Range<usize> {
    let start = end_of_word(bytes, rng.usize(..=bytes.len()));
    let end = end_of_word(bytes, start + rng.usize(..max_length));
    start..end
}

/// The end of the word at `from` if that is near, or else `from` itself. It is never past the text.
fn end_of_word(bytes: &[u8], from: usize) -> usize {
    let mut nearby = (from..bytes.len()).take(12);
    let end = nearby.find(|&at| !bytes[at].is_ascii_alphanumeric());
    end.unwrap_or(from.min(bytes.len()))
}

/// The range of a run of letters and digits. It is empty if the text has none.
fn random_word(rng: &mut Rng, bytes: &[u8]) -> Range<usize> {
    let mut words = Vec::new();
    let mut start = 0;
    for word in bytes.split(|byte| !byte.is_ascii_alphanumeric()) {
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }

    rng.choice(words).unwrap_or_default()
}
