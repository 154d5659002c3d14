//! SARIF 2.1.0, within what GitHub's code scanning demands.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::base::text::Position;
use crate::engine::Report;
use crate::engine::issue::{Issue, Region};
use crate::findings::Severity;
use crate::findings::credentials::mask;
use crate::findings::rules::Rule;

/// GitHub rejects a run with more.
const MOST_RESULTS: usize = 25_000;
/// What a path must have encoded to be a URI.
pub const URI_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

pub fn log(report: &Report) -> Value {
    let mut issues: Vec<&Issue> = report.issues.iter().collect();
    let left_out = issues.len().saturating_sub(MOST_RESULTS);
    if left_out > 0 {
        issues.sort_by_key(|issue| std::cmp::Reverse(issue.severity));
        issues.truncate(MOST_RESULTS);
    }
    let mut repeats: FxHashMap<(&str, Rule, u64), usize> = FxHashMap::default();
    let results = issues.into_iter().map(|issue| {
        let repeat = repeats
            .entry((&issue.path, issue.rule, issue.location.line_hash))
            .or_default();
        *repeat += 1;
        result(issue, *repeat)
    });
    let notices = (left_out > 0).then(|| json!({ "level": "warning", "message": { "text": format!("{left_out} less severe results are left out.") } }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "skill-lint", "version": crate::VERSION, "rules": Rule::ALL.iter().map(|&rule| descriptor(rule)).collect::<Value>() } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notices.as_slice() }],
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

fn descriptor(rule: Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.page(), "markdown": rule.page() },
        "defaultConfiguration": { "level": level(rule.severity()) },
    })
}

fn result(issue: &Issue, repeat: usize) -> Value {
    let first = Position { line: 1, column: 1 };
    let Region { start, end } = issue.location.region.unwrap_or(Region {
        start: first,
        end: first,
    });
    // In a SARIF message, brackets make a link and braces a placeholder.
    let text = issue
        .full_text()
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({
        "ruleId": issue.rule,
        "ruleIndex": issue.rule as usize,
        "level": level(issue.severity),
        "message": { "text": text },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&mask(&issue.path), URI_PATH).to_string() },
            "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
        } }],
        // GitHub's upload adds `primaryLocationLineHash`, and warns about each result that brings another value for it.
        "partialFingerprints": { "skillLintLineHash/v1": format!("{:016x}:{repeat}", issue.location.line_hash) },
    })
}

const fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}
