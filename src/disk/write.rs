//! Writes beside the target and then renames, so that a failed or killed run leaves the old file whole.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::{Builder, NamedTempFile, TempDir};

use super::shown;
use crate::tree::File;
use crate::tree::exclusions::TEMPORARY_PREFIX;

/// A file that is whole but not yet in its place. Dropping it removes it.
pub struct Staged(NamedTempFile);

impl Staged {
    pub fn new(
        target: &Path,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> anyhow::Result<Self> {
        Self::create(target, fill).with_context(|| cannot_write(target))
    }

    fn create(
        target: &Path,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> io::Result<Self> {
        if is_special(target) {
            return Err(io::Error::other(
                "it is there already, and is no ordinary file",
            ));
        }

        let folder = parent_of(target);
        fs::create_dir_all(folder)?;
        // Unlike the library's own private files, this one gets the mode that the umask gives.
        let mut file = Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| fs::File::create_new(path))?;
        fill(file.as_file_mut())?;

        match fs::metadata(target) {
            Ok(old) => {
                keep_owner(file.as_file(), &old);
                file.as_file().set_permissions(old.permissions())?;
                // After a power cut, the old content must not be gone while the new is not yet on the disk.
                file.as_file().sync_data()?;
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self(file))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn commit(self, target: &Path) -> anyhow::Result<()> {
        self.0
            .persist(target)
            .map_err(io::Error::from)
            .with_context(|| cannot_write(target))?;
        Ok(())
    }
}

/// Only root may give a file away, and only root would otherwise take it over, so a failure is no loss.
#[cfg(unix)]
fn keep_owner(file: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_file: &fs::File, _old: &fs::Metadata) {}

pub fn cannot_write(target: &Path) -> String {
    format!("cannot write {}", shown(target))
}

/// Replaces or creates a file, and keeps its mode.
pub fn replace(target: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    Staged::new(target, |file| file.write_all(bytes))?.commit(target)
}

/// Writes a file that the user named. As with a shell's `>`, that may be a link, a pipe or a device.
pub fn output(target: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if is_special(target) {
        fs::write(target, bytes).with_context(|| cannot_write(target))
    } else {
        replace(target, bytes)
    }
}

/// Whether a rename would destroy something other than a file.
fn is_special(target: &Path) -> bool {
    fs::symlink_metadata(target).is_ok_and(|old| !old.is_file())
}

/// Gives a file new text, unless someone has changed it since it was read.
pub fn amend(target: &Path, before: &str, after: &str) -> anyhow::Result<()> {
    let current = fs::read(target).with_context(|| shown(target))?;
    ensure!(
        current == before.as_bytes() || current == after.as_bytes(),
        "{} changed during the run, and is left as it is",
        shown(target)
    );
    replace(target, after.as_bytes())
}

/// A folder that is filled beside its target and then takes its place.
pub struct StagedFolder(TempDir);

impl StagedFolder {
    pub fn beside(target: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent_of(target))?;
        let holder = Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempdir_in(parent_of(target))?;
        fs::create_dir(holder.path().join("new"))?;
        Ok(Self(holder))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("new")
    }

    pub fn add(&self, path: &str, bytes: &[u8], is_executable: bool) -> io::Result<()> {
        let target = self.path().join(path);
        fs::create_dir_all(parent_of(&target))?;

        let mut options = fs::File::options();
        options.write(true).create_new(true);
        if is_executable {
            make_executable(&mut options);
        }
        options.open(target)?.write_all(bytes)
    }

    /// Fails if the target holds anything.
    pub fn commit_new(self, target: &Path) -> io::Result<()> {
        fs::rename(self.path(), target)
    }

    /// Takes the place of `target`, which then lies at the staged path until this is dropped.
    pub fn swap_with(&mut self, target: &Path) -> io::Result<()> {
        if exchange(&self.path(), target).is_ok() {
            return Ok(());
        }

        // Without an exchange there is a moment with no folder in place, but the old one is never lost.
        let old = self.0.path().join("old");
        fs::rename(target, &old)?;
        self.0.disable_cleanup(true);
        let placed = fs::rename(self.path(), target);
        let home_for_old = if placed.is_ok() {
            self.path()
        } else {
            target.to_owned()
        };
        fs::rename(&old, home_for_old)?;
        self.0.disable_cleanup(false);
        placed
    }

    /// Leaves the staged path on the disk.
    pub fn keep(self) {
        let _ = self.0.keep();
    }
}

/// Swaps two entries in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(
        CWD,
        first,
        CWD,
        second,
        RenameFlags::EXCHANGE,
    )?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_first: &Path, _second: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(unix)]
fn make_executable(options: &mut fs::OpenOptions) {
    use std::os::unix::fs::OpenOptionsExt;
    options.mode(0o777);
}

#[cfg(not(unix))]
fn make_executable(_options: &mut fs::OpenOptions) {}

/// Writes a new folder of files, and never replaces one.
pub fn create_folder(target: &Path, files: &BTreeMap<String, File>) -> anyhow::Result<()> {
    let exists = fs::symlink_metadata(target).is_ok();
    ensure!(
        !exists,
        "{} already exists, and is left as it is",
        shown(target)
    );

    let create = || {
        let staged = StagedFolder::beside(target)?;
        for (path, file) in files {
            staged.add(path, file.bytes().unwrap_or_default(), file.is_executable())?;
        }
        staged.commit_new(target)
    };
    create().with_context(|| cannot_write(target))
}

/// The folder that holds `path`. For a bare name that is `.`.
fn parent_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}
