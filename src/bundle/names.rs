//! Which paths every file system that a bundle may reach can store.

use rustc_hash::FxHashMap;

use crate::base::{limits, paths, text};
use crate::findings::quoted;

const LONGEST_NAME: usize = 255;

/// Completes a sentence whose subject is the path.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PathFault {
    #[error("holds a backslash")]
    Backslash,
    #[error("is absolute")]
    Absolute,
    #[error("leads out of the skill")]
    LeavesSkill,
    #[error("is no plain relative path")]
    NotNormalized,
    #[error("lies more than {} folders deep", limits::FOLDER_DEPTH)]
    TooDeep,
    #[error("holds {}, which Windows or OPFS cannot store", quoted(&text::printable(&.0.to_string())))]
    ForbiddenCharacter(char),
    #[error("is empty or ends in a dot or a space, which Windows drops")]
    BadEnding,
    #[error("is the name of a device on Windows")]
    DeviceName,
    #[error("has a name of more than {LONGEST_NAME} bytes")]
    LongName,
    #[error("is a folder of git's own")]
    GitFolder,
    #[error("differs from {} only in letter case or Unicode form", quoted(.0))]
    CollidesWith(String),
    #[error("needs {} to be both a file and a folder", quoted(.0))]
    FileAndFolder(String),
}

/// Each path that cannot be stored, alone or beside the others.
pub fn faults<'a>(files: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, PathFault)> {
    let mut taken = TakenPaths::default();
    let mut faults = Vec::new();

    for path in files {
        let fault = escape_fault(path)
            .or_else(|| path.split('/').find_map(name_fault))
            .or_else(|| taken.take(path));
        if let Some(fault) = fault {
            faults.push((path, fault));
        }
    }
    faults
}

/// The paths met so far, as a disk that is blind to letter case sees them.
#[derive(Default)]
struct TakenPaths<'a> {
    by_folded_path: FxHashMap<String, TakenPath<'a>>,
}

struct TakenPath<'a> {
    spelling: &'a str,
    is_file: bool,
}

impl<'a> TakenPaths<'a> {
    /// Records a file and the folders above it, and tells what it collides with.
    fn take(&mut self, path: &'a str) -> Option<PathFault> {
        for prefix in paths::prefixes(path) {
            let is_file = prefix.len() == path.len();
            let first = self
                .by_folded_path
                .entry(paths::folded(prefix))
                .or_insert(TakenPath {
                    spelling: prefix,
                    is_file,
                });

            if first.spelling != prefix {
                return Some(PathFault::CollidesWith(first.spelling.to_owned()));
            }
            if first.is_file != is_file {
                return Some(PathFault::FileAndFolder(prefix.to_owned()));
            }
        }
        None
    }
}

/// Why a path from an archive could lead anywhere but below the folder that it is unpacked into.
pub fn escape_fault(path: &str) -> Option<PathFault> {
    if path.contains('\\') {
        return Some(PathFault::Backslash);
    }

    let has_drive_letter = path.as_bytes().get(1) == Some(&b':');
    if path.starts_with('/') || has_drive_letter {
        return Some(PathFault::Absolute);
    }
    if path.split('/').any(|step| step == "..") {
        return Some(PathFault::LeavesSkill);
    }
    if path.split('/').any(|step| matches!(step, "" | ".")) || path.contains('\0') {
        return Some(PathFault::NotNormalized);
    }
    if path.matches('/').count() > limits::FOLDER_DEPTH {
        return Some(PathFault::TooDeep);
    }
    None
}

/// Why one file or folder name cannot be stored on Windows or in OPFS.
pub fn name_fault(name: &str) -> Option<PathFault> {
    let is_forbidden =
        |character: char| r#"<>:"/\|?*"#.contains(character) || text::is_unprintable(character);
    if let Some(character) = name.chars().find(|&character| is_forbidden(character)) {
        return Some(PathFault::ForbiddenCharacter(character));
    }

    if name.is_empty() || name.ends_with(['.', ' ']) {
        return Some(PathFault::BadEnding);
    }
    if is_windows_device(name) {
        return Some(PathFault::DeviceName);
    }
    if name.len() > LONGEST_NAME {
        return Some(PathFault::LongName);
    }
    // Its hooks and config would run code for whoever uses git there. `git~1` is its short name on Windows.
    if name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1") {
        return Some(PathFault::GitFolder);
    }
    None
}

/// Windows reserves these names with any extension: `aux.txt` is a device too.
fn is_windows_device(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_ascii_uppercase();
    if matches!(
        stem.as_str(),
        "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$"
    ) {
        return true;
    }

    let Some(number) = stem
        .strip_prefix("COM")
        .or_else(|| stem.strip_prefix("LPT"))
    else {
        return false;
    };
    number.chars().count() == 1 && "123456789¹²³".contains(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_collide_by_letter_case_and_unicode_form() {
        let faults = faults(["A/x", "a/y", "e\u{301}", "é", "ok", "ok/inner"]);

        let expected = [
            ("a/y", PathFault::CollidesWith("A".into())),
            ("é", PathFault::CollidesWith("e\u{301}".into())),
            ("ok/inner", PathFault::FileAndFolder("ok".into())),
        ];
        assert_eq!(faults, expected);
    }

    #[test]
    fn devices_are_refused_with_any_extension() {
        assert_eq!(name_fault("Aux.txt"), Some(PathFault::DeviceName));
        assert_eq!(name_fault("com1"), Some(PathFault::DeviceName));
        assert_eq!(name_fault("com10"), None);
    }
}
