//! The scripts of one skill, parsed on first use, and how their imports find one another.

mod imports;
mod resolve;
mod specifiers;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

pub use self::imports::{Import, ImportKind, imported_name, runtime_imports};
pub use self::resolve::{Resolution, ResolutionMode, candidates, specifier_path};
pub use self::specifiers::{mentioned_specifiers, relative_specifiers, static_specifiers};
use crate::parse::script::{Grammar, Script};
use crate::tree::imported::{ImportedText, is_in_package};
use crate::tree::{Lookup, SkillTree};

pub struct Modules<'t> {
    pub tree: &'t SkillTree,
    /// By path. A file without text holds `None` once it has been asked for.
    scripts: BTreeMap<&'t str, OnceCell<Option<Box<Script>>>>,
    /// The paths of the shared files and those of packages that were asked for.
    opened_imports: RefCell<BTreeSet<String>>,
}

impl<'t> Modules<'t> {
    pub fn new(tree: &'t SkillTree) -> Self {
        let scripts = tree
            .files()
            .filter(|(path, _)| Grammar::of(path).is_some())
            .map(|(path, _)| (path, OnceCell::new()))
            .collect();

        Self {
            tree,
            scripts,
            opened_imports: RefCell::default(),
        }
    }

    /// The paths of all scripts and JSON files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &'t str> {
        self.scripts.keys().copied()
    }

    /// The parsed script at `path`, with links followed.
    pub fn get(&self, path: &str) -> Option<&Script> {
        let Lookup::File(path, file) = self.tree.lookup(path) else {
            let (path, file) = self.tree.imported().files.get_key_value(path)?;
            self.opened_imports.borrow_mut().insert(path.clone());
            return file.script(path);
        };

        let script = self.scripts.get(path)?.get_or_init(|| {
            let script = Script::parse(path, file.text()?, Grammar::of(path)?);
            Some(Box::new(script))
        });
        script.as_deref()
    }

    /// The path of each file that was asked for so far, inside the skill or not.
    pub fn opened(&self) -> BTreeSet<String> {
        let mut opened = self.opened_imports.borrow().clone();
        for (&path, script) in &self.scripts {
            if script.get().is_some() {
                opened.insert(path.to_owned());
            }
        }
        opened
    }

    /// Like [`Self::load`], but it may be a file of a package too.
    pub fn linked(&self, importer: &Script, specifier: &str) -> Option<&Script> {
        match self.resolve(&importer.path, specifier, ResolutionMode::Runtime) {
            Resolution::File(path) | Resolution::Package(path) => self.get(path),
            _ => None,
        }
    }

    /// The script that `importer` loads with `specifier` when it runs, if that is the author's.
    pub(super) fn load(&self, importer: &Script, specifier: &str) -> Option<&Script> {
        match self.resolve(&importer.path, specifier, ResolutionMode::Runtime) {
            Resolution::File(path) => self.get(path),
            _ => None,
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

impl ImportedText {
    /// The file, parsed on first use. `None` if `path`, which is its own, names no script.
    pub fn script(&self, path: &str) -> Option<&Script> {
        let grammar = Grammar::of(path)?;
        let parsed = self.parsed.get_or_init(|| {
            let mut script = Script::parse(path, &self.text, grammar);

            // The docs of `SetOptional` are about that helper, and say nothing of a tool's input.
            if is_in_package(path) {
                script.comments.clear();
            }
            Box::new(script)
        });
        parsed.downcast_ref()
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
