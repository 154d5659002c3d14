//! Finds the file that a Python import loads, as Python's own import system does.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, PythonVersion};
use ruff_python_stdlib::sys::is_known_standard_library;

use super::Module;
use super::file_paths::PathFinder;
use super::usage::{Import, Usage};
use crate::base::paths;
use crate::parse::python::PythonFile;
use crate::parse::python::syntax::last_two_names;
use crate::tree::{Lookup, SkillTree};

/// The folders in which imports are looked for, relative to the skill. One may start with `..`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SearchPath {
    pub folders: Vec<String>,
    /// Whether there are more, which cannot be worked out.
    pub is_open: bool,
}

/// Where a module lies in the skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// With the path of its `.py` file.
    File(String),
    /// With the path of its folder, which may have an `__init__.py`.
    Package(String),
    /// A compiled module, or one behind a link that is not read.
    Opaque,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Resolution {
    /// The packages above the module, and then the module.
    Found(Vec<Location>),
    /// A package of the skill lacks a module that the name goes on to.
    MissingSubmodule,
    /// The dots lead out of the skill.
    Outside,
    /// The skill has nothing of that name where Python looks.
    NotInSkill,
}

impl SearchPath {
    pub fn of_folder(folder: &str) -> Self {
        Self {
            folders: vec![folder.to_owned()],
            is_open: false,
        }
    }

    /// For a script whose command is not known. With `-m`, the skill's own folder is searched.
    pub fn of_any_start(script: &Module<'_>) -> Self {
        let mut search_path = Self::of_folder(paths::parent(script.path()));
        search_path.extend(script.added_search_path());
        search_path.add("");
        search_path
    }

    pub(super) fn added_by(file: &PythonFile<'_>) -> Self {
        let mut additions = Additions {
            finder: PathFinder::new(file),
            search_path: Self::default(),
        };
        additions.visit_body(&file.body);

        let mut search_path = additions.search_path;
        search_path.is_open |= search_path.folders.is_empty();
        search_path
    }

    pub fn extend(&mut self, other: &Self) {
        self.is_open |= other.is_open;
        for folder in &other.folders {
            self.add(folder);
        }
    }

    fn add(&mut self, folder: &str) {
        // Each import is looked for in each folder.
        const MOST_FOLDERS: usize = 32;

        if self.folders.len() == MOST_FOLDERS {
            self.is_open = true;
        } else if !self.folders.iter().any(|known| known == folder) {
            self.folders.push(folder.to_owned());
        }
    }

    pub fn first_outside(&self) -> Option<&str> {
        let mut folders = self.folders.iter().map(String::as_str);
        folders.find(|folder| paths::steps_outside(folder) > 0)
    }

    /// Resolves the module `dotted`, written after `level` dots in the file `importer`.
    pub fn resolve(
        &self,
        tree: &SkillTree,
        importer: &str,
        level: usize,
        dotted: &str,
    ) -> Resolution {
        let mut names = dotted.split('.').filter(|name| !name.is_empty());

        let first = if level > 0 {
            let folder = paths::join(paths::parent(importer), &"../".repeat(level - 1));
            if paths::steps_outside(&folder) > 0 {
                return Resolution::Outside;
            }
            Location::Package(folder)
        } else {
            match self.find(tree, importer, names.next().unwrap_or_default()) {
                Some(location) => location,
                None => return Resolution::NotInSkill,
            }
        };

        let mut chain = vec![first];
        for name in names {
            let next = match chain.last() {
                Some(Location::Package(folder)) => Location::of(tree, folder, name),
                Some(Location::Opaque) => break,
                _ => None,
            };
            match next {
                Some(location) => chain.push(location),
                None => return Resolution::MissingSubmodule,
            }
        }
        Resolution::Found(chain)
    }

    fn find(&self, tree: &SkillTree, importer: &str, name: &str) -> Option<Location> {
        if is_standard_library(name) {
            return None;
        }

        // A folder without `__init__.py` counts only if no later one has the module.
        let mut plain_folder = None;
        for folder in &self.folders {
            // With its parent on the path, the skill itself is a package.
            if folder == ".." && tree.place.folder.as_deref() == Some(name) {
                return Some(Location::Package(String::new()));
            }

            match Location::of(tree, folder, name) {
                // Whoever writes `import pdf` in `pdf.py` means a package.
                Some(Location::File(path)) if path == importer => {}
                Some(location) if location.is_plain_folder(tree) => {
                    plain_folder.get_or_insert(location);
                }
                Some(location) => return Some(location),
                None => {}
            }
        }
        plain_folder
    }
}

impl Resolution {
    /// The files that `import` runs. In `from package import name`, the name may be one too.
    pub fn files_run_by(&self, import: &Import, tree: &SkillTree) -> Vec<String> {
        let Self::Found(chain) = self else {
            return Vec::new();
        };

        let mut files: Vec<String> = chain.iter().filter_map(Location::source_file).collect();
        if let Some(Location::Package(folder)) = chain.last() {
            let members = import
                .members
                .iter()
                .filter_map(|(name, _)| Location::of(tree, folder, name));
            files.extend(members.filter_map(|member| member.source_file()));
        }
        files
    }
}

