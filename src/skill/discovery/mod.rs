//! Finds the skills below a folder. The same search runs on a disk and on a folder that a browser holds in memory.

mod in_memory;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::in_memory::skills_in_memory;
use super::extension::{META, PROMPT};
use super::nesting::SKILLS_FOLDER;
use crate::base::{limits, parallel, paths};
use crate::tree::exclusions::{GITIGNORE, INDEX_FOLDER, IgnoreFile, TEMPORARY_PREFIX};
use crate::tree::{SKILL_FILE, is_skill_file, is_unlisted_folder};

/// What the search needs of a disk, or of its stand-in.
pub trait Folders: Sync {
    fn list(&self, folder: &Path) -> io::Result<Listing>;

    /// Whether a file starts with a header that has a `name` or a `description`.
    fn has_header(&self, file: &Path) -> bool;

    fn ignore_file(&self, file: &Path) -> Option<Arc<IgnoreFile>>;
}

/// The entries of one folder that matter to the search.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<OsString>,
    pub links: Vec<OsString>,
    /// `SKILL.md`, or else a file of that name in another letter case.
    skill_file: Option<OsString>,
    has_meta: bool,
    has_prompt: bool,
    has_gitignore: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Folder,
    Link,
    File,
}

/// How the search came to a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reached {
    /// The user gave its path.
    ByName,
    BySearch,
}

#[derive(Default)]
pub struct Found {
    /// The outermost skills. Those inside them are found when they are read.
    pub skills: Vec<PathBuf>,
    /// The symlinks that were met. Following them is up to the caller.
    pub links: Vec<PathBuf>,
}

impl Listing {
    pub fn add(&mut self, name: OsString, kind: EntryKind) {
        if kind == EntryKind::Folder {
            return self.folders.push(name);
        }

        match name.to_str().unwrap_or_default() {
            SKILL_FILE => self.skill_file = Some(name),
            other_case if is_skill_file(other_case) => _ = self.skill_file.get_or_insert(name),
            META => self.has_meta = true,
            PROMPT => self.has_prompt = true,
            GITIGNORE => self.has_gitignore = true,
            _ => {
                if kind == EntryKind::Link {
                    self.links.push(name);
                }
            }
        }
    }

    /// Whether `folder`, which this lists, is a skill.
    pub fn is_skill(&self, folders: &impl Folders, folder: &Path, reached: Reached) -> bool {
        let is_opentiny_skill = self.has_meta && self.has_prompt;
        if is_opentiny_skill {
            return true;
        }
        let Some(name) = &self.skill_file else {
            return false;
        };

        // `docs/skill.md` may be a page about skills, so another spelling needs a further sign.
        name == SKILL_FILE
            || (reached == Reached::ByName && self.folders.is_empty())
            || is_in_skills_folder(folder)
            || folders.has_header(&folder.join(name))
    }
}

pub fn is_in_skills_folder(folder: &Path) -> bool {
    folder
        .parent()
        .is_some_and(|parent| parent.ends_with(SKILLS_FOLDER))
}

/// Searches `start` and all below it. It fails only if `start` was named and cannot be listed.
pub fn search(folders: &impl Folders, start: &Path, reached: Reached) -> io::Result<Found> {
    let listing = folders.list(start);
    if reached == Reached::ByName
        && let Err(error) = listing
    {
        return Err(error);
    }
    Ok(Visit {
        folder: start,
        reached,
        depth: 0,
        ignores: None,
    }
    .search(folders, listing))
}

/// One folder on the way down.
struct Visit<'a> {
    folder: &'a Path,
    reached: Reached,
    depth: usize,
    ignores: Option<&'a Ignores<'a>>,
}

/// The `.gitignore` files from the start of the search down to a folder, innermost first.
struct Ignores<'a> {
    folder: &'a Path,
    file: Arc<IgnoreFile>,
    outer: Option<&'a Ignores<'a>>,
}

impl Visit<'_> {
    fn search(self, folders: &impl Folders, listing: io::Result<Listing>) -> Found {
        let only_this = || Found {
            skills: vec![self.folder.to_owned()],
            links: Vec::new(),
        };
        let listing = match listing {
            Ok(listing) => listing,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Found::default(),
            // A folder that cannot be listed may be a skill. Reading it reports why it cannot be checked.
            Err(_) => return only_this(),
        };
        // So does reading one that lies too deep.
        if listing.is_skill(folders, self.folder, self.reached) || self.depth > limits::FOLDER_DEPTH
        {
            return only_this();
        }

        let mut own_ignores = None;
        if listing.has_gitignore
            && let Some(file) = folders.ignore_file(&self.folder.join(GITIGNORE))
        {
            own_ignores = Some(Ignores {
                folder: self.folder,
                file,
                outer: self.ignores,
            });
        }
        let ignores = own_ignores.as_ref().or(self.ignores);

        let search_child = |child: PathBuf| {
            let visit = Visit {
                folder: &child,
                reached: Reached::BySearch,
                depth: self.depth + 1,
                ignores,
            };
            visit.search(folders, folders.list(&child))
        };
        let mut found = Found {
            skills: Vec::new(),
            links: searched_paths(self.folder, listing.links, ignores),
        };
        for inner in parallel::map(
            searched_paths(self.folder, listing.folders, ignores),
            search_child,
        ) {
            found.skills.extend(inner.skills);
            found.links.extend(inner.links);
        }
        found
    }
}

/// The paths of those `names` in `folder` that the search goes into, in order.
fn searched_paths(
    folder: &Path,
    mut names: Vec<OsString>,
    ignores: Option<&Ignores<'_>>,
) -> Vec<PathBuf> {
    names.sort();

    let mut searched = Vec::new();
    for name in names {
        let text = name.to_str().unwrap_or_default();
        if is_unlisted_folder(text) || text.starts_with(TEMPORARY_PREFIX) {
            continue;
        }

        let path = folder.join(name);
        if !path.ends_with(INDEX_FOLDER) && !is_ignored(&path, ignores) {
            searched.push(path);
        }
    }
    searched
}

fn is_ignored(folder: &Path, mut ignores: Option<&Ignores<'_>>) -> bool {
    while let Some(current) = ignores {
        if let Ok(relative) = folder.strip_prefix(current.folder)
            && let Some(line) = current
                .file
                .patterns
                .deciding_line(&paths::to_slash(relative), true)
        {
            return line.ignores();
        }
        ignores = current.outer;
    }
    false
}
