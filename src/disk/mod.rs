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
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::Context;

pub use self::repository_paths::for_repository;
use crate::base::limits;
use crate::base::paths::to_slash;
use crate::findings::sanitize;

/// A path for a one-line message.
pub fn printable_path(path: &Path) -> String {
    sanitize(&to_slash(path))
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

/// A folder as the engine writes it. Without a slash, `C:` would mean the working directory on that drive.
pub fn folder_path(folder: &str) -> PathBuf {
    if folder.contains('/') {
        PathBuf::from(folder)
    } else {
        PathBuf::from(format!("{folder}/"))
    }
}

/// `path` without symlinks, or as it is if it leads nowhere.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Reads a file of settings or keys. An error names the file.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| printable_path(path))
}

/// Reads a file that lies around a skill. A longer one is cut off just past `limit`, which leaves no valid JSON.
fn read_up_to(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::ErrorKind::NotFound.into());
    }

    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As `read_up_to`, for a file such as `package.json`.
fn read_settings(path: &Path) -> io::Result<String> {
    let bytes = read_up_to(path, limits::SETTINGS_BYTES)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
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
