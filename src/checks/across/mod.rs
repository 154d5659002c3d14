//! The rules across skills. They run last, on the summaries of all skills.

mod dependencies;
mod duplicates;

use crate::findings::Finding;
use crate::skill::summary::{LocatedName, Summary};

type Check = for<'a> fn(Skills<'a>, &mut Vec<NameFinding<'a>>);

const CHECKS: &[Check] = &[
    duplicates::duplicate_name,
    duplicates::duplicate_alias,
    dependencies::missing_dependency,
    dependencies::dependency_cycle,
];

/// The skills of one run.
#[derive(Clone, Copy)]
pub struct Skills<'a> {
    pub checked: &'a [Summary],
    /// Skills beside the checked ones. They may be depended on, but get no findings.
    pub neighbours: &'a [Summary],
}

/// A finding about a name that a skill states. It has no span, since the name is located already.
pub struct NameFinding<'a> {
    pub skill: &'a Summary,
    pub name: &'a LocatedName,
    pub finding: Finding,
}

pub fn run(skills: Skills<'_>) -> Vec<NameFinding<'_>> {
    let mut findings = Vec::new();
    for check in CHECKS {
        check(skills, &mut findings);
    }
    findings
}
