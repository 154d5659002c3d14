//! Which paths every file system that a bundle may reach can store.

use rustc_hash::FxHashMap;

use crate::base::{limits, paths, text};
use crate::findings::quoted;

const LONGEST_NAME: usize = 255;

/// Each path that cannot be stored, with words that complete a sentence about it.
pub fn faults<'a>(files: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, String)> {
    // Each folded path with its first spelling, and whether that is a file.
    let mut seen: FxHashMap<String, (&str, bool)> = FxHashMap::default();
    let fault = |path: &'a str| {
        if let Some(fault) = escape_fault(path).or_else(|| path.split('/').find_map(name_fault)) {
            return Some((path, fault));
        }
        paths::prefixes(path).find_map(|prefix| {
            let is_file = prefix.len() == path.len();
            match *seen
                .entry(paths::folded(prefix))
                .or_insert((prefix, is_file))
            {
                (first, _) if first != prefix => Some((
                    path,
                    format!(
                        "differs from {} only in letter case or Unicode form",
                        quoted(first)
                    ),
                )),
                (_, was_file) if was_file != is_file => Some((
                    path,
                    format!("needs {} to be both a file and a folder", quoted(prefix)),
                )),
                _ => None,
            }
        })
    };
    files.into_iter().filter_map(fault).collect()
}

/// Why a path from an archive may not be written, if it could lead anywhere but below the target.
pub fn escape_fault(path: &str) -> Option<String> {
    Some(match () {
        () if path.contains('\\') => "holds a backslash".to_owned(),
        () if path.starts_with('/') || path.as_bytes().get(1) == Some(&b':') => {
            "is absolute".to_owned()
        }
        () if path.split('/').any(|step| step == "..") => "leads out of the skill".to_owned(),
        () if path.split('/').any(|step| matches!(step, "" | ".")) || path.contains('\0') => {
            "is no plain relative path".to_owned()
        }
        () if path.matches('/').count() > limits::FOLDER_DEPTH => {
            format!("lies more than {} folders deep", limits::FOLDER_DEPTH)
        }
        () => return None,
    })
}

/// Why one file or folder name cannot be stored on Windows or in OPFS.
pub fn name_fault(name: &str) -> Option<String> {
    let device = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_ascii_uppercase();
    let is_numbered = |prefix: &str| {
        device
            .strip_prefix(prefix)
            .is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
    };
    let lower = name.to_ascii_lowercase();
    Some(
        match name
            .chars()
            .find(|&character| "<>:\"/\\|?*".contains(character) || text::is_unprintable(character))
        {
            Some(character) => {
                format!(
                    "holds {}, which Windows or OPFS cannot store",
                    quoted(&text::printable(&character.to_string()))
                )
            }
            None if name.is_empty() || name.ends_with(['.', ' ']) => {
                "is empty or ends in a dot or a space, which Windows drops".to_owned()
            }
            None if matches!(
                device.as_str(),
                "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$"
            ) || is_numbered("COM")
                || is_numbered("LPT") =>
            {
                "is the name of a device on Windows".to_owned()
            }
            None if name.len() > LONGEST_NAME => {
                format!("has a name of more than {LONGEST_NAME} bytes")
            }
            // Its hooks and config would run code for whoever uses git there.
            None if matches!(lower.as_str(), ".git" | "git~1") => {
                "is a folder of git's own".to_owned()
            }
            None => return None,
        },
    )
}
