//! Turns the files that a page hands over into trees.

use serde::Deserialize;

use super::buffers::{Buffers, Positions};
use super::tar_gz::{self, TarError};
use crate::base::{limits, paths};
use crate::bundle::archive::{self, ArchiveError};
use crate::tree::exclusions::{GIT_EXCLUDE, IgnoreFile, OuterIgnore};
use crate::tree::{Entry, ExceededLimit, File, Place, SKILL_FILE, SkillTree, is_unlisted_folder};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Deserialize)]
pub struct Source {
    /// What reports call it.
    name: String,
    /// Whether its one file is the whole source: an archive or a lone `SKILL.md`.
    single: bool,
    files: Positions,
    /// The folders that are empty or were not read.
    folders: Vec<String>,
}

pub enum Opened {
    Archive(SkillTree),
    /// It may hold any number of skills.
    Folder(SkillTree),
    Refused {
        name: String,
        cause: OpenError,
    },
}

/// Completes "The archive is refused:".
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Zip(ArchiveError),
    #[error(transparent)]
    Tar(TarError),
}

impl Source {
    pub fn open(self, buffers: &mut Buffers) -> Opened {
        match self.files.first() {
            Some(&(_, position)) if self.single => open_file(self.name, buffers.take(position)),
            _ => Opened::Folder(self.open_folder(buffers)),
        }
    }

    /// Keeps every file, even in `node_modules`, since verification must see them all.
    pub fn open_verbatim(self, buffers: &mut Buffers) -> SkillTree {
        let mut tree = SkillTree::new(self.place());
        for (path, position) in self.files {
            tree.insert(path, Entry::File(File::new(buffers.take(position), None)));
        }
        tree
    }

    fn open_folder(self, buffers: &mut Buffers) -> SkillTree {
        let mut tree = SkillTree::new(self.place());

        for folder in self.folders {
            match unlisted_ancestor(&folder) {
                Some(unlisted) => tree.insert(unlisted.to_owned(), Entry::Unlisted),
                None => tree.insert(folder, Entry::Folder),
            }
        }

        for (path, position) in self.files {
            let bytes = buffers.take(position);
            if path == GIT_EXCLUDE {
                let excludes = IgnoreFile::parse(&bytes);
                tree.place
                    .outer_ignores
                    .push(OuterIgnore::above("", GIT_EXCLUDE, excludes.into()));
            }

            if let Some(unlisted) = unlisted_ancestor(paths::parent(&path)) {
                tree.insert(unlisted.to_owned(), Entry::Unlisted);
            } else {
                let entry = file_entry(&path, bytes);
                tree.insert(path, entry);
            }
        }
        tree
    }

    fn place(&self) -> Place {
        let folder = match paths::file_name(&self.name) {
            "" => None,
            name => Some(name.to_owned()),
        };
        Place {
            root: self.name.clone(),
            folder,
            ..Place::default()
        }
    }
}

/// The outermost folder on this path that the engine never looks into, such as `node_modules`.
fn unlisted_ancestor(folder: &str) -> Option<&str> {
    paths::prefixes(folder).find(|ancestor| is_unlisted_folder(paths::file_name(ancestor)))
}

fn file_entry(path: &str, bytes: Vec<u8>) -> Entry {
    if paths::is_markdown(path) && bytes.len() as u64 > limits::PAGE_BYTES {
        return Entry::Excessive(ExceededLimit::PageBytes);
    }

    // A browser does not tell whether a file is executable.
    Entry::File(File::new(bytes, None))
}

/// Opens a lone `SKILL.md`, a tar.gz or a zip.
fn open_file(name: String, bytes: Vec<u8>) -> Opened {
    let has_header = bytes
        .strip_prefix(BYTE_ORDER_MARK)
        .unwrap_or(&bytes)
        .starts_with(b"---");
    if has_header || paths::is_markdown(&name) {
        let mut tree = SkillTree::new(Place {
            root: ".".to_owned(),
            ..Place::default()
        });
        tree.insert(SKILL_FILE.to_owned(), file_entry(SKILL_FILE, bytes));
        return Opened::Folder(tree);
    }

    let tree = if tar_gz::is_gzip(&bytes) {
        tar_gz::read(&bytes, &name).map_err(OpenError::Tar)
    } else {
        archive::read(&bytes, &name).map_err(OpenError::Zip)
    };
    match tree {
        Ok(tree) => Opened::Archive(tree),
        Err(cause) => Opened::Refused { name, cause },
    }
}
