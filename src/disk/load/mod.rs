//! Reads a skill's folder into a tree. What cannot be read becomes an entry that says why.

mod files;
mod listing;

use std::fs;
use std::path::Path;

pub(super) use self::files::read_file;
use self::files::{Extent, read_files, unread_file};
use crate::base::limits;
use crate::base::paths::{self, to_slash};
use crate::bundle::archive::ArchiveError;
use crate::parse::script::Grammar;
use crate::semantic::modules::{ResolutionMode, candidates, relative_specifiers};
use crate::semantic::python;
use crate::tree::exclusions::{Exclusions, IGNORE_FILES};
use crate::tree::{Entry, ExceededLimit, Place, SkillTree, is_read_by_rules, is_skill_file};

/// What a skill is read for, which decides the files that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The text that rules look at.
    Checking,
    /// That, and every file that goes into a bundle.
    Packing,
    /// Every file but the user's data.
    Verifying,
    /// Each `SKILL.md` and ignore file, and the sizes of the rest.
    Listing,
    /// Only scripts and what they import.
    Inferring,
    /// Only what names the skill and what it depends on.
    Identifying,
}

impl Reading {
    fn needs_content_of(self, path: &str) -> bool {
        let name = paths::file_name(path);
        match self {
            Self::Verifying => true,
            Self::Listing => is_skill_file(name) || IGNORE_FILES.contains(&name),
            _ => is_read_by_rules(path),
        }
    }
}

pub fn load(folder: &Path, place: Place, reading: Reading) -> SkillTree {
    let mut tree = SkillTree::new(place);
    let Err(limit) = fill(&mut tree, folder, reading) else {
        return tree;
    };

    // Which files were met before the limit is chance, so none of them counts.
    let mut refused = SkillTree::new(tree.place);
    refused.insert(String::new(), Entry::Excessive(limit));
    refused
}

fn fill(tree: &mut SkillTree, folder: &Path, reading: Reading) -> Result<(), ExceededLimit> {
    let mut wanted = Vec::new();
    for path in listing::list(tree, folder, reading)? {
        if reading.needs_content_of(&path) {
            wanted.push(path);
        } else {
            let entry = unread_file(&folder.join(&path));
            tree.insert(path, entry);
        }
    }

    let extent = if reading == Reading::Verifying {
        Extent::Whole
    } else {
        Extent::UnlessLargeBinary
    };
    read_files(tree, folder, wanted, extent)?;

    // Only now are the ignore files known, and with them the pictures and other binary files that go in.
    if reading == Reading::Packing {
        let unread = unread_published_files(tree);
        read_files(tree, folder, unread, Extent::Whole)?;
    }
    Ok(())
}

fn unread_published_files(tree: &SkillTree) -> Vec<String> {
    let exclusions = Exclusions::new(tree);

    let mut unread = Vec::new();
    for (path, file) in tree.files() {
        if file.bytes().is_none() && exclusions.by_name(path, false).is_none() {
            unread.push(path.to_owned());
        }
    }
    unread
}

/// A script outside any skill, with the files below `folder` that it may import.
/// The folder may be huge, so it is not walked.
pub fn load_imports(folder: &Path, script: &Path, place: Place) -> SkillTree {
    let mut tree = SkillTree::new(place);
    let entry = paths::relative(&to_slash(folder), &to_slash(script));
    let mut pending = vec![entry.clone()];

    while let Some(path) = pending.pop() {
        let file = folder.join(&path);
        let is_python = paths::extension(&path) == "py";
        let is_script = is_python || Grammar::of(&path).is_some();
        let is_script_in_folder = paths::steps_outside(&path) == 0 && is_script && file.is_file();
        if !is_script_in_folder || tree.entry(&path).is_some() {
            continue;
        }

        tree.insert(path.clone(), read_file(&file, &path));
        let text = tree.text(&path).unwrap_or_default();
        if is_python {
            pending.extend(python::resolve::candidates(
                &path,
                text,
                paths::parent(&entry),
            ));
            continue;
        }
        for specifier in relative_specifiers(text) {
            pending.extend(candidates(&path, specifier, ResolutionMode::Types));
        }
    }
    tree
}

pub fn read_archive(path: &Path) -> Result<Vec<u8>, ArchiveError> {
    // The headers of an archive at the limit take some room too.
    const MOST_BYTES: u64 = limits::SKILL_BYTES + 64 * limits::MIB;

    let metadata = fs::metadata(path).map_err(ArchiveError::Io)?;
    if !metadata.is_file() {
        return Err(ArchiveError::NotAFile);
    }
    if metadata.len() > MOST_BYTES {
        return Err(ArchiveError::TooLarge);
    }
    fs::read(path).map_err(ArchiveError::Io)
}
