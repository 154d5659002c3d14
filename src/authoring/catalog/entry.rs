//! One skill in a catalog.

use serde::Serialize;

use crate::base::paths;
use crate::base::text::estimated_tokens;
use crate::bundle::manifest::INSTALL_RECORD;
use crate::findings::credentials::mask_lines;
use crate::parse::header::Header;
use crate::parse::yaml::Node;
use crate::skill::{SkillFile, name_of};
use crate::tree::{SkillTree, is_read_by_rules};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    pub(super) description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    pub root: String,
    source: Source,
    has_scripts: bool,
    has_references: bool,
    has_assets: bool,
    pub tokens: Tokens,
    /// The absolute path of `SKILL.md`.
    #[serde(skip)]
    pub(super) location: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    /// It was unpacked from a bundle.
    Installed,
    Local,
}

/// Estimates for the three steps in which a host loads a skill.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tokens {
    /// The name and description, always in the context.
    pub listing: usize,
    /// Loaded when the skill is used.
    pub body: usize,
    /// The other text files, read on demand.
    pub files: usize,
}

impl Entry {
    /// `None` if the skill has no description to be listed by.
    pub fn of(tree: &SkillTree) -> Option<Self> {
        let file = SkillFile::read(tree)?;
        let header = &file.header;
        let name = masked(name_of(tree, Some(&file)));
        let description = masked(header.text("description")?);

        let tokens = Tokens {
            listing: estimated_tokens(name.len() + description.len()),
            body: estimated_tokens(file.text.len() - header.body),
            files: estimated_tokens(bytes_read_on_demand(tree, file.path)),
        };
        let source = if tree.has(INSTALL_RECORD) {
            Source::Installed
        } else {
            Source::Local
        };
        let folder = tree.place.absolute.as_deref().unwrap_or(&tree.place.root);
        let has_entries_in = |folder: &str| tree.entries_below(folder).next().is_some();

        Some(Self {
            name,
            description,
            version: header.version().map(masked),
            license: header.text("license").map(masked),
            tags: tags(header),
            root: tree.place.root.clone(),
            source,
            has_scripts: has_entries_in("scripts"),
            has_references: has_entries_in("references"),
            has_assets: has_entries_in("assets"),
            tokens,
            location: paths::child(folder, file.path),
        })
    }
}

impl Tokens {
    pub const fn total(self) -> usize {
        self.listing + self.body + self.files
    }
}

/// The size of the skill's text files, apart from `skill_file` and hidden ones.
fn bytes_read_on_demand(tree: &SkillTree, skill_file: &str) -> usize {
    let mut bytes = 0;
    for (path, file) in tree.files() {
        if path != skill_file && !path.starts_with('.') && is_read_by_rules(path) {
            bytes += file.size;
        }
    }
    bytes as usize
}

fn tags(header: &Header) -> Vec<String> {
    let Some(list) = header.get("tags") else {
        return Vec::new();
    };
    list.items()
        .iter()
        .filter_map(Node::text)
        .map(masked)
        .collect()
}

fn masked(text: &str) -> String {
    mask_lines(text).into_owned()
}
