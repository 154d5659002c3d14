//! Runs the checks on a skill and decides what is reported: severities, suppression, order and fixes.

pub mod baseline;
pub mod fix;
pub mod issue;
mod layout;
pub mod tools;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use self::issue::{Issue, LocatedFix};
use crate::checks;
use crate::checks::across::{self, NameFinding};
use crate::config::Settings;
use crate::findings::location::{Location, Locator};
use crate::findings::{Finding, Severity};
use crate::semantic::modules::Modules;
use crate::skill::Skill;
use crate::skill::summary::Summary;
use crate::tree::SkillTree;

/// Runs every check on one skill, apart from the rules across skills, which [`Report::new`] adds.
pub fn check(tree: &SkillTree, settings: &Settings) -> SkillResult {
    with_skill(tree, settings, |skill| {
        report_findings(skill, checks::run(skill), settings)
    })
}

/// Reads the facts about a skill and hands them to `work`.
///
/// A `Skill` borrows its parsed scripts, so it cannot be returned.
pub fn with_skill<T>(
    tree: &SkillTree,
    settings: &Settings,
    work: impl FnOnce(&mut Skill<'_>) -> T,
) -> T {
    let modules = Modules::new(tree);
    let mut skill = Skill::read(&modules, &settings.named_targets(&tree.place));
    work(&mut skill)
}

/// Turns the findings about a skill into its reported issues.
pub fn report_findings(
    skill: &Skill<'_>,
    findings: Vec<Finding>,
    settings: &Settings,
) -> SkillResult {
    let summary = Summary::of(skill, settings);
    let mut issues = Vec::new();

    for (path, findings) in group_by_file(findings) {
        let text = text_to_locate(skill.tree, &path, &findings);
        let mut locator = Locator::new(text, settings.columns);
        let is_writable = fix::writable_file(skill.tree, &path).is_some();

        for finding in findings {
            let location = match finding.span {
                Some(span) => locator.locate(span),
                None => Location::default(),
            };
            let fix = match &finding.fix {
                Some(fix) if is_writable => Some(LocatedFix::new(fix, &locator)),
                _ => None,
            };
            if let Some(issue) = Issue::new(finding, location, fix, &summary, settings) {
                issues.push(issue);
            }
        }
    }

    sort_and_deduplicate(&mut issues);
    SkillResult { summary, issues }
}

/// Groups the findings by path, and leaves out those that matter to none of the targets.
fn group_by_file(findings: Vec<Finding>) -> BTreeMap<String, Vec<Finding>> {
    let mut by_file: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in findings {
        if finding.verdict.severity.is_some() {
            by_file
                .entry(finding.path.clone())
                .or_default()
                .push(finding);
        }
    }
    by_file
}

/// The text of a file, or none if no finding points into it, which saves indexing a large file.
fn text_to_locate<'a>(tree: &'a SkillTree, path: &str, findings: &[Finding]) -> &'a str {
    let points_into_file = |finding: &Finding| finding.span.is_some() || finding.fix.is_some();
    if !findings.iter().any(points_into_file) {
        return "";
    }
    let outside = tree
        .imported()
        .files
        .get(path)
        .map(|file| file.text.as_str());
    tree.text(path).or(outside).unwrap_or_default()
}

/// The result for one skill. It keeps none of the skill's text.
#[derive(Clone, Debug)]
pub struct SkillResult {
    pub summary: Summary,
    pub issues: Vec<Issue>,
}

impl SkillResult {
    pub fn has_errors(&self) -> bool {
        self.issues
            .iter()
            .any(|issue| issue.severity == Severity::Error)
    }
}

/// The result of a run, in its final order.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub skills: Vec<Summary>,
    pub issues: Vec<Issue>,
    /// What was checked whole outside any skill, such as a manifest, by its path in the report.
    pub other_paths: Vec<String>,
    /// Whether warnings fail too.
    pub is_strict: bool,
}

impl Report {
    /// Joins the results and adds the rules across skills.
    ///
    /// `neighbours` are skills that were not checked but may be depended on.
    pub fn new(mut results: Vec<SkillResult>, neighbours: &[Summary], settings: &Settings) -> Self {
        results.sort_by(|first, second| first.summary.place.root.cmp(&second.summary.place.root));
        results.dedup_by(|first, second| first.summary.place.root == second.summary.place.root);

        let mut report = Self::default();
        for result in results {
            report.skills.push(result.summary);
            report.issues.extend(result.issues);
        }

        let skills = across::Skills {
            checked: &report.skills,
            neighbours,
        };
        for NameFinding {
            skill,
            name,
            finding,
        } in across::run(skills)
        {
            if let Some(issue) = Issue::new(finding, name.location.clone(), None, skill, settings) {
                report.issues.push(issue);
            }
        }

        sort_and_deduplicate(&mut report.issues);
        report
    }

    pub fn add_issues(&mut self, issues: Vec<Issue>) {
        self.issues.extend(issues);
        sort_and_deduplicate(&mut self.issues);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.issues
            .iter()
            .filter(|issue| issue.severity == severity)
            .count()
    }

    /// Whether this issue makes the run fail.
    pub fn fails(&self, issue: &Issue) -> bool {
        match issue.severity {
            Severity::Error => true,
            Severity::Warning => self.is_strict,
            Severity::Info => false,
        }
    }

    pub fn is_ok(&self) -> bool {
        !self.issues.iter().any(|issue| self.fails(issue))
    }
}

/// Sorts by place, and keeps one of the issues that two tools or two nested skills found in a shared file.
fn sort_and_deduplicate(issues: &mut Vec<Issue>) {
    /// Two issues with the same key are duplicates.
    fn key(issue: &Issue) -> impl Ord {
        (
            &issue.path,
            issue.location.region,
            issue.rule.code(),
            &issue.message,
        )
    }

    // The first duplicate is kept: the most severe, and then that of the innermost skill.
    let preference = |issue: &Issue| (Reverse(issue.severity), Reverse(issue.root.len()));

    issues.sort_by(|first, second| {
        let by_key = key(first).cmp(&key(second));
        by_key.then(preference(first).cmp(&preference(second)))
    });
    issues.dedup_by(|first, second| key(first) == key(second));
}
