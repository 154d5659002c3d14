//! Imports that a bundler accepts and Node refuses.

use super::must_load;
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::script::Script;
use crate::semantic::modules::{Form, Import, Purpose, Resolution, named_path, runtime_imports};
use crate::skill::Skill;
use crate::tree::SkillTree;

pub fn check(skill: &Skill<'_>, script: &Script, findings: &mut Vec<Finding>) {
    let modules = skill.modules();

    for import in runtime_imports(script).into_iter().filter(must_load) {
        let resolution = modules.resolve(&script.path, &import.specifier, Purpose::Running);
        let Resolution::File(path) = resolution else {
            continue;
        };

        if is_incomplete(skill.tree, script, &import, path) {
            findings.push(incomplete_path(script, &import, path));
        } else if is_json_without_type(&import, path) {
            findings.push(json_without_type(script, &import));
        }
    }
}

/// Whether the import is like `./util`, where Node needs the whole path `./util.js`.
fn is_incomplete(tree: &SkillTree, script: &Script, import: &Import, resolved: &str) -> bool {
    // `require` adds `.js` by itself, though not `.cjs` or `.mjs`.
    if import.form == Form::Require && paths::extension(resolved) == "js" {
        return false;
    }

    let named = named_path(&script.path, &import.specifier);
    resolved.ends_with("js") && tree.file(&named).is_none()
}

fn incomplete_path(script: &Script, import: &Import, resolved: &str) -> Finding {
    let mut complete = paths::relative(paths::parent(&script.path), resolved);
    if !complete.starts_with("../") {
        complete.insert_str(0, "./");
    }

    let specifier = quoted(&import.specifier);
    let message = format!("Node does not complete the path in the import {specifier}.");
    Finding::new(Rule::UnresolvedImport, &script.path, import.span, message)
        .suggest(Some(&complete))
}

fn is_json_without_type(import: &Import, resolved: &str) -> bool {
    paths::extension(resolved) == "json" && import.form == Form::Static && !import.has_attributes
}

fn json_without_type(script: &Script, import: &Import) -> Finding {
    let message = "Node imports a JSON file only if the import says that it is one.";
    Finding::new(Rule::ModuleFormat, &script.path, import.span, message)
        .help("Add `with { type: 'json' }` after the path.")
}
