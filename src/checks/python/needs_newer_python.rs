//! Python that is newer than the version which the skill states.

use std::cell::LazyCell;
use std::cmp::Reverse;

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::python::{NewerFeature, Version};
use crate::semantic::python::Module;
use crate::semantic::python::resolve::first_version_with;
use crate::skill::Skill;
use crate::skill::python::version::{self, StatedVersion};

/// What is assumed if a skill states nothing. Debian 12 has it, and many sandboxes do.
const USUAL_VERSION: Version = Version::PY311;

/// One finding for each file, at the first thing that needs the newest version.
pub fn needs_newer_python(skill: &Skill<'_>, modules: &[&Module<'_>], findings: &mut Vec<Finding>) {
    let of_skill = LazyCell::new(|| version::of_skill(skill));

    for module in modules {
        let Some(feature) = newest_feature(module) else {
            continue;
        };

        let of_script = version::of_script(module.path(), module.file.text);
        let stated = of_script.as_ref().or_else(|| of_skill.as_ref());
        if feature.needs > stated.map_or(USUAL_VERSION, |stated| stated.version) {
            findings.push(report(module, &feature, stated));
        }
    }
}

fn newest_feature(module: &Module<'_>) -> Option<NewerFeature> {
    let usage = module.usage();

    let needed_imports = usage
        .imports
        .iter()
        .filter(|import| import.level == 0 && import.runs_on_load());
    let newer_modules = needed_imports.filter_map(|import| {
        Some(NewerFeature {
            span: import.span,
            name: "This module of the standard library",
            needs: first_version_with(import.top_name())
                .filter(|&first| first > Version::lowest())?,
        })
    });

    let written = module
        .file
        .newer_syntax
        .iter()
        .chain(&usage.newer_annotations);
    written
        .cloned()
        .chain(newer_modules)
        .min_by_key(|feature| (Reverse(feature.needs), feature.span))
}

fn report(
    module: &Module<'_>,
    feature: &NewerFeature,
    stated: Option<&StatedVersion<'_>>,
) -> Finding {
    let NewerFeature { name, needs, span } = *feature;
    let claim = match stated {
        Some(stated) => format!("{} states Python {}", quoted(stated.source), stated.version),
        None => "the skill does not say so".to_owned(),
    };

    let mut help = format!("State Python {needs} in `compatibility`, or write it in an older way.");
    if module
        .usage()
        .newer_annotations
        .iter()
        .any(|other| other.span == span)
    {
        help = format!(
            "Add `from __future__ import annotations`, or state Python {needs} in `compatibility`."
        );
    }

    let message = format!("{name} needs Python {needs}, but {claim}.");
    Finding::new(Rule::NeedsNewerPython, module.path(), span, message).help(help)
}
