//! Workflow commands, the job summary and step outputs for GitHub Actions.

use std::fmt::Write as _;

use crate::engine::Report;
use crate::engine::issue::{Issue, Region};
use crate::findings::Severity;
use crate::findings::sanitize;

/// GitHub shows this many annotations of each level for one step.
const SHOWN_PER_LEVEL: usize = 10;
/// A job summary may have 1 MiB.
const MOST_SUMMARY_BYTES: usize = 900_000;

/// One annotation for each issue.
pub fn annotations(report: &Report) -> String {
    let mut commands = String::new();
    for issue in &report.issues {
        let level = if issue.severity == Severity::Info {
            "notice".to_owned()
        } else {
            issue.severity.to_string()
        };
        let _ = write!(
            commands,
            "::{level} file={}",
            property(&sanitize(&issue.path))
        );
        let _ = match issue.location.region {
            // GitHub takes columns only within one line, and its end column is inclusive.
            Some(Region { start, end }) if start.line == end.line => write!(
                commands,
                ",line={},col={},endColumn={}",
                start.line,
                start.column,
                (end.column - 1).max(start.column)
            ),
            Some(Region { start, end }) => {
                write!(commands, ",line={},endLine={}", start.line, end.line)
            }
            None => Ok(()),
        };
        let _ = writeln!(
            commands,
            ",title={}::{}",
            issue.rule,
            data(&issue.full_text())
        );
    }
    commands
}

/// Every error and warning as a table, since annotations show only the first few.
pub fn job_summary(report: &Report) -> String {
    let mut page = format!("## skill-lint\n\n{}\n", super::summary(report));
    let mut listed: Vec<&Issue> = report.issues.iter().collect();
    listed.sort_by_key(|issue| std::cmp::Reverse(issue.severity));
    let hidden: usize = [Severity::Error, Severity::Warning, Severity::Info]
        .iter()
        .map(|&severity| report.count(severity).saturating_sub(SHOWN_PER_LEVEL))
        .sum();
    if hidden > 0 {
        let _ = writeln!(
            page,
            "\nGitHub annotates only {SHOWN_PER_LEVEL} findings of each level, which hides {hidden}. This table has them too."
        );
    }
    if !listed.is_empty() {
        page += "\n| Severity | Rule | Place | Finding |\n|---|---|---|---|\n";
    }
    for (written, issue) in listed.iter().enumerate() {
        if page.len() > MOST_SUMMARY_BYTES {
            let _ = writeln!(
                page,
                "\n{} more do not fit here; the step's log has all.",
                listed.len() - written
            );
            break;
        }
        let _ = writeln!(
            page,
            "| {} | {} | {} | {} |",
            issue.severity,
            issue.rule,
            literal(&issue.place()),
            literal(&issue.full_text())
        );
    }
    page
}

/// `name=value` lines for `GITHUB_OUTPUT`.
pub fn counts(report: &Report) -> String {
    let count = |severity| report.count(severity);
    format!(
        "skills={}\nerrors={}\nwarnings={}\ninfos={}\n",
        report.skills.len(),
        count(Severity::Error),
        count(Severity::Warning),
        count(Severity::Info)
    )
}

fn data(text: &str) -> String {
    // The runner also obeys `##[command]` anywhere in a line.
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text for a table cell. Inside `<code>` GitHub links nothing, and entities are never markup.
fn literal(text: &str) -> String {
    let escape = |character: char| {
        if character.is_ascii_punctuation() {
            format!("&#{};", u32::from(character))
        } else {
            character.to_string()
        }
    };
    format!(
        "<code>{}</code>",
        text.chars().map(escape).collect::<String>()
    )
}
