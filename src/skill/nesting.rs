//! Skills that lie inside other skills.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::paths;
use crate::parse::header::Header;
use crate::tree::exclusions::{
    Exclusions, GITIGNORE, IGNORE_FILES, OuterIgnore, Reason, read_ignore_file,
};
use crate::tree::{Place, SKILL_FILE, SkillTree};

/// Hosts look for skills in a folder of this name, whatever lies around it.
pub const SKILLS_FOLDER: &str = "skills";

/// Every skill inside a skill that is held in memory, at any depth, as a tree of its own.
pub fn nested_skills(outer: &SkillTree) -> Vec<SkillTree> {
    let mut found = Vec::new();
    for folder in inner_skills(outer) {
        let mut ancestors = Vec::new();
        for between in paths::prefixes(folder).rev().skip(1) {
            ancestors.push(Ancestor {
                name: paths::file_name(between),
                is_skill: false,
            });
        }
        ancestors.push(Ancestor {
            name: outer.place.folder.as_deref().unwrap_or_default(),
            is_skill: true,
        });

        let mut inner = subtree(outer, folder);
        inner.place.nested = steps_to_enclosing(&ancestors);
        let deeper = nested_skills(&inner);
        found.push(inner);
        found.extend(deeper);
    }
    found
}

/// The skill in `folder` of a larger tree. An empty `folder` means the whole tree.
pub fn subtree(whole: &SkillTree, folder: &str) -> SkillTree {
    let mut place = whole.place.clone();
    if !folder.is_empty() {
        place.root = paths::child(&place.root, folder);
        place.folder = Some(paths::file_name(folder).to_owned());
        place.absolute = Some(paths::child(&absolute_folder(&whole.place), folder));
    }

    let mut tree = SkillTree::new(Place {
        outer_ignores: ignore_files_above(whole, folder),
        ..place
    });
    for (path, entry) in whole.entries_below(folder) {
        tree.insert(
            paths::below(folder, path).unwrap_or(path).to_owned(),
            entry.clone(),
        );
    }
    tree
}

/// Skills are siblings if their absolute paths share a parent, so a tree that is on no disk gets one made up.
pub fn absolute_folder(place: &Place) -> String {
    match &place.absolute {
        Some(absolute) => absolute.clone(),
        None => paths::resolve("/", &place.root),
    }
}

/// The ignore files that apply to `folder` from outside it, weakest first.
fn ignore_files_above(whole: &SkillTree, folder: &str) -> Vec<OuterIgnore> {
    let mut files = whole.place.outer_ignores.clone();
    for outer in &mut files {
        outer.skill = paths::child(&outer.skill, folder);
    }
    if folder.is_empty() {
        return files;
    }

    for above in paths::prefixes(folder).map(paths::parent) {
        for name in IGNORE_FILES {
            if let Some(file) = read_ignore_file(whole, &paths::child(above, name)) {
                let skill = paths::below(above, folder).unwrap_or_default();
                files.push(OuterIgnore::above(skill, name, Arc::new(file)));
            }
        }
    }
    files
}

/// The folders of the outermost skills inside a skill.
pub fn inner_skills(tree: &SkillTree) -> Vec<&str> {
    // Few skills have another inside, so the ignore files are read only then.
    let gitignores = LazyCell::new(|| Exclusions::inside(tree, &[GITIGNORE]));

    let mut inner = BTreeSet::new();
    for (path, file) in tree.files() {
        let folder = paths::parent(path);
        if folder.is_empty() || paths::file_name(path) != SKILL_FILE {
            continue;
        }

        // Outside a `skills` folder, a file of this name without a header may be just a page.
        let has_header = file
            .text()
            .is_some_and(|text| Header::parse(text).span.is_some());
        if !has_header && !is_in_skills_folder(tree, folder) {
            continue;
        }

        let reason = gitignores.by_name(folder, true);
        if !matches!(
            reason,
            Some(Reason::Ignored { .. } | Reason::PackOutput | Reason::UserData)
        ) {
            inner.insert(folder);
        }
    }
    paths::outermost(&inner)
}

fn is_in_skills_folder(tree: &SkillTree, folder: &str) -> bool {
    match paths::parent(folder) {
        "" => tree.place.folder.as_deref() == Some(SKILLS_FOLDER),
        parent => paths::file_name(parent) == SKILLS_FOLDER,
    }
}

/// A folder above a skill.
pub struct Ancestor<'a> {
    pub name: &'a str,
    pub is_skill: bool,
}

/// How many folders up the skill lies that hides this one from hosts. `ancestors` come nearest first.
pub fn steps_to_enclosing(ancestors: &[Ancestor<'_>]) -> Option<usize> {
    for (index, ancestor) in ancestors.iter().enumerate() {
        // A plugin may be a skill itself, and hosts still load those in its `skills` folder.
        if ancestor.name == SKILLS_FOLDER {
            return None;
        }
        if ancestor.is_skill {
            return Some(index + 1);
        }
    }
    None
}
