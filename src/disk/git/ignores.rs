//! Where git keeps its lists of ignored files.

use std::path::{Path, PathBuf};

use super::Git;

/// The repository's `info/exclude`.
pub fn exclude_file(root: &Path) -> PathBuf {
    let mut git_folder = root.join(".git");

    // In a submodule or a linked worktree, `.git` is a file that names the folder.
    if let Some(pointer) = read_line(&git_folder)
        && let Some(path) = pointer.strip_prefix("gitdir: ")
    {
        git_folder = root.join(path);
        if let Some(shared) = read_line(&git_folder.join("commondir")) {
            git_folder.push(shared);
        }
    }
    git_folder.join("info/exclude")
}

/// The ignore file that the user has for all repositories.
pub fn user_excludes_file(root: &Path) -> Option<PathBuf> {
    if let Some(path) = setting(root, "--path", "core.excludesFile") {
        return Some(root.join(path));
    }
    let config_home = match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => std::env::home_dir()?.join(".config"),
    };
    Some(config_home.join("git/ignore"))
}

/// Git sets this on a disk that is blind to letter case, as those of macOS and Windows are.
pub fn ignores_case(root: &Path) -> bool {
    setting(root, "--bool", "core.ignoreCase").is_some_and(|value| value == "true")
}

/// The committed files that the ignore file at `excludes` matches. Git ignores no file that it tracks.
pub fn tracked_despite(root: &Path, excludes: &Path) -> Vec<String> {
    let exclude_from = format!("--exclude-from={}", excludes.display());
    let listing = run(
        root,
        &["ls-files", "-z", "--cached", "--ignored", &exclude_from],
    )
    .unwrap_or_default();

    listing.split_terminator('\0').map(str::to_owned).collect()
}

pub fn is_tracked(root: &Path, file: &Path) -> bool {
    let file = file.to_string_lossy();
    let listing = run(root, &["--literal-pathspecs", "ls-files", "--", &file]);
    listing.is_some_and(|listing| !listing.is_empty())
}

/// Only git knows all the files and includes that its settings come from. Without git there are none.
fn setting(root: &Path, type_option: &str, key: &str) -> Option<String> {
    let value = run(root, &["config", type_option, "--get", key])?;
    Some(value.trim_end().to_owned())
}

fn run(root: &Path, arguments: &[&str]) -> Option<String> {
    Git::new(root).run(arguments).ok()
}

fn read_line(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    Some(std::fs::read_to_string(path).ok()?.trim_end().to_owned())
}
