//! The scripts of one skill, parsed on first use, and how their imports find one another.

mod imports;
mod resolve;
mod specifiers;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use self::imports::{Form, Import, imported_name, runtime_imports};
pub use self::resolve::{Purpose, Resolution, candidates, named_path};
pub use self::specifiers::{named_modules, relative_specifiers, static_sources};
use crate::parse::script::{Grammar, Script};
use crate::tree::{Lookup, SkillTree};

pub struct Modules<'t> {
    pub tree: &'t SkillTree,
    /// By path. A file without text holds `None` once it has been asked for.
    scripts: BTreeMap<&'t str, OnceCell<Option<Box<Script>>>>,
}

impl<'t> Modules<'t> {
    pub fn new(tree: &'t SkillTree) -> Self {
        let scripts = tree
            .files()
            .filter(|(path, _)| Grammar::of(path).is_some())
            .map(|(path, _)| (path, OnceCell::new()))
            .collect();
        Self { tree, scripts }
    }

    /// The paths of all scripts and JSON files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &'t str> {
        self.scripts.keys().copied()
    }

    /// The parsed script at `path`, with links followed.
    pub fn get(&self, path: &str) -> Option<&Script> {
        let Lookup::File(path, file) = self.tree.lookup(path) else {
            return None;
        };

        let script = self.scripts.get(path)?.get_or_init(|| {
            let script = Script::parse(path, file.text()?, Grammar::of(path)?);
            Some(Box::new(script))
        });
        script.as_deref()
    }

    /// The script that `importer` loads with `specifier` when it runs, if that is part of the skill.
    pub(super) fn load(&self, importer: &Script, specifier: &str) -> Option<&Script> {
        match self.resolve(&importer.path, specifier, Purpose::Running) {
            Resolution::File(path) => self.get(path),
            Resolution::Foreign | Resolution::Outside | Resolution::Missing => None,
        }
    }

    /// `entries` and every script that they load when they run.
    pub fn loaded_from<'a>(
        &'a self,
        entries: impl IntoIterator<Item = &'a Script>,
    ) -> Vec<&'a Script> {
        self.loaded_by(entries.into_iter().collect(), |_| true)
    }

    /// `entries` and every script that they load through the imports that `is_followed` accepts.
    pub fn loaded_by<'a>(
        &'a self,
        entries: Vec<&'a Script>,
        is_followed: fn(&Import) -> bool,
    ) -> Vec<&'a Script> {
        let mut seen: FxHashSet<&str> = entries.iter().map(|script| script.path.as_str()).collect();
        let mut loaded = entries;
        let mut next = 0;

        while let Some(&importer) = loaded.get(next) {
            for import in runtime_imports(importer) {
                if is_followed(&import)
                    && let Some(script) = self.load(importer, &import.specifier)
                    && seen.insert(&script.path)
                {
                    loaded.push(script);
                }
            }
            next += 1;
        }
        loaded
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::test_tree;

    #[test]
    fn each_loaded_script_is_listed_once() {
        let tree = test_tree(&[
            ("a.js", "import './b.js'; import('./c.js');"),
            ("b.js", "import './a.js'; import './c.js';"),
            ("c.js", ""),
            ("unused.js", ""),
        ]);
        let modules = Modules::new(&tree);

        let loaded = modules.loaded_from(modules.get("a.js"));
        let paths: Vec<&str> = loaded.iter().map(|script| script.path.as_str()).collect();
        assert_eq!(paths, ["a.js", "b.js", "c.js"]);
    }
}
