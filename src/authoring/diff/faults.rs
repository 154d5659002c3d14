//! What keeps one version of a skill from loading or running, and which of that is new.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::paths;
use crate::config::Settings;
use crate::engine::issue::Issue;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, sanitize};
use crate::hosts::targets::Basis;
use crate::hosts::{HOSTS, Host};
use crate::skill::Skill;
use crate::skill::references::Target;
use crate::{checks, engine};

/// A finding that keeps the skill from loading or running.
pub struct Fault {
    rule: Rule,
    /// Inside the skill. Empty for the skill's folder itself.
    pub path: String,
    message: String,
}

impl Fault {
    fn from_issue(issue: Issue) -> Self {
        let path = if issue.path == issue.root {
            ""
        } else {
            paths::below(&issue.root, &issue.path).unwrap_or(&issue.path)
        };

        Self {
            rule: issue.rule,
            path: path.to_owned(),
            message: issue.message,
        }
    }

    pub fn describe(&self) -> String {
        let Self {
            rule,
            path,
            message,
        } = self;

        if path.is_empty() {
            sanitize(&format!("{message} [{rule}]"))
        } else {
            sanitize(&format!("{path}: {message} [{rule}]"))
        }
    }
}

/// The faults that `check` finds in the published files, and those among the findings of packing.
pub fn of(skill: &Skill<'_>, packing_findings: Vec<Finding>) -> Vec<Fault> {
    let mut findings = checks::run(skill);
    findings.retain(|finding| !is_unpublished_file(skill, &finding.path));
    if skill.targets.basis == Basis::Open {
        raise_host_errors(skill, &mut findings);
    }
    findings.extend(packing_findings);

    engine::report_findings(skill, findings, &Settings::default())
        .issues
        .into_iter()
        .filter(|issue| breaks_the_skill(issue.rule, issue.severity))
        .map(Fault::from_issue)
        .collect()
}

fn is_unpublished_file(skill: &Skill<'_>, path: &str) -> bool {
    !path.is_empty() && skill.tree.has(path) && !skill.publishes(path)
}

/// Turns each warning that is an error on some local host into an error.
///
/// For a skill that may go to any host, `check` only warns of what stops one of them. To that
/// host's users it is a break all the same.
fn raise_host_errors(skill: &Skill<'_>, findings: &mut [Finding]) {
    let local_hosts: Vec<&Host> = HOSTS.iter().filter(|host| host.local).collect();
    let on_hosts = checks::run(&Skill::read(skill.modules(), &local_hosts));

    let place = |finding: &Finding| (finding.rule, finding.path.clone(), finding.span);
    let errors: BTreeSet<_> = on_hosts
        .iter()
        .filter(|finding| finding.is_error())
        .map(place)
        .collect();

    for finding in findings {
        if finding.verdict.severity == Some(Severity::Warning) && errors.contains(&place(finding)) {
            finding.verdict.severity = Some(Severity::Error);
        }
    }
}

fn breaks_the_skill(rule: Rule, severity: Severity) -> bool {
    match rule {
        // A copy made for the comparison may lie anywhere, under a name such as `demo-v2`.
        Rule::NameMismatch | Rule::SkillLocation => false,
        // Cases are no part of what users get.
        Rule::InvalidCase => false,
        // These are warnings because some systems forgive them.
        Rule::WrongLetterCase | Rule::ScriptNotExecutable => severity >= Severity::Warning,
        _ => severity == Severity::Error,
    }
}

/// A fault for each file that the text refers to and the skill lacks, by that file's path.
pub fn missing_files(skill: &Skill<'_>) -> BTreeMap<String, Fault> {
    let mut missing = BTreeMap::new();

    for page in &skill.pages {
        for reference in &page.references {
            let Target::Missing(path) = &reference.target else {
                continue;
            };
            if reference.evidence.doubt().is_some() {
                continue;
            }

            missing.entry(path.clone()).or_insert_with(|| Fault {
                rule: Rule::MissingFile,
                path: page.path.to_owned(),
                message: format!("The text still refers to `{path}`, which is gone."),
            });
        }
    }
    missing
}

/// The faults of `new` that `old` did not have.
///
/// A message may hold a length or a name that has changed, so faults are counted by rule and file.
pub fn introduced<'f>(old: &[Fault], new: &'f [Fault]) -> Vec<&'f Fault> {
    let old_groups = group_by_rule_and_file(old);
    let mut introduced = Vec::new();

    for (key, mut faults) in group_by_rule_and_file(new) {
        if let Some(old_faults) = old_groups.get(&key) {
            // Of three where there were two, the one to show is that with a new message.
            let old_messages: BTreeSet<&String> =
                old_faults.iter().map(|fault| &fault.message).collect();
            faults.sort_by_key(|fault| old_messages.contains(&fault.message));
            faults.truncate(faults.len().saturating_sub(old_faults.len()));
        }
        introduced.extend(faults);
    }
    introduced
}

fn group_by_rule_and_file(faults: &[Fault]) -> BTreeMap<(Rule, &str), Vec<&Fault>> {
    let mut groups: BTreeMap<(Rule, &str), Vec<&Fault>> = BTreeMap::new();
    for fault in faults {
        groups
            .entry((fault.rule, &fault.path))
            .or_default()
            .push(fault);
    }
    groups
}
