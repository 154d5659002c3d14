//! A version that an index has published never changes its content.

use std::fs;

use anyhow::bail;
use serde_json::Value;

use crate::base::paths;
use crate::bundle::index::{IndexEntry, lone_file};
use crate::bundle::manifest::{MANIFEST, Manifest, SIGNATURE, sha256};
use crate::bundle::tools::{self, TOOLS};
use crate::bundle::{Bundle, archive};
use crate::disk::site::Site;
use crate::tree::exclusions::GENERATED;
use crate::tree::imported::{IMPORTS, Imported};
use crate::tree::{File, SKILL_FILE, SkillTree};

/// An artifact that stays in place of a new one.
pub struct Published {
    pub entry: IndexEntry,
    pub bytes: Vec<u8>,
    /// The content digest.
    pub digest: String,
}

/// Fails if the site has other content under the bundle's version. `new` is the entry that the bundle would get.
pub fn published_instead(
    site: &Site,
    bundle: &Bundle,
    new: &IndexEntry,
) -> anyhow::Result<Option<Published>> {
    let Some(release) = site
        .release_of(bundle)
        .filter(|release| release.digest != new.digest)
    else {
        return Ok(None);
    };

    let bytes = fs::read(site.artifact(&release.url)).unwrap_or_default();
    let own_file = bundle.files.get(SKILL_FILE).and_then(File::bytes);
    let has_only_own_file = bundle
        .files
        .keys()
        .filter(|path| !is_generated(path))
        .count()
        == 1;
    // A lone `SKILL.md` becomes a zip when it is signed.
    if lone_file(bundle).is_none() && has_only_own_file && own_file == Some(&bytes) {
        return Ok(None);
    }

    if release.digest == format!("sha256:{}", sha256(&bytes))
        && let Ok(old) = archive::read(&bytes, "")
        && let Some(Ok(manifest)) = old
            .file(MANIFEST)
            .and_then(File::bytes)
            .map(Manifest::parse)
    {
        // Only the signature differs. One may be added or replaced, but is never dropped.
        let is_same = manifest.integrity == bundle.manifest.integrity;
        if is_same && bundle.files.contains_key(SIGNATURE) {
            return Ok(None);
        }
        // Another version of skill-lint makes other modules of the same sources.
        if is_same || (is_from_other_packer(&old) && has_same_sources(&old, bundle)) {
            return Ok(Some(Published {
                entry: release.clone(),
                digest: manifest.digest(),
                bytes,
            }));
        }
    }

    bail!(
        "{} {} is already published with other content, and nothing was written; give the skill a new `version`",
        release.name,
        release.version.as_deref().unwrap_or_default()
    )
}

fn is_from_other_packer(old: &SkillTree) -> bool {
    let list: Value = serde_json::from_str(old.text(TOOLS).unwrap_or_default()).unwrap_or_default();
    list["packedBy"]
        .as_str()
        .is_some_and(|packer| packer != tools::packer())
}

fn has_same_sources(old: &SkillTree, bundle: &Bundle) -> bool {
    let new_files = bundle
        .files
        .iter()
        .map(|(path, file)| (path.as_str(), file));
    let new_imports = bundle.files.get(IMPORTS).and_then(File::bytes);
    let new_imports: Imported =
        serde_json::from_slice(new_imports.unwrap_or_default()).unwrap_or_default();

    own_files(old.files()).eq(own_files(new_files))
        && old.imported().shared_files().eq(new_imports.shared_files())
        && old
            .imported()
            .packages
            .keys()
            .eq(new_imports.packages.keys())
}

fn own_files<'a>(
    files: impl Iterator<Item = (&'a str, &'a File)>,
) -> impl Iterator<Item = (&'a str, Option<&'a [u8]>)> {
    files
        .filter(|(path, _)| !is_generated(path))
        .map(|(path, file)| (path, file.bytes()))
}

fn is_generated(path: &str) -> bool {
    paths::below(GENERATED, path).is_some()
}
