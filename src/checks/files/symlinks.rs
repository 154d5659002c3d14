//! Symlinks that lead out of a skill, or nowhere.

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::tree::{Entry, Link};

pub fn symlink_outside_skill(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        let Entry::Link(Link::Outside(target, _)) = entry else {
            continue;
        };
        if skill.tree.skill_file() != Some(path) && !is_used(skill, path) {
            continue;
        }

        let message = format!(
            "This symlink leads out of the skill, to {}. A copy of the skill lacks that file, or \
             takes along a private one.",
            quoted(target)
        );
        findings.push(
            Finding::new(Rule::SymlinkOutsideSkill, path, None, message)
                .help("Put the file itself into the skill."),
        );
    }
}

/// Dangling symlinks. `unreadable-file` reports a `SKILL.md` that is one.
pub fn missing_file(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        let Entry::Link(Link::Dangling(target)) = entry else {
            continue;
        };
        if skill.tree.skill_file() == Some(path) || !is_used(skill, path) {
            continue;
        }

        let target = quoted(target);
        let message = format!("This symlink leads to {target}, which does not exist.");
        findings.push(Finding::new(Rule::MissingFile, path, None, message));
    }
}

fn is_used(skill: &Skill<'_>, path: &str) -> bool {
    skill.publishes(path) || skill.leads_to(path)
}
