//! Whether a bundle or an installed copy holds exactly what its manifest lists.

mod claims;
mod pins;

use rustc_hash::FxHashSet;
use serde::Serialize;

#[cfg(any(target_family = "wasm", test))]
pub use self::pins::InvalidDigest;
pub use self::pins::Pins;
use super::attributes::{ATTRIBUTES, is_program};
use super::manifest::{
    INSTALL_RECORD, ListedFile, MANIFEST, Manifest, ManifestError, SIGNATURE, sha256,
};
use crate::base::{limits, parallel, paths};
use crate::skill::SkillFile;
use crate::tree::exclusions::USER_DATA;
use crate::tree::{Entry, SkillTree};

#[derive(Debug, Serialize)]
pub struct Verification {
    pub ok: bool,
    pub manifest: Manifest,
    /// Whether it has a signature, which says nothing until a key is given.
    pub signed: bool,
    pub files: Vec<FileStatus>,
    pub problems: Vec<Problem>,
    /// Whether a digest is the only pin of a bundle without attributes, so that anyone could have set the bits.
    #[serde(skip)]
    modes_escape_pin: bool,
    /// Whether that is so, and `SKILL.md` states no name either.
    #[serde(skip)]
    pub name_escapes_pin: bool,
}

#[derive(Debug, Serialize)]
pub struct FileStatus {
    pub path: String,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Verified,
    Modified,
    Missing,
    Unlisted,
}

/// A fault that is not about one file's bytes.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemCode {
    Integrity,
    DigestMismatch,
    Unsigned,
    BadSignature,
}

/// Every file of `tree` must have been read.
pub fn verify(tree: &SkillTree, pins: &Pins) -> Result<Verification, ManifestError> {
    let manifest_bytes = stored_bytes(tree, MANIFEST).ok_or(ManifestError::Absent)?;
    let manifest = Manifest::parse(manifest_bytes)?;

    let mut files = listed_files(tree, &manifest);
    files.extend(unlisted_files(tree, &manifest));
    files.sort_by(|first, second| first.path.cmp(&second.path));

    let mut problems = claims::problems(tree, &manifest, &files);
    problems.extend(pins.problems(tree, &manifest, manifest_bytes));

    let is_digest_only = pins.digest.is_some() && pins.key.is_none();
    let modes_escape_pin = is_digest_only && manifest.file(ATTRIBUTES).is_none();

    Ok(Verification {
        ok: problems.is_empty() && files.iter().all(|file| file.status == Status::Verified),
        signed: stored_bytes(tree, SIGNATURE).is_some(),
        name_escapes_pin: modes_escape_pin && !states_a_name(tree),
        modes_escape_pin,
        manifest,
        files,
        problems,
    })
}

fn listed_files(tree: &SkillTree, manifest: &Manifest) -> Vec<FileStatus> {
    // The sizes are a stranger's word, and their sum must not overflow.
    let size = |listed: &&ListedFile| listed.size.min(limits::SKILL_BYTES);
    let status = |listed: &ListedFile| FileStatus {
        path: listed.path.clone(),
        status: status_of(tree, listed),
    };

    parallel::map_if_large(manifest.files.iter().collect(), size, status)
}

fn status_of(tree: &SkillTree, listed: &ListedFile) -> Status {
    if tree.entry(&listed.path).is_none() {
        return Status::Missing;
    }
    match stored_bytes(tree, &listed.path) {
        Some(bytes) if bytes.len() as u64 == listed.size && sha256(bytes) == listed.sha256 => {
            Status::Verified
        }
        _ => Status::Modified,
    }
}

fn unlisted_files(tree: &SkillTree, manifest: &Manifest) -> Vec<FileStatus> {
    let mut expected: FxHashSet<&str> = manifest
        .files
        .iter()
        .map(|file| file.path.as_str())
        .collect();
    expected.extend([MANIFEST, SIGNATURE]);

    let mut unlisted = Vec::new();
    for (path, entry) in tree.entries() {
        if matches!(entry, Entry::Folder) || expected.contains(path) {
            continue;
        }
        if !tree.place.is_archive && is_added_after_packing(path) {
            continue;
        }
        unlisted.push(FileStatus {
            path: path.to_owned(),
            status: Status::Unlisted,
        });
    }
    unlisted
}

fn is_added_after_packing(path: &str) -> bool {
    path == INSTALL_RECORD || path == USER_DATA || paths::below(USER_DATA, path).is_some()
}

fn states_a_name(tree: &SkillTree) -> bool {
    SkillFile::read(tree).is_some_and(|file| file.header.text("name").is_some())
}

/// The bytes of a regular file. A symlink is never one.
fn stored_bytes<'a>(tree: &'a SkillTree, path: &str) -> Option<&'a [u8]> {
    match tree.entry(path)? {
        Entry::File(file) => file.bytes(),
        _ => None,
    }
}

impl Verification {
    /// Whether an installer makes the file at `path` executable.
    pub fn installs_as_executable(&self, path: &str, content: &[u8]) -> bool {
        let Some(listed) = self.manifest.file(path) else {
            return false;
        };
        if self.modes_escape_pin {
            is_program(path, content)
        } else {
            listed.executable
        }
    }
}

impl Status {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Modified => "modified",
            Self::Missing => "missing",
            Self::Unlisted => "unlisted",
        }
    }
}
