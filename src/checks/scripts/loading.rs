//! One pass over the scripts that someone would start, and all that those load.
//!
//! Templates and samples elsewhere in the skill need not run, so they are not checked.

use rustc_hash::FxHashSet;

use super::{imports, syntax_error};
use crate::base::paths;
use crate::findings::Finding;
use crate::parse::script::{Script, is_declaration_file};
use crate::semantic::modules::runtime_imports;
use crate::skill::references::Reference;
use crate::skill::scripts::{SCRIPTS, is_test};
use crate::skill::{Skill, extension};

/// What loads a script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    /// A WebSkill host, which accepts only standard ES modules.
    Worker,
    /// The bundler of the OpenTiny extension.
    Extension,
    /// Node, Bun, Deno or anything else.
    Unknown,
}

pub fn loading(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let default_runtime = if extension::is_extension(skill.tree) {
        Runtime::Extension
    } else {
        Runtime::Unknown
    };
    let tool_modules = skill.tool_modules();
    let in_worker: FxHashSet<&str> = tool_modules
        .iter()
        .map(|script| script.path.as_str())
        .collect();

    for script in skill.modules().loaded_from(entry_points(skill)) {
        let runtime = if in_worker.contains(script.path.as_str()) {
            Runtime::Worker
        } else {
            default_runtime
        };

        syntax_error::syntax_error(script, runtime, findings);
        for import in runtime_imports(script) {
            imports::check(skill, script, &import, runtime, findings);
        }
    }
}

/// The scripts directly in the folder of scripts, those that a page runs, and the tools.
fn entry_points<'a>(skill: &Skill<'a>) -> Vec<&'a Script> {
    let modules = skill.modules();
    let folder = if extension::is_extension(skill.tree) {
        ""
    } else {
        SCRIPTS
    };

    let in_folder = modules
        .paths()
        .filter(|path| paths::parent(path) == folder && is_meant_to_run(path));
    let run_by_pages = skill
        .references()
        .filter(|reference| reference.origin.is_run())
        .filter_map(Reference::found);

    let mut entry_points = Vec::new();
    let mut seen = FxHashSet::default();
    for path in in_folder.chain(run_by_pages) {
        if can_be_started(path)
            && seen.insert(path)
            && let Some(script) = modules.get(path)
        {
            entry_points.push(script);
        }
    }

    entry_points.extend(skill.tools.iter().map(|tool| tool.script));
    entry_points
}

/// Tests, JSX components and files such as `main.template.js` are not.
fn is_meant_to_run(path: &str) -> bool {
    let is_jsx = path.ends_with('x');
    let is_template = paths::stem(path).ends_with(".template");

    !is_test(path) && !is_jsx && !is_template
}

/// Data, type declarations and settings such as `.eslintrc.js` cannot.
fn can_be_started(path: &str) -> bool {
    !path.ends_with(".json")
        && !is_declaration_file(path)
        && !paths::file_name(path).starts_with('.')
}
