//! Which scripts are tools, and whether they make a skill a WebSkill.

mod command_line;
mod detection;
mod interface;

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::detection::webskill_evidence;
use crate::base::paths;
use crate::parse::script::{Script, is_declaration_file};
use crate::semantic::modules::{Modules, Purpose, Resolution, relative_specifiers};
use crate::semantic::program::Program;

/// The folder that holds a skill's scripts.
pub const SCRIPTS: &str = "scripts";

/// The scripts that a host would offer as tools.
///
/// A script that another one imports is a helper, unless it exports `run`.
pub(super) fn tool_scripts<'a>(program: &Program<'a>) -> Vec<&'a Script> {
    let modules = program.modules;
    // A file of shared types is a helper too.
    let importers = LazyCell::new(|| Importers::find(modules, Purpose::Types));

    let mut tools = Vec::new();
    let mut seen = FxHashSet::default();
    for path in candidate_paths(modules) {
        let Some(script) = modules.get(path) else {
            continue;
        };
        // A symlink gives one script a second path.
        if !seen.insert(&script.path) {
            continue;
        }

        if interface::exports(program, script, "run") || importers.of(script).is_empty() {
            tools.push(script);
        }
    }
    tools
}

/// Whether the file is a test, by its name or its folder.
pub fn is_test(path: &str) -> bool {
    let stem = paths::stem(path);
    if stem.ends_with(".test") || stem.ends_with(".spec") || stem.ends_with("_test") {
        return true;
    }

    path.split('/')
        .any(|step| matches!(step, "__tests__" | "tests" | "test"))
}

/// The paths of the scripts that may be tools.
fn candidate_paths<'a>(modules: &Modules<'a>) -> impl Iterator<Item = &'a str> {
    modules
        .tree
        .entries_below(SCRIPTS)
        .map(|(path, _)| path)
        .filter(|path| may_be_tool(path))
}

fn may_be_tool(path: &str) -> bool {
    paths::parent(path) == SCRIPTS
        && matches!(paths::extension(path), "ts" | "js")
        && !is_declaration_file(path)
        && !is_test(path)
        && !paths::file_name(path).starts_with('.')
}

/// For each script that may be a tool, the other scripts that import it. Tests do not count.
struct Importers<'a> {
    by_imported_path: FxHashMap<&'a str, Vec<&'a Script>>,
}

impl<'a> Importers<'a> {
    /// With `Purpose::Types`, every kind of import counts.
    fn find(modules: &'a Modules<'a>, purpose: Purpose) -> Self {
        let mut by_imported_path: FxHashMap<&str, Vec<&Script>> = FxHashMap::default();

        for path in modules.paths() {
            if is_test(path) || path.ends_with(".json") || !may_import_tool(modules, path, purpose)
            {
                continue;
            }
            let Some(importer) = modules.get(path) else {
                continue;
            };

            for specifier in interface::import_specifiers(importer, purpose) {
                for imported in imported_candidates(modules, path, &specifier, purpose) {
                    by_imported_path.entry(imported).or_default().push(importer);
                }
            }
        }
        Self { by_imported_path }
    }

    fn of(&self, script: &Script) -> &[&'a Script] {
        match self.by_imported_path.get(script.path.as_str()) {
            Some(importers) => importers,
            None => &[],
        }
    }
}

/// A quick look at the text of a script, which tells whether it is worth a parse.
fn may_import_tool(modules: &Modules<'_>, path: &str, purpose: Purpose) -> bool {
    let text = modules.tree.text(path).unwrap_or_default();
    if text.contains("import(") {
        return true;
    }

    relative_specifiers(text)
        .any(|specifier| !imported_candidates(modules, path, specifier, purpose).is_empty())
}

/// The possible tools that an import names. It may lead to one file when it runs, and to another
/// for its types.
fn imported_candidates<'a>(
    modules: &Modules<'a>,
    importer: &str,
    specifier: &str,
    purpose: Purpose,
) -> Vec<&'a str> {
    let mut imported = Vec::new();
    for purpose in [Purpose::Running, purpose] {
        if let Resolution::File(path) = modules.resolve(importer, specifier, purpose)
            && path != importer
            && may_be_tool(path)
        {
            imported.push(path);
        }
    }
    imported
}
