//! Writes beside the target and then renames, so that a failed or killed run leaves the old file whole.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use tempfile::NamedTempFile;

use super::shown;

/// Starts the name of whatever is still being written.
pub const TEMPORARY: &str = ".skill-lint-";

/// A file that is whole but not yet in its place. Dropping it removes it.
pub struct Staged(NamedTempFile);

impl Staged {
    pub fn new(
        target: &Path,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> anyhow::Result<Self> {
        let stage = || {
            if is_special(target) {
                return Err(io::Error::other(
                    "it is there already, and is no ordinary file",
                ));
            }
            let folder = parent_of(target);
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new()
                .prefix(TEMPORARY)
                .make_in(folder, |path| fs::File::create_new(path))?;
            fill(file.as_file_mut())?;
            match fs::metadata(target) {
                Ok(old) => {
                    // Only root may give a file away, and only root would otherwise take it over.
                    #[cfg(unix)]
                    let _ = std::os::unix::fs::fchown(
                        file.as_file(),
                        Some(std::os::unix::fs::MetadataExt::uid(&old)),
                        Some(std::os::unix::fs::MetadataExt::gid(&old)),
                    );
                    file.as_file().set_permissions(old.permissions())?;
                    file.as_file().sync_data()?;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            Ok(Self(file))
        };
        stage().with_context(|| format!("cannot write {}", shown(target)))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn commit(self, target: &Path) -> anyhow::Result<()> {
        self.0
            .persist(target)
            .map(drop)
            .map_err(|failure| failure.error)
            .with_context(|| format!("cannot write {}", shown(target)))
    }
}

/// Replaces or creates a file, and keeps its mode.
pub fn replace(target: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    Staged::new(target, |file| file.write_all(bytes))?.commit(target)
}

/// Writes a file that the user named. As with a shell's `>`, that may be a link, a pipe or a device.
pub fn output(target: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if is_special(target) {
        fs::write(target, bytes).with_context(|| format!("cannot write {}", shown(target)))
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
    anyhow::ensure!(
        current == before.as_bytes() || current == after.as_bytes(),
        "{} changed during the run, and is left as it is",
        shown(target)
    );
    replace(target, after.as_bytes())
}

/// A folder that is filled beside its target and then takes its place.
pub struct StagedFolder(tempfile::TempDir);

impl StagedFolder {
    pub fn beside(target: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent_of(target))?;
        let holder = tempfile::Builder::new()
            .prefix(TEMPORARY)
            .tempdir_in(parent_of(target))?;
        fs::create_dir(holder.path().join("new"))?;
        Ok(Self(holder))
    }

    pub fn path(&self) -> std::path::PathBuf {
        self.0.path().join("new")
    }

    pub fn add(&self, path: &str, bytes: &[u8], is_executable: bool) -> io::Result<()> {
        let target = self.path().join(path);
        fs::create_dir_all(parent_of(&target))?;
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if is_executable { 0o777 } else { 0o666 },
        );
        #[cfg(not(unix))]
        let _ = is_executable;
        options
            .write(true)
            .create_new(true)
            .open(target)?
            .write_all(bytes)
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

/// Writes a new folder of files, and never replaces one.
pub fn create_folder(
    target: &Path,
    files: &std::collections::BTreeMap<String, crate::tree::File>,
) -> anyhow::Result<()> {
    anyhow::ensure!(
        fs::symlink_metadata(target).is_err(),
        "{} already exists, and is left as it is",
        shown(target)
    );
    let create = || {
        let staged = StagedFolder::beside(target)?;
        files.iter().try_for_each(|(path, file)| {
            staged.add(path, file.bytes().unwrap_or_default(), file.is_executable())
        })?;
        staged.commit_new(target)
    };
    create().with_context(|| format!("cannot write {}", shown(target)))
}

fn parent_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
