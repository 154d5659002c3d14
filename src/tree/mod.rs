//! A skill as a value. A folder, an archive, an editor and a browser each build one, and get the same findings.

mod entry;
pub mod exclusions;
mod file;
pub mod gitignore;
pub mod imported;
pub mod manifests;
mod names;
pub mod outside;
pub mod sieve;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

pub use self::entry::{Entry, ExceededLimit, Link, ReadFailure};
use self::exclusions::OuterIgnore;
pub use self::file::File;
use self::gitignore::Case;
use self::imported::{IMPORTS, Imported};
pub use self::names::{SKILL_FILE, is_read_by_rules, is_skill_file, is_unlisted_folder};
use self::outside::{HostLink, Outside};
use crate::base::paths;

#[derive(Clone, Debug, Default)]
pub struct SkillTree {
    pub place: Place,
    /// By path inside the skill. Every folder above an entry is an entry too.
    entries: BTreeMap<String, Entry>,
    imported: OnceLock<Arc<Imported>>,
}

/// Where a skill lies.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The folder as reports name it.
    pub root: String,
    /// The folder's name. An archive with `SKILL.md` at its root has none.
    pub folder: Option<String>,
    /// The folder's absolute path with `/`, where it is on a disk.
    pub absolute: Option<String>,
    pub is_archive: bool,
    /// Whether the project around it has `skill-lint serve` among its MCP servers.
    pub is_served: bool,
    /// How many folders up the nearest enclosing skill is.
    pub nested: Option<usize>,
    /// The ignore files outside the skill that apply to it, weakest first.
    pub outer_ignores: Vec<OuterIgnore>,
    /// Whether the nearest `package.json` above the skill has `"type": "module"`.
    pub is_in_module_project: bool,
    /// `None` where only the skill itself is known, as in a bundle.
    pub outside: Option<Outside>,
    pub host_links: Vec<HostLink>,
    /// Whether its folder is a symlink that leads out of the folder that holds it.
    pub is_linked_outside: bool,
    /// How ignore files match names.
    pub ignore_case: Case,
}

/// What a path leads to once links are followed.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    /// With the file's own path.
    File(&'a str, &'a File),
    Folder,
    /// Something is there, but its content is not known.
    Opaque,
    Missing,
}

impl SkillTree {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }

    /// What the tools import from outside the skill. A bundle, and a copy made from one, has that stored.
    pub fn imported(&self) -> &Imported {
        self.imported.get_or_init(|| {
            let stored = self
                .text(IMPORTS)
                .and_then(|json| serde_json::from_str(json).ok());
            Arc::new(stored.unwrap_or_default())
        })
    }

    pub fn set_imported(&mut self, imported: Imported) {
        self.imported = OnceLock::from(Arc::new(imported));
    }

    /// Adds an entry, and the folders above it.
    pub fn insert(&mut self, path: String, entry: Entry) {
        let mut folder = paths::parent(&path);
        while !folder.is_empty() && !self.entries.contains_key(folder) {
            self.entries.insert(folder.to_owned(), Entry::Folder);
            folder = paths::parent(folder);
        }

        self.entries.insert(path, entry);
    }

    /// Whether a file can be added at `path`: nothing is there yet, and no file lies where it needs a folder.
    pub fn has_room_for(&self, path: &str) -> bool {
        let is_file = |path: &str| matches!(self.entry(path), Some(Entry::File(_)));
        self.entry(path).is_none() && !paths::prefixes(path).any(is_file)
    }

    /// Gives the file at `path` new text and keeps its mode.
    pub fn set_text(&mut self, path: &str, text: String) {
        let executable = self.file(path).and_then(|file| file.executable);
        let file = File::new(text.into_bytes(), executable);

        match self.entries.get_mut(path) {
            Some(Entry::Link(Link::Outside(_, linked))) => *linked = Some(file),
            _ => self.insert(path.to_owned(), Entry::File(file)),
        }
    }

    pub fn remove(&mut self, path: &str) {
        self.entries.remove(path);
    }

    /// The entry at exactly this path. Links are not followed.
    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.entries.get(path)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries
            .iter()
            .map(|(path, entry)| (path.as_str(), entry))
    }

    /// Every entry at any depth below `folder`.
    pub fn entries_below<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Entry)> + use<'a> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        self.entries_starting_with(prefix)
    }

    pub fn entries_starting_with(&self, prefix: String) -> impl Iterator<Item = (&str, &Entry)> {
        let from_prefix = (Bound::Included(prefix.as_str()), Bound::Unbounded);
        self.entries
            .range::<str, _>(from_prefix)
            .take_while(move |(path, _)| path.starts_with(&prefix))
            .map(|(path, entry)| (path.as_str(), entry))
    }

    /// Every file whose content belongs to the skill, once.
    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.entries()
            .filter_map(|(path, entry)| Some((path, entry.file()?)))
    }

    /// Follows a path through the skill's folders and links.
    pub fn lookup(&self, path: &str) -> Lookup<'_> {
        let mut resolved = Cow::Borrowed("");
        let mut found = Lookup::Folder;

        for step in paths::steps(path) {
            match found {
                Lookup::Folder => {}
                Lookup::Opaque => return Lookup::Opaque,
                Lookup::File(..) | Lookup::Missing => return Lookup::Missing,
            }

            resolved = if resolved.is_empty() {
                step.into()
            } else {
                paths::child(&resolved, step).into()
            };
            let mut entry = self.entries.get_key_value(&*resolved);
            // A loader resolves each link fully, so a link never leads to another.
            if let Some((_, Entry::Link(Link::Inside(target)))) = entry {
                resolved = target.into();
                entry = self.entries.get_key_value(&*resolved);
            }

            found = match entry {
                Some((path, entry)) => Lookup::of(path, entry),
                // A link to `.` leads to the skill's own folder, which has no entry.
                None if resolved.is_empty() => Lookup::Folder,
                None => Lookup::Missing,
            };
        }
        found
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        match self.lookup(path) {
            Lookup::File(_, file) => Some(file),
            _ => None,
        }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path)?.text()
    }

    pub fn has(&self, path: &str) -> bool {
        !matches!(self.lookup(path), Lookup::Missing)
    }

    /// The path of `SKILL.md` as the skill spells it.
    pub fn skill_file(&self) -> Option<&str> {
        if self.entries.contains_key(SKILL_FILE) {
            return Some(SKILL_FILE);
        }
        self.entries
            .keys()
            .map(String::as_str)
            .find(|path| is_skill_file(path))
    }
}

impl<'a> Lookup<'a> {
    fn of(path: &'a str, entry: &'a Entry) -> Self {
        if let Some(file) = entry.file() {
            return Self::File(path, file);
        }
        match entry {
            Entry::Folder => Self::Folder,
            Entry::Link(Link::Dangling(_)) => Self::Missing,
            _ => Self::Opaque,
        }
    }
}
