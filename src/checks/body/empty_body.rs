//! A `SKILL.md` that has nothing after its header.

use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::Situation;
use crate::skill::Skill;

pub fn empty_body(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    if !file.text[file.header.body..].trim_start().is_empty() {
        return;
    }

    let message = "The skill has no text after its header.";
    findings.push(
        Finding::new(Rule::EmptyBody, file.path, None, message)
            .help("Write the instructions there.")
            .verdict(skill.targets.on_targets_alone(Situation::EmptyBody)),
    );
}
