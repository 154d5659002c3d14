//! Scripts in a language that a WebSkill host does not run.

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::skill::Skill;
use crate::skill::scripts::{SCRIPTS, is_test};
use crate::tree::File;

const UNSUPPORTED_EXTENSIONS: &[&str] = &[
    "py", "sh", "bash", "zsh", "ps1", "bat", "cmd", "rb", "pl", "php", "lua", "r", "go", "rs",
    "java", "mjs", "cjs", "mts", "cts", "jsx", "tsx",
];

pub fn unsupported_script(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !skill.is_webskill() {
        return;
    }

    // A helper such as `util.mjs` is packed into the tool that imports it.
    let tool_modules = skill.tool_modules();
    let packed: FxHashSet<&str> = tool_modules
        .iter()
        .map(|script| script.path.as_str())
        .collect();

    for (path, file) in skill.tree.files() {
        if paths::below(SCRIPTS, path).is_none() || packed.contains(path) || is_test(path) {
            continue;
        }

        if is_unsupported_code(path, file) && skill.publishes(path) {
            findings.push(report(path));
        }
    }
}

fn is_unsupported_code(path: &str, file: &File) -> bool {
    let extension = paths::extension(path).to_ascii_lowercase();
    if extension.is_empty() {
        return file.text().is_some_and(|text| text.starts_with("#!"));
    }
    UNSUPPORTED_EXTENSIONS.contains(&extension.as_str())
}

fn report(path: &str) -> Finding {
    let message = "A WebSkill runs only `.ts` and `.js` scripts.";
    let help =
        "Rewrite it as an ES module with one of those endings, or move it out of `scripts/`.";

    Finding::new(Rule::UnsupportedScript, path, None, message).help(help)
}
