//! The files that Python and shell scripts load as they start. What may be optional is passed over.

use crate::base::text::Span;
use crate::parse::shell::{Dialect, ShellScript, SimpleCommand};
use crate::semantic::python::Module;
use crate::semantic::python::resolve::SearchPath;
use crate::skill::Skill;
use crate::skill::programs::paths_of_shell_word;

/// A place that loads files.
pub struct Load {
    pub span: Span,
    /// The paths in the skill that it may mean.
    pub candidates: Vec<String>,
}

pub fn find(skill: &Skill<'_>, script: &str) -> Vec<Load> {
    if let Some(module) = skill.python.get(script) {
        return imported_files(skill, module);
    }

    let text = skill.tree.text(script).unwrap_or_default();
    if Dialect::of(script, text).is_none() {
        return Vec::new();
    }
    let commands = ShellScript::parse(text).unwrap_or_default().commands;
    commands
        .iter()
        .filter_map(|command| sourced_file(script, command))
        .collect()
}

fn imported_files(skill: &Skill<'_>, module: &Module<'_>) -> Vec<Load> {
    let search_path = SearchPath::of_any_start(module);

    let imports = module
        .usage()
        .imports
        .iter()
        .filter(|import| import.runs_on_load());
    let loads = imports.map(|import| {
        let resolution =
            search_path.resolve(skill.tree, module.path(), import.level, &import.module);
        Load {
            span: import.span,
            candidates: resolution.files_run_by(import, skill.tree),
        }
    });
    loads.collect()
}

fn sourced_file(script: &str, command: &SimpleCommand) -> Option<Load> {
    let [program, file, ..] = command.words.as_slice() else {
        return None;
    };
    if !command.must_succeed || !matches!(program.as_str(), "source" | ".") {
        return None;
    }

    Some(Load {
        span: command.span,
        candidates: paths_of_shell_word(file, script),
    })
}
