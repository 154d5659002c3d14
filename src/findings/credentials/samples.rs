//! Tells a real secret from the samples that documentation shows.

const SAMPLE_WORDS: &[&str] = &[
    "example",
    "xxxxx",
    "00000",
    "123456",
    "abcdef",
    "sample",
    "placeholder",
    "redacted",
    "dummy",
    // The start of the key in the documentation of AWS, which other samples keep.
    "iosfo",
    // The token in the documentation of GitHub.
    "16c7e42f292c",
    "yourkey",
    "yourtoken",
    "yourapi",
];

pub fn looks_random(secret: &str) -> bool {
    let plain = secret.to_ascii_lowercase().replace(['_', '-'], "");
    if SAMPLE_WORDS.iter().any(|word| plain.contains(word)) {
        return false;
    }
    if counts_up(&plain, u8::is_ascii_digit) || counts_up(&plain, u8::is_ascii_alphabetic) {
        return false;
    }
    has_variety(secret)
}

/// Whether a text has as many different characters as a random one of its length would.
pub fn has_variety(text: &str) -> bool {
    let is_hexadecimal = text
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let enough = if is_hexadecimal { 10 } else { 16 };

    let mut seen = [false; 256];
    for byte in text.bytes() {
        seen[usize::from(byte)] = true;
    }
    let different = seen.iter().filter(|&&is_seen| is_seen).count();
    different >= enough.min(text.len() / 2)
}

/// Whether the characters of one class run on as in `A1B2C3D4E5F6G7`, which chance all but never does.
fn counts_up(text: &str, class: fn(&u8) -> bool) -> bool {
    const RUN: usize = 7;
    let members: Vec<u8> = text.bytes().filter(class).collect();
    members
        .windows(RUN)
        .any(|run| run.windows(2).all(|pair| pair[0] + 1 == pair[1]))
}