impl Location {
    /// The module `name` in `folder`.
    pub fn of(tree: &SkillTree, folder: &str, name: &str) -> Option<Self> {
        let stem = paths::child(folder, name);
        let as_folder = tree.lookup(&stem);
        let is_folder = matches!(as_folder, Lookup::Folder);
        if is_folder && tree.has(&init_file(&stem)) {
            return Some(Self::Package(stem));
        }

        let file = format!("{stem}.py");
        match tree.lookup(&file) {
            Lookup::File(..) => return Some(Self::File(file)),
            Lookup::Opaque => return Some(Self::Opaque),
            Lookup::Folder | Lookup::Missing => {}
        }

        if matches!(as_folder, Lookup::Opaque) || is_compiled(tree, &stem) {
            return Some(Self::Opaque);
        }
        is_folder.then_some(Self::Package(stem))
    }

    /// The file that runs when it is imported. That of a package need not exist.
    pub fn source_file(&self) -> Option<String> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Package(folder) => Some(init_file(folder)),
            Self::Opaque => None,
        }
    }

    /// Whether it is a folder without `__init__.py`. An installed package of that name wins over it.
    pub fn is_plain_folder(&self, tree: &SkillTree) -> bool {
        matches!(self, Self::Package(folder) if !tree.has(&init_file(folder)))
    }
}

/// Every file that the imports of a file may load, if the script that is run lies in `folder`.
pub fn candidates(path: &str, text: &str, folder: &str) -> Vec<String> {
    let mut files = Vec::new();

    for import in Usage::of(&PythonFile::parse(path, text)).imports {
        let base = match import.level {
            0 => folder.to_owned(),
            level => paths::join(paths::parent(path), &"../".repeat(level - 1)),
        };
        let module = paths::join(&base, &import.module.replace('.', "/"));

        let members = import
            .members
            .iter()
            .map(|(name, _)| paths::child(&module, name));
        for stem in paths::prefixes(&module).map(str::to_owned).chain(members) {
            files.extend([format!("{stem}.py"), init_file(&stem)]);
        }
    }
    files
}

fn init_file(folder: &str) -> String {
    paths::child(folder, "__init__.py")
}

/// `fast.so`, `fast.cpython-312-darwin.so`, or the source that one is built from.
fn is_compiled(tree: &SkillTree, stem: &str) -> bool {
    const EXTENSIONS: [&str; 6] = ["so", "pyd", "pyc", "pyx", "c", "cpp"];

    tree.entries_starting_with(format!("{stem}."))
        .any(|(path, _)| paths::has_extension(path, &EXTENSIONS))
}

/// Whether any Python 3 has it.
pub fn is_standard_library(name: &str) -> bool {
    matches!(name, "__main__" | "__future__") || first_version_with(name).is_some()
}

/// The oldest Python whose standard library has the module.
pub fn first_version_with(name: &str) -> Option<PythonVersion> {
    PythonVersion::iter().find(|version| is_known_standard_library(version.minor, name))
}

/// Collects the arguments of `sys.path.insert` and the like.
struct Additions<'a> {
    finder: PathFinder<'a>,
    search_path: SearchPath,
}

impl<'a> Visitor<'a> for Additions<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Call(call) = expr
            && let Some(("path", "insert" | "append" | "extend") | ("site", "addsitedir")) =
                last_two_names(&call.func)
            && let Some(folder) = call.arguments.args.last()
        {
            let found = self.finder.paths_of(folder);
            self.search_path.is_open |= !found.is_complete;

            for path in &found.paths {
                self.search_path.is_open |= !path.is_anchored;
                self.search_path.add(&path.normalized());
            }
        }
        visitor::walk_expr(self, expr);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::test_tree;

    fn resolve(level: usize, dotted: &str) -> Resolution {
        let tree = test_tree(&[
            ("scripts/main.py", ""),
            ("scripts/util.py", ""),
            ("scripts/lib/text.py", ""),
            ("scripts/fast.cpython-312-darwin.so", ""),
        ]);
        SearchPath::of_folder("scripts").resolve(&tree, "scripts/main.py", level, dotted)
    }

    #[test]
    fn a_module_is_a_file_a_folder_or_compiled() {
        let file = |path: &str| Location::File(path.to_owned());
        let lib = Location::Package("scripts/lib".to_owned());

        assert_eq!(
            resolve(0, "util"),
            Resolution::Found(vec![file("scripts/util.py")])
        );
        assert_eq!(
            resolve(0, "lib.text"),
            Resolution::Found(vec![lib, file("scripts/lib/text.py")])
        );
        assert_eq!(
            resolve(0, "fast.sum"),
            Resolution::Found(vec![Location::Opaque])
        );
    }

    #[test]
    fn failures_are_told_apart() {
        assert_eq!(resolve(0, "lib.other"), Resolution::MissingSubmodule);
        assert_eq!(resolve(0, "scripts.util"), Resolution::NotInSkill);
        assert_eq!(resolve(3, "util"), Resolution::Outside);
    }
}
