//! `pack --compile`, for hosts that read only `scripts/` and run only JavaScript.
//!
//! Each tool becomes one self-contained `scripts/<tool>.js`. The sources move out of the host's way
//! but stay in the bundle, so that `check` can judge them and compile them again.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::bundle::tools::{SOURCES, TOOLS, is_compiled_script};
use crate::parse::script::Grammar;
use crate::skill::Skill;
use crate::skill::references::Reference;
use crate::skill::scripts::SCRIPTS;
use crate::tree::{Entry, File, SkillTree};

/// Moves the code in `scripts/` below `SOURCES`.
pub fn move_sources(skill: &Skill<'_>, files: &mut BTreeMap<String, File>) {
    for path in source_paths(skill, files) {
        if let Some(file) = files.remove(&path) {
            files.insert(paths::child(SOURCES, &path), file);
        }
    }
}

/// The paths among `files` that compiling takes out of `scripts/`.
pub fn source_paths(skill: &Skill<'_>, files: &BTreeMap<String, File>) -> Vec<String> {
    if !skill.is_webskill() {
        return Vec::new();
    }
    let referenced: FxHashSet<&str> = skill.references().filter_map(Reference::found).collect();

    let is_source = |path: &&String| {
        if paths::below(SCRIPTS, path).is_none() || Grammar::of(path).is_none() {
            return false;
        }
        // A host would take it for a tool, so it cannot stay even if the text refers to it.
        let looks_like_tool =
            paths::parent(path) == SCRIPTS && matches!(paths::extension(path), "ts" | "js");
        looks_like_tool || !referenced.contains(path.as_str())
    };
    files.keys().filter(is_source).cloned().collect()
}

/// Whether it is a compiled bundle, or a folder that was unpacked from one.
pub fn is_compiled(tree: &SkillTree) -> bool {
    tree.has(TOOLS) && tree.has(SOURCES)
}

/// A compiled bundle with its sources back in `scripts/`. `None` for any other archive.
pub fn with_sources_restored(archive: &SkillTree) -> Option<SkillTree> {
    if !is_compiled(archive) {
        return None;
    }

    let mut restored = archive.clone();
    for (path, _) in archive.files() {
        if is_compiled_script(path) {
            restored.remove(path);
        }
    }

    for (path, file) in archive.files() {
        // A source must not hide another file from the checks.
        if let Some(original) = paths::below(SOURCES, path)
            && paths::below(SCRIPTS, original).is_some()
            && restored.has_room_for(original)
        {
            restored.remove(path);
            restored.insert(original.to_owned(), Entry::File(file.clone()));
        }
    }
    Some(restored)
}
