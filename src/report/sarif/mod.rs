//! SARIF 2.1.0, within what GitHub's code scanning demands.

mod model;

use std::cmp::Reverse;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;

use self::model::{
    ArtifactLocation, ColumnKind, Invocation, Level, Location, Log, Message, MultiformatMessage,
    Notification, PartialFingerprints, PhysicalLocation, Region, ReportingConfiguration,
    ReportingDescriptor, Run, SarifResult, Tool, ToolComponent,
};
use crate::base::text::Position;
use crate::engine::Report;
use crate::engine::issue::Issue;
use crate::findings::Severity;
use crate::findings::credentials::mask;
use crate::findings::rules::Rule;

/// GitHub rejects a run with more.
const MAX_RESULTS: usize = 25_000;

/// The characters of a path that must be percent-encoded in a URI.
const ENCODED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

pub fn log(report: &Report) -> Log {
    let mut issues: Vec<&Issue> = report.issues.iter().collect();
    let mut notifications = Vec::new();

    if issues.len() > MAX_RESULTS {
        let left_out = issues.len() - MAX_RESULTS;
        issues.sort_by_key(|issue| Reverse(issue.severity));
        issues.truncate(MAX_RESULTS);

        notifications.push(Notification {
            level: Level::Warning,
            message: Message {
                text: format!("{left_out} less severe results are left out."),
            },
        });
    }

    let run = Run {
        tool: tool(),
        invocations: [Invocation {
            execution_successful: true,
            tool_execution_notifications: notifications,
        }],
        column_kind: ColumnKind::UnicodeCodePoints,
        results: results(&issues),
    };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [run],
    }
}

fn tool() -> Tool {
    Tool {
        driver: ToolComponent {
            name: "skill-lint",
            version: crate::VERSION,
            rules: Rule::ALL.iter().copied().map(descriptor).collect(),
        },
    }
}

fn descriptor(rule: Rule) -> ReportingDescriptor {
    let summary = || Message {
        text: rule.summary().to_owned(),
    };

    ReportingDescriptor {
        id: rule,
        short_description: summary(),
        full_description: summary(),
        help: MultiformatMessage {
            text: rule.page(),
            markdown: rule.page(),
        },
        default_configuration: ReportingConfiguration {
            level: level(rule.severity()),
        },
    }
}

fn results(issues: &[&Issue]) -> Vec<SarifResult> {
    // Findings of one rule on equal lines of a file are numbered, so that their fingerprints differ.
    let mut occurrences = FxHashMap::default();
    let mut results = Vec::new();

    for issue in issues {
        let line_hash = issue.location.line_hash;
        let occurrence = occurrences
            .entry((&issue.path, issue.rule, line_hash))
            .or_insert(0_usize);
        *occurrence += 1;

        results.push(SarifResult {
            rule_id: issue.rule,
            rule_index: issue.rule as usize,
            level: level(issue.severity),
            message: Message {
                text: escape_message(&issue.full_text()),
            },
            locations: [location(issue)],
            partial_fingerprints: PartialFingerprints {
                line_hash: format!("{line_hash:016x}:{occurrence}"),
            },
        });
    }
    results
}

fn location(issue: &Issue) -> Location {
    // GitHub needs a region, so a finding about a whole file is put at its start.
    const FILE_START: Position = Position { line: 1, column: 1 };
    let (start, end) = match issue.location.region {
        Some(region) => (region.start, region.end),
        None => (FILE_START, FILE_START),
    };

    let uri = utf8_percent_encode(&mask(&issue.path), ENCODED_IN_URI).to_string();
    Location {
        physical_location: PhysicalLocation {
            artifact_location: ArtifactLocation { uri },
            region: Region {
                start_line: start.line,
                start_column: start.column,
                end_line: end.line,
                end_column: end.column,
            },
        },
    }
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn escape_message(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

const fn level(severity: Severity) -> Level {
    match severity {
        Severity::Error => Level::Error,
        Severity::Warning => Level::Warning,
        Severity::Info => Level::Note,
    }
}
