//! Adds the generated files, the manifest and the signature to the author's files.

use std::collections::BTreeMap;

use ed25519_dalek::SigningKey;

use super::compile;
use crate::base::parallel;
use crate::bundle::attributes::{ATTRIBUTES, Attributes};
use crate::bundle::manifest::{ListedFile, MANIFEST, Manifest, SIGNATURE, sha256};
use crate::bundle::tools::Scripts;
use crate::bundle::{Bundle, signature, tools};
use crate::hosts::Measure;
use crate::report::json_text;
use crate::skill::Skill;
use crate::tree::File;

pub fn assemble(
    skill: &Skill<'_>,
    mut files: BTreeMap<String, File>,
    key: Option<&SigningKey>,
    scripts: Scripts,
) -> Bundle {
    if scripts == Scripts::Compiled {
        compile::move_sources(skill, &mut files);
    }

    let mut attributes = Attributes {
        name: skill.name().to_owned(),
        executable: Vec::new(),
    };
    for (path, file) in &mut files {
        file.executable = Some(file.is_executable());
        if file.is_executable() {
            attributes.executable.push(path.clone());
        }
    }

    files.insert(ATTRIBUTES.to_owned(), generated(json_text(&attributes)));
    for (path, bytes) in tools::generate(skill, scripts) {
        files.insert(path, generated(bytes));
    }

    let header = skill.header();
    let version = header.and_then(|header| header.version());
    let manifest = Manifest::new(skill.name(), version, list(&files));

    let manifest_text = json_text(&manifest);
    if let Some(key) = key {
        files.insert(
            SIGNATURE.to_owned(),
            generated(signature::sign(key, manifest_text.as_bytes())),
        );
    }
    files.insert(MANIFEST.to_owned(), generated(manifest_text));

    let hosts = &skill.targets.hosts;
    let zip_limits = hosts
        .iter()
        .filter_map(|host| host.limits.get(Measure::ZipBytes));
    Bundle {
        manifest,
        description: header
            .and_then(|header| header.text("description"))
            .unwrap_or_default()
            .to_owned(),
        files,
        is_enclosed: hosts.iter().any(|host| host.enclosing_folder),
        most_zip_bytes: zip_limits.map(|limit| limit.max).min(),
    }
}

fn generated(content: impl Into<Vec<u8>>) -> File {
    File::new(content.into(), Some(false))
}

fn list(files: &BTreeMap<String, File>) -> Vec<ListedFile> {
    let list_one = |(path, file): (&String, &File)| ListedFile {
        path: path.clone(),
        size: file.size,
        sha256: sha256(file.bytes().unwrap_or_default()),
        executable: file.is_executable(),
    };
    parallel::map_if_large(files.iter().collect(), |(_, file)| file.size, list_one)
}
