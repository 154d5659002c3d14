//! The checks: plain functions from a skill's facts to findings. The engine decides what is reported.
//!
//! Each group of rules has a folder with a list of its checks, and a check is named after the rule that it reports.

pub mod across;
mod body;
pub mod bundles;
mod commands;
mod data;
mod files;
mod header;
pub mod layout;
mod opentiny;
mod python;
mod references;
mod safety;
mod scripts;
mod shell;
mod webskill;

pub use self::files::{size_finding, unreadable_entries};
pub use self::header::{is_valid_name, loose_boolean, yaml_scalar};
pub use self::scripts::{syntax_error_at, syntax_errors};
pub use self::webskill::context_files;
use crate::findings::Finding;
use crate::skill::Skill;

type Check = fn(&Skill<'_>, &mut Vec<Finding>);

const GROUPS: &[&[Check]] = &[
    files::CHECKS,
    header::CHECKS,
    body::CHECKS,
    references::CHECKS,
    scripts::CHECKS,
    python::CHECKS,
    shell::CHECKS,
    commands::CHECKS,
    data::CHECKS,
    webskill::CHECKS,
    opentiny::CHECKS,
    safety::CHECKS,
];

pub fn run(skill: &Skill<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in GROUPS.iter().copied().flatten() {
        check(skill, &mut findings);
    }
    findings
}
