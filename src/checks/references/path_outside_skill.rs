//! References that leave the skill's folder.

use rustc_hash::FxHashSet;

use super::pages_without_templates;
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Reference, Target};

pub fn path_outside_skill(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in pages_without_templates(skill) {
        let mut reported = FxHashSet::default();

        for reference in &page.references {
            if reference.target == Target::Outside
                && !stays_in_enclosing_skill(skill, reference)
                && reported.insert(&reference.written)
            {
                findings.push(report(page, reference));
            }
        }
    }
}

/// A nested skill is installed together with the skill around it.
fn stays_in_enclosing_skill(skill: &Skill<'_>, reference: &Reference) -> bool {
    let Some(steps_to_enclosing) = skill.tree.place.nested else {
        return false;
    };

    let path = paths::join(&reference.base, &reference.written);
    paths::steps_outside(&path) <= steps_to_enclosing
}

fn report(page: &Page<'_>, reference: &Reference) -> Finding {
    let message = format!(
        "{} lies outside the skill, and installers copy only the skill's folder.",
        quoted(&reference.written)
    );
    let help =
        "Copy the file into the skill, link to it by URL, or refer to another skill by its name.";

    Finding::new(Rule::PathOutsideSkill, page.path, reference.span, message).help(help)
}
