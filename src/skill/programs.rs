//! Which Python and shell files of a skill someone would start.

use super::Skill;
use super::scripts::{SCRIPTS, is_test};
use crate::base::paths;

/// Skills keep code in these too, beside `SKILL.md`.
const CODE_FOLDERS: [&str; 4] = ["bin", "tools", "lib", "_lib"];

/// Files in such a folder are copied and filled in, or only read.
#[rustfmt::skip]
const MATERIAL_FOLDERS: [&str; 7] = [
    "assets", "templates", "template", "examples", "samples", "vendor", "site-packages",
];

/// Files in such a folder may be broken on purpose.
const FIXTURE_FOLDERS: [&str; 3] = ["fixtures", "testdata", "evals"];

/// How sure it is that a file gets started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// It lies beside `SKILL.md`, deeper in `scripts/`, or in a folder such as `bin/`.
    Possible,
    /// A command runs it, or it lies directly in `scripts/`.
    Certain,
}

impl Skill<'_> {
    /// Goes by the file's place alone. `None` for a test, a template or other material.
    pub fn standing_by_place(&self, path: &str) -> Option<Standing> {
        let folder = paths::parent(path);
        let standing = if folder == SCRIPTS {
            Standing::Certain
        } else if is_code_folder(folder) {
            Standing::Possible
        } else {
            return None;
        };

        (!is_test_material(path) && !is_material(path) && self.is_own(path)).then_some(standing)
    }
}

fn is_code_folder(folder: &str) -> bool {
    let first = paths::steps(folder).next();
    first.is_none_or(|name| CODE_FOLDERS.contains(&name))
        || paths::steps(folder).any(|name| name == SCRIPTS)
}

pub(super) fn is_test_material(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_fixture = paths::steps(path).any(|step| FIXTURE_FOLDERS.contains(&step));

    is_test(path) || is_fixture || name.starts_with("test_") || name == "conftest.py"
}

fn is_material(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    let is_template = stem
        .rsplit(['.', '_', '-'])
        .next()
        .is_some_and(|word| matches!(word, "template" | "tmpl" | "tpl"));

    is_template || paths::steps(paths::parent(path)).any(|step| MATERIAL_FOLDERS.contains(&step))
}

/// Whether a line has a gap that is filled in before the file runs: `{{name}}`, `{% if %}` or `<% x %>`.
pub fn has_template_gap(line: &str) -> bool {
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>")]
        .iter()
        .any(|(opening, closing)| {
            line.split_once(opening)
                .is_some_and(|(_, rest)| rest.contains(closing))
        })
}

/// The paths in the skill that a word of the shell script at `script` may mean.
///
/// What follows a variable, as in `"$(dirname "$0")/lib/a.sh"`, starts at the script's folder or at the skill's.
pub fn paths_of_shell_word(word: &str, script: &str) -> Vec<String> {
    let path = match word.rfind(['$', ')', '}']) {
        _ if word.contains("HOME") => None,
        Some(expansion_end) => word[expansion_end..].split_once('/').map(|(_, rest)| rest),
        None => Some(word),
    };
    let Some(path) = path.map(|path| path.replace(['"', '\''], "")) else {
        return Vec::new();
    };
    if path.starts_with(['/', '~']) {
        return Vec::new();
    }

    let mut paths = vec![paths::join(paths::parent(script), &path)];
    if path.contains('/') {
        paths.push(paths::join("", &path));
    }
    paths
}
