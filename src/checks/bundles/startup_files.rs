//! The files that Python and shell scripts load as they start. What may be optional is passed over.

use crate::base::paths;
use crate::base::text::Span;

/// A line that loads a file.
pub struct Load {
    pub span: Span,
    /// The paths in the skill that it may mean.
    pub candidates: Vec<String>,
}

pub fn find(script: &str, text: &str) -> Vec<Load> {
    let mut loads = match paths::extension(script) {
        "py" => python_imports(text),
        "sh" | "bash" | "zsh" => sourced_files(text),
        _ => return Vec::new(),
    };

    for candidate in loads.iter_mut().flat_map(|load| &mut load.candidates) {
        // A package named after the folder, as in `scripts.util`, starts at the skill's root.
        let base = if candidate.starts_with("scripts/") {
            ""
        } else {
            paths::parent(script)
        };
        *candidate = paths::join(base, candidate);
    }
    loads
}

/// The imports that are not indented, and so are in no `try`, `if` or function.
fn python_imports(text: &str) -> Vec<Load> {
    let mut loads = Vec::new();
    let mut is_in_string = false;

    for line in text.lines() {
        let candidates = imported_files(without_comment(line));
        if !is_in_string && !candidates.is_empty() {
            loads.push(Load {
                span: Span::of_slice(text, line),
                candidates,
            });
        }

        let triple_quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        if triple_quotes % 2 == 1 {
            is_in_string = !is_in_string;
        }
    }
    loads
}

/// `from lib import util` may mean `lib/util.py`, `lib.py`, or the `__init__.py` of either folder.
fn imported_files(line: &str) -> Vec<String> {
    let from_import = line
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import "));
    let (package, names) = match from_import {
        Some((package, names)) => (package.trim(), names),
        None => ("", line.strip_prefix("import ").unwrap_or_default()),
    };

    // One leading dot is the script's own folder, and each further one the folder above.
    let dotted_path = package.trim_start_matches('.');
    let steps_up = (package.len() - dotted_path.len()).saturating_sub(1);
    let folder = "../".repeat(steps_up) + &dotted_path.replace('.', "/");

    let mut modules = Vec::new();
    for item in names.split([',', '(', ')']) {
        // Of `util as u`, only the first word.
        if let Some(name) = item.split_whitespace().next() {
            modules.push(paths::child(&folder, &name.replace('.', "/")));
        }
    }
    if !dotted_path.is_empty() {
        modules.push(folder);
    }

    modules
        .iter()
        .flat_map(|module| [format!("{module}.py"), format!("{module}/__init__.py")])
        .collect()
}

/// The `source` commands that are not indented, and in no `if`.
fn sourced_files(text: &str) -> Vec<Load> {
    let mut loads = Vec::new();
    let mut is_in_if = false;

    for line in text.lines() {
        let code = without_comment(line);
        if !is_in_if && let Some(path) = sourced_file(code) {
            loads.push(Load {
                span: Span::of_slice(text, line),
                candidates: vec![path],
            });
        }

        if code.trim_end().ends_with("fi") {
            is_in_if = false;
        } else if code.starts_with("if ") {
            is_in_if = true;
        }
    }
    loads
}

/// `source "$(dirname "$0")/lib/a.sh"` gives `lib/a.sh`.
fn sourced_file(line: &str) -> Option<String> {
    let rest = line
        .strip_prefix("source ")
        .or_else(|| line.strip_prefix(". "))?;
    if rest.contains("HOME") {
        return None;
    }

    // `source a.sh || true` may fail, and `source a.sh || exit 1` may not.
    let mut alternatives = rest.split("||");
    let mut argument = alternatives.next()?;
    if alternatives
        .next()
        .is_some_and(|fallback| !fallback.contains("exit"))
    {
        return None;
    }

    // What follows the last variable or command is taken to start at the script's folder.
    if let Some(expansion_end) = argument.rfind(['$', ')', '}']) {
        (_, argument) = argument[expansion_end..].split_once('/')?;
    }
    let path = argument.split_whitespace().next()?;
    Some(path.replace(['"', '\''], ""))
}

fn without_comment(line: &str) -> &str {
    line.split(" #").next().unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates(script: &str, text: &str) -> Vec<String> {
        find(script, text)
            .into_iter()
            .flat_map(|load| load.candidates)
            .collect()
    }

    #[test]
    fn a_relative_import_starts_at_the_scripts_folder() {
        let found = candidates(
            "scripts/deep/a.py",
            "from .. import util as u\n'''\nimport hidden\n'''\n",
        );
        assert_eq!(found, ["scripts/util.py", "scripts/util/__init__.py"]);
    }

    #[test]
    fn only_a_source_that_must_succeed_counts() {
        let text = "source \"$DIR/a.sh\" || exit 1\nsource b.sh || true\nif x; then\n. c.sh\nfi\n";
        assert_eq!(candidates("scripts/run.sh", text), ["scripts/a.sh"]);
    }
}
