//! The files of a git revision, in a temporary folder. The repository itself is not touched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use tempfile::TempDir;

use super::find::skill_around;
use super::git::{self, Git};
use super::{absolute, printable_path, real_path};
use crate::base::paths::{self, to_slash};

const NODE_MODULES: &str = "node_modules";

// Git's modes for what is no plain file.
const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub struct Checkout {
    /// The root of the working tree.
    pub repository: PathBuf,
    /// The root of the copy.
    pub root: PathBuf,
    /// What was asked for, from either root.
    pub paths: Vec<PathBuf>,
    _folder: TempDir,
}

impl Checkout {
    /// Copies the whole repository that holds `paths`, or else `working`, since a skill may use any file of it.
    pub fn new(working: &Path, revision: &str, paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut given: Vec<PathBuf> = paths
            .iter()
            .map(|path| whole_skill(absolute(working, path)))
            .collect();
        if given.is_empty() {
            given.push(whole_skill(working.to_owned()));
        }
        let repository = git::root_of(&given[0])?;

        let mut paths = Vec::new();
        for path in &given {
            let relative = path.strip_prefix(&repository);
            paths.push(
                relative
                    .with_context(|| format!("{} is in another repository", printable_path(path)))?
                    .to_owned(),
            );
        }

        // A skill at the root is named after the repository's folder.
        let folder = TempDir::new()?;
        let root = real_path(folder.path()).join(repository.file_name().unwrap_or_default());
        let checkout = Self {
            repository,
            root,
            paths,
            _folder: folder,
        };
        checkout.copy_repository(
            Path::new(""),
            &git::commit_of(&checkout.repository, revision)?,
        )?;
        Ok(checkout)
    }

    /// `folder` is empty for the repository itself, or else the path of a submodule.
    fn copy_repository(&self, folder: &Path, commit: &str) -> anyhow::Result<()> {
        let source = self.repository.join(folder);
        let copy = self.root.join(folder);
        start_repository_like(&source, &copy)?;

        let git = Git::new(&source).with_index(copy.join(".git/index"));
        git.run(&["-c", "core.splitIndex=false", "read-tree", commit])?;
        let listing = git.run(&["ls-files", "--stage", "-z"])?;
        let changed = BTreeSet::from_iter(git::changed_since(&source, commit)?);

        let mut from_git = Vec::new();
        let mut folders = BTreeSet::from([""]);
        for (mode, hash, file) in listing.split_terminator('\0').filter_map(parse_entry) {
            let working_file = source.join(file);
            folders.extend(paths::prefixes(paths::parent(file)));

            if mode == SUBMODULE {
                if git::is_repository(&working_file) {
                    self.copy_repository(&folder.join(file), hash)?;
                }
            } else if mode == SYMLINK || changed.contains(&working_file) {
                from_git.push(file);
            } else if working_file.is_file() {
                // Git's own copy could differ in its line ends, or be one that a sparse checkout lacks.
                fs::create_dir_all(copy.join(paths::parent(file)))?;
                fs::copy(&working_file, copy.join(file))
                    .with_context(|| printable_path(&working_file))?;
            }
        }

        let prefix = format!("--prefix={}/", to_slash(&copy));
        git.run_with_input(
            &["checkout-index", "-z", "--stdin", &prefix],
            &from_git.join("\0"),
        )?;

        // Git does not hold installed packages, so the old version gets those of the working tree.
        // Where that fails, its imports are reported as not installed.
        for inner in folders {
            let packages = folder.join(inner).join(NODE_MODULES);
            if !self.root.join(&packages).exists() {
                let _ = self.link_each_package(&packages);
            }
        }
        Ok(())
    }

    fn link_each_package(&self, folder: &Path) -> io::Result<()> {
        let entries = fs::read_dir(self.repository.join(folder))?;
        fs::create_dir_all(self.root.join(folder))?;

        for entry in entries {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            if entry.file_name().to_string_lossy().starts_with('@') {
                self.link_each_package(&path)?;
                continue;
            }

            // A package of the workspace is taken from the revision too.
            let real = real_path(&entry.path());
            let target = match real.strip_prefix(&self.repository) {
                Ok(own) if !own.iter().any(|step| step == NODE_MODULES) => self.root.join(own),
                _ => real,
            };
            link_folder(&target, &self.root.join(path))?;
        }
        Ok(())
    }
}

/// The real path of the skill that `path` is a part of, or else of `path` itself.
fn whole_skill(path: PathBuf) -> PathBuf {
    real_path(&skill_around(&path).unwrap_or(path))
}

/// The copy must ignore the same files as its source.
fn start_repository_like(source: &Path, copy: &Path) -> io::Result<()> {
    for folder in ["objects", "refs", "info"] {
        fs::create_dir_all(copy.join(".git").join(folder))?;
    }
    fs::write(copy.join(".git/HEAD"), "ref: refs/heads/main\n")?;

    let excludes = git::exclude_file(source);
    if excludes.is_file() {
        fs::copy(excludes, git::exclude_file(copy))?;
    }
    Ok(())
}

/// The mode, the hash and the path in a line of `git ls-files --stage`.
fn parse_entry(line: &str) -> Option<(&str, &str, &str)> {
    let (details, file) = line.split_once('\t')?;
    let mut details = details.split(' ');
    Some((details.next()?, details.next()?, file))
}

#[cfg(unix)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}
