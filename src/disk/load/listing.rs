//! Walks a skill's folder, and records every entry but the files.

use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::Reading;
use super::files::{read_file, unreadable};
use crate::base::limits;
use crate::base::paths::{self, to_slash};
use crate::disk::real_path;
use crate::parse::script::Grammar;
use crate::skill::extension::PROMPT;
use crate::tree::exclusions::USER_DATA;
use crate::tree::{
    Entry, ExceededLimit, File, Link, ReadFailure, SkillTree, is_skill_file, is_unlisted_folder,
};

/// Adds the folders and links below `root` to `tree`, and returns the paths of the regular files.
pub fn list(
    tree: &mut SkillTree,
    root: &Path,
    reading: Reading,
) -> Result<Vec<String>, ExceededLimit> {
    let mut walker = Walker {
        root,
        real_root: None,
        reading,
        tree,
        files: Vec::new(),
        entry_count: 0,
    };
    walker.walk(root, "", 0)?;
    Ok(walker.files)
}

struct Walker<'a> {
    root: &'a Path,
    /// `root` without symlinks, once a link has needed it.
    real_root: Option<PathBuf>,
    reading: Reading,
    tree: &'a mut SkillTree,
    files: Vec<String>,
    entry_count: usize,
}

impl Walker<'_> {
    /// `inside` is the path of `folder` in the skill.
    fn walk(&mut self, folder: &Path, inside: &str, depth: usize) -> Result<(), ExceededLimit> {
        let entries = match read_folder(folder) {
            Ok(entries) => entries,
            Err(error) => {
                self.tree.insert(inside.to_owned(), unreadable(&error));
                return Ok(());
            }
        };

        self.entry_count += entries.len();
        if self.entry_count > limits::ENTRIES {
            return Err(ExceededLimit::Entries);
        }

        for (name, file_type) in entries {
            let path = paths::child(inside, &name.to_string_lossy());
            if !self.is_needed(paths::file_name(&path), file_type) {
                continue;
            }
            if file_type.is_file() && name.to_str().is_some() {
                self.files.push(path);
                continue;
            }

            let entry = self.other_entry(&name, &path, file_type, depth);
            let is_folder = matches!(entry, Entry::Folder);
            self.tree.insert(path.clone(), entry);
            if is_folder {
                self.walk(&folder.join(&name), &path, depth + 1)?;
            }
        }
        Ok(())
    }

    fn is_needed(&self, name: &str, file_type: FileType) -> bool {
        match self.reading {
            Reading::Identifying => is_skill_file(name) || name.ends_with(".ts") || name == PROMPT,
            Reading::Inferring => !file_type.is_file() || Grammar::of(name).is_some(),
            _ => true,
        }
    }

    /// The entry for anything but a regular file.
    fn other_entry(
        &mut self,
        name: &OsStr,
        path: &str,
        file_type: FileType,
        depth: usize,
    ) -> Entry {
        let Some(name) = name.to_str() else {
            return Entry::Unreadable(ReadFailure::NameNotUtf8);
        };
        if file_type.is_symlink() {
            return Entry::Link(self.link(path));
        }
        if !file_type.is_dir() {
            return Entry::Unreadable(ReadFailure::NotAFile);
        }

        // To `verify`, a file in `node_modules` is an unlisted file like any other.
        let is_skipped = if self.reading == Reading::Verifying {
            path == USER_DATA
        } else {
            is_unlisted_folder(name)
        };
        if is_skipped {
            return Entry::Unlisted;
        }
        if depth >= limits::FOLDER_DEPTH {
            return Entry::Excessive(ExceededLimit::FolderDepth);
        }
        Entry::Folder
    }

    fn link(&mut self, path: &str) -> Link {
        let link = self.root.join(path);
        let written = fs::read_link(&link)
            .map(|target| to_slash(&target))
            .unwrap_or_default();
        let Ok(target) = dunce::canonicalize(&link) else {
            return Link::Dangling(written);
        };

        let real_root = self.real_root.get_or_insert_with(|| real_path(self.root));
        match target.strip_prefix(real_root) {
            Ok(inside) => Link::Inside(to_slash(inside)),
            Err(_) => Link::Outside(written, self.linked_skill_file(path, &target)),
        }
    }

    /// Hosts follow a linked `SKILL.md`. Nothing else outside is read, nor is a link that only borrows that name.
    fn linked_skill_file(&self, path: &str, target: &Path) -> Option<File> {
        let follows_links = matches!(
            self.reading,
            Reading::Checking | Reading::Listing | Reading::Identifying
        );
        if !follows_links
            || !is_skill_file(path)
            || !paths::is_markdown(&to_slash(target))
            || !target.is_file()
        {
            return None;
        }

        match read_file(target, path) {
            Entry::File(file) => Some(file),
            _ => None,
        }
    }
}

/// Stops one entry past the limit, since a folder may hold millions.
fn read_folder(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.take(limits::ENTRIES + 1) {
        let entry = entry?;
        entries.push((entry.file_name(), entry.file_type()?));
    }
    Ok(entries)
}
