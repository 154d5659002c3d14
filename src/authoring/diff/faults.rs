//! What keeps one version of a skill from loading or running, and which of that is new.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::paths;
use crate::config::Settings;
use crate::findings::rules::Rule;
use crate::findings::sanitize;
use crate::findings::{Finding, Severity};
use crate::hosts::targets::Basis;
use crate::hosts::{HOSTS, Host};
use crate::skill::Skill;
use crate::skill::references::Target;
use crate::{checks, engine};

#[derive(Clone)]
pub struct Fault {
    rule: Rule,
    /// Inside the skill.
    pub path: String,
    message: String,
}

impl Fault {
    pub fn describe(&self) -> String {
        let place = if self.path.is_empty() {
            String::new()
        } else {
            format!("{}: ", self.path)
        };
        sanitize(&format!("{place}{} [{}]", self.message, self.rule))
    }
}

/// The faults that `check` finds in the published files, with those that only packing finds.
pub fn of(skill: &Skill<'_>, unpackable: Vec<Finding>) -> Vec<Fault> {
    let mut findings = checks::run(skill);
    findings.retain(|finding| {
        let path = &finding.path;
        path.is_empty() || !skill.tree.has(path) || skill.publishes(path)
    });
    if skill.targets.basis == Basis::Open {
        raise_host_errors(skill, &mut findings);
    }
    findings.extend(unpackable);

    let root = &skill.tree.place.root;
    let mut faults = Vec::new();
    for issue in engine::conclude(skill, findings, &Settings::default()).issues {
        if breaks_the_skill(issue.rule, issue.severity) {
            let path = if issue.path == *root {
                ""
            } else {
                paths::below(root, &issue.path).unwrap_or(&issue.path)
            };
            faults.push(Fault {
                rule: issue.rule,
                path: path.to_owned(),
                message: issue.message,
            });
        }
    }
    faults
}

/// Where no host is known, what stops one of them is only a warning. To that host's users it is a break all the same.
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
        // These are warnings because some systems forgive them.
        Rule::WrongLetterCase | Rule::ScriptNotExecutable => severity >= Severity::Warning,
        _ => severity == Severity::Error,
    }
}

/// A fault for each file that the text refers to and the skill lacks, by that file's path.
pub fn missing_files(skill: &Skill<'_>) -> BTreeMap<String, Fault> {
    let mut missing = BTreeMap::new();

    for page in skill.pages.iter().filter(|page| !page.is_template()) {
        for reference in &page.references {
            let Target::Missing(path) = &reference.target else {
                continue;
            };
            missing.entry(path.clone()).or_insert_with(|| Fault {
                rule: Rule::MissingFile,
                path: page.path.to_owned(),
                message: format!("The text still refers to `{path}`, which is gone."),
            });
        }
    }
    missing
}

/// The faults of `new` that `old` did not have. A message may hold a length or a name, so only rule and file must agree.
pub fn introduced<'f>(old: &[Fault], new: &'f [Fault]) -> Vec<&'f Fault> {
    let mut known: BTreeMap<(Rule, &str), Vec<&str>> = BTreeMap::new();
    for fault in old {
        known
            .entry((fault.rule, &fault.path))
            .or_default()
            .push(&fault.message);
    }

    let mut found: BTreeMap<(Rule, &str), Vec<&Fault>> = BTreeMap::new();
    for fault in new {
        found
            .entry((fault.rule, &fault.path))
            .or_default()
            .push(fault);
    }

    let mut introduced = Vec::new();
    for (key, mut faults) in found {
        let mut messages = known.remove(&key).unwrap_or_default();
        messages.sort_unstable();

        // Of three where there were two, the one to show is that with a new message.
        faults.sort_by_key(|fault| messages.binary_search(&fault.message.as_str()).is_ok());
        faults.truncate(faults.len().saturating_sub(messages.len()));
        introduced.extend(faults);
    }
    introduced
}
