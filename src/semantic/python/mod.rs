//! What Python files mean.
//!
//! - [`usage`] records a file's imports, and the names that it uses without binding them.
//! - [`file_paths`] works out which files an expression may stand for.
//! - [`resolve`] finds the file that an import loads.

pub mod file_paths;
pub mod resolve;
pub mod usage;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use self::resolve::SearchPath;
use self::usage::Usage;
use crate::base::{paths, text};
use crate::parse::python::PythonFile;
use crate::tree::{Lookup, SkillTree};

/// The Python files of one skill, each parsed on first use.
pub struct PythonModules<'t> {
    pub tree: &'t SkillTree,
    modules: BTreeMap<&'t str, OnceCell<Box<Module<'t>>>>,
}

pub struct Module<'t> {
    pub file: PythonFile<'t>,
    usage: OnceCell<Usage>,
    added_search_path: OnceCell<SearchPath>,
}

impl<'t> PythonModules<'t> {
    pub fn new(tree: &'t SkillTree) -> Self {
        let modules = tree
            .files()
            .filter(|(path, file)| file.text().is_some_and(|text| is_python(path, text)))
            .map(|(path, _)| (path, OnceCell::new()))
            .collect();
        Self { tree, modules }
    }

    /// Sorted.
    pub fn paths(&self) -> impl Iterator<Item = &'t str> {
        self.modules.keys().copied()
    }

    /// The parsed file at `path`, with links followed.
    pub fn get(&self, path: &str) -> Option<&Module<'t>> {
        let Lookup::File(path, file) = self.tree.lookup(path) else {
            return None;
        };
        let cell = self.modules.get(path)?;
        let text = file.text()?;

        Some(cell.get_or_init(|| {
            Box::new(Module {
                file: PythonFile::parse(path, text),
                usage: OnceCell::new(),
                added_search_path: OnceCell::new(),
            })
        }))
    }
}

impl<'t> Module<'t> {
    pub fn path(&self) -> &'t str {
        self.file.path
    }

    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::of(&self.file))
    }

    /// The folders that the file puts on `sys.path`.
    pub fn added_search_path(&self) -> &SearchPath {
        self.added_search_path.get_or_init(|| {
            if self.usage().search_path_change.is_some() {
                SearchPath::added_by(&self.file)
            } else {
                SearchPath::default()
            }
        })
    }
}

/// By its ending or, if it has none, by its `#!` line.
pub fn is_python(path: &str, text: &str) -> bool {
    match paths::extension(path) {
        "py" => true,
        "" => text::interpreter(text).is_some_and(|program| program.starts_with("python")),
        _ => false,
    }
}
