//! Workflow commands, the job summary and step outputs for GitHub Actions.

use std::cmp::Reverse;
use std::fmt::Write as _;

use crate::engine::Report;
use crate::engine::issue::Issue;
use crate::findings::location::Region;
use crate::findings::{Severity, sanitize};

/// GitHub shows this many annotations of each level for one step.
const SHOWN_PER_LEVEL: usize = 10;
/// A job summary may have 1 MiB.
const MAX_SUMMARY_BYTES: usize = 900_000;

/// One annotation for each issue, such as `::error file=a.md,line=1,…,title=rule::Message`.
pub fn annotations(report: &Report) -> String {
    report.issues.iter().map(annotation).collect()
}

fn annotation(issue: &Issue) -> String {
    let command = match issue.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let file = escape_property(&sanitize(&issue.path));
    let region = issue
        .location
        .region
        .map(region_properties)
        .unwrap_or_default();
    let title = issue.rule;
    let message = escape_data(&issue.full_text());

    format!("::{command} file={file}{region},title={title}::{message}\n")
}

fn region_properties(Region { start, end }: Region) -> String {
    // GitHub takes columns only within one line.
    if start.line != end.line {
        return format!(",line={},endLine={}", start.line, end.line);
    }

    // Its end column is inclusive.
    let end_column = (end.column - 1).max(start.column);
    format!(
        ",line={},col={},endColumn={end_column}",
        start.line, start.column
    )
}

/// Every issue as a Markdown table, since annotations show only the first few.
pub fn job_summary(report: &Report) -> String {
    let mut page = format!("## skill-lint\n\n{}\n", super::summary(report));

    let hidden = hidden_annotations(report);
    if hidden > 0 {
        let _ = writeln!(
            page,
            "\nGitHub annotates only {SHOWN_PER_LEVEL} findings of each level, which hides {hidden}. This table has them too."
        );
    }

    if !report.issues.is_empty() {
        append_table(&mut page, &report.issues);
    }
    page
}

fn hidden_annotations(report: &Report) -> usize {
    [Severity::Error, Severity::Warning, Severity::Info]
        .into_iter()
        .map(|severity| report.count(severity).saturating_sub(SHOWN_PER_LEVEL))
        .sum()
}

/// Lists as many issues as fit on the page, the most severe first.
fn append_table(page: &mut String, issues: &[Issue]) {
    let mut issues: Vec<&Issue> = issues.iter().collect();
    issues.sort_by_key(|issue| Reverse(issue.severity));

    page.push_str("\n| Severity | Rule | Place | Finding |\n|---|---|---|---|\n");
    for (index, issue) in issues.iter().enumerate() {
        if page.len() > MAX_SUMMARY_BYTES {
            let left_out = issues.len() - index;
            let _ = writeln!(
                page,
                "\n{left_out} more do not fit here; the step's log has all."
            );
            return;
        }

        let _ = writeln!(
            page,
            "| {} | {} | {} | {} |",
            issue.severity,
            issue.rule,
            escape_cell(&issue.place()),
            escape_cell(&issue.full_text())
        );
    }
}

/// `name=value` lines for `GITHUB_OUTPUT`.
pub fn counts(report: &Report) -> String {
    format!(
        "skills={}\nerrors={}\nwarnings={}\ninfos={}\n",
        report.skills.len(),
        report.count(Severity::Error),
        report.count(Severity::Warning),
        report.count(Severity::Info)
    )
}

/// Escapes the message of a workflow command.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        // The runner also obeys `##[command]` anywhere in a line.
        .replace("##[", "## [")
}

/// Escapes a value such as that of `file=`.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Escapes a table cell. Inside `<code>` GitHub links nothing, and entities are never markup.
fn escape_cell(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_ascii_punctuation() {
            let _ = write!(escaped, "&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    format!("<code>{escaped}</code>")
}
