//! Paths inside a skill: relative, with `/`, and the same on every system.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

/// A path of the system with `/`, as the engine takes it.
pub fn to_slash(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

use unicode_normalization::UnicodeNormalization;

pub fn parent(path: &str) -> &str {
    match rfind(path, b'/') {
        Some(slash) => &path[..slash],
        None => "",
    }
}

pub fn file_name(path: &str) -> &str {
    match rfind(path, b'/') {
        Some(slash) => &path[slash + 1..],
        None => path,
    }
}

pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    match rfind(name, b'.') {
        Some(dot) => &name[dot + 1..],
        None => "",
    }
}

/// The file name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    match rfind(name, b'.') {
        Some(dot) => &name[..dot],
        None => name,
    }
}

/// On text as short as a path, this is several times as fast as `str::rfind`.
fn rfind(path: &str, separator: u8) -> Option<usize> {
    path.bytes().rposition(|byte| byte == separator)
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, &["md", "markdown"])
}

pub fn is_archive(path: &str) -> bool {
    has_extension(path, &["zip", "skill"])
}

/// Whether the path ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = extension(path);
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}

/// `folder/path`, where either may be empty or `folder` may be `.`.
pub fn child(folder: &str, path: &str) -> String {
    match (folder, path) {
        (_, "") => folder.to_owned(),
        ("" | ".", _) => path.to_owned(),
        _ => [folder.trim_end_matches('/'), "/", path].concat(),
    }
}

/// Resolves `relative` from `folder`: `join("a/b", "../c")` is `a/c`. Steps above the root remain as leading `..`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 1);

    for step in steps(folder).chain(steps(relative)) {
        if step == "." {
            continue;
        }
        if step == ".." && !matches!(file_name(&joined), "" | "..") {
            joined.truncate(parent(&joined).len());
            continue;
        }

        if !joined.is_empty() {
            joined.push('/');
        }
        joined.push_str(step);
    }
    joined
}

/// Like `join`, for a `folder` that may start with `/`.
pub fn resolve(folder: &str, relative: &str) -> String {
    let joined = join(folder, relative);
    if folder.starts_with('/') {
        format!("/{joined}")
    } else if joined.is_empty() {
        ".".to_owned()
    } else {
        joined
    }
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(folder: &str, path: &str) -> bool {
    path == folder || below(folder, path).is_some()
}

/// The names in a path. An array as the pattern is quicker than a character on text this short.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/']).filter(|step| !step.is_empty())
}

/// How many folders a joined path climbs above the root.
pub fn steps_outside(path: &str) -> usize {
    steps(path).take_while(|&step| step == "..").count()
}

/// The relative path from `folder` to `path`. Both start at the same root.
pub fn relative(folder: &str, path: &str) -> String {
    let shared = steps(folder)
        .zip(steps(path))
        .take_while(|(from, to)| from == to)
        .count();

    let mut relative = vec![".."; steps(folder).count() - shared];
    relative.extend(steps(path).skip(shared));
    if relative.is_empty() {
        return ".".to_owned();
    }
    relative.join("/")
}

/// `path` relative to `folder`, if it is below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder.trim_end_matches('/'))?
        .strip_prefix('/')
}

/// Each folder above `path`, outermost first, and then `path` itself: `a`, `a/b`, `a/b/c`.
pub fn prefixes(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    folders.chain([path])
}

/// Those of `folders` that lie in none of the others.
pub fn outermost<'a>(folders: &BTreeSet<&'a str>) -> Vec<&'a str> {
    let is_nested = |folder: &str| prefixes(parent(folder)).any(|above| folders.contains(above));
    folders
        .iter()
        .copied()
        .filter(|folder| !is_nested(folder))
        .collect()
}

/// One spelling for all names that a file system blind to case and Unicode form takes for the same.
pub fn folded(path: &str) -> String {
    if path.is_ascii() {
        path.to_ascii_lowercase()
    } else {
        path.to_uppercase().to_lowercase().nfc().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_and_relating_undo_each_other() {
        assert_eq!(join("a/b", "../c/./d.md"), "a/c/d.md");
        assert_eq!(join("a", "../../../x"), "../../x");
        assert_eq!(relative("a/b", "a/c/d.md"), "../c/d.md");
        assert_eq!(relative("/a/b", "/a/b"), ".");
    }
}
