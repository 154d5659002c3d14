//! Python that is newer than the version which the skill states.

use std::cell::LazyCell;
use std::cmp::Reverse;

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::python::{NewerFeature, Version};
use crate::semantic::python::Module;
use crate::semantic::python::resolve::first_version_with;
use crate::semantic::python::usage::Import;
use crate::skill::Skill;
use crate::skill::python::version::{self, StatedVersion};

/// What is assumed if a skill states nothing. Debian 12 has it, and many sandboxes do.
const USUAL_VERSION: Version = Version::PY311;

/// Often used names that came to the standard library after its module did.
const NEWER_MEMBERS: [(&str, &str, Version); 16] = [
    ("typing", "Annotated", Version::PY39),
    ("functools", "cache", Version::PY39),
    ("typing", "TypeAlias", Version::PY310),
    ("typing", "TypeGuard", Version::PY310),
    ("typing", "ParamSpec", Version::PY310),
    ("itertools", "pairwise", Version::PY310),
    ("datetime", "UTC", Version::PY311),
    ("enum", "StrEnum", Version::PY311),
    ("typing", "Self", Version::PY311),
    ("typing", "NotRequired", Version::PY311),
    ("typing", "Never", Version::PY311),
    ("typing", "assert_never", Version::PY311),
    ("contextlib", "chdir", Version::PY311),
    ("itertools", "batched", Version::PY312),
    ("typing", "override", Version::PY312),
    ("typing", "TypeIs", Version::PY313),
];

/// One finding for each file, at the first thing that needs the newest version.
pub fn needs_newer_python(skill: &Skill<'_>, modules: &[&Module<'_>], findings: &mut Vec<Finding>) {
    let of_skill = LazyCell::new(|| {
        // A helper runs on the Python of the script that imports it.
        let of_scripts = modules
            .iter()
            .filter_map(|module| version::of_script(module.path(), module.file.text));
        version::of_skill(skill)
            .into_iter()
            .chain(of_scripts)
            .max_by_key(|stated| stated.version)
    });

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
    let written = [
        &module.file.newer_syntax,
        &usage.newer_annotations,
        &usage.newer_aliases,
    ];

    written
        .into_iter()
        .flatten()
        .cloned()
        .chain(needed_imports.flat_map(newer_imports))
        .min_by_key(|feature| (Reverse(feature.needs), feature.span))
}

fn newer_imports(import: &Import) -> Vec<NewerFeature> {
    let name = "This part of the standard library";
    let mut features = Vec::new();

    if let Some(needs) =
        first_version_with(import.top_name()).filter(|&first| first > Version::lowest())
    {
        features.push(NewerFeature {
            span: import.span,
            name,
            needs,
        });
    }
    for &(ref member, span) in &import.members {
        let newer = NEWER_MEMBERS
            .iter()
            .find(|&&(module, own, _)| import.module == module && member == own);
        features.extend(newer.map(|&(_, _, needs)| NewerFeature { span, name, needs }));
    }
    features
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
