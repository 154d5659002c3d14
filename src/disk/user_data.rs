//! Carries `assets/intermediate/` over an upgrade. The folder itself moves, so it keeps its modes and open files,
//! and whatever a running tool writes meanwhile.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::write::{StagedFolder, exchange};
use crate::tree::exclusions::USER_DATA;

/// Where the user's data really is, since `assets` or `assets/intermediate` may be a symlink.
enum Home {
    /// At this path in the installed copy, from which it must be rescued.
    Inside(PathBuf),
    /// In another folder, which is not replaced.
    Elsewhere(PathBuf),
}

/// Puts `staged` in the place of the installed copy at `target`. No folder above `target` may be a symlink.
pub fn upgrade(mut staged: StagedFolder, target: &Path) -> io::Result<()> {
    let data = target.join(USER_DATA);
    let home = home_of(&data, target);
    // After the swap, the old copy lies at the staged path.
    let old_copy = staged.path();

    if fs::symlink_metadata(&data).is_ok() {
        // This link leads to the data from the swap until the data has moved.
        let destination = match &home {
            Home::Inside(path) => old_copy.join(path),
            Home::Elsewhere(path) => path.clone(),
        };
        fs::create_dir_all(staged.path().join("assets"))?;
        link(&destination, &staged.path().join(USER_DATA))?;
    }
    keep_mode(&target.join("assets"), &staged.path().join("assets"))?;
    keep_mode(target, &staged.path())?;

    staged.swap_with(target)?;

    let Home::Inside(path) = home else {
        return Ok(());
    };
    let old_data = old_copy.join(path);
    if fs::symlink_metadata(&old_data).is_ok()
        && let Err(error) = move_back(&old_data, &data)
    {
        staged.keep();
        let message = format!("the skill's data stays in {} ({error})", old_data.display());
        return Err(io::Error::new(error.kind(), message));
    }
    Ok(())
}

fn home_of(data: &Path, target: &Path) -> Home {
    // Data that is not there yet may still be made before the swap.
    let Ok(real) = dunce::canonicalize(data) else {
        return Home::Inside(USER_DATA.into());
    };
    if let Ok(inside) = real.strip_prefix(target) {
        return Home::Inside(inside.to_owned());
    }

    // The user's own link moves along as it is written.
    let is_own_link = !target.is_symlink() && !target.join("assets").is_symlink();
    if is_own_link {
        return Home::Inside(USER_DATA.into());
    }
    Home::Elsewhere(real)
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
