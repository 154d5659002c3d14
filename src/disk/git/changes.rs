//! Revisions, and the files that differ from them. All paths are absolute.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{Git, is_repository};
use crate::disk::{printable_path, real_path};
use crate::findings::quoted;

const LIST_NAMES: [&str; 5] = ["diff", "--name-only", "--no-renames", "--no-relative", "-z"];

/// The root of the repository that holds `path`, which need not exist.
pub fn root_of(path: &Path) -> anyhow::Result<PathBuf> {
    let real = real_path(path);
    let root = real.ancestors().find(|folder| is_repository(folder));
    Ok(root
        .with_context(|| format!("{} is in no git repository", printable_path(path)))?
        .to_owned())
}

pub fn commit_of(root: &Path, revision: &str) -> anyhow::Result<String> {
    let commit = format!("{revision}^{{commit}}");
    let hash = Git::new(root)
        .run(&["rev-parse", "--verify", "--end-of-options", &commit])
        .with_context(|| {
            format!(
                "{} names no commit here; a shallow clone must fetch it first",
                quoted(revision)
            )
        })?;
    Ok(hash.trim().to_owned())
}

/// Each file that was changed, added or deleted, whether or not that is committed or staged.
pub fn changed_since(root: &Path, revision: &str) -> anyhow::Result<Vec<PathBuf>> {
    let commit = commit_of(root, revision)?;

    let mut files = list(root, &[&LIST_NAMES[..], &[&commit, "--"]].concat())?;
    files.extend(list(
        root,
        &["ls-files", "--others", "--exclude-standard", "-z"],
    )?);
    Ok(files)
}

/// Those that are deleted between two revisions, or else by what is staged.
pub fn deleted_files(root: &Path, range: Option<(&str, &str)>) -> anyhow::Result<Vec<PathBuf>> {
    let compared = match range {
        Some((from, to)) => format!("{}...{}", commit_of(root, from)?, commit_of(root, to)?),
        None => "--cached".to_owned(),
    };
    list(
        root,
        &[&LIST_NAMES[..], &["--diff-filter=D", &compared, "--"]].concat(),
    )
}

fn list(root: &Path, arguments: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
    let listing = Git::new(root).run(arguments)?;
    Ok(listing
        .split_terminator('\0')
        .map(|file| root.join(file))
        .collect())
}
