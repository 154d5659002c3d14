//! What a check reports: the list of rules, findings and their fixes, and text made safe to put in a message.

pub mod credentials;
mod finding;
mod fix;
pub mod location;
pub mod rules;

pub use self::finding::{Finding, Severity, Verdict};
pub use self::fix::{Edit, Fix, apply_edits};
use crate::base::text::printable;

/// Text from a skill, as a message shows it: in backticks, masked and of bounded length.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;

    // Mask before cutting, since a credential that is cut short is no longer recognised.
    let start = &text[..text.floor_char_boundary(LONGEST * 8)];
    let masked = credentials::mask_lines(start);

    match masked.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &masked[..cut]),
        None => format!("`{masked}`"),
    }
}

/// `text` without credentials, and without characters that a terminal would obey.
pub fn sanitize(text: &str) -> String {
    printable(&credentials::mask(text)).into_owned()
}
