//! Finds the skills that the paths on a command line name.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use rustc_hash::FxHashSet;

use super::git::is_repository;
use super::surroundings::read_ignore_file;
use super::{absolute, folder_path, printable_path, real_path};
use crate::base::paths::{self, to_slash};
use crate::config::Config;
use crate::parse::header::Header;
use crate::skill::discovery::{self, EntryKind, Folders, Listing, Reached, is_in_skills_folder};
use crate::skill::extension::META;
use crate::skill::nesting::SKILLS_FOLDER;
use crate::tree::exclusions::IgnoreFile;
use crate::tree::manifests::Manifest;
use crate::tree::{SKILL_FILE, is_skill_file};

/// Each holds an absolute path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Folder(PathBuf),
    Archive(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("no skill found; a skill is a folder with a SKILL.md")]
pub struct NoSkill;

impl Source {
    pub fn path(&self) -> &Path {
        match self {
            Self::Folder(path) | Self::Archive(path) => path,
        }
    }
}

/// The skills that `paths` name, each once. Those inside another skill are found when that is read.
pub fn find(paths: &[PathBuf], working: &Path, config: &Config) -> anyhow::Result<Vec<Source>> {
    let mut finder = Finder::default();
    for given in paths {
        finder
            .add_path(&absolute(working, given))
            .with_context(|| printable_path(given))?;
    }

    let mut sources = finder.sources;
    sources.retain(|source| !config.excludes(&to_slash(source.path())));
    Ok(sources)
}

#[derive(Default)]
struct Finder {
    sources: Vec<Source>,
    /// The paths of `sources` without symlinks.
    seen: FxHashSet<PathBuf>,
}

impl Finder {
    fn add_path(&mut self, path: &Path) -> anyhow::Result<()> {
        // A `SKILL.md` that is a broken link is a fault to report, and not a wrong path.
        let metadata = if path.ends_with(SKILL_FILE) {
            fs::symlink_metadata(path)?
        } else {
            fs::metadata(path)?
        };
        if !metadata.is_dir() {
            return self.add_file(path);
        }

        if !self.search_below(path)? {
            let skill = enclosing_skill(path).ok_or(NoSkill)?;
            self.add(Source::Folder(skill));
        }
        Ok(())
    }

    /// A file that belongs to no skill is passed over, since hooks pass such files.
    fn add_file(&mut self, file: &Path) -> anyhow::Result<()> {
        let name = to_slash(file);
        let is_archive = paths::is_archive(&name);

        if let Some(plugin) = Manifest::root_of(&name) {
            self.search_below(&folder_path(plugin))?;
        } else if let Some(skill) = enclosing_skill(file)
            && !(is_archive && holds_a_skill(file))
        {
            self.add(Source::Folder(skill));
        } else if is_archive {
            self.add(Source::Archive(file.to_owned()));
        } else if name.ends_with(".tar.gz") || name.ends_with(".tgz") {
            bail!("only zip archives are read; unpack this one first");
        }
        Ok(())
    }

    fn add(&mut self, source: Source) {
        if self.seen.insert(real_path(source.path())) {
            self.sources.push(source);
        }
    }

    /// Returns whether there is any skill below `start`, even one that was already found.
    ///
    /// Real folders come before symlinked ones, so that a skill is reported at its own place where it can be.
    fn search_below(&mut self, start: &Path) -> io::Result<bool> {
        let mut has_skills = false;
        let mut pending = VecDeque::from([(start.to_owned(), Reached::ByName)]);
        let mut searched: Vec<PathBuf> = Vec::new();

        while let Some((folder, reached)) = pending.pop_front() {
            let real = dunce::canonicalize(&folder)?;
            // A link to a folder above would search the whole disk, and one to a searched folder would loop.
            let leads_back = searched.iter().any(|known| known.starts_with(&real));
            if reached == Reached::BySearch && (leads_back || self.seen.contains(&real)) {
                continue;
            }

            let mut found = discovery::search(&Disk, &folder, reached)?;
            for link in found.links {
                if link.is_dir() {
                    pending.push_back((link, Reached::BySearch));
                } else if is_lost_skill(&link) {
                    found.skills.push(link);
                }
            }

            has_skills |= !found.skills.is_empty();
            for skill in found.skills {
                // The search follows no link, so this is the skill's real path at no system call.
                let real_skill = real.join(skill.strip_prefix(&folder).unwrap_or(&skill));
                if self.seen.insert(real_skill) {
                    self.sources.push(Source::Folder(skill));
                }
            }
            if !self.seen.contains(&real) {
                searched.push(real);
            }
        }
        Ok(has_skills)
    }
}

