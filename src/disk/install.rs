//! Installs a verified bundle as a folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail};
use serde_json::json;

use super::load::{Reading, load};
use super::write::{StagedFolder, cannot_write};
use super::{printable_path, user_data};
use crate::bundle::manifest::INSTALL_RECORD;
use crate::bundle::verify::{Pins, Status, Verification, verify};
use crate::findings::quoted;
use crate::tree::{Place, SkillTree};

/// `source` is the file name of the archive.
pub fn install(
    bundle: &SkillTree,
    verification: &Verification,
    source: &str,
    target: &Path,
    is_forced: bool,
) -> anyhow::Result<()> {
    let exists = fs::symlink_metadata(target).is_ok();
    if exists
        && !is_forced
        && let Some(reason) = reason_to_keep(target, verification)
    {
        bail!(
            "{} {reason}, and is left as it is; `--force` replaces it",
            printable_path(target)
        );
    }

    let write = || {
        let target = &anchored(target)?;
        let staged = stage(bundle, verification, source, target)?;
        if exists {
            user_data::upgrade(staged, target)
        } else {
            staged.commit_new(target)
        }
    };
    write().with_context(|| cannot_write(target))
}

/// `target` from the root. A relative path changes its meaning if the working directory lies in the folder that
/// is replaced, as with `cd skill; skill-lint unpack ../skill.zip --out ..`.
fn anchored(target: &Path) -> io::Result<PathBuf> {
    let target = std::path::absolute(target)?;
    let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
        return Ok(target);
    };

    fs::create_dir_all(parent)?;
    Ok(parent.canonicalize()?.join(name))
}

fn stage(
    bundle: &SkillTree,
    verification: &Verification,
    source: &str,
    target: &Path,
) -> io::Result<StagedFolder> {
    let staged = StagedFolder::beside(target)?;
    for (path, file) in bundle.files() {
        let content = file.bytes().unwrap_or_default();
        staged.add(
            path,
            content,
            verification.installs_as_executable(path, content),
        )?;
    }

    let record = json!({
        "source": { "type": "archive", "url": source },
        "installedAt": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    });
    staged.add(INSTALL_RECORD, format!("{record:#}\n").as_bytes(), false)?;
    Ok(staged)
}

/// Why replacing a folder would lose someone's work, if it would.
fn reason_to_keep(folder: &Path, incoming: &Verification) -> Option<String> {
    if folder.is_symlink() || !folder.join(INSTALL_RECORD).is_file() {
        return Some("was not installed by `unpack`".to_owned());
    }
    let installed = match verify(
        &load(folder, Place::default(), Reading::Verifying),
        &Pins::default(),
    ) {
        Ok(installed) => installed,
        Err(cause) => return Some(format!("cannot be verified ({cause})")),
    };

    if incoming.name_escapes_pin && installed.manifest.integrity != incoming.manifest.integrity {
        return Some(
            "may be another skill, since the digest of this bundle does not cover its name"
                .to_owned(),
        );
    }
    for file in installed.files {
        let is_litter = file.status == Status::Unlisted && is_disposable(&file.path);
        if file.status != Status::Verified && !is_litter {
            return Some(format!(
                "has local edits ({} is {})",
                quoted(&file.path),
                file.status.name()
            ));
        }
    }
    None
}

/// What running a skill or opening its folder leaves behind.
fn is_disposable(path: &str) -> bool {
    path.split('/')
        .any(|name| matches!(name, "__pycache__" | ".DS_Store" | "Thumbs.db"))
}
