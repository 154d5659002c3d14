//! Runs the checks on a skill and decides what is reported: levels, silencing, order and fixes.

mod across;
pub mod baseline;
pub mod fix;
pub mod issue;
mod locate;
mod summary;
pub mod tools;

use std::collections::BTreeMap;

use self::issue::Issue;
use self::locate::Locator;
pub use self::summary::Summary;
use crate::checks;
use crate::config::Settings;
use crate::findings::{Finding, Severity};
use crate::semantic::modules::Modules;
use crate::skill::Skill;
use crate::tree::SkillTree;

/// The result for one skill. It keeps none of the skill's text.
#[derive(Clone, Debug)]
pub struct SkillResult {
    pub summary: Summary,
    pub issues: Vec<Issue>,
}

/// The result of a run, in its final order.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub skills: Vec<Summary>,
    pub issues: Vec<Issue>,
    /// Whether warnings fail too.
    pub is_strict: bool,
}

pub fn check(tree: &SkillTree, settings: &Settings) -> SkillResult {
    with_skill(tree, settings, |skill| {
        conclude(skill, checks::run(skill), settings)
    })
}

/// Reads the facts about a skill and hands them to `work`.
pub fn with_skill<T>(
    tree: &SkillTree,
    settings: &Settings,
    work: impl FnOnce(&mut Skill<'_>) -> T,
) -> T {
    let modules = Modules::new(tree);
    work(&mut Skill::read(
        &modules,
        &settings.named_targets(&tree.place),
    ))
}

/// Turns the findings about a skill into its reported issues.
pub fn conclude(skill: &Skill<'_>, findings: Vec<Finding>, settings: &Settings) -> SkillResult {
    let summary = Summary::of(skill, settings);
    let mut by_file: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in findings
        .into_iter()
        .filter(|finding| finding.verdict.severity.is_some())
    {
        by_file
            .entry(finding.path.clone())
            .or_default()
            .push(finding);
    }
    let mut issues = Vec::new();
    for (path, findings) in by_file {
        let is_located = findings
            .iter()
            .any(|finding| finding.span.is_some() || finding.fix.is_some());
        let mut locator = Locator::new(
            skill
                .tree
                .text(&path)
                .filter(|_| is_located)
                .unwrap_or_default(),
            settings.columns,
        );
        let is_writable = fix::writable_file(skill.tree, &path).is_some();
        for finding in findings {
            let (location, fix) = (
                locator.locate(finding.span),
                finding
                    .fix
                    .as_ref()
                    .filter(|_| is_writable)
                    .map(|fix| locator.fix(fix)),
            );
            issues.extend(Issue::new(finding, location, fix, &summary, settings));
        }
    }
    put_in_order(&mut issues);
    SkillResult { summary, issues }
}

impl SkillResult {
    pub fn has_errors(&self) -> bool {
        self.issues
            .iter()
            .any(|issue| issue.severity == Severity::Error)
    }
}

impl Report {
    /// Adds the rules across skills. `neighbours` are skills that were not checked but may be depended on.
    pub fn new(mut checked: Vec<SkillResult>, neighbours: &[Summary], settings: &Settings) -> Self {
        checked.sort_by(|first, second| first.summary.place.root.cmp(&second.summary.place.root));
        checked.dedup_by(|first, second| first.summary.place.root == second.summary.place.root);
        let (skills, issues): (Vec<Summary>, Vec<Vec<Issue>>) = checked
            .into_iter()
            .map(|checked| (checked.summary, checked.issues))
            .unzip();
        let mut issues: Vec<Issue> = issues.into_iter().flatten().collect();
        issues.extend(across::issues(&skills, neighbours, settings));
        put_in_order(&mut issues);
        Self {
            skills,
            issues,
            is_strict: false,
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.issues
            .iter()
            .filter(|issue| issue.severity == severity)
            .count()
    }

    pub fn fails(&self, issue: &Issue) -> bool {
        issue.severity
            >= if self.is_strict {
                Severity::Warning
            } else {
                Severity::Error
            }
    }

    pub fn is_ok(&self) -> bool {
        !self.issues.iter().any(|issue| self.fails(issue))
    }
}

/// Sorts, and drops what two tools or two nested skills both found in a file that they share.
fn put_in_order(issues: &mut Vec<Issue>) {
    fn key(issue: &Issue) -> impl Ord {
        (
            &issue.path,
            issue.location.region,
            issue.rule.code(),
            &issue.message,
        )
    }
    issues.sort_by(|first, second| {
        key(first)
            .cmp(&key(second))
            .then(second.severity.cmp(&first.severity))
            .then(second.root.len().cmp(&first.root.len()))
    });
    issues.dedup_by(|first, second| key(first).cmp(&key(second)).is_eq());
}
