//! Characters that make a line show in another order than it is read.

use memchr::memmem;

use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix};

const LEFT_TO_RIGHT_OVERRIDE: &str = "\u{202d}";
const RIGHT_TO_LEFT_OVERRIDE: &str = "\u{202e}";

const MESSAGE: &str =
    "A bidirectional override makes this line show in another order than it is read.";

pub fn bidi_override(path: &str, text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();

    for character in [LEFT_TO_RIGHT_OVERRIDE, RIGHT_TO_LEFT_OVERRIDE] {
        for start in memmem::find_iter(text.as_bytes(), character) {
            let span = Span::at(start, character.len());
            findings.push(
                Finding::new(Rule::BidiOverride, path, span, MESSAGE)
                    .help("Remove it. In code, write it as the escape `\\u202E`.")
                    .fix(Fix::guessed("Remove the override", span, "")),
            );
        }
    }
    findings
}
