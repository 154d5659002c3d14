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
use crate::parse::script::Grammar;
use crate::tree::exclusions::IGNORE_FILES;

const NODE_MODULES: &str = "node_modules";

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
    /// Copies what lies below `paths`, or else below `working`, and what tools may import from elsewhere.
    pub fn new(working: &Path, revision: &str, paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut given: Vec<PathBuf> = paths
            .iter()
            .map(|path| whole_skill(absolute(working, path)))
            .collect();
        if given.is_empty() {
            given.push(whole_skill(working.to_owned()));
        }
        let repository = git::root_of(&given[0])?;
        let commit = git::commit_of(&repository, revision)?;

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
        let temporary = real_path(folder.path());
        let root = temporary
            .join("files")
            .join(repository.file_name().unwrap_or_default());
        fs::create_dir_all(root.join(".git"))?;

        let git = Git::new(&repository).with_index(temporary.join("index"));
        git.run(&["read-tree", &commit])?;
        let listing = git.run(&["ls-files", "-z"])?;
        let files: Vec<&str> = listing
            .split_terminator('\0')
            .filter(|file| is_needed(file, &paths))
            .collect();

        let prefix = format!("--prefix={}/", to_slash(&root));
        git.run_with_input(
            &["checkout-index", "-z", "--stdin", &prefix],
            &files.join("\0"),
        )?;

        let checkout = Self {
            repository,
            root,
            paths,
            _folder: folder,
        };
        checkout.lend_packages(&files);
        Ok(checkout)
    }

    /// Git does not hold installed packages, so the old version gets those of the working tree.
    /// Where that fails, its imports are reported as not installed.
    fn lend_packages(&self, files: &[&str]) {
        let mut folders = BTreeSet::from([""]);
        for file in files {
            folders.extend(paths::prefixes(paths::parent(file)));
        }

        for folder in folders {
            let packages = Path::new(folder).join(NODE_MODULES);
            if !self.root.join(&packages).exists() {
                let _ = self.link_each_package(&packages);
            }
        }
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

fn is_needed(file: &str, paths: &[PathBuf]) -> bool {
    let name = paths::file_name(file);
    paths.iter().any(|path| Path::new(file).starts_with(path))
        || Grammar::of(file).is_some()
        || IGNORE_FILES.contains(&name)
}

#[cfg(unix)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}
