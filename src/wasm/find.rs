//! The skills in a folder that is held in memory. `disk::find` does this for a disk.

use std::collections::BTreeSet;

use crate::base::paths;
use crate::parse::header::Header;
use crate::skill::extension::{META, PROMPT};
use crate::skill::nesting;
use crate::tree::{SKILL_FILE, SkillTree, is_skill_file};

/// Each skill as a tree of its own, outermost first.
pub fn skills(folder: &SkillTree) -> Vec<SkillTree> {
    let mut found: Vec<SkillTree> = outermost(folder)
        .into_iter()
        .map(|root| nesting::subtree(folder, root))
        .collect();
    let nested: Vec<SkillTree> = found.iter().flat_map(nesting::nested_skills).collect();
    found.extend(nested);
    found
}

fn outermost(folder: &SkillTree) -> Vec<&str> {
    let is_hidden = nesting::hidden_in(folder);
    let mut roots = BTreeSet::new();
    for (path, _) in folder.files() {
        let root = paths::parent(path);
        let is_skill = match paths::file_name(path) {
            SKILL_FILE => true,
            META => folder.has(&paths::child(root, PROMPT)),
            name if is_skill_file(name) => {
                nesting::is_in_skills_folder(folder, root)
                    || folder.text(path).is_some_and(Header::describes_a_skill)
            }
            _ => false,
        };
        roots.extend(Some(root).filter(|root| is_skill && !is_hidden(root)));
    }
    if roots.contains("") || roots.is_empty() && folder.skill_file().is_some() {
        return vec![""];
    }
    paths::outermost(&roots)
}
