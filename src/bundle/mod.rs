//! The bundle format: bytes in, bytes out. `docs/bundles.md` specifies it.

pub mod archive;
pub mod attributes;
pub mod contents;
pub mod index;
pub mod manifest;
pub mod names;
pub mod signature;
pub mod tools;
pub mod verify;

use std::collections::BTreeMap;

use self::manifest::Manifest;
use crate::tree::File;

pub struct Bundle {
    pub manifest: Manifest,
    pub description: String,
    /// Every file of the archive, by its path inside the skill.
    pub files: BTreeMap<String, File>,
    /// Whether the archive has one folder around them.
    pub is_enclosed: bool,
    /// The largest zip that the skill's targets take.
    pub most_zip_bytes: Option<u64>,
}

impl Bundle {
    /// The size of all files, unpacked.
    pub fn total_bytes(&self) -> u64 {
        self.files.values().map(|file| file.size).sum()
    }
}
