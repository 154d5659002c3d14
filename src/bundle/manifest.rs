//! `manifest.json` and the content digest.

use std::fmt::Write as _;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::names::{self, PathFault};
use crate::base::paths;
use crate::findings::quoted;
use crate::tree::exclusions::USER_DATA;

pub const MANIFEST: &str = ".skill-bundle/manifest.json";
pub const SIGNATURE: &str = ".skill-bundle/manifest.sig";
pub const INSTALL_RECORD: &str = ".skill-bundle/install.json";
const SCHEMA_VERSION: u64 = 1;

// The manifest is installed too, so an unknown member would be text that no digest covers.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Manifest {
    pub schema_version: u64,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub integrity: Integrity,
    /// Every file but `manifest.json` and `manifest.sig`, sorted by the UTF-8 bytes of the path.
    pub files: Vec<ListedFile>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Integrity {
    /// Always `sha256`.
    pub algorithm: String,
    /// The content digest, in hexadecimal.
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListedFile {
    /// Relative to the skill, with `/`.
    pub path: String,
    pub size: u64,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

/// Why a bundle is refused before any of its files is looked at.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    #[error("it has no `{MANIFEST}`, so it was not made by `skill-lint pack`")]
    Absent,
    #[error("its manifest cannot be read: {0}")]
    Unreadable(serde_json::Error),
    #[error(
        "its manifest has the schemaVersion {}, and this version of skill-lint reads {SCHEMA_VERSION}",
        quoted(&.0.to_string())
    )]
    UnknownVersion(serde_json::Value),
    #[error("its manifest has the name {}, which {fault}", quoted(name))]
    BadName { name: String, fault: PathFault },
    #[error("its manifest lists {}, which {fault}", quoted(path))]
    BadPath { path: String, fault: PathFault },
    #[error("its manifest has an invalid entry for {}", quoted(.0))]
    InvalidEntry(String),
    #[error("its manifest does not list its files once each and in order")]
    Unsorted,
    #[error("its manifest has a digest that is not the SHA-256 of its list of files")]
    WrongDigest,
}

impl Manifest {
    /// `files` must be sorted.
    pub fn new(name: &str, version: Option<&str>, files: Vec<ListedFile>) -> Self {
        let integrity = Integrity {
            algorithm: "sha256".to_owned(),
            digest: content_digest(&files),
        };
        Self {
            schema_version: SCHEMA_VERSION,
            name: name.to_owned(),
            version: version.map(str::to_owned),
            integrity,
            files,
        }
    }

    /// Reads a manifest and checks it against itself.
    pub fn parse(bytes: &[u8]) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            schema_version: serde_json::Value,
        }

        // The version comes first, since a later format may have another shape.
        let Versioned { schema_version } =
            serde_json::from_slice(bytes).map_err(ManifestError::Unreadable)?;
        if schema_version != SCHEMA_VERSION {
            return Err(ManifestError::UnknownVersion(schema_version));
        }

        let manifest: Self = serde_json::from_slice(bytes).map_err(ManifestError::Unreadable)?;
        manifest.validate()?;
        Ok(manifest)
    }

    pub fn file(&self, path: &str) -> Option<&ListedFile> {
        let position = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        Some(&self.files[position])
    }

    /// The content digest with its algorithm, as `--digest` takes it.
    pub fn digest(&self) -> String {
        format!("sha256:{}", self.integrity.digest)
    }

    fn validate(&self) -> Result<(), ManifestError> {
        if let Some(fault) = names::name_fault(&self.name) {
            return Err(ManifestError::BadName {
                name: self.name.clone(),
                fault,
            });
        }

        let paths = self.files.iter().map(|file| file.path.as_str());
        if let Some((path, fault)) = names::faults(paths).into_iter().next() {
            return Err(ManifestError::BadPath {
                path: path.to_owned(),
                fault,
            });
        }
        for file in &self.files {
            if is_reserved(&file.path) || !is_sha256(&file.sha256) {
                return Err(ManifestError::InvalidEntry(file.path.clone()));
            }
        }
        if !self
            .files
            .is_sorted_by(|first, second| first.path < second.path)
        {
            return Err(ManifestError::Unsorted);
        }

        if self.integrity.algorithm != "sha256"
            || self.integrity.digest != content_digest(&self.files)
        {
            return Err(ManifestError::WrongDigest);
        }
        Ok(())
    }
}

/// Whether a listed file would overwrite the bundle's own records or the user's data, on any disk.
fn is_reserved(path: &str) -> bool {
    const RESERVED: [&str; 4] = [MANIFEST, SIGNATURE, INSTALL_RECORD, USER_DATA];

    paths::prefixes(&paths::folded(path)).any(|prefix| RESERVED.contains(&prefix))
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    let mut hex = String::with_capacity(64);
    for byte in Sha256::digest(bytes) {
        let _ = write!(hex, "{byte:02x}");
    }
    hex
}

pub fn is_sha256(hex: &str) -> bool {
    hex.len() == 64
        && hex
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// The hash of the lines that `sha256sum` prints for the files.
fn content_digest(files: &[ListedFile]) -> String {
    let mut lines = String::new();
    for file in files {
        let _ = writeln!(lines, "{}  {}", file.sha256, file.path);
    }
    sha256(lines.as_bytes())
}
