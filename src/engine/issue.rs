//! A finding as it is reported: located, with its final severity, and safe to show.

use crate::base::paths;
use crate::config::Settings;
use crate::findings::location::{Location, Locator, Region};
use crate::findings::rules::Rule;
use crate::findings::{Edit, Finding, Fix, Severity, sanitize};
use crate::skill::summary::Summary;
use crate::tree::Place;

#[derive(Clone, Debug)]
pub struct Issue {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// The skill's root joined with the path inside it.
    pub path: String,
    pub location: Location,
    /// The skill's name.
    pub skill: String,
    /// The skill's folder.
    pub root: String,
    /// The hosts that it concerns.
    pub targets: Vec<&'static str>,
    pub fix: Option<LocatedFix>,
}

impl Issue {
    /// `None` if the settings or a comment suppress the finding.
    pub(super) fn new(
        finding: Finding,
        location: Location,
        fix: Option<LocatedFix>,
        skill: &Summary,
        settings: &Settings,
    ) -> Option<Self> {
        let rule = finding.rule;
        let verdict = finding.verdict;

        // The comments of a stranger's skill must not hide that it is unsafe.
        if location.suppressed.contains(&rule) && !rule.guards_safety() {
            return None;
        }
        let severity = settings.severity(rule, verdict.severity?, &skill.place, &finding.path)?;

        let mut message = finding.message;
        if !verdict.consequence.is_empty() {
            message.push(' ');
            message.push_str(&verdict.consequence);
        }

        let targets = if verdict.hosts.is_empty() {
            skill.targets.clone()
        } else {
            verdict.hosts
        };

        Some(Self {
            rule,
            severity,
            message: sanitize(&message),
            help: finding.help.as_deref().map(sanitize),
            path: path_in_report(&skill.place, &finding.path),
            location,
            skill: skill.name.clone(),
            root: skill.place.root.clone(),
            targets,
            fix,
        })
    }

    /// `path:line:column`, or the path alone, safe to print.
    pub fn place(&self) -> String {
        let path = sanitize(&self.path);
        match self.location.region {
            Some(Region { start, .. }) => format!("{path}:{}:{}", start.line, start.column),
            None => path,
        }
    }

    /// The message and the help as one text.
    pub fn full_text(&self) -> String {
        match &self.help {
            Some(help) => format!("{} {help}", self.message),
            None => self.message.clone(),
        }
    }

    pub fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.safe)
    }
}

/// A fix whose edits have lines and columns too.
#[derive(Clone, Debug)]
pub struct LocatedFix {
    /// Whether it is sure to keep the author's meaning.
    pub safe: bool,
    pub title: String,
    pub edits: Vec<(Region, Edit)>,
}

impl LocatedFix {
    pub(super) fn new(fix: &Fix, locator: &Locator<'_>) -> Self {
        let edits = fix
            .edits
            .iter()
            .map(|edit| (locator.region(edit.span), edit.clone()))
            .collect();

        Self {
            safe: fix.safe,
            title: sanitize(&fix.title),
            edits,
        }
    }
}

/// A shared file lies outside the skill, except in an archive, which has it stored.
fn path_in_report(place: &Place, path: &str) -> String {
    if !path.starts_with("../") || place.is_archive {
        return paths::child(&place.root, path);
    }

    paths::resolve(&place.root, path)
}