/// In a skills folder, a link that leads nowhere was meant as a skill.
fn is_lost_skill(link: &Path) -> bool {
    link.parent()
        .is_some_and(|parent| parent.ends_with(SKILLS_FOLDER))
        && link.extension().is_none()
        && !link.exists()
}

/// The nearest folder above `path` that is a skill, within its repository.
pub fn enclosing_skill(path: &Path) -> Option<PathBuf> {
    // An editor opens a new `SKILL.md` before it is saved.
    if path.ends_with(SKILL_FILE) && !path.exists() {
        return path.parent().map(Path::to_owned);
    }

    skill_around(path.parent()?)
}

/// The skill that `start` is or lies in, within its repository.
pub fn skill_around(start: &Path) -> Option<PathBuf> {
    for folder in start.ancestors() {
        if let Ok(listing) = Disk.list(folder)
            && listing.is_skill(&Disk, folder, Reached::BySearch)
            && !is_page_of_outer_skill(folder)
        {
            return Some(folder.to_owned());
        }
        if is_repository(folder) {
            break;
        }
    }
    None
}

/// Inside a skill, a `SKILL.md` without a header is one more page.
fn is_page_of_outer_skill(folder: &Path) -> bool {
    let is_inside_a_skill = folder
        .ancestors()
        .skip(1)
        .any(|above| above.join(SKILL_FILE).is_file());
    is_inside_a_skill && !is_in_skills_folder(folder) && !Disk.has_header(&folder.join(SKILL_FILE))
}

/// The skills directly inside `folder`.
pub fn siblings(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = Disk.list(folder) else {
        return Vec::new();
    };

    let mut skills = Vec::new();
    for name in listing.folders.into_iter().chain(listing.links) {
        let child = folder.join(name);
        if child.join(SKILL_FILE).is_file() || child.join(META).is_file() {
            skills.push(child);
        }
    }
    skills.sort();
    skills
}

/// Tells a bundle that was written into a skill's folder from a zip that is one of its assets.
fn holds_a_skill(archive: &Path) -> bool {
    let is_near_root = |name: &str| name.matches('/').count() <= 1;
    super::zip_entry_names(archive)
        .iter()
        .any(|name| is_near_root(name) && is_skill_file(paths::file_name(name)))
}

struct Disk;

impl Folders for Disk {
    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();

        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let file_type = entry.file_type()?;
            let kind = if file_type.is_dir() {
                EntryKind::Folder
            } else if file_type.is_symlink() {
                EntryKind::Link
            } else {
                EntryKind::File
            };
            listing.add(entry.file_name(), kind);
        }
        Ok(listing)
    }

    fn has_header(&self, file: &Path) -> bool {
        const ENOUGH_BYTES: u64 = 8192;

        // Opening a pipe would wait for ever.
        if !file.is_file() {
            return false;
        }
        let mut start = Vec::new();
        let read =
            fs::File::open(file).and_then(|file| file.take(ENOUGH_BYTES).read_to_end(&mut start));

        read.is_ok() && Header::describes_a_skill(&String::from_utf8_lossy(&start))
    }

    fn ignore_file(&self, file: &Path) -> Option<Arc<IgnoreFile>> {
        read_ignore_file(file)
    }
}
