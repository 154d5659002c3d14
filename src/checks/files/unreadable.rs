//! Entries of a skill that could not be read, and so were not checked.

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::tree::{Entry, Link, SkillTree, is_skill_file};

/// Both checks of this file, for a command that runs no others.
pub fn unreadable_entries(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    unreadable_file(skill, findings);
    limit_exceeded(skill, findings);
}

pub fn unreadable_file(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        let Entry::Unreadable(cause) = entry else {
            continue;
        };

        let is_skill_folder = path.is_empty();
        if is_skill_folder || is_skill_file(path) || skill.publishes(path) {
            let message = format!("This cannot be read: {cause}.");
            findings.push(Finding::new(Rule::UnreadableFile, path, None, message));
        }
    }

    if let Some(finding) = skill_file_leads_nowhere(skill.tree) {
        findings.push(finding);
    }
}

pub fn limit_exceeded(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for (path, entry) in skill.tree.entries() {
        if let Entry::Excessive(limit) = entry {
            let message = format!("This was not checked: {limit}.");
            findings.push(
                Finding::new(Rule::LimitExceeded, path, None, message)
                    .help("Keep data of this size outside the skill."),
            );
        }
    }
}

/// A `SKILL.md` that is a folder, or a symlink to something other than a readable file.
fn skill_file_leads_nowhere(tree: &SkillTree) -> Option<Finding> {
    let path = tree.skill_file()?;
    if tree.file(path).is_some() {
        return None;
    }

    let name = quoted(path);
    let message = match tree.entry(path)? {
        Entry::Link(Link::Dangling(target)) => {
            let target = quoted(target);
            format!("{name} is a symlink to {target}, which does not exist.")
        }
        Entry::Link(_) | Entry::Folder => {
            format!("{name} does not lead to a Markdown file of the skill.")
        }
        _ => return None,
    };
    Some(Finding::new(Rule::UnreadableFile, path, None, message))
}
