//! Finds the skills that paths name.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use rustc_hash::FxHashSet;

use super::git::is_repository;
use super::surroundings::read_ignore_file;
use super::{absolute, shown, to_slash};
use crate::base::paths::is_archive;
use crate::base::{limits, parallel};
use crate::config::Config;
use crate::parse::header::Header;
use crate::skill::extension::{META, PROMPT};
use crate::skill::nesting::SKILLS_FOLDER;
use crate::tree::exclusions::{GITIGNORE, INDEX_FOLDER, IgnoreFile};
use crate::tree::gitignore::Line;
use crate::tree::{SKILL_FILE, is_skill_file, is_unlisted_folder};

/// Each holds an absolute path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Folder(PathBuf),
    Archive(PathBuf),
}

/// The skills that `paths` name, each once. Those inside another skill are found when that is read.
pub fn find(paths: &[PathBuf], working: &Path, config: &Config) -> anyhow::Result<Vec<Source>> {
    let mut search = Search::default();
    let mut sources = Vec::new();
    for given in paths {
        let path = absolute(working, given);
        let kind = if path.ends_with(SKILL_FILE) {
            fs::symlink_metadata(&path)
        } else {
            fs::metadata(&path)
        }
        .with_context(|| shown(given))?;
        if kind.is_dir() {
            let found = search.below(&path)?;
            if !search.met_a_skill {
                let skill = enclosing_skill(&path).with_context(|| {
                    format!(
                        "{}: no skill found; a skill is a folder with a SKILL.md",
                        shown(given)
                    )
                })?;
                sources.extend(search.once(skill).map(Source::Folder));
            }
            sources.extend(found.into_iter().map(Source::Folder));
        } else if let Some(skill) = enclosing_skill(&path)
            .filter(|_| !is_archive(&to_slash(&path)) || !holds_a_skill(&path))
        {
            sources.extend(search.once(skill).map(Source::Folder));
        } else if is_archive(&to_slash(&path)) {
            sources.extend(search.once(path).map(Source::Archive));
        } else if [".tar.gz", ".tgz"]
            .iter()
            .any(|ending| to_slash(&path).ends_with(ending))
        {
            anyhow::bail!(
                "{}: only zip archives are read; unpack this one first",
                shown(given)
            );
        }
    }
    sources
        .retain(|(Source::Folder(path) | Source::Archive(path))| !config.excludes(&to_slash(path)));
    Ok(sources)
}

/// The nearest folder above `path` that is a skill, within its repository.
pub fn enclosing_skill(path: &Path) -> Option<PathBuf> {
    let named_directly = path.file_name().is_some_and(|name| name == SKILL_FILE) && !path.exists();
    for folder in path.ancestors().skip(1) {
        let is_page = || {
            folder
                .ancestors()
                .skip(1)
                .any(|above| above.join(SKILL_FILE).is_file())
                && !is_in_skills_folder(folder)
                && !has_header(&folder.join(SKILL_FILE))
        };
        if named_directly
            || Listing::of(folder).is_ok_and(|listing| listing.is_skill(folder, false))
                && !is_page()
        {
            return Some(folder.to_owned());
        }
        if is_repository(folder) {
            break;
        }
    }
    None
}

/// The skills directly inside `folder`.
pub fn siblings(folder: &Path) -> Vec<PathBuf> {
    let children = Listing::of(folder)
        .map(|listing| [listing.folders, listing.links].concat())
        .unwrap_or_default();
    children
        .into_iter()
        .map(|name| folder.join(name))
        .filter(|child| child.join(SKILL_FILE).is_file() || child.join(META).is_file())
        .collect()
}

/// Tells a bundle that was written into a skill's folder from a zip that is one of its assets.
fn holds_a_skill(archive: &Path) -> bool {
    let zip = archive
        .is_file()
        .then(|| zip::ZipArchive::new(fs::File::open(archive).ok()?).ok())
        .flatten();
    zip.is_some_and(|zip| {
        zip.file_names().flatten().any(|name| {
            name.matches('/').count() <= 1 && is_skill_file(crate::base::paths::file_name(&name))
        })
    })
}

fn is_in_skills_folder(folder: &Path) -> bool {
    folder
        .parent()
        .is_some_and(|parent| parent.ends_with(SKILLS_FOLDER))
}

fn has_header(file: &Path) -> bool {
    use std::io::Read;
    let mut start = Vec::new();
    let is_read = file.is_file()
        && fs::File::open(file)
            .and_then(|file| file.take(8192).read_to_end(&mut start))
            .is_ok();
    is_read && Header::describes_a_skill(&String::from_utf8_lossy(&start))
}

#[derive(Default)]
struct Search {
    /// The real paths of what has been found.
    seen: FxHashSet<PathBuf>,
    /// Whether the last search met any skill, even one that was already found.
    met_a_skill: bool,
}

/// The `.gitignore` files from the searched folder down, innermost first.
struct Ignores {
    folder: PathBuf,
    file: Arc<IgnoreFile>,
    outer: Option<Arc<Ignores>>,
}

#[derive(Default)]
struct Walked {
    skills: Vec<PathBuf>,
    links: Vec<PathBuf>,
}

