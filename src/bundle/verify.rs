//! Whether a bundle or an installed copy holds exactly what its manifest lists.

use ed25519_dalek::VerifyingKey;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::attributes::{ATTRIBUTES, Attributes, is_program};
use super::manifest::{
    INSTALL_RECORD, ListedFile, MANIFEST, Manifest, SIGNATURE, is_sha256, sha256,
};
use super::signature;
use crate::base::{parallel, paths};
use crate::findings::quoted;
use crate::skill::SkillFile;
use crate::tree::exclusions::USER_DATA;
use crate::tree::{Entry, SkillTree};

/// What the caller trusts.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    /// In hexadecimal.
    pub digest: Option<String>,
    pub key: Option<VerifyingKey>,
}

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

/// A fault of the whole, with a stable code.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
}

impl Pins {
    /// Reads `sha256:HEX`.
    pub fn parse_digest(text: &str) -> Result<String, String> {
        let hex = text
            .trim()
            .strip_prefix("sha256:")
            .map(str::to_ascii_lowercase)
            .filter(|hex| is_sha256(hex));
        hex.ok_or_else(|| "a digest is `sha256:` and 64 hexadecimal digits".to_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.digest.is_none() && self.key.is_none()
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

/// Every file of `tree` must have been read. An error completes "The bundle is refused:".
pub fn verify(tree: &SkillTree, pins: &Pins) -> Result<Verification, String> {
    let manifest_bytes = stored(tree, MANIFEST).ok_or_else(|| {
        format!("it has no `{MANIFEST}`, so it was not made by `skill-lint pack`")
    })?;
    let manifest = Manifest::parse(manifest_bytes)?;
    let status = |listed: &ListedFile| {
        let status = match stored(tree, &listed.path) {
            Some(bytes) if bytes.len() as u64 == listed.size && sha256(bytes) == listed.sha256 => {
                Status::Verified
            }
            _ if tree.entry(&listed.path).is_some() => Status::Modified,
            _ => Status::Missing,
        };
        FileStatus {
            path: listed.path.clone(),
            status,
        }
    };
    let mut files = parallel::map_if_large(
        manifest.files.iter().collect(),
        |listed| listed.size.min(crate::base::limits::SKILL_BYTES),
        status,
    );
    let listed: FxHashSet<&str> = manifest
        .files
        .iter()
        .map(|file| file.path.as_str())
        .chain([MANIFEST, SIGNATURE])
        .collect();
    let is_users = |path: &str| {
        !tree.place.is_archive
            && (path == INSTALL_RECORD
                || path == USER_DATA
                || paths::below(USER_DATA, path).is_some())
    };
    let unlisted = tree.entries().filter(|(path, entry)| {
        !matches!(entry, Entry::Folder) && !listed.contains(path) && !is_users(path)
    });
    files.extend(unlisted.map(|(path, _)| FileStatus {
        path: path.to_owned(),
        status: Status::Unlisted,
    }));
    files.sort_by(|first, second| first.path.cmp(&second.path));

    let signature = stored(tree, SIGNATURE);
    let mut faults = mode_faults(tree, &manifest);
    faults.extend(identity_fault(tree, &manifest, &files));
    faults.extend(attributes_fault(tree, &manifest));
    let mut problems: Vec<Problem> = faults
        .into_iter()
        .map(|message| Problem {
            code: "integrity",
            message,
        })
        .collect();
    if let Some(wanted) = pins
        .digest
        .as_ref()
        .filter(|&wanted| *wanted != manifest.integrity.digest)
    {
        problems.push(Problem {
            code: "digest-mismatch",
            message: format!("Its digest is {}, not sha256:{wanted}.", manifest.digest()),
        });
    }
    problems.extend(pins.key.as_ref().and_then(|key| match signature {
        None => Some(Problem {
            code: "unsigned",
            message: "It is not signed, but a key was given.".to_owned(),
        }),
        Some(signature) if signature::is_signed_by(key, manifest_bytes, signature) => None,
        Some(_) => Some(Problem {
            code: "bad-signature",
            message:
                "Its signature was not made with this key, or its manifest was changed.".to_owned(),
        }),
    }));
    if tree.entry(SIGNATURE).is_some()
        && signature.is_none_or(|bytes| bytes.len() != ed25519_dalek::SIGNATURE_LENGTH)
        && pins.key.is_none()
    {
        problems.push(Problem {
            code: "bad-signature",
            message: format!("`{SIGNATURE}` is no Ed25519 signature."),
        });
    }
    let ok = problems.is_empty() && files.iter().all(|file| file.status == Status::Verified);

    let modes_escape_pin =
        pins.digest.is_some() && pins.key.is_none() && manifest.file(ATTRIBUTES).is_none();
    let name_escapes_pin = modes_escape_pin
        && SkillFile::read(tree).is_none_or(|file| file.header.text("name").is_none());
    Ok(Verification {
        ok,
        manifest,
        signed: signature.is_some(),
        files,
        problems,
        modes_escape_pin,
        name_escapes_pin,
    })
}

/// The files whose executable bit is not the one in the manifest.
fn mode_faults(tree: &SkillTree, manifest: &Manifest) -> Vec<String> {
    let is_installed = !tree.place.is_archive;
    // A disk without such bits, as a Windows drive is under WSL, shows every file as executable.
    if is_installed && tree.files().all(|(_, file)| file.executable != Some(false)) {
        return Vec::new();
    }
    let may_follow_content = is_installed && manifest.file(ATTRIBUTES).is_none();

    let mut faults = Vec::new();
    for listed in &manifest.files {
        let Some(file) = tree.file(&listed.path) else {
            continue;
        };
        let is_executable = file.executable == Some(true);
        let follows_content =
            is_executable == is_program(&listed.path, file.bytes().unwrap_or_default());
        if is_executable == listed.executable || (may_follow_content && follows_content) {
            continue;
        }

        let path = quoted(&listed.path);
        faults.push(if is_executable {
            format!("{path} is executable, but was not packed so.")
        } else {
            format!("{path} was packed as executable, but is not.")
        });
    }
    faults
}

fn attributes_fault(tree: &SkillTree, manifest: &Manifest) -> Option<String> {
    let stated = serde_json::from_slice::<Attributes>(stored(tree, ATTRIBUTES)?);
    if stated.is_ok_and(|stated| stated == Attributes::of(manifest)) {
        return None;
    }
    Some(format!(
        "The name or the executable files in its manifest are not those in `{ATTRIBUTES}`."
    ))
}

/// The bytes of a regular file. A symlink is never one.
fn stored<'a>(tree: &'a SkillTree, path: &str) -> Option<&'a [u8]> {
    if let Entry::File(file) = tree.entry(path)? {
        file.bytes()
    } else {
        None
    }
}

/// The digest does not cover the manifest's name and version, so they must be those of `SKILL.md`.
fn identity_fault(tree: &SkillTree, manifest: &Manifest, files: &[FileStatus]) -> Option<String> {
    let Some(main) = files
        .iter()
        .find(|file| crate::tree::is_skill_file(&file.path))
    else {
        return Some("It has no `SKILL.md`.".to_owned());
    };
    let file = SkillFile::read(tree).filter(|_| main.status == Status::Verified)?;
    let differs = |what: &str, listed: Option<&str>, stated: Option<&str>| {
        let show = |value: Option<&str>| value.map_or_else(|| "none".to_owned(), quoted);
        (listed != stated).then(|| {
            format!(
                "The {what} in its manifest is {}, but in `SKILL.md` it is {}.",
                show(listed),
                show(stated)
            )
        })
    };
    let name = Some(manifest.name.as_str());
    let enclosing = tree
        .place
        .folder
        .as_deref()
        .filter(|&folder| tree.place.is_archive && folder != manifest.name);
    (differs("name", name, file.header.text("name").or(name)).or_else(|| {
        differs(
            "version",
            manifest.version.as_deref(),
            file.header.version(),
        )
    }))
    .or_else(|| {
        enclosing.map(|folder| {
            format!(
                "Its folder {} is not named after the skill.",
                quoted(folder)
            )
        })
    })
}
