//! `manifest.json` and the content digest.

use std::fmt::Write as _;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::names;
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
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(rename = "schemaVersion")]
            version: serde_json::Value,
        }
        let unreadable = |error: serde_json::Error| format!("its manifest cannot be read: {error}");
        let Versioned { version } = serde_json::from_slice(bytes).map_err(unreadable)?;
        if version != SCHEMA_VERSION {
            return Err(format!(
                "its manifest has the schemaVersion {}, and this version of skill-lint reads {SCHEMA_VERSION}",
                quoted(&version.to_string())
            ));
        }
        let manifest: Self = serde_json::from_slice(bytes).map_err(unreadable)?;
        manifest
            .fault()
            .map_or(Ok(manifest), |fault| Err(format!("its manifest {fault}")))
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

    fn fault(&self) -> Option<String> {
        let is_reserved = |path: &str| {
            [MANIFEST, SIGNATURE, INSTALL_RECORD, USER_DATA]
                .iter()
                .any(|reserved| {
                    paths::prefixes(&paths::folded(path)).any(|prefix| prefix == *reserved)
                })
        };
        if let Some(fault) = names::name_fault(&self.name) {
            return Some(format!(
                "has the name {}, which {fault}",
                quoted(&self.name)
            ));
        }
        if let Some((path, fault)) = names::faults(self.files.iter().map(|file| file.path.as_str()))
            .into_iter()
            .next()
        {
            return Some(format!("lists {}, which {fault}", quoted(path)));
        }
        if let Some(file) = self
            .files
            .iter()
            .find(|file| is_reserved(&file.path) || !is_sha256(&file.sha256))
        {
            return Some(format!("has an invalid entry for {}", quoted(&file.path)));
        }
        if !self
            .files
            .is_sorted_by(|first, second| first.path < second.path)
        {
            return Some("does not list its files once each and in order".to_owned());
        }
        (self.integrity.algorithm != "sha256"
            || self.integrity.digest != content_digest(&self.files))
        .then(|| "has a digest that is not the SHA-256 of its list of files".to_owned())
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

pub fn is_sha256(hex: &str) -> bool {
    hex.len() == 64
        && hex
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// The hash of the lines that `sha256sum` prints for the files.
fn content_digest(files: &[ListedFile]) -> String {
    sha256(
        files
            .iter()
            .flat_map(|file| [&file.sha256, "  ", &file.path, "\n"])
            .collect::<String>()
            .as_bytes(),
    )
}
