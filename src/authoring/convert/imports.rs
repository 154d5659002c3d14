//! Turns the text files and pictures that an extension skill imports into modules, as its bundler does.
//!
//! `import rules from './rules.md?raw'` is then a constant like any other.

use std::collections::BTreeMap;

use super::defining_scripts;
use crate::base::paths;
use crate::findings::Finding;
use crate::parse::script::syntax::string_of;
use crate::parse::script::{Script, span_of};
use crate::semantic::modules::{named_path, static_sources};
use crate::skill::Skill;
use crate::tree::{Entry, File, SkillTree};

const RAW_QUERY: &str = "?raw";
/// Takes the query's place in a specifier. It has the same length, so spans stay those of the author's file.
const RAW_SUFFIX: &str = ".raw";
const PICTURES: [&str; 8] = ["svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico"];

/// The skill's scripts, with a module for each file that they import. Only `files` may be imported.
pub fn as_modules(skill: &Skill<'_>, files: &BTreeMap<String, File>) -> SkillTree {
    let mut tree = SkillTree::new(skill.tree.place.clone());
    let modules = skill.modules();

    for script in modules.loaded_from(defining_scripts(modules)) {
        if files.contains_key(&script.path) {
            let source = link_imported_files(script, files, &mut tree);
            add_script(&mut tree, script.path.clone(), source);
        }
    }
    tree
}

/// Adds a module to `tree` for each text or picture that `script` imports.
///
/// Returns the script's source, in which `./rules.md?raw` has become `./rules.md.raw`.
fn link_imported_files(
    script: &Script,
    files: &BTreeMap<String, File>,
    tree: &mut SkillTree,
) -> String {
    let mut source = script.text.clone();

    for import in static_sources(script) {
        let specifier = string_of(import);
        if !specifier.starts_with('.') {
            continue;
        }
        let path = named_path(&script.path, &specifier);
        let Some(file) = files.get(&path) else {
            continue;
        };

        let closing_quote = span_of(import).end - 1;
        if source[..closing_quote].ends_with(RAW_QUERY) {
            let Some(text) = file.utf8() else { continue };
            source.replace_range(closing_quote - RAW_QUERY.len()..closing_quote, RAW_SUFFIX);
            add_string_module(tree, format!("{path}{RAW_SUFFIX}.ts"), text);
        } else if PICTURES.contains(&paths::extension(&path)) {
            add_string_module(tree, format!("{path}.ts"), &format!("./{path}"));
        } else if paths::is_markdown(&path)
            && let Some(text) = file.utf8()
        {
            // The `?raw` was forgotten, which `check` reports.
            add_string_module(tree, format!("{path}.ts"), text);
        }
    }
    source
}

/// Adds a module whose default export is `text`.
fn add_string_module(tree: &mut SkillTree, path: String, text: &str) {
    if !tree.has(&path) {
        let source = format!("export default {};", serde_json::Value::from(text));
        add_script(tree, path, source);
    }
}

fn add_script(tree: &mut SkillTree, path: String, source: String) {
    tree.insert(path, Entry::File(File::new(source.into_bytes(), None)));
}

/// Points a finding in a module that was made here at the file that it was made from.
pub fn point_at_source(finding: &mut Finding, source: &SkillTree) {
    if finding.path.is_empty() || source.has(&finding.path) {
        return;
    }

    let imported = finding.path.strip_suffix(".ts").unwrap_or(&finding.path);
    finding.path = imported
        .strip_suffix(RAW_SUFFIX)
        .unwrap_or(imported)
        .to_owned();
    finding.span = None;
}
