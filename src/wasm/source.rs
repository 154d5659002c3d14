//! Turns the files that a page hands over into trees.

use serde::Deserialize;

use super::{Exchange, tar};
use crate::base::{limits, paths};
use crate::bundle::archive;
use crate::tree::exclusions::{GIT_EXCLUDE, IgnoreFile, OuterIgnore};
use crate::tree::{Entry, File, Place, SKILL_FILE, SkillTree, is_unlisted_folder};

#[derive(Default, Deserialize)]
pub struct Source {
    /// As reports name it.
    name: String,
    /// Whether its one file is the whole source: an archive or a lone `SKILL.md`.
    single: bool,
    /// Each path with the position of its bytes.
    files: Vec<(String, usize)>,
    /// Folders that are empty or were not read.
    folders: Vec<String>,
}

pub enum Opened {
    Archive(SkillTree),
    /// It may hold any number of skills.
    Folder(SkillTree),
    /// The cause completes "The archive is refused:".
    Refused {
        name: String,
        cause: String,
    },
}

impl Source {
    pub fn open(self, exchange: &mut Exchange) -> Opened {
        if self.single {
            let bytes = self
                .files
                .first()
                .map(|&(_, position)| exchange.take(position))
                .unwrap_or_default();
            return open_file(self.name, bytes);
        }
        let mut tree = SkillTree::new(self.place());
        let folders = self.folders.iter().map(|path| (path, None));
        for (path, position) in folders.chain(
            self.files
                .iter()
                .map(|(path, position)| (path, Some(*position))),
        ) {
            let folder = if position.is_some() {
                paths::parent(path)
            } else {
                path
            };
            match paths::prefixes(folder).find(|above| is_unlisted_folder(paths::file_name(above)))
            {
                Some(unlisted) => tree.insert(unlisted.to_owned(), Entry::Unlisted),
                None => tree.insert(
                    path.clone(),
                    position.map_or(Entry::Folder, |at| entry(path, exchange.take(at))),
                ),
            }
            if path == GIT_EXCLUDE
                && let Some(position) = position
            {
                let file = IgnoreFile::parse(&exchange.take(position));
                tree.place
                    .outer_ignores
                    .push(OuterIgnore::above("", GIT_EXCLUDE, file.into()));
            }
        }
        Opened::Folder(tree)
    }

    /// Every file as it is, for verification.
    pub fn open_whole(self, exchange: &mut Exchange) -> SkillTree {
        let mut tree = SkillTree::new(self.place());
        for (path, position) in self.files {
            tree.insert(path, Entry::File(File::new(exchange.take(position), None)));
        }
        tree
    }

    fn place(&self) -> Place {
        let folder = Some(paths::file_name(&self.name).to_owned()).filter(|name| !name.is_empty());
        Place {
            root: self.name.clone(),
            folder,
            ..Place::default()
        }
    }
}

/// A browser does not tell whether a file is executable.
fn entry(path: &str, bytes: Vec<u8>) -> Entry {
    if paths::is_markdown(path) && bytes.len() as u64 > limits::PAGE_BYTES {
        return Entry::Excessive(format!(
            "the page is larger than {} MiB",
            limits::PAGE_BYTES / limits::MIB
        ));
    }
    Entry::File(File::new(bytes, None))
}

fn open_file(name: String, bytes: Vec<u8>) -> Opened {
    let has_header = bytes
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(&bytes)
        .starts_with(b"---");
    if has_header || paths::is_markdown(&name) {
        let mut tree = SkillTree::new(Place {
            root: ".".to_owned(),
            ..Place::default()
        });
        tree.insert(SKILL_FILE.to_owned(), entry(SKILL_FILE, bytes));
        return Opened::Folder(tree);
    }
    let tree = if bytes.starts_with(tar::GZIP_MAGIC) {
        tar::read(&bytes, &name)
    } else {
        archive::read(&bytes, &name)
    };
    tree.map_or_else(|cause| Opened::Refused { name, cause }, Opened::Archive)
}
