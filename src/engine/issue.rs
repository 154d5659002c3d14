//! A finding as it is reported: located, levelled, and safe to show.

use super::Summary;
use crate::base::paths;
use crate::base::text::{Position, Span};
use crate::config::Settings;
use crate::findings::rules::Rule;
use crate::findings::sanitize;
use crate::findings::{Edit, Finding, Severity};

#[derive(Clone, Debug)]
pub struct Issue {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// The skill's root joined with the path inside it.
    pub path: String,
    pub location: Location,
    pub skill: String,
    pub root: String,
    pub targets: Vec<&'static str>,
    pub fix: Option<LocatedFix>,
}

#[derive(Clone, Debug, Default)]
pub struct Location {
    /// `None` for a finding about a whole file.
    pub region: Option<Region>,
    pub excerpt: Option<Excerpt>,
    /// Identifies the line by its text, wherever it moves.
    pub line_hash: u64,
    /// The rules that a comment silences here.
    pub silenced: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region {
    pub start: Position,
    pub end: Position,
}

/// Part of one line, clipped, masked and without control characters.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub marked: Span,
}

#[derive(Clone, Debug)]
pub struct LocatedFix {
    pub safe: bool,
    pub title: String,
    pub edits: Vec<(Region, Edit)>,
}

impl Issue {
    /// `None` if the settings or a comment turn it off.
    pub fn new(
        finding: Finding,
        location: Location,
        fix: Option<LocatedFix>,
        skill: &Summary,
        settings: &Settings,
    ) -> Option<Self> {
        let Finding {
            rule,
            path,
            message,
            help,
            verdict,
            ..
        } = finding;
        let severity = settings
            .severity(rule, verdict.severity?, &skill.place, &path)
            .filter(|_| rule.guards_safety() || !location.silenced.contains(&rule))?;
        let message = if verdict.consequence.is_empty() {
            message
        } else {
            format!("{message} {}", verdict.consequence)
        };
        Some(Self {
            rule,
            severity,
            message: sanitize(&message),
            help: help.as_deref().map(sanitize),
            path: paths::child(&skill.place.root, &path),
            location,
            skill: skill.name.clone(),
            root: skill.place.root.clone(),
            targets: if verdict.hosts.is_empty() {
                skill.targets.clone()
            } else {
                verdict.hosts
            },
            fix,
        })
    }

    /// `path:line:column`, or the path alone, safe to print.
    pub fn place(&self) -> String {
        let path = sanitize(&self.path);
        self.location.region.map_or_else(
            || path.clone(),
            |Region { start, .. }| format!("{path}:{}:{}", start.line, start.column),
        )
    }

    /// The message and the help as one text.
    pub fn full_text(&self) -> String {
        self.help.as_ref().map_or_else(
            || self.message.clone(),
            |help| format!("{} {help}", self.message),
        )
    }
}
