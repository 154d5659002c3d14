//! A report in each output format.

pub mod github;
pub mod json;
#[cfg(feature = "cli")]
pub mod pretty;
pub mod sarif;

use std::fmt::Write as _;

use crate::base::text::counted;
use crate::engine::Report;
use crate::findings::Severity;

/// One line for each issue.
pub fn concise(report: &Report) -> String {
    report
        .issues
        .iter()
        .fold(String::new(), |mut lines, issue| {
            let _ = writeln!(
                lines,
                "{}: {}[{}] {}",
                issue.place(),
                issue.severity,
                issue.rule,
                issue.message
            );
            lines
        })
}

/// `Checked 3 skills: 1 error, 2 warnings.`
pub fn summary(report: &Report) -> String {
    let counts = [Severity::Error, Severity::Warning]
        .map(|severity| counted(report.count(severity), &severity.to_string()));
    let notes = Some(report.count(Severity::Info))
        .filter(|&count| count > 0)
        .map(|count| format!(", {count} info"))
        .unwrap_or_default();
    format!(
        "Checked {}: {}{notes}.",
        counted(report.skills.len(), "skill"),
        counts.join(", ")
    )
}

/// JSON for people and programs alike. Characters that a terminal would obey are escaped.
pub fn json_text(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value)
        .expect("the output types have only strings for keys")
        + "\n";
    let is_raw =
        |character: char| character >= '\u{7f}' && crate::base::text::is_unprintable(character);
    if json.bytes().all(|byte| byte < 0x7f) || !json.contains(is_raw) {
        return json;
    }
    json.chars().fold(String::new(), |mut escaped, character| {
        if is_raw(character) {
            escaped.extend(
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            escaped.push(character);
        }
        escaped
    })
}
