//! The tests and compiler settings of a skill, which its users have no use for.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Skill;
use super::references::Reference;
use crate::base::paths;
use crate::parse::script::{Grammar, is_declaration_file};
use crate::parse::shell::Dialect;
use crate::semantic::modules::{Resolution, ResolutionMode, mentioned_specifiers};
use crate::semantic::python::is_python;
use crate::tree::exclusions::{Reason, development_entry};
use crate::tree::{Entry, Link};

/// The paths that only serve to develop the skill. Of a folder that is unneeded as a whole, only the folder is here.
pub fn unneeded_entries<'a>(skill: &Skill<'a>) -> BTreeMap<&'a str, Reason> {
    let mut groups: BTreeMap<&str, (Reason, Vec<&str>)> = BTreeMap::new();
    for (path, entry) in skill.tree.entries() {
        if !matches!(entry, Entry::Folder)
            && let Some((group, reason)) = development_entry(path)
        {
            let (_, files) = groups.entry(group).or_insert((reason, Vec::new()));
            files.push(path);
        }
    }
    if groups.is_empty() {
        return BTreeMap::new();
    }

    let named = Named::of(skill);
    groups.retain(|group, (reason, _)| !named.has(group, reason));

    let mut unneeded: FxHashSet<&str> = FxHashSet::default();
    for (_, files) in groups.values() {
        // A declaration file may give the tools a global type.
        unneeded.extend(files.iter().filter(|path| {
            !is_declaration_file(path) && !skill.exclusions().is_brought_back(path)
        }));
    }
    remove_loaded(skill, &mut unneeded);

    let mut entries = BTreeMap::new();
    for (group, (reason, files)) in groups {
        if files.iter().all(|path| unneeded.contains(path)) {
            entries.insert(group, reason);
            continue;
        }
        for path in files.into_iter().filter(|path| unneeded.contains(path)) {
            entries.insert(path, reason.clone());
        }
    }
    entries
}

/// What the skill's text and programs name.
struct Named<'s> {
    /// Each path that a page refers to, and the folders above it.
    referenced: FxHashSet<&'s str>,
    /// The names of files and folders that a program may build a path from.
    words: FxHashSet<&'s str>,
    /// Whether a runtime such as tsx or Bun would read `tsconfig.json`.
    runs_typescript: bool,
}

impl<'s> Named<'s> {
    fn of(skill: &'s Skill<'_>) -> Self {
        let found = skill.references().filter_map(Reference::found);
        let mut named = Self {
            referenced: found.flat_map(paths::prefixes).collect(),
            words: FxHashSet::default(),
            runs_typescript: false,
        };

        for page in &skill.pages {
            named.add_path_steps(skill.tree.text(page.path).unwrap_or_default());
        }
        for (path, file) in skill.tree.files() {
            if development_entry(path).is_some() || !skill.publishes(path) {
                continue;
            }

            // A tool has no file system, so its imports are all that it can load.
            let grammar = if skill.is_webskill() {
                None
            } else {
                Grammar::of(path)
            };
            named.runs_typescript |= matches!(grammar, Some(Grammar::TypeScript { .. }));

            let source = file.text().unwrap_or_default();
            let is_javascript = grammar.is_some_and(|grammar| grammar != Grammar::Json);
            if is_javascript || is_python(path, source) || Dialect::of(path, source).is_some() {
                named.add_path_steps(source);
                named.add_quoted_and_imported_names(source);
            }
        }
        named
    }

    /// `tests` and `a.json` for `cat tests/a.json`, and `tsconfig.json` on its own, but not the word "tests".
    fn add_path_steps(&mut self, text: &'s str) {
        let is_in_path =
            |character: char| character.is_alphanumeric() || "/._-".contains(character);

        for word in text.split(|character| !is_in_path(character)) {
            let word = word.trim_end_matches('.');
            if word.contains(['/', '.']) && !word.starts_with("//") {
                self.words.extend(word.split('/'));
            }
        }
    }

    /// `tests` for `ROOT / "tests"` and for `from tests.data import rows`. In doubt, a file is packed.
    fn add_quoted_and_imported_names(&mut self, source: &'s str) {
        self.words.extend(source.split(['"', '\'', '`']));

        for line in source.lines().map(str::trim_start) {
            if line.starts_with("from ") || line.starts_with("import ") {
                self.words.extend(line.split([' ', '.', ',']));
            }
        }
    }

    /// A folder of tests is kept whole if any of it is named, since one test needs the files beside it.
    fn has(&self, path: &str, reason: &Reason) -> bool {
        self.referenced.contains(path)
            || self.words.contains(paths::file_name(path))
            || (*reason == Reason::CompilerSettings && self.runs_typescript)
    }
}

/// Takes out of `unneeded` what any other file imports or links to, directly or not.
fn remove_loaded<'a>(skill: &Skill<'a>, unneeded: &mut FxHashSet<&'a str>) {
    let mut pending: Vec<&str> = skill.tree.entries().map(|(path, _)| path).collect();
    pending.retain(|path| !unneeded.contains(path) && skill.publishes(path));

    while let Some(path) = pending.pop() {
        for loaded in loaded_by(skill, path) {
            if unneeded.remove(loaded) {
                pending.push(loaded);
            }
        }
    }
}

fn loaded_by<'a>(skill: &Skill<'a>, path: &str) -> Vec<&'a str> {
    if let Some(Entry::Link(Link::Inside(target))) = skill.tree.entry(path) {
        return vec![target];
    }
    let modules = skill.modules();
    if paths::extension(path) == "json" {
        return Vec::new();
    }
    let Some(script) = modules.get(path) else {
        return Vec::new();
    };

    let mut loaded = Vec::new();
    for specifier in mentioned_specifiers(script) {
        for mode in [ResolutionMode::Runtime, ResolutionMode::Types] {
            if let Resolution::File(file) = modules.resolve(path, &specifier, mode) {
                loaded.push(file);
            }
        }
    }
    loaded
}
