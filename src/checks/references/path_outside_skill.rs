//! References that leave the skill's folder.

use std::cell::LazyCell;

use super::whereabouts::{Around, Whereabouts};
use super::{one_for_each, weighed};
use crate::base::paths;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::plugin::ships_in_plugin;
use crate::skill::references::path_forms::is_common_project_file;
use crate::skill::references::{Reference, Target};

const HELP: &str =
    "Copy the file into the skill, link to it by URL, or refer to another skill by its name.";

pub fn path_outside_skill(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let around = LazyCell::new(|| Around::of(skill));

    for page in &skill.pages {
        let mut by_path = Vec::new();

        for reference in &page.references {
            if reference.target != Target::Outside || stays_in_enclosing_skill(skill, reference) {
                continue;
            }

            let whereabouts = match &*around {
                Some(around) => around.follow(page, reference),
                None => Whereabouts::Unknown,
            };
            let mut finding = report(page, reference, &whereabouts);
            if let (Some(around), Whereabouts::Nowhere) = (&*around, whereabouts) {
                finding = finding.suggest(around.in_sibling(page, &reference.written).as_deref());
            }
            by_path.push((&reference.written, weighed(finding, reference.evidence)));
        }
        findings.extend(one_for_each(by_path));
    }
}

/// For a script at `path` that imports `written` from outside the skill.
pub fn import_from_outside(skill: &Skill<'_>, path: &str, span: Span, written: &str) -> Finding {
    let (severity, consequence) = if ships_in_plugin(&skill.tree.place) {
        (
            Severity::Info,
            "so it works only where the whole plugin is installed",
        )
    } else {
        (
            Severity::Warning,
            "and installers copy only the skill's folder",
        )
    };

    let message = format!(
        "The import {} lies outside the skill, {consequence}.",
        quoted(written)
    );
    Finding::new(Rule::PathOutsideSkill, path, span, message)
        .help("Copy the module into the skill.")
        .severity(severity)
}

/// A nested skill is installed together with the skill around it.
fn stays_in_enclosing_skill(skill: &Skill<'_>, reference: &Reference) -> bool {
    let Some(steps_to_enclosing) = skill.tree.place.nested else {
        return false;
    };

    let path = paths::join(&reference.base, &reference.written);
    paths::steps_outside(&path) <= steps_to_enclosing
}

fn report(page: &Page<'_>, reference: &Reference, whereabouts: &Whereabouts) -> Finding {
    let is_about_repository =
        is_common_project_file(&reference.written) && reference.origin.is_link();

    let (severity, fault) = match whereabouts {
        Whereabouts::Project => (
            Severity::Info,
            "lies outside the skill, so it works only in this project".to_owned(),
        ),
        Whereabouts::Plugin => (
            Severity::Info,
            "lies outside the skill, so it works only where the whole plugin is installed"
                .to_owned(),
        ),
        Whereabouts::OtherSkill(name) => (
            Severity::Info,
            format!(
                "works only where the skill {} is installed too",
                quoted(name)
            ),
        ),
        Whereabouts::Repository if is_about_repository => (
            Severity::Info,
            "lies outside the skill, so it works only in this repository".to_owned(),
        ),
        Whereabouts::Repository | Whereabouts::Unknown => (
            Severity::Warning,
            "lies outside the skill, and installers copy only the skill's folder".to_owned(),
        ),
        Whereabouts::Nowhere => (
            Severity::Warning,
            "leads out of the skill, and nothing is there".to_owned(),
        ),
    };

    let message = format!("{} {fault}.", quoted(&reference.written));
    Finding::new(Rule::PathOutsideSkill, page.path, reference.span, message)
        .help(HELP)
        .severity(severity)
}
