//! What only Node demands of a script.
//!
//! Bun and bundlers are lenient, so these checks apply only where a command starts Node.

mod imports;
mod module_format;

use super::syntax_errors;
use crate::base::paths;
use crate::findings::Finding;
use crate::parse::script::Script;
use crate::semantic::modules::{Form, Import};
use crate::semantic::provided::ProvidedGlobals;
use crate::skill::Skill;
use crate::skill::pages::Page;
use crate::skill::references::{Origin, Reference};

/// One pass over the JavaScript that a command starts with Node, and all that it is sure to load.
pub fn loading_in_node(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let loaded = skill.modules().loaded_by(entry_points(skill), must_load);
    let provided = ProvidedGlobals::of(&loaded);

    for script in loaded {
        if paths::extension(&script.path) == "json" {
            findings.extend(syntax_errors(script));
        } else if is_javascript(script) {
            imports::check(skill, script, findings);
            module_format::module_format(skill.tree, script, &provided, findings);
        }
    }
}

fn entry_points<'a>(skill: &Skill<'a>) -> Vec<&'a Script> {
    let mut entry_points = Vec::new();

    for page in &skill.pages {
        for reference in &page.references {
            if let Some(path) = reference.found()
                && is_started_with_node(skill, page, reference, path)
                && let Some(script) = skill.modules().get(path)
                && is_javascript(script)
            {
                entry_points.push(script);
            }
        }
    }
    entry_points
}

/// TypeScript is left out, since Node's loader or a build step decides how it is read.
fn is_javascript(script: &Script) -> bool {
    matches!(paths::extension(&script.path), "js" | "mjs" | "cjs")
}

/// Whether the script cannot do without the import. A dynamic one is often for another runtime.
fn must_load(import: &Import) -> bool {
    import.form != Form::Dynamic && !import.context.is_caught && !import.context.is_guarded
}

fn is_started_with_node(
    skill: &Skill<'_>,
    page: &Page<'_>,
    reference: &Reference,
    path: &str,
) -> bool {
    match reference.origin {
        Origin::Script => follows_node(page.text, reference.span.start),
        Origin::Executable => skill.tree.text(path).is_some_and(has_node_shebang),
        _ => false,
    }
}

/// Whether `node` is the word before the path at `offset`. An option such as `--import tsx`
/// between them may change how Node loads the script.
fn follows_node(text: &str, offset: usize) -> bool {
    // The path's word may start earlier, as in `"{baseDir}/main.js"`.
    let before_word = text[..offset].trim_end_matches(|last: char| !last.is_whitespace());

    match before_word.trim_end().strip_suffix("node") {
        Some(before_node) => before_node.ends_with([' ', '`', '\n']),
        None => false,
    }
}

fn has_node_shebang(source: &str) -> bool {
    let first_line = source.lines().next().unwrap_or_default();
    let last_word = first_line.trim_end().rsplit([' ', '/']).next();

    first_line.starts_with("#!") && last_word == Some("node")
}
