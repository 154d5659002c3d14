//! Which skill of one tree is which of the other.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::revision::Checkout;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path};
use crate::skill::{SkillFile, name_of};

/// One version of a skill.
pub struct Side {
    pub source: Source,
    pub name: String,
    /// Where it lies, or lay at its revision.
    pub location: PathBuf,
    /// Whether it is compared as one of several.
    pub is_in_tree: bool,
    /// Its path from the root of its tree.
    key: PathBuf,
}

pub enum Pair {
    Both(Side, Side),
    Added(Side),
    Removed(Side),
}

/// There is at least one.
pub fn sides_below(workspace: &Workspace, path: &Path) -> anyhow::Result<Vec<Side>> {
    let sources = workspace.find(&[path.to_owned()])?;
    ensure!(
        !sources.is_empty(),
        "{}: this is no skill, and no part of one",
        printable_path(path)
    );

    let root = absolute(&workspace.folder, path);
    Ok(sources
        .into_iter()
        .map(|source| Side::new(workspace, source, &root))
        .collect())
}

pub fn with_revision(workspace: &Workspace, checkout: &Checkout) -> anyhow::Result<Vec<Pair>> {
    let sides_in = |root: &Path, paths: &[PathBuf]| {
        let paths: Vec<PathBuf> = paths.iter().map(|path| root.join(path)).collect();
        let mut sides = Vec::new();
        for source in workspace.find_any(&paths)? {
            let mut side = Side::new(workspace, source, root);
            side.location = absolute(&checkout.repository, &side.key);
            sides.push(side);
        }
        anyhow::Ok(sides)
    };
    let mut old = sides_in(&checkout.root, &checkout.paths)?;
    let new = sides_in(&checkout.repository, &checkout.paths)?;

    // A skill that seems new may have moved here from elsewhere in the repository.
    let has_name = |sides: &[Side], name: &str| sides.iter().any(|side| side.name == name);
    if new.iter().any(|side| !has_name(&old, &side.name)) {
        for side in sides_in(&checkout.root, &[PathBuf::new()])? {
            if !side.location.exists() && has_name(&new, &side.name) && !has_name(&old, &side.name)
            {
                old.push(side);
            }
        }
    }

    let pairs = match_up(old, new);
    ensure!(
        !pairs.is_empty(),
        "no skill found; a skill is a folder with a SKILL.md"
    );
    Ok(pairs)
}

/// A skill that keeps its name may move, and one that keeps its place may be renamed.
pub fn match_up(old: Vec<Side>, new: Vec<Side>) -> Vec<Pair> {
    let tests: [fn(&Side, &Side) -> bool; 3] = [
        |old, new| old.name == new.name && old.key == new.key,
        |old, new| old.name == new.name,
        |old, new| old.key == new.key,
    ];
    let in_tree = |side| Side {
        is_in_tree: true,
        ..side
    };
    let mut old: Vec<Side> = old.into_iter().map(in_tree).collect();
    let mut new: Vec<Side> = new.into_iter().map(in_tree).collect();

    let mut pairs = Vec::new();
    for is_same in tests {
        for side in std::mem::take(&mut new) {
            match old.iter().position(|earlier| is_same(earlier, &side)) {
                Some(index) => pairs.push(Pair::Both(old.remove(index), side)),
                None => new.push(side),
            }
        }
    }
    pairs.extend(old.into_iter().map(Pair::Removed));
    pairs.extend(new.into_iter().map(Pair::Added));

    pairs.sort_by_cached_key(
        |(Pair::Both(_, side) | Pair::Added(side) | Pair::Removed(side))| side.key.clone(),
    );
    pairs
}

impl Side {
    fn new(workspace: &Workspace, source: Source, root: &Path) -> Self {
        let tree = workspace
            .open(&source, Reading::Identifying)
            .unwrap_or_default();
        let location = source.path().to_owned();

        Self {
            name: name_of(&tree, SkillFile::read(&tree).as_ref()).to_owned(),
            key: location.strip_prefix(root).unwrap_or(&location).to_owned(),
            is_in_tree: false,
            location,
            source,
        }
    }
}
