//! Packages that a Python script needs, and that the skill never names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::imports::PackageImport;
use crate::base::paths;
use crate::checks::references::import_from_outside;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::semantic::python::Module;
use crate::skill::Skill;
use crate::skill::python::mentions::Mentions;
use crate::skill::python::packages::{self, Package};

/// A file that imports one of these runs inside a program such as Blender, which has its own packages.
#[rustfmt::skip]
const HOST_MODULES: [&str; 12] = [
    "bpy", "mathutils", "maya", "hou", "unreal", "FreeCAD", "Rhino", "uno", "gdb", "lldb", "idaapi", "ghidra",
];

/// One finding for each package, at the import that a user is likeliest to meet first.
pub fn undeclared_package(
    skill: &Skill<'_>,
    modules: &[&Module<'_>],
    mut imports: Vec<PackageImport<'_>>,
    findings: &mut Vec<Finding>,
) {
    let runs_in_host = |one: &PackageImport<'_>| HOST_MODULES.contains(&one.import.top_name());
    let hosted: FxHashSet<&str> = imports
        .iter()
        .filter(|one| runs_in_host(one))
        .map(|one| one.path)
        .collect();
    imports.retain(|one| !hosted.contains(one.path));

    if imports.is_empty() {
        return;
    }
    imports.sort_by_key(|one| {
        let depth = paths::steps(one.path).count();
        (
            !one.import.runs_on_load(),
            depth,
            Reverse(one.standing),
            one.path,
            one.import.span,
        )
    });

    let mut first_imports = BTreeMap::new();
    for one in &imports {
        first_imports.entry(one.import.top_name()).or_insert(one);
    }

    let is_named = |mentions: &Mentions, module: &str| {
        let is_used =
            |other: &str| first_imports.contains_key(other) && mentions.has_provider_of(other);
        let is_there = |package: &Package| {
            mentions.declares(package.name) || package.modules.iter().copied().any(is_used)
        };

        mentions.has_provider_of(module) || packages::bringers(module).any(is_there)
    };
    let scripts: Vec<_> = modules.iter().map(|module| &module.file).collect();
    let imported: Vec<&str> = first_imports.keys().copied().collect();
    let mentions = Mentions::gather(skill, &scripts, &imported, |so_far| {
        first_imports.iter().all(|(module, first)| {
            if first.looks_outside {
                so_far.declares(module)
            } else {
                is_named(so_far, module)
            }
        })
    });

    let installs_unknown = mentions.installs_unknown_package();
    let names_unknown = installs_unknown
        || first_imports
            .keys()
            .any(|module| !packages::is_known(module) && mentions.has_provider_of(module));

    for (module, first) in &first_imports {
        if first.looks_outside && !mentions.declares(module) {
            let written = first.import.written();
            findings.push(import_from_outside(
                skill,
                first.path,
                first.import.span,
                &written,
            ));
            continue;
        }

        // An unknown package may bring a common one, or have a module of any name.
        let may_come_with_another = if packages::is_known(module) {
            names_unknown && packages::bringers(module).next().is_some()
        } else {
            names_unknown
        };

        if !may_come_with_another && !is_named(&mentions, module) {
            findings.push(report(module, first));
        }
    }
}

fn report(module: &str, first: &PackageImport<'_>) -> Finding {
    let message = format!(
        "{} is not part of Python or of the skill, and nothing in the skill says to install it.",
        quoted(module)
    );

    let mut providers = packages::providers(module);
    let help = match (providers.next(), providers.next()) {
        (Some(package), None) => format!(
            "Name `{}` in `SKILL.md`, in `requirements.txt` or in a PEP 723 block.",
            package.name
        ),
        (Some(_), Some(_)) => {
            "Name its package in `SKILL.md`, in `requirements.txt` or in a PEP 723 block."
                .to_owned()
        }
        (None, _) => {
            "Add the module to the skill, or name its package in `SKILL.md` or `requirements.txt`."
                .to_owned()
        }
    };
    Finding::new(
        Rule::UndeclaredPackage,
        first.path,
        first.import.span,
        message,
    )
    .help(help)
}
