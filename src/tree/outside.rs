//! What lies around a skill. Rules ask for single paths, and a front end answers from its disk or its memory.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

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
    declared: Arc<ByFolder<Declared>>,
    names: Arc<ByFolder<FxHashSet<String>>>,
}

/// What has been read of each folder in this run. Skills share it, since one folder may hold thousands.
#[derive(Debug, Default)]
struct ByFolder<T>(Mutex<FxHashMap<String, Arc<T>>>);

impl<T> ByFolder<T> {
    fn get_or_read(&self, folder: &str, read: impl FnOnce() -> T) -> Arc<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known.get(folder) {
            return value.clone();
        }

        let value = Arc::new(read());
        known.insert(folder.to_owned(), value.clone());
        value
    }
}

impl Outside {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            top: None,
            declared: Arc::default(),
            names: Arc::default(),
        }
    }

    pub fn up_to(&self, top: Option<String>) -> Self {
        Self {
            top,
            ..self.clone()
        }
    }

    pub fn declared_in(&self, folder: &str) -> Arc<Declared> {
        self.declared
            .get_or_read(folder, || Declared::read(&*self.files, folder))
    }

    pub fn names_in(&self, folder: &str) -> Arc<FxHashSet<String>> {
        self.names
            .get_or_read(folder, || self.files.names(folder).into_iter().collect())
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
