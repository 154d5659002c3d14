//! The file system: finding skills, reading them into values, and writing results without losing anything.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this layer is where I/O belongs"
)]

pub mod artifacts;
pub mod changed;
pub mod find;
mod git;
mod host_links;
mod imports;
pub mod install;
pub mod load;
mod mcp_settings;
mod neighbours;
mod outside;
mod repository_paths;
pub mod revision;
pub mod site;
mod surroundings;
mod user_data;
pub mod workspace;
pub mod write;

use std::fs;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;

pub use self::repository_paths::for_repository;
use crate::findings::sanitize;

/// A path for a one-line message.
pub fn printable_path(path: &Path) -> String {
    sanitize(&path.to_string_lossy())
}

/// `path` resolved from the absolute `working`. The symlinks in it stay, since a skill goes by the name of its link.
pub fn absolute(working: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();

    for step in working.join(path).components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir => {
                // As to the system, `link/..` is the folder above the link's target.
                if resolved.is_symlink() {
                    resolved = real_path(&resolved);
                }
                resolved.pop();
            }
            _ => resolved.push(step),
        }
    }
    resolved
}

/// `path` without symlinks, or as it is if it leads nowhere.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Reads a file of settings or keys. An error names the file.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| printable_path(path))
}

/// The names in a zip, from its directory alone. There are none if `path` is no zip.
pub fn zip_entry_names(path: &Path) -> Vec<String> {
    if path.is_file()
        && let Ok(file) = fs::File::open(path)
        && let Ok(zip) = zip::ZipArchive::new(BufReader::new(file))
    {
        return zip.file_names().flatten().map(String::from).collect();
    }
    Vec::new()
}
