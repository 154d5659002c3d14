//! Which scripts are tools, which are helpers or programs, and whether they make a skill a WebSkill.

mod role;

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::role::{
    exports, is_declaration_only, is_program, loads_subcommands, shows_another_platform,
};
use super::pages::Page;
use super::references::{Origin, Reference};
use crate::base::paths;
use crate::parse::script::{Script, is_declaration_file};
use crate::semantic::modules::{Modules, Purpose, Resolution, relative_specifiers};
use crate::semantic::program::Program;
use crate::tree::Entry;

pub const SCRIPTS: &str = "scripts";

pub fn is_test(path: &str) -> bool {
    let stem = paths::stem(path);
    [".test", ".spec", "_test"]
        .iter()
        .any(|ending| stem.ends_with(ending))
        || path
            .split('/')
            .any(|step| matches!(step, "__tests__" | "tests" | "test"))
}

/// The scripts that a host would offer as tools.
pub fn tool_scripts<'a>(program: &Program<'a>) -> Vec<&'a Script> {
    // A file of shared types is a helper too.
    let imported = LazyCell::new(|| importers(program.modules, Purpose::Types));

    candidates(program.modules)
        .filter(|script| {
            exports(program, script, "run") || !imported.contains_key(script.path.as_str())
        })
        .collect()
}

/// Why the skill is taken for a WebSkill, if it is.
pub fn webskill_evidence<'a>(program: &Program<'a>, pages: &[Page<'_>]) -> Option<String> {
    candidate_paths(program.modules).next()?;

    let references: Vec<&Reference> = pages.iter().flat_map(|page| &page.references).collect();
    if let Some((script, export)) = first_tool(program, &references) {
        return Some(format!("{} exports `{export}`", script.path));
    }
    holds_only_declarations(program, &references)
        .then(|| "scripts/ holds only modules of declarations".to_owned())
}

/// A script that has the export of a tool and is no part of a command-line program, with that export.
fn first_tool<'a>(
    program: &Program<'a>,
    references: &[&Reference],
) -> Option<(&'a Script, &'static str)> {
    const EXPORTS: [&str; 2] = ["run", "inputSchema"];

    let modules = program.modules;
    let importers = LazyCell::new(|| importers(modules, Purpose::Running));
    let dispatchers = LazyCell::new(|| {
        modules
            .paths()
            .filter(|path| loads_subcommands(program, path))
            .collect::<Vec<_>>()
    });

    for path in candidate_paths(modules) {
        // A look at the text spares most scripts a parse.
        if !modules
            .tree
            .text(path)
            .is_some_and(|text| text.contains("export"))
        {
            continue;
        }
        let Some(script) = modules.get(path) else {
            continue;
        };
        let Some(export) = EXPORTS
            .into_iter()
            .find(|name| exports(program, script, name))
        else {
            continue;
        };

        if is_program(program, script) {
            // A script that also states its schema is a tool with a test at its end.
            let is_run = references
                .iter()
                .any(|each| each.origin.is_run() && each.found() == Some(&script.path));
            if is_run || !EXPORTS.iter().all(|name| exports(program, script, name)) {
                continue;
            }
        }
        if dispatchers
            .iter()
            .any(|dispatcher| *dispatcher != script.path)
        {
            continue;
        }

        let importers = importers
            .get(script.path.as_str())
            .map_or(&[][..], Vec::as_slice);
        if are_own_helpers(program, script, importers) {
            return Some((script, export));
        }
    }
    None
}

/// A tool may be imported by its own helpers, in a cycle.
fn are_own_helpers<'a>(
    program: &Program<'a>,
    script: &'a Script,
    importers: &[&'a Script],
) -> bool {
    if importers.is_empty() {
        return true;
    }
    let loaded: FxHashSet<&str> = program
        .modules
        .loaded_from([script])
        .iter()
        .map(|own| own.path.as_str())
        .collect();
    importers
        .iter()
        .all(|importer| loaded.contains(importer.path.as_str()) && !is_program(program, importer))
}

/// Whether `scripts/` looks like tools whose author forgot to export `run`.
fn holds_only_declarations(program: &Program<'_>, references: &[&Reference]) -> bool {
    let modules = program.modules;
    let mut files = FxHashSet::default();

    for (path, entry) in modules.tree.entries_below(SCRIPTS) {
        if matches!(entry, Entry::Folder)
            || is_test(path)
            || paths::file_name(path).starts_with('.')
        {
            continue;
        }
        if !matches!(paths::extension(path), "ts" | "js" | "json")
            || paths::file_name(path) == "package.json"
        {
            return false;
        }
        files.insert(path);
    }

    let is_given_to_a_command = references.iter().any(|reference| {
        reference.origin == Origin::Argument
            && reference.found().is_some_and(|path| files.contains(path))
    });
    let only_declares =
        |script| is_declaration_only(script) && !shows_another_platform(program, script);
    !is_given_to_a_command
        && files
            .iter()
            .all(|path| modules.get(path).is_some_and(only_declares))
}

fn candidate_paths<'a>(modules: &Modules<'a>) -> impl Iterator<Item = &'a str> {
    let is_candidate = |path: &&str| {
        paths::parent(path) == SCRIPTS
            && matches!(paths::extension(path), "ts" | "js")
            && !is_declaration_file(path)
            && !is_test(path)
    };
    modules
        .tree
        .entries_below(SCRIPTS)
        .map(|(path, _)| path)
        .filter(is_candidate)
        .filter(|path| !paths::file_name(path).starts_with('.'))
}

fn candidates<'a>(modules: &'a Modules<'a>) -> impl Iterator<Item = &'a Script> {
    let mut seen = FxHashSet::default();
    candidate_paths(modules)
        .filter_map(|path| modules.get(path))
        .filter(move |script| seen.insert(&script.path))
}

/// Each candidate that other scripts import, with those scripts. For `Purpose::Types`, every kind of import counts.
fn importers<'a>(
    modules: &'a Modules<'a>,
    purpose: Purpose,
) -> FxHashMap<&'a str, Vec<&'a Script>> {
    let candidates: FxHashSet<&str> = candidate_paths(modules).collect();
    let named_candidates = |importer: &str, specifier: &str| {
        let mut named = Vec::new();
        for purpose in [Purpose::Running, purpose] {
            if let Resolution::File(path) = modules.resolve(importer, specifier, purpose)
                && path != importer
                && candidates.contains(path)
            {
                named.push(path);
            }
        }
        named
    };

    let mut importers: FxHashMap<&str, Vec<&Script>> = FxHashMap::default();
    for path in modules
        .paths()
        .filter(|path| !is_test(path) && !path.ends_with(".json"))
    {
        // The text only decides whether the file is worth a parse.
        let text = modules.tree.text(path).unwrap_or_default();
        let may_import = text.contains("import(")
            || relative_specifiers(text)
                .any(|specifier| !named_candidates(path, specifier).is_empty());
        if !may_import {
            continue;
        }

        let Some(importer) = modules.get(path) else {
            continue;
        };
        for specifier in role::specifiers(importer, purpose) {
            for candidate in named_candidates(path, &specifier) {
                importers.entry(candidate).or_default().push(importer);
            }
        }
    }
    importers
}
