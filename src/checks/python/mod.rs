//! Whether Python scripts can start.

mod imports;
mod interactive_prompt;
mod needs_newer_python;
mod unbound_name;
mod undeclared_package;

use rustc_hash::FxHashMap;

use super::Check;
use super::scripts::syntax_error_in_program;
use crate::findings::Finding;
use crate::semantic::python::Module;
use crate::skill::Skill;
use crate::skill::programs::Standing;
use crate::skill::python::{LoadedFile, loaded_files};

pub const CHECKS: &[Check] = &[loading];

/// One pass over the Python files that someone would start, and all that those import.
fn loading(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let files = loaded_files(skill);
    if files.is_empty() {
        return;
    }
    let modules = each_once(&files);

    for &(module, standing) in &modules {
        let file = &module.file;
        if let Some(error) = &file.error {
            findings.extend(syntax_error_in_program(
                file.path, file.text, error, standing,
            ));
        }
        unbound_name::unbound_name(module, standing, findings);
    }

    let modules: Vec<&Module<'_>> = modules.into_iter().map(|(module, _)| module).collect();
    needs_newer_python::needs_newer_python(skill, &modules, findings);
    super::data::loaded_by_python(skill, &modules, findings);

    let package_imports = imports::check(skill, &files, findings);
    undeclared_package::undeclared_package(skill, &modules, package_imports, findings);
    interactive_prompt::interactive_prompt(skill, &files, findings);
}

/// Sorted by path, each with its highest standing.
fn each_once<'s, 'a>(files: &[LoadedFile<'s, 'a>]) -> Vec<(&'s Module<'a>, Standing)> {
    let mut by_path = FxHashMap::default();
    for file in files {
        let (_, standing) = by_path
            .entry(file.module.path())
            .or_insert((file.module, file.standing));
        *standing = file.standing.max(*standing);
    }

    let mut modules: Vec<_> = by_path.into_values().collect();
    modules.sort_by_key(|(module, _)| module.path());
    modules
}
