//! The file system: finding skills, reading them into values, and writing results without losing anything.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this layer is where I/O belongs"
)]

pub mod find;
mod git;
pub mod install;
pub mod load;
pub mod site;
mod surroundings;
mod user_data;
pub mod workspace;
pub mod write;

use std::path::{Component, Path, PathBuf};

use anyhow::Context;

use crate::findings::sanitize;

/// A path with `/`, as the engine takes it.
pub fn to_slash(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path for a one-line message.
pub fn shown(path: &Path) -> String {
    sanitize(&path.to_string_lossy())
}

/// `path` read from the absolute `working`. The symlinks in it stay, since a skill goes by the name of its link.
pub fn absolute(working: &Path, path: &Path) -> PathBuf {
    working
        .join(path)
        .components()
        .fold(PathBuf::new(), |mut whole, step| {
            match step {
                Component::CurDir => {}
                Component::ParentDir => {
                    whole = if whole.is_symlink() {
                        whole.canonicalize().unwrap_or(whole)
                    } else {
                        whole
                    };
                    whole.pop();
                }
                _ => whole.push(step),
            }
            whole
        })
}

/// Reads a file of settings or keys. An error names the file.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    std::fs::read_to_string(path).with_context(|| shown(path))
}
