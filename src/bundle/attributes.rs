//! `attributes.json`: the skill's name and its executable files.
//!
//! The content digest covers only paths and bytes. As a listed file, this one brings the rest under it.

use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::base::paths;

pub const ATTRIBUTES: &str = ".skill-bundle/attributes.json";

#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct Attributes {
    pub name: String,
    /// Paths, in the manifest's order.
    pub executable: Vec<String>,
}

impl Attributes {
    /// What a manifest claims.
    pub fn of(manifest: &Manifest) -> Self {
        let executable = manifest.files.iter().filter(|file| file.executable);
        Self {
            name: manifest.name.clone(),
            executable: executable.map(|file| file.path.clone()).collect(),
        }
    }
}

/// Whether a file can be run as a program. This decides the executable bit where a digest is the only pin of a
/// bundle without attributes, since nothing but the content can be trusted there.
pub fn is_program(path: &str, content: &[u8]) -> bool {
    const SHEBANG: &[u8] = b"#!";
    const ELF: &[u8] = b"\x7fELF";
    const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
    const MACH_O_UNIVERSAL: &[u8] = b"\xca\xfe\xba\xbe";

    // A shell runs a script without a `#!` line itself.
    paths::extension(path) == "sh"
        || [SHEBANG, ELF, MACH_O, MACH_O_UNIVERSAL]
            .iter()
            .any(|start| content.starts_with(start))
}