impl Search {
    fn once(&mut self, path: PathBuf) -> Option<PathBuf> {
        self.seen
            .insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
            .then_some(path)
    }

    /// Real folders come before symlinked ones, so that a skill is reported at its own place where it can be.
    fn below(&mut self, start: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let (mut found, mut trees, mut searched) =
            (Vec::new(), vec![start.to_owned()], Vec::<PathBuf>::new());
        self.met_a_skill = false;
        let mut next = 0;
        while let Some(tree) = trees.get(next).cloned() {
            next += 1;
            let real = tree.canonicalize().with_context(|| shown(&tree))?;
            // A link to a folder above would search the whole disk, and one to a searched folder would loop.
            if next > 1
                && (self.seen.contains(&real)
                    || searched.iter().any(|known| known.starts_with(&real)))
            {
                continue;
            }
            let walked = walk(&tree, None, 0, next == 1)?;
            self.met_a_skill |= !walked.skills.is_empty();
            found.extend(walked.skills.into_iter().filter(|skill| {
                self.seen.insert(
                    skill
                        .strip_prefix(&tree)
                        .map_or_else(|_| skill.clone(), |inside| real.join(inside)),
                )
            }));
            trees.extend(walked.links);
            searched.extend(Some(real).filter(|real| !self.seen.contains(real)));
        }
        Ok(found)
    }
}

fn walk(
    folder: &Path,
    mut ignores: Option<Arc<Ignores>>,
    depth: usize,
    is_named: bool,
) -> anyhow::Result<Walked> {
    let listing = match Listing::of(folder) {
        Ok(listing) if !listing.is_skill(folder, is_named) => listing,
        Err(error) if is_named => return Err(error).with_context(|| shown(folder)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Walked::default()),
        // A folder that cannot be listed may be a skill; reading it reports why not.
        _ => {
            return Ok(Walked {
                skills: vec![folder.to_owned()],
                ..Walked::default()
            });
        }
    };
    if depth > limits::FOLDER_DEPTH {
        return Ok(Walked {
            skills: vec![folder.to_owned()],
            ..Walked::default()
        });
    }
    if listing.has_ignore_file
        && let Some(file) = read_ignore_file(&folder.join(GITIGNORE))
    {
        ignores = Some(Arc::new(Ignores {
            folder: folder.to_owned(),
            file,
            outer: ignores,
        }));
    }
    let is_ignored = |path: &Path| {
        std::iter::successors(ignores.as_deref(), |ignores| ignores.outer.as_deref())
            .find_map(|ignores| {
                ignores
                    .file
                    .patterns
                    .deciding_line(&to_slash(path.strip_prefix(&ignores.folder).ok()?), true)
            })
            .is_some_and(Line::ignores)
    };
    let is_searched = |name: &OsString| {
        name.to_str().is_none_or(|name| {
            !is_unlisted_folder(name) && !name.starts_with(super::write::TEMPORARY)
        })
    };
    let children = |names: Vec<OsString>| {
        names
            .into_iter()
            .filter(is_searched)
            .map(|name| folder.join(name))
            .filter(|path| !path.ends_with(INDEX_FOLDER) && !is_ignored(path))
    };
    let (links, others): (Vec<PathBuf>, Vec<PathBuf>) =
        children(listing.links).partition(|link| link.is_dir());
    // In a skills folder, a link that leads nowhere is a skill that is lost.
    let lost = others.into_iter().filter(|link| {
        folder.ends_with(SKILLS_FOLDER) && link.extension().is_none() && !link.exists()
    });
    let mut walked = Walked {
        links,
        skills: lost.collect(),
    };
    for inner in parallel::map(children(listing.folders).collect(), |child| {
        walk(&child, ignores.clone(), depth + 1, false)
    }) {
        let inner = inner?;
        walked.skills.extend(inner.skills);
        walked.links.extend(inner.links);
    }
    Ok(walked)
}

#[derive(Default)]
struct Listing {
    folders: Vec<OsString>,
    links: Vec<OsString>,
    skill_file: Option<OsString>,
    extension_files: usize,
    has_ignore_file: bool,
}

impl Listing {
    fn of(folder: &Path) -> std::io::Result<Self> {
        let mut listing = Self::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            match name.to_str().unwrap_or_default() {
                _ if kind.is_dir() => listing.folders.push(name),
                own if is_skill_file(own) => {
                    listing.skill_file = listing
                        .skill_file
                        .filter(|known| known == SKILL_FILE)
                        .or(Some(name))
                }
                META | PROMPT => listing.extension_files += 1,
                GITIGNORE => listing.has_ignore_file = true,
                _ if kind.is_symlink() => listing.links.push(name),
                _ => {}
            }
        }
        listing.folders.sort();
        listing.links.sort();
        Ok(listing)
    }

    /// A `skill.md` may also be a page about skills, so it needs a header unless its folder was named.
    fn is_skill(&self, folder: &Path, is_named: bool) -> bool {
        let is_meant = |name: &OsString| {
            name == SKILL_FILE
                || is_named && self.folders.is_empty()
                || is_in_skills_folder(folder)
                || has_header(&folder.join(name))
        };
        self.extension_files == 2 || self.skill_file.as_ref().is_some_and(is_meant)
    }
}
