//! Writes the files that a tool made.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::{printable_path, write};
use crate::base::paths;
use crate::bundle::names;
use crate::findings::quoted;

/// The tool chose `path`, so the file must end up inside `folder`, and in no hidden place such as `.git`.
pub fn write_artifact(folder: &Path, path: &str, bytes: &[u8]) -> anyhow::Result<PathBuf> {
    let is_hidden = path.split('/').any(|step| step.starts_with('.'));
    if is_hidden || !names::faults([path]).is_empty() {
        bail!(
            "the artifact {} is not written, since its path is hidden or not portable",
            quoted(path)
        );
    }

    for prefix in paths::prefixes(path) {
        let step = folder.join(prefix);
        ensure!(
            !step.is_symlink(),
            "the artifact {} is not written, since {} is a link",
            quoted(path),
            printable_path(&step)
        );
    }

    let file = folder.join(path);
    write::replace(&file, bytes)?;
    Ok(file)
}
