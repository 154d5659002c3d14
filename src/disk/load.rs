//! Reads a skill's folder into a tree.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::to_slash;
use crate::base::{limits, parallel, paths};
use crate::findings::credentials;
use crate::parse::script::Grammar;
use crate::semantic::modules::{Purpose, candidates, relative_specifiers};
use crate::tree::exclusions::{Exclusions, IGNORE_FILES, USER_DATA};
use crate::tree::{
    Entry, File, Link, Place, SkillTree, is_read_by_rules, is_skill_file, is_unlisted_folder,
};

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
    fn reads(self, path: &str) -> bool {
        let name = paths::file_name(path);
        match self {
            Self::Verifying => true,
            Self::Listing => is_skill_file(name) || IGNORE_FILES.contains(&name),
            _ => is_read_by_rules(path),
        }
    }
}

/// What cannot be read becomes an entry that says why.
pub fn load(folder: &Path, place: Place, reading: Reading) -> SkillTree {
    let mut loader = Loader {
        root: folder,
        real_root: None,
        reading,
        tree: SkillTree::new(place),
        files: Vec::new(),
        count: 0,
    };
    loader.list(folder, "", 0);
    let Loader {
        mut tree,
        files,
        count,
        ..
    } = loader;
    if count > limits::ENTRIES {
        refuse(
            &mut tree,
            format!(
                "the skill has more than {} files and folders",
                limits::ENTRIES
            ),
        );
        return tree;
    }
    let (wanted, others): (Vec<String>, Vec<String>) =
        files.into_iter().partition(|path| reading.reads(path));
    for path in others {
        let entry = fs::metadata(folder.join(&path)).map_or_else(
            |error| unreadable(&error),
            |metadata| Entry::File(File::unread(metadata.len(), is_executable(&metadata))),
        );
        tree.insert(path, entry);
    }
    read_files(&mut tree, folder, wanted, reading == Reading::Verifying);
    if reading == Reading::Packing {
        let exclusions = Exclusions::new(&tree);
        let unread = tree.files().filter(|(path, file)| {
            file.bytes().is_none() && exclusions.by_name(path, false).is_none()
        });
        let unread = unread.map(|(path, _)| path.to_owned()).collect();
        read_files(&mut tree, folder, unread, true);
    }
    tree
}

/// A script outside any skill, with the files below `folder` that it may import. The folder may be huge, so it is not walked.
pub fn load_imports(folder: &Path, script: &Path, place: Place) -> SkillTree {
    let mut tree = SkillTree::new(place);
    let mut pending = vec![paths::relative(&to_slash(folder), &to_slash(script))];
    while let Some(path) = pending.pop() {
        if tree.entry(&path).is_none()
            && paths::steps_outside(&path) == 0
            && Grammar::of(&path).is_some()
            && folder.join(&path).is_file()
        {
            tree.insert(
                path.clone(),
                read_file(&folder.join(&path), &path, false, &|size| {
                    size <= limits::SKILL_BYTES
                }),
            );
            let specifiers = tree.text(&path).into_iter().flat_map(relative_specifiers);
            pending.extend(
                specifiers.flat_map(|specifier| candidates(&path, specifier, Purpose::Types)),
            );
        }
    }
    tree
}

/// The bytes of an archive. An error completes "The archive is refused:".
pub fn read_archive(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    match metadata.len() {
        _ if !metadata.is_file() => Err("it is no regular file".to_owned()),
        size if size > limits::SKILL_BYTES + 64 * limits::MIB => Err(format!(
            "it is larger than {} MiB",
            limits::SKILL_BYTES / limits::MIB
        )),
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}

struct Loader<'a> {
    root: &'a Path,
    real_root: Option<PathBuf>,
    reading: Reading,
    tree: SkillTree,
    files: Vec<String>,
    count: usize,
}

