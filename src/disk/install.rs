//! Installs a verified bundle as a folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, anyhow, bail};
use serde_json::json;

use super::load::{Reading, load};
use super::write::{StagedFolder, cannot_write};
use super::{printable_path, user_data};
use crate::base::versions::is_lower;
use crate::bundle::manifest::{INSTALL_RECORD, Manifest};
use crate::bundle::verify::{Pins, Status, Verification, verify};
use crate::findings::quoted;
use crate::tree::{Place, SkillTree};

/// What the user allows an install to replace.
#[derive(Clone, Copy)]
pub struct Permission {
    pub anything: bool,
    pub higher_version: bool,
}

pub enum Installed {
    Written,
    UpToDate,
}

/// `source` is the file name of the archive.
pub fn install(
    bundle: &SkillTree,
    verification: &Verification,
    source: &str,
    target: &Path,
    permission: Permission,
) -> anyhow::Result<Installed> {
    let exists = fs::symlink_metadata(target).is_ok();
    if exists && !permission.anything {
        let place = printable_path(target);
        let (present, manifest) = replaceable_copy(target, verification).map_err(|reason| {
            anyhow!("{place} {reason}, and is left as it is; `--force` replaces it")
        })?;

        if is_same_copy(&present, bundle, verification) {
            return Ok(Installed::UpToDate);
        }
        if let (Some(old), Some(new)) = (&manifest.version, &verification.manifest.version)
            && is_lower(new, old)
            && !permission.higher_version
        {
            bail!(
                "{place} has version {old}, and is left as it is; `--allow-downgrade` installs {new}"
            );
        }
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
    write().with_context(|| cannot_write(target))?;
    Ok(Installed::Written)
}

/// `target` from the root. A relative path changes its meaning if the working directory lies in the folder that
/// is replaced, as with `cd skill; skill-lint unpack ../skill.zip --out ..`.
fn anchored(target: &Path) -> io::Result<PathBuf> {
    let target = std::path::absolute(target)?;
    let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
        return Ok(target);
    };

    fs::create_dir_all(parent)?;
    Ok(dunce::canonicalize(parent)?.join(name))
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

/// The installed copy in `folder`. The error says why replacing it would lose someone's work.
fn replaceable_copy(
    folder: &Path,
    incoming: &Verification,
) -> Result<(SkillTree, Manifest), String> {
    if folder.is_symlink() || !folder.join(INSTALL_RECORD).is_file() {
        return Err("was not installed by `unpack`".to_owned());
    }
    let tree = load(folder, Place::default(), Reading::Verifying);
    let installed =
        verify(&tree, &Pins::default()).map_err(|cause| format!("cannot be verified ({cause})"))?;

    if incoming.name_escapes_pin && installed.manifest.integrity != incoming.manifest.integrity {
        return Err(
            "may be another skill, since the digest of this bundle does not cover its name"
                .to_owned(),
        );
    }
    for file in installed.files {
        let is_litter = file.status == Status::Unlisted && is_disposable(&file.path);
        if file.status != Status::Verified && !is_litter {
            return Err(format!(
                "has local edits ({} is {})",
                quoted(&file.path),
                file.status.name()
            ));
        }
    }
    Ok((tree, installed.manifest))
}

/// The manifest is among the files, so the two list the same ones.
fn is_same_copy(present: &SkillTree, bundle: &SkillTree, verification: &Verification) -> bool {
    bundle.files().all(|(path, incoming)| {
        let content = incoming.bytes().unwrap_or_default();
        let is_executable = verification.installs_as_executable(path, content);

        present.file(path).is_some_and(|file| {
            file.bytes() == Some(content) && file.executable.is_none_or(|bit| bit == is_executable)
        })
    })
}

/// What running a skill or opening its folder leaves behind.
fn is_disposable(path: &str) -> bool {
    path.split('/')
        .any(|name| matches!(name, "__pycache__" | ".DS_Store" | "Thumbs.db"))
}
