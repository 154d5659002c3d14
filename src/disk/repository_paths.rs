//! GitHub wants the paths of a report relative to the repository's root, and free of symlinks.

use std::path::{Path, PathBuf};

use super::absolute;
use super::git::is_repository;
use super::surroundings::display_path;
use crate::base::paths::to_slash;
use crate::engine::Report;
use crate::engine::issue::Issue;

/// A copy of a report whose paths are relative to `working`, with the paths that GitHub wants.
pub fn for_repository(report: &Report, working: &Path) -> Report {
    let root = repository_root(working);

    let mut report = report.clone();
    for issues in report
        .issues
        .chunk_by_mut(|first, second| first.path == second.path)
    {
        let file = committed_file(&issues[0], working, &root);
        let path = display_path(&to_slash(&root), &to_slash(&file));

        for issue in issues {
            issue.path.clone_from(&path);
        }
    }
    report
}

fn repository_root(working: &Path) -> PathBuf {
    if let Some(root) = working.ancestors().find(|folder| is_repository(folder)) {
        return root.to_owned();
    }

    // On a runner without git, the checkout has no `.git`.
    if let Some(checkout) = std::env::var_os("GITHUB_WORKSPACE")
        && let Ok(checkout) = dunce::canonicalize(&checkout)
        && working.starts_with(&checkout)
    {
        return checkout;
    }
    working.to_owned()
}

fn committed_file(issue: &Issue, working: &Path, root: &Path) -> PathBuf {
    let path = absolute(working, Path::new(&issue.path));

    let is_about_the_link_itself = issue.location.region.is_none() && path.is_symlink();
    if is_about_the_link_itself {
        return path;
    }
    match dunce::canonicalize(&path) {
        Ok(real) if real.starts_with(root) => real,
        _ => path,
    }
}
