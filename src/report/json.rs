//! The JSON report: a WebSkill `ValidationReport` with more members.
//!
//! These types are separate from the engine's, so that a change there cannot alter the format.
//! Their doc comments are the descriptions in the report's JSON Schema.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::Report;
use crate::engine::issue::{Issue, LocatedFix};
use crate::findings::credentials::mask;
use crate::findings::location::Region;
use crate::findings::rules::Rule;
use crate::findings::{Edit, Severity};

#[derive(Serialize, JsonSchema)]
pub struct ValidationReport<'a> {
    /// Whether no issue fails the run.
    ok: bool,
    issues: Vec<ValidationIssue<'a>>,
    skills: Vec<SkillVerdict<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ValidationIssue<'a> {
    code: Rule,
    severity: Severity,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    /// Relative to the working directory, with `/`.
    path: Cow<'a, str>,
    #[serde(flatten)]
    range: Option<Range>,
    skill: &'a str,
    /// The hosts that it concerns.
    targets: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<IssueFix<'a>>,
}

/// Lines and columns count from 1, columns count characters, and the end is exclusive.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Range {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize, JsonSchema)]
struct IssueFix<'a> {
    /// Whether it is sure to keep the author's meaning.
    safe: bool,
    title: &'a str,
    edits: Vec<TextEdit<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct TextEdit<'a> {
    #[serde(flatten)]
    range: Range,
    /// The same range in bytes from the start of the file. Only these can address a byte order mark.
    bytes: [usize; 2],
    text: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct SkillVerdict<'a> {
    name: &'a str,
    root: Cow<'a, str>,
    targets: &'a [&'static str],
    /// Why it has these targets.
    reason: &'a str,
    ok: bool,
}

impl<'a> From<&'a Report> for ValidationReport<'a> {
    fn from(report: &'a Report) -> Self {
        let failed_roots: FxHashSet<&str> = report
            .issues
            .iter()
            .filter(|issue| report.fails(issue))
            .map(|issue| issue.root.as_str())
            .collect();

        let skills = report.skills.iter().map(|skill| SkillVerdict {
            name: &skill.name,
            root: mask(&skill.place.root),
            targets: &skill.targets,
            reason: &skill.reason,
            ok: !failed_roots.contains(skill.place.root.as_str()),
        });

        Self {
            ok: failed_roots.is_empty(),
            issues: report.issues.iter().map(ValidationIssue::from).collect(),
            skills: skills.collect(),
        }
    }
}

impl<'a> From<&'a Issue> for ValidationIssue<'a> {
    fn from(issue: &'a Issue) -> Self {
        Self {
            code: issue.rule,
            severity: issue.severity,
            message: &issue.message,
            help: issue.help.as_deref(),
            path: mask(&issue.path),
            range: issue.location.region.map(Range::from),
            skill: &issue.skill,
            targets: &issue.targets,
            fix: issue.fix.as_ref().and_then(IssueFix::new),
        }
    }
}

impl<'a> IssueFix<'a> {
    /// `None` if an edit holds a credential: it must not be shown, and masked it would damage the file.
    fn new(fix: &'a LocatedFix) -> Option<Self> {
        let mut edits = Vec::new();
        for (region, Edit { span, text }) in &fix.edits {
            if mask(text) != *text {
                return None;
            }
            edits.push(TextEdit {
                range: Range::from(*region),
                bytes: [span.start, span.end],
                text,
            });
        }

        Some(Self {
            safe: fix.safe,
            title: &fix.title,
            edits,
        })
    }
}

impl From<Region> for Range {
    fn from(Region { start, end }: Region) -> Self {
        Self {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}
