//! The Python files that someone would start, and all that those import.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::base::{paths, text};
use crate::semantic::python::Module;
use crate::semantic::python::resolve::{Resolution, SearchPath};
use crate::semantic::python::usage::Import;
use crate::skill::Skill;
use crate::skill::invocations::{Invocation, Runner};
use crate::skill::programs::Standing;

/// A file, as one way of starting Python loads it. A file may be loaded in several ways.
pub struct LoadedFile<'s, 'a> {
    pub module: &'s Module<'a>,
    /// `Certain` if that holds for the script that is started, which cannot start without this file.
    pub standing: Standing,
    /// The command that starts that script, if a page has one.
    pub command: Option<&'s Invocation<'a>>,
    pub search_path: SearchPath,
    /// Each import, and what it leads to.
    pub imports: Vec<(&'s Import, Resolution)>,
}

/// The files that commands lead to come first.
pub fn loaded_files<'s, 'a>(skill: &'s Skill<'a>) -> Vec<LoadedFile<'s, 'a>> {
    let mut loader = Loader {
        skill,
        seen: FxHashSet::default(),
        files: Vec::new(),
    };
    if skill.python.paths().next().is_none() {
        return loader.files;
    }

    let mut started = FxHashSet::default();
    let mut ways = FxHashSet::default();
    for command in skill.invocations() {
        started.insert(command.script);

        let is_python_3 = matches!(
            command.runner,
            Runner::Python | Runner::PythonModule | Runner::Itself
        );
        if is_python_3 && ways.insert((command.script, command.runner == Runner::PythonModule)) {
            loader.start(command.script, Standing::Certain, Some(command));
        }
    }

    for path in skill.python.paths() {
        if !started.contains(path)
            && let Some(standing) = skill.standing_by_place(path)
        {
            loader.start(path, standing, None);
        }
    }
    loader.files
}

impl LoadedFile<'_, '_> {
    /// Whether it is the very file that a command starts.
    pub fn is_started_by_command(&self) -> bool {
        self.command
            .is_some_and(|command| command.script == self.module.path())
    }
}

struct Loader<'s, 'a> {
    skill: &'s Skill<'a>,
    seen: FxHashSet<Visit<'a>>,
    files: Vec<LoadedFile<'s, 'a>>,
}

/// All that decides what is found in a file. Scripts that share a library load it only once.
#[derive(PartialEq, Eq, Hash)]
struct Visit<'a> {
    path: &'a str,
    search_path: Rc<SearchPath>,
    standing: Standing,
    is_started: bool,
}

impl<'s, 'a> Loader<'s, 'a> {
    fn start(&mut self, path: &str, standing: Standing, command: Option<&'s Invocation<'a>>) {
        let Some(script) = self.skill.python.get(path) else {
            return;
        };
        if text::interpreter(script.file.text).is_some_and(|name| name.starts_with("python2")) {
            return;
        }

        let first_folder = match command.map(|command| command.runner) {
            Some(Runner::PythonModule) => "",
            _ => paths::parent(script.path()),
        };
        let base = Rc::new(self.widened_by(script, &SearchPath::of_folder(first_folder)));

        let mut pending = vec![(script, standing)];
        while let Some((module, standing)) = pending.pop() {
            let visit = Visit {
                path: module.path(),
                search_path: base.clone(),
                standing,
                is_started: command.is_some() && module.path() == script.path(),
            };
            if !self.seen.insert(visit) {
                continue;
            }

            let search_path = self.widened_by(module, &base);
            let imports = self.resolve_imports(module, &search_path);
            for (import, resolution) in &imports {
                let standing = if import.runs_on_load() {
                    standing
                } else {
                    Standing::Possible
                };
                pending.extend(
                    self.modules_of(import, resolution)
                        .into_iter()
                        .map(|one| (one, standing)),
                );
            }

            self.files.push(LoadedFile {
                module,
                standing,
                command,
                search_path,
                imports,
            });
        }
    }

    /// With what the file adds to `sys.path`, and what the files that it imports add for it.
    fn widened_by(&self, module: &'s Module<'a>, base: &SearchPath) -> SearchPath {
        let mut search_path = base.clone();
        search_path.extend(module.added_search_path());

        for (import, resolution) in self.resolve_imports(module, &search_path) {
            for imported in self.modules_of(import, &resolution) {
                search_path.extend(imported.added_search_path());
            }
        }
        search_path
    }

    fn resolve_imports(
        &self,
        module: &'s Module<'a>,
        search_path: &SearchPath,
    ) -> Vec<(&'s Import, Resolution)> {
        let resolve = |import: &'s Import| {
            let resolution =
                search_path.resolve(self.skill.tree, module.path(), import.level, &import.module);
            (import, resolution)
        };
        module.usage().imports.iter().map(resolve).collect()
    }

    fn modules_of(&self, import: &Import, resolution: &Resolution) -> Vec<&'s Module<'a>> {
        let files = resolution.files_run_by(import, self.skill.tree);
        files
            .iter()
            .filter_map(|path| self.skill.python.get(path))
            .collect()
    }
}
