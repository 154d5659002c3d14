//! A report in each output format.

pub mod github;
pub mod json;
#[cfg(feature = "cli")]
pub mod pretty;
pub mod sarif;

use std::fmt::Write as _;

use serde::Serialize;

use crate::base::text::{counted, is_unprintable};
use crate::engine::Report;
use crate::findings::Severity;

/// One line for each issue.
pub fn concise(report: &Report) -> String {
    let mut text = String::new();
    for issue in &report.issues {
        let _ = writeln!(
            text,
            "{}: {}[{}] {}",
            issue.place(),
            issue.severity,
            issue.rule,
            issue.message
        );
    }
    text
}

/// `Checked 3 skills: 1 error, 2 warnings.`
pub fn summary(report: &Report) -> String {
    let skills = counted(report.skills.len(), "skill");
    let errors = counted(report.count(Severity::Error), "error");
    let warnings = counted(report.count(Severity::Warning), "warning");

    match report.count(Severity::Info) {
        0 => format!("Checked {skills}: {errors}, {warnings}."),
        infos => format!("Checked {skills}: {errors}, {warnings}, {infos} info."),
    }
}

/// Indented JSON that ends with a line break. Characters that a terminal would obey are escaped.
pub fn json_text(value: &impl Serialize) -> String {
    let mut json =
        serde_json::to_string_pretty(value).expect("the output types have only strings for keys");
    json.push('\n');

    // Most output is plain ASCII, which is quicker to test by bytes.
    let is_plain_ascii = json.bytes().all(|byte| byte <= b'~');
    if is_plain_ascii || !json.contains(needs_escape) {
        return json;
    }
    escape_unprintable(&json)
}

/// serde_json has escaped the control characters below the space, such as ESC, but no others.
fn needs_escape(character: char) -> bool {
    character > '~' && is_unprintable(character)
}

fn escape_unprintable(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());

    for character in json.chars() {
        if needs_escape(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(escaped, "\\u{unit:04x}");
            }
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_escapes_only_what_a_terminal_would_obey() {
        assert_eq!(
            json_text(&"岩\u{7f}\u{202e}\u{e0041}"),
            "\"岩\\u007f\\u202e\\udb40\\udc41\"\n"
        );
    }
}
