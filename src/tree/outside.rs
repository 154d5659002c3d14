//! What lies around a skill. Rules ask for single paths, and a front end answers from its disk or its memory.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::manifests::Declared;
use super::{Lookup, SkillTree};
use crate::base::paths;

/// All paths are absolute, as `Place::absolute` is.
pub trait Files: Debug + Send + Sync {
    fn kind(&self, path: &str) -> Option<PathKind>;

    /// The file at the relative `path` in `folder`. It may be cut off just past the limit for manifests.
    fn text(&self, folder: &str, path: &str) -> Option<String>;

    /// The names in a folder, in order.
    fn names(&self, folder: &str) -> Vec<String>;

    fn has(&self, path: &str) -> bool {
        matches!(self.kind(path), Some(PathKind::File | PathKind::Folder))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
    BrokenLink,
}

#[derive(Clone, Debug)]
pub struct Outside {
    pub files: Arc<dyn Files>,
    /// The root of the repository, or of the folder that was handed over. Nothing above it counts.
    pub top: Option<String>,
    /// By folder. Clones share it, since one marketplace may hold thousands of skills.
    declared: Arc<Mutex<FxHashMap<String, Arc<Declared>>>>,
}

impl Outside {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            top: None,
            declared: Arc::default(),
        }
    }

    pub fn up_to(&self, top: Option<String>) -> Self {
        Self {
            top,
            ..self.clone()
        }
    }

    pub fn declared_in(&self, folder: &str) -> Arc<Declared> {
        let mut known = self.declared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(declared) = known.get(folder) {
            return declared.clone();
        }

        let declared = Arc::new(Declared::read(&*self.files, folder));
        known.insert(folder.to_owned(), declared.clone());
        declared
    }

    /// `folder` and each folder above it, nearest first.
    pub fn upwards<'a>(&self, folder: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let shortest = self.top.as_ref().map_or(1, String::len);
        paths::prefixes(folder)
            .rev()
            .take_while(move |above| above.len() >= shortest)
    }
}

/// A symlink through which a host reaches a skill that lies elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct HostLink {
    /// The host's folder, such as `.claude/skills`.
    pub folder: &'static str,
    /// How deep in that folder the host finds the skill.
    pub depth: usize,
}

/// A folder of skills that is held in memory.
#[derive(Debug)]
pub struct FilesInMemory {
    pub absolute: String,
    pub tree: SkillTree,
}

impl FilesInMemory {
    fn inside<'p>(&self, path: &'p str) -> Option<&'p str> {
        if path == self.absolute {
            return Some("");
        }
        paths::below(&self.absolute, path)
    }
}

impl Files for FilesInMemory {
    fn kind(&self, path: &str) -> Option<PathKind> {
        match self.tree.lookup(self.inside(path)?) {
            Lookup::File(..) | Lookup::Opaque => Some(PathKind::File),
            Lookup::Folder => Some(PathKind::Folder),
            Lookup::Missing => None,
        }
    }

    fn text(&self, folder: &str, path: &str) -> Option<String> {
        let path = paths::child(self.inside(folder)?, path);
        Some(self.tree.text(&path)?.to_owned())
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let Some(folder) = self.inside(folder) else {
            return Vec::new();
        };

        let mut names = Vec::new();
        for (path, _) in self.tree.entries_below(folder) {
            if paths::parent(path) == folder {
                names.push(paths::file_name(path).to_owned());
            }
        }
        names
    }
}
