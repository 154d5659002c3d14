//! The discovery index, `/.well-known/agent-skills/index.json`, version 0.2.0.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Bundle, names};
use crate::base::limits::MIB;
use crate::base::paths;
use crate::parse::header::Header;
use crate::parse::yaml::Kind;
use crate::tree::SKILL_FILE;
use crate::tree::exclusions;

// The npm client `skills` 1.7.4 drops an entry past one of these limits without a word.
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;
const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 50 * MIB;

#[derive(Deserialize, Serialize)]
pub struct Index {
    #[serde(rename = "$schema")]
    schema: String,
    pub skills: Vec<IndexEntry>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexEntry {
    pub name: String,
    description: String,
    #[serde(rename = "type")]
    kind: ArtifactKind,
    /// The artifact's path from the index's folder.
    pub url: String,
    /// Of the artifact's own bytes, unlike every other digest here.
    pub digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The versions that were published before, latest first. They have no such list themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_versions: Vec<IndexEntry>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum ArtifactKind {
    SkillMd,
    Archive,
}

/// Why a client would not install a skill from an index.
#[derive(Debug)]
pub enum Unlistable {
    EnclosingFolder,
    Name,
    Header,
    LongDescription(usize),
    TooLarge,
}

impl Index {
    /// `None` unless it is an index as `pack` writes them, with each artifact beside it under the skill's name.
    pub fn parse_own(bytes: &[u8]) -> Option<Self> {
        let index: Self = serde_json::from_slice(bytes).ok()?;

        let is_own = |entry: &IndexEntry| {
            names::escape_fault(&entry.url).is_none()
                && entry.url == relative_url(&entry.name, entry.version.as_deref(), entry.kind)
        };
        let has_only_own = index
            .skills
            .iter()
            .flat_map(IndexEntry::releases)
            .all(is_own);
        if has_only_own { Some(index) } else { None }
    }

    pub fn new(mut skills: Vec<IndexEntry>) -> Self {
        skills.sort_by(|first, second| first.name.cmp(&second.name));
        Self {
            schema: "https://schemas.agentskills.io/discovery/0.2.0/schema.json".to_owned(),
            skills,
        }
    }
}

impl IndexEntry {
    pub fn new(bundle: &Bundle, artifact_sha256: &str) -> Self {
        Self {
            name: bundle.manifest.name.clone(),
            description: bundle.description.clone(),
            kind: kind_of(bundle),
            url: artifact_path(bundle),
            digest: format!("sha256:{artifact_sha256}"),
            version: bundle.manifest.version.clone(),
            other_versions: Vec::new(),
        }
    }

    /// This entry, and then its other versions.
    pub fn releases(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.other_versions)
    }

    /// Lists the artifacts of `earlier` too, so that a user can go back to one.
    pub fn keep_releases_of(&mut self, earlier: &Self) {
        // Without a version on either side, each artifact replaces the last.
        let is_replaced = |release: &Self| release.version == self.version;
        let kept = earlier.releases().filter(|release| !is_replaced(release));

        self.other_versions = kept
            .map(|release| Self {
                other_versions: Vec::new(),
                ..release.clone()
            })
            .collect();
    }
}

fn kind_of(bundle: &Bundle) -> ArtifactKind {
    if lone_file(bundle).is_some() {
        ArtifactKind::SkillMd
    } else {
        ArtifactKind::Archive
    }
}

/// The bytes of `SKILL.md`, if that is the author's only file and the bundle is not signed.
pub fn lone_file(bundle: &Bundle) -> Option<&[u8]> {
    let is_signed = bundle.files.contains_key(super::manifest::SIGNATURE);
    let own_files = bundle
        .files
        .keys()
        .filter(|path| paths::below(exclusions::GENERATED, path).is_none());
    if is_signed || own_files.count() > 1 {
        return None;
    }
    bundle.files.get(SKILL_FILE)?.bytes()
}

/// Where the artifact lies, from the index's folder.
pub fn artifact_path(bundle: &Bundle) -> String {
    let manifest = &bundle.manifest;
    relative_url(&manifest.name, manifest.version.as_deref(), kind_of(bundle))
}

fn relative_url(name: &str, version: Option<&str>, kind: ArtifactKind) -> String {
    // A version may be any text. The `v` keeps it from being `..` or a name that Windows reserves.
    let is_plain = |character: char| character.is_ascii_alphanumeric() || ".-".contains(character);
    let folder = version.map(|version| {
        let plain = version
            .trim_start_matches('v')
            .replace(|character| !is_plain(character), "_");
        format!("{name}/v{}", plain.trim_end_matches('.'))
    });

    match (folder, kind) {
        (Some(folder), ArtifactKind::SkillMd) => format!("{folder}/{SKILL_FILE}"),
        (Some(folder), ArtifactKind::Archive) => format!("{folder}/{name}.zip"),
        (None, ArtifactKind::SkillMd) => format!("{name}/{SKILL_FILE}"),
        (None, ArtifactKind::Archive) => format!("{name}.zip"),
    }
}

pub fn require_listable(bundle: &Bundle) -> Result<(), Unlistable> {
    if bundle.is_enclosed {
        return Err(Unlistable::EnclosingFolder);
    }

    if !is_listable_name(&bundle.manifest.name) {
        return Err(Unlistable::Name);
    }

    let text = bundle
        .files
        .get(SKILL_FILE)
        .and_then(|file| file.text())
        .unwrap_or_default();
    if !has_strict_header(text) {
        return Err(Unlistable::Header);
    }

    let description_length = bundle.description.encode_utf16().count();
    if description_length > LONGEST_DESCRIPTION {
        return Err(Unlistable::LongDescription(description_length));
    }

    if bundle.files.len() > MOST_FILES || bundle.total_bytes() > MOST_BYTES {
        return Err(Unlistable::TooLarge);
    }
    Ok(())
}

fn is_listable_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    name.len() <= LONGEST_NAME && name.split('-').all(is_word)
}

/// The client reads the header again, and forgives less than the hosts do.
fn has_strict_header(text: &str) -> bool {
    let header = Header::parse(text);
    let is_string = |key: &str| {
        header.text(key).is_some() && header.get(key).is_some_and(|node| node.is(Kind::String))
    };

    let mut keys = rustc_hash::FxHashSet::default();
    let has_unique_keys = header.fields.iter().all(|field| keys.insert(&field.key));

    header.fence_faults.is_empty()
        && header.yaml_faults.is_empty()
        && has_unique_keys
        && is_string("name")
        && is_string("description")
}

impl fmt::Display for Unlistable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EnclosingFolder => write!(
                formatter,
                "the archives of an index have no enclosing folder, which an upload target needs; pack for each apart"
            ),
            Self::Name => {
                write!(
                    formatter,
                    "an index takes only names of up to {LONGEST_NAME} of a to z, digits and hyphens"
                )
            }
            Self::Header => write!(
                formatter,
                "clients of an index need a header of valid YAML between two `---` lines, with `name` and `description` as text"
            ),
            Self::LongDescription(length) => write!(
                formatter,
                "its description has {length} UTF-16 units, and clients of an index drop one of more than {LONGEST_DESCRIPTION}"
            ),
            Self::TooLarge => write!(
                formatter,
                "clients of an index drop a skill of more than {MOST_FILES} files or {} MiB",
                MOST_BYTES / MIB
            ),
        }
    }
}

impl std::error::Error for Unlistable {}
