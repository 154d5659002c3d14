//! Turns the text files and pictures that an extension skill imports into modules, as its bundler does.
//!
//! `import rules from './rules.md?raw'` is then a constant like any other.

use std::collections::BTreeMap;

use crate::base::paths;
use crate::findings::Finding;
use crate::parse::script::span_of;
use crate::parse::script::syntax::string_of;
use crate::semantic::modules::{named_path, static_sources};
use crate::skill::Skill;
use crate::skill::extension::{INDEX, META, TOOLS};
use crate::tree::{Entry, File, SkillTree};

const RAW_QUERY: &str = "?raw";
/// Takes the query's place in a specifier. It has the same length, so spans stay those of the author's file.
const RAW_SUFFIX: &str = ".raw";
const PICTURES: [&str; 8] = ["svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico"];

/// The skill's scripts, with a module for each file that they import. Only `files` may be imported.
pub fn as_modules(skill: &Skill<'_>, files: &BTreeMap<String, File>) -> SkillTree {
    let mut tree = SkillTree::new(skill.tree.place.clone());
    let entries = [INDEX, META, TOOLS]
        .into_iter()
        .filter_map(|path| skill.modules().get(path));

    for script in skill.modules().loaded_from(entries) {
        if !files.contains_key(&script.path) {
            continue;
        }

        let mut source = script.text.clone();
        for import in static_sources(script) {
            let specifier = string_of(import);
            let path = named_path(&script.path, &specifier);
            let Some(file) = files.get(&path).filter(|_| specifier.starts_with('.')) else {
                continue;
            };

            let closing_quote = span_of(import).end - 1;
            if source[..closing_quote].ends_with(RAW_QUERY) {
                let Some(text) = file.utf8() else { continue };
                source.replace_range(closing_quote - RAW_QUERY.len()..closing_quote, RAW_SUFFIX);
                add_string_module(&mut tree, format!("{path}{RAW_SUFFIX}.ts"), text);
            } else if PICTURES.contains(&paths::extension(&path)) {
                add_string_module(&mut tree, format!("{path}.ts"), &format!("./{path}"));
            } else if let Some(text) = file.utf8().filter(|_| paths::is_markdown(&path)) {
                // The `?raw` was forgotten, which `check` reports.
                add_string_module(&mut tree, format!("{path}.ts"), text);
            }
        }
        tree.insert(
            script.path.clone(),
            Entry::File(File::new(source.into_bytes(), None)),
        );
    }
    tree
}

fn add_string_module(tree: &mut SkillTree, path: String, text: &str) {
    if !tree.has(&path) {
        let source = format!("export default {};", serde_json::Value::from(text));
        tree.insert(path, Entry::File(File::new(source.into_bytes(), None)));
    }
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
