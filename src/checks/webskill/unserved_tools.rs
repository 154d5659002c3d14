//! A WebSkill that lies where a desktop host reads skills. Such a host does not make tools of scripts.

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::folders::SkillsRoot;
use crate::skill::Skill;

pub fn unserved_tools(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let place = &skill.tree.place;
    let (Some(tool), Some(file)) = (skill.tools.first(), &skill.file) else {
        return;
    };
    let Some(folder) = SkillsRoot::of(place).and_then(|root| root.known_as) else {
        return;
    };
    if place.is_archive || place.is_served {
        return;
    }

    let name = format!("{}__{}", skill.name(), tool.stem());
    let message = format!(
        "A host that reads `{folder}` gets these instructions, but has no tool {} unless `skill-lint serve` gives it.",
        quoted(&name)
    );
    let advice = format!("Add `skill-lint serve {folder}` to the project's MCP servers.");
    findings.push(Finding::new(Rule::UnservedTools, file.path, None, message).help(advice));
}
