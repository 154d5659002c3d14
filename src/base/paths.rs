//! Paths inside a skill: relative, with `/`, and the same on every system.

use std::collections::BTreeSet;

pub fn parent(path: &str) -> &str {
    last(b'/', path).map_or("", |slash| &path[..slash])
}

pub fn file_name(path: &str) -> &str {
    last(b'/', path).map_or(path, |slash| &path[slash + 1..])
}

pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).map_or("", |dot| &name[dot + 1..])
}

/// The file name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).map_or(name, |dot| &name[..dot])
}

/// On text as short as a path, this is several times as fast as `str::rfind`.
fn last(separator: u8, path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == separator)
}

pub fn is_markdown(path: &str) -> bool {
    ["md", "markdown"]
        .iter()
        .any(|known| extension(path).eq_ignore_ascii_case(known))
}

pub fn is_archive(path: &str) -> bool {
    ["zip", "skill"]
        .iter()
        .any(|known| extension(path).eq_ignore_ascii_case(known))
}

/// `folder/path`, where either may be empty or `folder` may be `.`.
pub fn child(folder: &str, path: &str) -> String {
    match (folder, path) {
        (_, "") => folder.to_owned(),
        ("" | ".", _) => path.to_owned(),
        _ => [folder.trim_end_matches('/'), "/", path].concat(),
    }
}

/// `relative` read from `folder`, without `.` steps. Steps above the root remain as leading `..`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 1);
    for step in steps(folder)
        .chain(steps(relative))
        .filter(|&step| step != ".")
    {
        if step == ".." && !matches!(file_name(&joined), "" | "..") {
            joined.truncate(parent(&joined).len());
        } else {
            joined.extend([if joined.is_empty() { "" } else { "/" }, step]);
        }
    }
    joined
}

/// The names in a path. An array as the pattern is quicker than a character on text this short.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/']).filter(|step| !step.is_empty())
}

/// How many folders a joined path climbs above the root.
pub fn steps_outside(path: &str) -> usize {
    if path.starts_with("..") {
        steps(path).take_while(|&step| step == "..").count()
    } else {
        0
    }
}

/// The way from `folder` to `path`, both read from the same root.
pub fn relative(folder: &str, path: &str) -> String {
    let shared = steps(folder)
        .zip(steps(path))
        .take_while(|(from, to)| from == to)
        .count();
    let way: Vec<&str> = steps(folder)
        .skip(shared)
        .map(|_| "..")
        .chain(steps(path).skip(shared))
        .collect();
    if way.is_empty() {
        ".".to_owned()
    } else {
        way.join("/")
    }
}

/// `path` relative to `folder`, if it is below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(folder.trim_end_matches('/'))?
            .strip_prefix('/')
    }
}

/// Each folder above `path`, outermost first, and then `path` itself.
pub fn prefixes(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/')
        .map(|(at, _)| &path[..at])
        .chain([path])
}

/// Those of `folders` that lie in none of the others.
pub fn outermost<'a>(folders: &BTreeSet<&'a str>) -> Vec<&'a str> {
    folders
        .iter()
        .copied()
        .filter(|folder| !prefixes(parent(folder)).any(|above| folders.contains(above)))
        .collect()
}

/// One spelling for all names that a file system blind to case and Unicode form takes for the same.
pub fn folded(path: &str) -> String {
    if path.is_ascii() {
        path.to_ascii_lowercase()
    } else {
        crate::base::platform::nfc(&path.to_uppercase().to_lowercase())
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
