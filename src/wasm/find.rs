//! The skills in a folder that is held in memory. `disk::find` does this for a disk.

use std::collections::BTreeSet;

use crate::parse::header::Header;
use crate::paths;
use crate::skill::extension::{META, PROMPT};
use crate::skill::nesting;
use crate::tree::{Place, SKILL_FILE, SkillTree, is_skill_file};

/// Each skill as a tree of its own, outermost first.
pub fn skills(folder: &SkillTree) -> Vec<SkillTree> {
    let mut found: Vec<SkillTree> = outermost(folder).into_iter().map(|root| subtree(folder, root, None)).collect();
    let mut next = 0;
    while let Some(outer) = found.get(next) {
        let of_inner = |root: &str| {
            let between = paths::prefixes(root).rev().skip(1).map(|above| (paths::file_name(above), false));
            let own_name = outer.place.folder.as_deref().unwrap_or_default();
            subtree(outer, root, nesting::steps_to_enclosing(between.chain([(own_name, true)])))
        };
        let inner: Vec<SkillTree> = nesting::inner_skills(outer).into_iter().map(of_inner).collect();
        found.extend(inner);
        next += 1;
    }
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
                nesting::is_in_skills_folder(folder, root) || folder.text(path).is_some_and(Header::describes_a_skill)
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

fn subtree(folder: &SkillTree, inside: &str, nested: Option<usize>) -> SkillTree {
    let root = paths::child(&folder.place.root, inside);
    // What lies beside the folder that was handed over is not known, so only skills below it have siblings.
    let place = match inside {
        "" => folder.place.clone(),
        _ => Place {
            absolute: Some(format!("/{}", root.trim_start_matches('/'))),
            folder: Some(paths::file_name(inside).to_owned()),
            root,
            nested,
            ..Place::default()
        },
    };
    let mut tree = SkillTree::new(place);
    for (path, entry) in folder.entries_below(inside) {
        tree.insert(paths::below(inside, path).unwrap_or(path).to_owned(), entry.clone());
    }
    tree
}
