//! Carries `assets/intermediate/` over an upgrade. The folder itself moves, so it keeps its modes and open files,
//! and whatever a running tool writes meanwhile.

use std::path::Path;
use std::{fs, io};

use super::write::{StagedFolder, exchange};
use crate::tree::exclusions::USER_DATA;

/// Puts `staged` in the place of the installed copy at `target`.
pub fn upgrade(mut staged: StagedFolder, target: &Path) -> io::Result<()> {
    let data = target.join(USER_DATA);
    let staged_data = staged.path().join(USER_DATA);
    let assets = data.parent().unwrap_or(target);
    let staged_assets = staged.path().join("assets");

    // Behind a symlink, the data belongs to another folder, which is not replaced.
    let is_elsewhere = target.is_symlink() || assets.is_symlink();
    if fs::symlink_metadata(&data).is_ok() {
        fs::create_dir_all(&staged_assets)?;
        // The old copy will lie at the staged path, so this link leads to the data until that has moved.
        let destination = if is_elsewhere {
            data.canonicalize()?
        } else {
            std::path::absolute(&staged_data)?
        };
        link(&destination, &staged_data)?;
    }
    keep_mode(assets, &staged_assets)?;
    keep_mode(target, &staged.path())?;

    staged.swap_with(target)?;

    let old_data = staged_data;
    if is_elsewhere || fs::symlink_metadata(&old_data).is_err() {
        return Ok(());
    }
    if let Err(error) = move_back(&old_data, &data) {
        staged.keep();
        let message = format!("the skill's data stays in {} ({error})", old_data.display());
        return Err(io::Error::new(error.kind(), message));
    }
    Ok(())
}

fn move_back(old: &Path, new: &Path) -> io::Result<()> {
    if new.is_symlink() {
        if exchange(old, new).is_ok() {
            return Ok(());
        }
        fs::remove_file(new)?;
    }
    merge(old, new)
}

/// Moves `old` to `new`. If a tool has made `new` in the meantime, what it wrote there is the newer, and stays.
fn merge(old: &Path, new: &Path) -> io::Result<()> {
    let Ok(existing) = fs::symlink_metadata(new) else {
        fs::create_dir_all(new.parent().unwrap_or(new))?;
        return fs::rename(old, new);
    };

    if existing.is_dir() {
        for entry in fs::read_dir(old)? {
            let entry = entry?;
            merge(&entry.path(), &new.join(entry.file_name()))?;
        }
        keep_mode(old, new)?;
    }
    Ok(())
}

/// A folder that the user has made private stays so.
fn keep_mode(old: &Path, new: &Path) -> io::Result<()> {
    if old.is_dir() && new.is_dir() {
        fs::set_permissions(new, fs::metadata(old)?.permissions())?;
    }
    Ok(())
}

#[cfg(unix)]
fn link(destination: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(destination, link)
}

/// Windows lets few users make symlinks. There the data is absent for the time of one rename.
#[cfg(not(unix))]
fn link(_destination: &Path, _link: &Path) -> io::Result<()> {
    Ok(())
}
