//! Skills that lie inside other skills.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::exclusions::{Exclusions, Reason};
use crate::parse::header::Header;
use crate::paths;
use crate::tree::{SKILL_FILE, SkillTree};

/// Hosts look for skills in a folder of this name, whatever lies around it.
pub const SKILLS_FOLDER: &str = "skills";

/// The folders of the outermost skills inside a skill.
pub fn inner_skills(tree: &SkillTree) -> Vec<&str> {
    let is_hidden = hidden_in(tree);
    let mut inner = BTreeSet::new();
    for (path, _) in tree.files().filter(|(path, _)| paths::file_name(path) == SKILL_FILE && path.contains('/')) {
        // Outside a `skills` folder, a file of this name without a header may be just a page.
        let is_meant = is_in_skills_folder(tree, paths::parent(path))
            || tree.text(path).is_some_and(|text| Header::parse(text).span.is_some());
        inner.extend(Some(paths::parent(path)).filter(|folder| is_meant && !is_hidden(folder)));
    }
    paths::outermost(&inner)
}

pub fn is_in_skills_folder(tree: &SkillTree, folder: &str) -> bool {
    match paths::parent(folder) {
        "" => tree.place.folder.as_deref() == Some(SKILLS_FOLDER),
        parent => paths::file_name(parent) == SKILLS_FOLDER,
    }
}

/// Tells which folders a search for skills passes over. It heeds only the `.gitignore` files that it meets.
pub fn hidden_in(tree: &SkillTree) -> impl Fn(&str) -> bool {
    let exclusions = LazyCell::new(|| Exclusions::inside(tree, &[".gitignore"]));
    move |folder| {
        !folder.is_empty()
            && matches!(
                exclusions.by_name(folder, true),
                Some(Reason::Ignored { .. } | Reason::PackOutput | Reason::UserData)
            )
    }
}

/// How many folders up the skill lies that hides this one from hosts. `above` gives each folder's name and
/// whether it is a skill, nearest first.
pub fn steps_to_enclosing<'a>(above: impl Iterator<Item = (&'a str, bool)>) -> Option<usize> {
    above.take_while(|&(name, _)| name != SKILLS_FOLDER).position(|(_, is_skill)| is_skill).map(|steps| steps + 1)
}