impl Loader<'_> {
    fn list(&mut self, folder: &Path, inside: &str, depth: usize) {
        let entries = fs::read_dir(folder).and_then(|entries| {
            entries
                .take(limits::ENTRIES + 1)
                .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
                .collect::<io::Result<Vec<_>>>()
        });
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) => return self.tree.insert(inside.to_owned(), unreadable(&error)),
        };
        self.count += entries.len();
        if self.count > limits::ENTRIES {
            return;
        }
        for (own_name, kind) in entries {
            let name = own_name.to_string_lossy();
            let path = paths::child(inside, &name);
            let entry = match () {
                () if self.reading == Reading::Identifying
                    && !is_skill_file(&name)
                    && !name.ends_with(".ts")
                    && name != crate::skill::extension::PROMPT =>
                {
                    continue;
                }
                () if self.reading == Reading::Inferring
                    && kind.is_file()
                    && Grammar::of(&name).is_none() =>
                {
                    continue;
                }
                () if own_name.to_str().is_none() => {
                    Entry::Unreadable("its name is not UTF-8".to_owned())
                }
                () if kind.is_symlink() => self.link(&path),
                () if kind.is_file() => {
                    self.files.push(path);
                    continue;
                }
                () if !kind.is_dir() => {
                    Entry::Unreadable("it is a pipe, a socket or a device".to_owned())
                }
                () if is_unlisted_folder(&name) && self.reading != Reading::Verifying
                    || path == USER_DATA && self.reading == Reading::Verifying =>
                {
                    Entry::Unlisted
                }
                () if depth >= limits::FOLDER_DEPTH => Entry::Excessive(format!(
                    "it lies more than {} folders deep",
                    limits::FOLDER_DEPTH
                )),
                () => {
                    self.tree.insert(path.clone(), Entry::Folder);
                    self.list(&folder.join(&own_name), &path, depth + 1);
                    continue;
                }
            };
            self.tree.insert(path, entry);
        }
    }

    fn link(&mut self, path: &str) -> Entry {
        let link = self.root.join(path);
        let written = fs::read_link(&link)
            .map(|target| to_slash(&target))
            .unwrap_or_default();
        let Ok(target) = link.canonicalize() else {
            return Entry::Link(Link::Dangling(written));
        };
        let real_root = self.real_root.get_or_insert_with(|| {
            self.root
                .canonicalize()
                .unwrap_or_else(|_| self.root.to_owned())
        });
        Entry::Link(match target.strip_prefix(real_root) {
            Ok(inside) => Link::Inside(to_slash(inside)),
            // Hosts follow a linked `SKILL.md`. Nothing else outside is read, nor is a link that only borrows that name.
            Err(_)
                if is_skill_file(path)
                    && matches!(
                        self.reading,
                        Reading::Checking | Reading::Listing | Reading::Identifying
                    )
                    && paths::is_markdown(&to_slash(&target))
                    && target.is_file() =>
            {
                Link::Outside(
                    written,
                    if let Entry::File(file) = read_file(&target, path, false, &|_| true) {
                        Some(file)
                    } else {
                        None
                    },
                )
            }
            Err(_) => Link::Outside(written, None),
        })
    }
}

fn read_files(tree: &mut SkillTree, folder: &Path, mut files: Vec<String>, needs_all: bool) {
    use std::sync::atomic::{AtomicU64, Ordering};
    const WORTH_THREADS: usize = 200;
    let total = AtomicU64::new(
        tree.files()
            .filter(|(_, file)| file.bytes().is_some())
            .map(|(_, file)| file.size)
            .sum(),
    );
    let fits = |size: u64| total.fetch_add(size, Ordering::Relaxed) + size <= limits::SKILL_BYTES;
    let read = |path: String| {
        let entry = read_file(&folder.join(&path), &path, needs_all, &fits);
        (path, entry)
    };
    files.sort();
    let entries = if files.len() > WORTH_THREADS {
        parallel::map(files, read)
    } else {
        files.into_iter().map(read).collect()
    };
    if total.into_inner() > limits::SKILL_BYTES {
        return refuse(
            tree,
            format!(
                "the skill is larger than {} MiB",
                limits::SKILL_BYTES / limits::MIB
            ),
        );
    }
    entries
        .into_iter()
        .for_each(|(path, entry)| tree.insert(path, entry));
}

/// Which files were met before a limit is chance, so none of them counts.
fn refuse(tree: &mut SkillTree, limit: String) {
    *tree = SkillTree::new(tree.place.clone());
    tree.insert(String::new(), Entry::Excessive(limit));
}

fn read_file(file: &Path, path: &str, needs_all: bool, fits: &dyn Fn(u64) -> bool) -> Entry {
    const SNIFFED: u64 = 64 * 1024;
    let read = || {
        let mut file = fs::File::open(file)?;
        let metadata = file.metadata()?;
        let (size, executable) = (metadata.len(), is_executable(&metadata));
        if paths::is_markdown(path) && size > limits::PAGE_BYTES {
            return Ok(Entry::Excessive(format!(
                "the page is larger than {} MiB",
                limits::PAGE_BYTES / limits::MIB
            )));
        }
        let mut bytes = Vec::new();
        if !needs_all && size > limits::MIB && !paths::is_markdown(path) {
            (&mut file).take(SNIFFED).read_to_end(&mut bytes)?;
        }
        // A database is where a script caches its tokens.
        let is_opaque = bytes.contains(&0) && !credentials::is_sqlite(&bytes);
        if is_opaque || !fits(size) {
            return Ok(Entry::File(File::unread(size, executable)));
        }
        bytes.reserve_exact(size as usize - bytes.len().min(size as usize));
        file.take(size.saturating_sub(bytes.len() as u64))
            .read_to_end(&mut bytes)?;
        Ok(Entry::File(File::new(bytes, executable)))
    };
    read().unwrap_or_else(|error| unreadable(&error))
}

fn unreadable(error: &io::Error) -> Entry {
    Entry::Unreadable(if error.kind() == io::ErrorKind::NotFound {
        "it is not there; a symlink leads nowhere, or it vanished during the run".to_owned()
    } else {
        error.to_string()
    })
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> Option<bool> {
    Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> Option<bool> {
    None
}
