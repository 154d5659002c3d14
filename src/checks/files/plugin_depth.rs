//! Skills in a subfolder of a plugin's `skills`, where Claude Code does not look.

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::hosts::Host;
use crate::hosts::folders::SkillsRoot;
use crate::skill::Skill;
use crate::tree::outside::Outside;

pub fn plugin_depth(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let place = &skill.tree.place;
    let (Some(path), Some(root), Some(outside)) = (
        skill.tree.skill_file(),
        SkillsRoot::of(place),
        &place.outside,
    ) else {
        return;
    };

    let is_in_subfolder = root.depth > 1 && root.known_as.is_none() && place.nested.is_none();
    if !is_in_subfolder
        || !skill.targets.may_go_to(Host::claude_code())
        || !loads_only_by_default(outside, root.project())
    {
        return;
    }

    let message = "Claude Code looks only one folder below a plugin's `skills`, and no manifest \
                   lists this skill, so the plugin lacks it.";
    findings.push(
        Finding::new(Rule::SkillLocation, path, None, message)
            .help("Add its folder to `skills` in `plugin.json`, or move it directly into `skills`.")
            .severity(Severity::Warning),
    );
}

/// Whether `folder` is a plugin for which no manifest names skills. One that does leaves others out on purpose.
fn loads_only_by_default(outside: &Outside, folder: &str) -> bool {
    let lists_skills = |above: &str| outside.declared_in(above).lists_skills;
    outside.declared_in(folder).is_claude_plugin && !outside.upwards(folder).any(lists_skills)
}
