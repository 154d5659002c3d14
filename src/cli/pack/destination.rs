//! Where `pack` writes, and how it stages one bundle there.

use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::release::published_instead;
use crate::base::{limits, paths};
use crate::bundle::index::{self, IndexEntry};
use crate::bundle::manifest::{INSTALL_RECORD, MANIFEST, sha256};
use crate::bundle::{Bundle, archive};
use crate::disk::site::Site;
use crate::disk::write::Staged;
use crate::disk::{printable_path, zip_entry_names};
use crate::findings::sanitize;

pub enum Destination {
    /// `--out a.zip`
    File(PathBuf),
    /// `--out dist`, which gets `<name>.zip` for each skill.
    Folder(PathBuf),
    /// `--out site --index`
    Site(Site),
}

/// When a terminal shows how far a bundle is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Always,
    IfLarge,
}

/// A bundle that is written but not yet in its place, since rules across skills may still stop it.
pub struct StagedBundle {
    pub file: Staged,
    pub path: PathBuf,
    pub name: String,
    /// The content digest.
    pub digest: String,
    pub index_entry: Option<IndexEntry>,
}

impl StagedBundle {
    fn list_in(&mut self, site: &Site, bundle: &Bundle) -> anyhow::Result<()> {
        let bytes = fs::read(self.file.path()).with_context(|| printable_path(&self.path))?;
        let mut entry = IndexEntry::new(bundle, &sha256(&bytes));

        if let Some(published) = published_instead(site, bundle, &entry)? {
            self.path = site.artifact(&published.entry.url);
            self.file = Staged::new(&site.index_file(), |file| file.write_all(&published.bytes))?;
            self.digest = published.digest;
            entry = published.entry;
        }
        self.index_entry = Some(entry);
        Ok(())
    }
}

impl Destination {
    pub fn new(out: &Path, wants_index: bool, skill_count: usize) -> anyhow::Result<Self> {
        let is_file = paths::is_archive(&out.to_string_lossy()) && !out.is_dir();
        if is_file {
            ensure!(
                skill_count == 1 && !wants_index,
                "{}: one file holds one skill and no index; give `--out` a folder",
                printable_path(out)
            );
            return Ok(Self::File(out.to_owned()));
        }

        if wants_index {
            Ok(Self::Site(Site::open(out)?))
        } else {
            Ok(Self::Folder(out.to_owned()))
        }
    }

    pub fn stage(&self, mut bundle: Bundle, progress: Progress) -> anyhow::Result<StagedBundle> {
        let name = bundle.manifest.name.clone();
        let is_for_index = matches!(self, Self::Site(_));
        if is_for_index {
            index::require_listable(&bundle)
                .with_context(|| format!("{} cannot be listed", sanitize(&name)))?;
        }

        let path = self.path_of(&bundle);
        // By convention a `.skill` file holds one folder.
        bundle.is_enclosed |= path
            .extension()
            .is_some_and(|extension| extension == "skill");

        let file = Staged::new(&self.staging_place(&path), |file| {
            match index::lone_file(&bundle) {
                Some(skill_md) if is_for_index => file.write_all(skill_md),
                _ => write_zip(&bundle, file, progress),
            }
        })?;
        require_size_within_limit(&bundle, &file, &path)?;
        if !self.may_replace(&path, &file) {
            bail!(
                "{} was not written by `pack`, and is left as it is; move it, or name another `--out`",
                printable_path(&path)
            );
        }

        let mut staged = StagedBundle {
            file,
            path,
            name,
            digest: bundle.manifest.digest(),
            index_entry: None,
        };
        if let Self::Site(site) = self {
            staged.list_in(site, &bundle)?;
        }
        Ok(staged)
    }

    /// A bundle that is refused must leave no folder for its version.
    fn staging_place(&self, path: &Path) -> PathBuf {
        match self {
            Self::Site(site) => site.index_file(),
            _ => path.to_owned(),
        }
    }

    fn path_of(&self, bundle: &Bundle) -> PathBuf {
        match self {
            Self::File(file) => file.clone(),
            Self::Folder(folder) => folder.join(format!("{}.zip", bundle.manifest.name)),
            Self::Site(site) => site.artifact(&index::artifact_path(bundle)),
        }
    }

    /// Whoever names a folder may not know what is in it, so there `pack` replaces only its own output.
    fn may_replace(&self, path: &Path, replacement: &Staged) -> bool {
        if !path.exists() {
            return true;
        }
        match self {
            Self::File(_) => true,
            Self::Folder(_) => is_bundle(path),
            Self::Site(site) => {
                site.wrote(path)
                    || is_bundle(path)
                    || fs::read(path).ok() == fs::read(replacement.path()).ok()
            }
        }
    }
}

fn write_zip(bundle: &Bundle, file: &mut fs::File, progress: Progress) -> io::Result<()> {
    const LARGE_BYTES: u64 = 16 * limits::MIB;
    const CLEAR_LINE: &str = "\r\x1b[K";

    let total = bundle.total_bytes();
    let is_shown =
        io::stderr().is_terminal() && (progress == Progress::Always || total > LARGE_BYTES);
    let name = sanitize(&bundle.manifest.name);

    let mut done = 0;
    let show_progress = |bytes: u64| {
        done += bytes;
        if is_shown {
            let percent = done * 100 / total.max(1);
            let ending = if done == total { CLEAR_LINE } else { "" };
            let _ = write!(
                io::stderr(),
                "{CLEAR_LINE}Packing {name}: {percent}%{ending}"
            );
        }
    };
    archive::write(bundle, BufWriter::new(file), show_progress)?.flush()
}

fn require_size_within_limit(bundle: &Bundle, zip: &Staged, path: &Path) -> anyhow::Result<()> {
    let Some(most) = bundle.most_zip_bytes else {
        return Ok(());
    };

    let size = fs::metadata(zip.path())
        .with_context(|| printable_path(path))?
        .len();
    ensure!(
        size <= most,
        "{}: the bundle has {size} bytes, and its target takes {most}",
        printable_path(path)
    );
    Ok(())
}

/// Whether a zip has a manifest at its root or in its one folder. A backup of an installed copy is no bundle.
fn is_bundle(path: &Path) -> bool {
    let names = zip_entry_names(path);
    let folder = archive::enclosing_folder(names.iter().map(String::as_str)).unwrap_or_default();

    names.contains(&paths::child(folder, MANIFEST))
        && !names.contains(&paths::child(folder, INSTALL_RECORD))
}
