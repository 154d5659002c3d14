//! The folder that `pack --index` writes: an index and the artifacts that it lists.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use rustc_hash::FxHashSet;

use super::{printable_path, write};
use crate::base::{paths, versions};
use crate::bundle::Bundle;
use crate::bundle::index::{Index, IndexEntry, artifact_path};
use crate::bundle::manifest::sha256;
use crate::report::json_text;
use crate::tree::SKILL_FILE;
use crate::tree::exclusions::INDEX_FOLDER;

const INDEX_FILE: &str = "index.json";

pub struct Site {
    folder: PathBuf,
    /// The entries of the index before this run, by name.
    entries_before: BTreeMap<String, IndexEntry>,
    /// The digest of each artifact that those list, by path.
    listed_before: BTreeMap<PathBuf, String>,
}

/// An artifact that the new index does not list.
pub enum Leftover {
    Removed(PathBuf),
    /// The earlier index did not list these bytes either, so they may be someone's work.
    Kept(PathBuf),
}

impl Site {
    /// Fails if the site has an index that `pack` cannot have written.
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let folder = out.join(INDEX_FOLDER);
        let file = folder.join(INDEX_FILE);

        let mut entries_before = BTreeMap::new();
        let mut listed_before = BTreeMap::new();
        if let Ok(bytes) = fs::read(&file) {
            let Some(index) = Index::parse_own(&bytes) else {
                bail!(
                    "{} was not written by `pack`, and is left as it is; move it, or name another `--out`",
                    printable_path(&file)
                );
            };
            for entry in index.skills {
                for release in entry.releases() {
                    listed_before.insert(folder.join(&release.url), release.digest.clone());
                }
                entries_before.insert(entry.name.clone(), entry);
            }
        }
        Ok(Self {
            folder,
            entries_before,
            listed_before,
        })
    }

    pub fn index_file(&self) -> PathBuf {
        self.folder.join(INDEX_FILE)
    }

    /// Where the artifact with this relative URL lies.
    pub fn artifact(&self, url: &str) -> PathBuf {
        self.folder.join(url)
    }

    /// What was published under the bundle's version, or under one that is spelt alike.
    pub fn release_of(&self, bundle: &Bundle) -> Option<&IndexEntry> {
        let version = bundle.manifest.version.as_ref()?;
        let url = paths::folded(&artifact_path(bundle));

        let mut releases = self.entries_before.get(&bundle.manifest.name)?.releases();
        releases.find(|release| {
            let is_same = release
                .version
                .as_ref()
                .is_some_and(|other| versions::is_same(version, other));
            is_same || paths::folded(&release.url) == url
        })
    }

    /// The skills with published versions that an index of only `packed` ones would delete.
    pub fn histories_beyond(&self, packed: &[&str]) -> Vec<&str> {
        let has_history =
            |entry: &&IndexEntry| entry.releases().any(|release| release.version.is_some());
        let names = self
            .entries_before
            .values()
            .filter(has_history)
            .map(|entry| entry.name.as_str());
        names.filter(|name| !packed.contains(name)).collect()
    }

    /// Whether `artifact` is as an earlier run wrote it, so that replacing or removing it loses nothing.
    pub fn wrote(&self, artifact: &Path) -> bool {
        let Some(digest) = self.listed_before.get(artifact) else {
            return false;
        };
        fs::read(artifact).is_ok_and(|bytes| *digest == format!("sha256:{}", sha256(&bytes)))
    }

    /// Writes the index, and then withdraws the artifacts that it no longer lists. `sources` are the packed folders.
    pub fn publish(
        &self,
        mut entries: Vec<IndexEntry>,
        sources: &[PathBuf],
    ) -> anyhow::Result<Vec<Leftover>> {
        for entry in &mut entries {
            if let Some(earlier) = self.entries_before.get(&entry.name) {
                entry.keep_releases_of(earlier);
            }
        }
        let listed: FxHashSet<PathBuf> = entries
            .iter()
            .flat_map(IndexEntry::releases)
            .map(|entry| self.folder.join(&entry.url))
            .collect();
        write::replace(
            &self.index_file(),
            json_text(&Index::new(entries)).as_bytes(),
        )?;

        let mut leftovers = Vec::new();
        for artifact in self
            .artifacts()
            .with_context(|| printable_path(&self.folder))?
        {
            if listed.contains(&artifact) {
                continue;
            }
            if !self.wrote(&artifact) || is_in_any(&artifact, sources) {
                leftovers.push(Leftover::Kept(artifact));
                continue;
            }

            fs::remove_file(&artifact)
                .with_context(|| format!("cannot remove {}", printable_path(&artifact)))?;
            for folder in artifact
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.folder)
            {
                // This fails, as it should, if the folder holds anything else.
                let _ = fs::remove_dir(folder);
            }
            leftovers.push(Leftover::Removed(artifact));
        }
        Ok(leftovers)
    }

    /// Each `<name>.zip` and `<name>/SKILL.md`, and each file that was listed.
    fn artifacts(&self) -> std::io::Result<Vec<PathBuf>> {
        let mut artifacts = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type()?.is_dir() && path.join(SKILL_FILE).is_file() {
                artifacts.push(path.join(SKILL_FILE));
            } else if path.extension().is_some_and(|extension| extension == "zip") {
                artifacts.push(path);
            }
        }
        artifacts.extend(
            self.listed_before
                .keys()
                .filter(|path| path.is_file())
                .cloned(),
        );
        artifacts.sort();
        artifacts.dedup();
        Ok(artifacts)
    }
}

/// A site may be packed from the skills that it serves.
fn is_in_any(file: &Path, folders: &[PathBuf]) -> bool {
    let Ok(file) = dunce::canonicalize(file) else {
        return false;
    };
    folders
        .iter()
        .any(|folder| dunce::canonicalize(folder).is_ok_and(|folder| file.starts_with(folder)))
}
