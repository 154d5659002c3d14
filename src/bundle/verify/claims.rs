//! What a manifest claims beyond the bytes of files: the name, the version and the executable bits.
//!
//! The digest does not cover the manifest itself, so each claim must agree with a file that it does cover.

use super::{FileStatus, Problem, ProblemCode, Status, stored_bytes};
use crate::bundle::attributes::{ATTRIBUTES, Attributes, is_program};
use crate::bundle::manifest::Manifest;
use crate::findings::quoted;
use crate::skill::SkillFile;
use crate::tree::{SkillTree, is_skill_file};

pub fn problems(tree: &SkillTree, manifest: &Manifest, files: &[FileStatus]) -> Vec<Problem> {
    let mut messages = wrong_modes(tree, manifest);
    if let Some(message) = wrong_identity(tree, manifest, files) {
        messages.push(message);
    }
    if contradicts_attributes(tree, manifest) {
        messages.push(format!(
            "The name or the executable files in its manifest are not those in `{ATTRIBUTES}`."
        ));
    }

    messages
        .into_iter()
        .map(|message| Problem {
            code: ProblemCode::Integrity,
            message,
        })
        .collect()
}

/// A message for each file whose executable bit is not the one in the manifest.
fn wrong_modes(tree: &SkillTree, manifest: &Manifest) -> Vec<String> {
    let is_installed = !tree.place.is_archive;
    // A disk without such bits, as a Windows drive is under WSL, shows every file as executable.
    if is_installed && tree.files().all(|(_, file)| file.executable != Some(false)) {
        return Vec::new();
    }
    // See `Verification::installs_as_executable`.
    let may_follow_content = is_installed && manifest.file(ATTRIBUTES).is_none();

    let mut messages = Vec::new();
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
        messages.push(if is_executable {
            format!("{path} is executable, but was not packed so.")
        } else {
            format!("{path} was packed as executable, but is not.")
        });
    }
    messages
}

/// The name and the version must be those of `SKILL.md`, and an enclosing folder must have that name.
fn wrong_identity(tree: &SkillTree, manifest: &Manifest, files: &[FileStatus]) -> Option<String> {
    let Some(skill_file) = files.iter().find(|file| is_skill_file(&file.path)) else {
        return Some("It has no `SKILL.md`.".to_owned());
    };
    // A damaged file is reported as such.
    if skill_file.status != Status::Verified {
        return None;
    }
    let header = SkillFile::read(tree)?.header;

    if let Some(name) = header.text("name")
        && name != manifest.name
    {
        return Some(mismatch("name", Some(&manifest.name), Some(name)));
    }
    if header.version() != manifest.version.as_deref() {
        return Some(mismatch(
            "version",
            manifest.version.as_deref(),
            header.version(),
        ));
    }

    if tree.place.is_archive
        && let Some(folder) = &tree.place.folder
        && *folder != manifest.name
    {
        return Some(format!(
            "Its folder {} is not named after the skill.",
            quoted(folder)
        ));
    }
    None
}

fn mismatch(field: &str, in_manifest: Option<&str>, in_header: Option<&str>) -> String {
    let describe = |value: Option<&str>| value.map_or("none".to_owned(), quoted);
    format!(
        "The {field} in its manifest is {}, but in `SKILL.md` it is {}.",
        describe(in_manifest),
        describe(in_header)
    )
}

fn contradicts_attributes(tree: &SkillTree, manifest: &Manifest) -> bool {
    let Some(bytes) = stored_bytes(tree, ATTRIBUTES) else {
        return false;
    };
    serde_json::from_slice::<Attributes>(bytes).ok() != Some(Attributes::of(manifest))
}
