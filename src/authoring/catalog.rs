//! A list of skills with what each costs a model's context.

use serde::Serialize;

use crate::base::paths;
use crate::base::text::{estimated_tokens, is_unprintable};
use crate::findings::credentials::mask;
use crate::hosts::{Host, Measure};
use crate::parse::yaml::Node;
use crate::skill::SkillFile;
use crate::tree::{SkillTree, is_read_by_rules};

/// A WebSkill `SkillCatalog`, with more members.
#[derive(Serialize)]
pub struct Catalog {
    /// The largest first.
    pub entries: Vec<Entry>,
    pub budgets: Vec<Budget>,
    /// The closest first.
    pub similar: Vec<SimilarPair>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    pub root: String,
    source: &'static str,
    has_scripts: bool,
    has_references: bool,
    has_assets: bool,
    pub tokens: Tokens,
    /// The absolute path of `SKILL.md`.
    #[serde(skip)]
    location: String,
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

#[derive(Serialize)]
pub struct Budget {
    pub target: &'static str,
    pub unit: &'static str,
    pub used: u64,
    pub limit: u64,
}

#[derive(Serialize)]
pub struct SimilarPair {
    /// The roots of the two skills.
    pub skills: [String; 2],
    pub similarity: f64,
}

impl Entry {
    /// `None` if the skill has no description to be listed by.
    pub fn of(tree: &SkillTree) -> Option<Self> {
        let file = SkillFile::read(tree)?;
        let owned = |text: &str| mask(text).into_owned();
        let (name, description) = (
            owned(crate::skill::name_of(tree, Some(&file))),
            owned(file.header.text("description")?),
        );
        let is_read_on_demand =
            |path: &str| path != file.path && is_read_by_rules(path) && !path.starts_with('.');
        let other_bytes: u64 = tree
            .files()
            .filter(|(path, _)| is_read_on_demand(path))
            .map(|(_, file)| file.size)
            .sum();
        let tokens = Tokens {
            listing: estimated_tokens(name.len() + description.len()),
            body: estimated_tokens(file.text.len() - file.header.body),
            files: estimated_tokens(other_bytes as usize),
        };
        let has = |folder: &str| tree.entries_below(folder).next().is_some();
        Some(Self {
            name,
            description,
            version: file.header.version().map(owned),
            license: file.header.text("license").map(owned),
            tags: file
                .header
                .get("tags")
                .map_or(&[][..], Node::items)
                .iter()
                .filter_map(Node::text)
                .map(owned)
                .collect(),
            root: tree.place.root.clone(),
            source: if tree.has(crate::bundle::manifest::INSTALL_RECORD) {
                "installed"
            } else {
                "local"
            },
            has_scripts: has("scripts"),
            has_references: has("references"),
            has_assets: has("assets"),
            tokens,
            location: paths::child(
                tree.place.absolute.as_deref().unwrap_or(&tree.place.root),
                file.path,
            ),
        })
    }
}

impl Tokens {
    pub const fn total(self) -> usize {
        self.listing + self.body + self.files
    }
}

impl Catalog {
    /// `window` is the size of the model's context in tokens.
    pub fn new(mut entries: Vec<Entry>, hosts: &[&'static Host], window: u64) -> Self {
        entries.sort_by(|first, second| {
            second
                .tokens
                .total()
                .cmp(&first.tokens.total())
                .then_with(|| first.root.cmp(&second.root))
        });
        entries.dedup_by(|first, second| first.root == second.root);
        let descriptions: Vec<&str> = entries
            .iter()
            .map(|entry| entry.description.as_str())
            .collect();
        let pair = |(first, second, similarity): (usize, usize, f64)| SimilarPair {
            skills: [first, second].map(|position| entries[position].root.clone()),
            similarity,
        };
        let similar = super::similar::pairs(&descriptions)
            .into_iter()
            .map(pair)
            .collect();
        Self {
            budgets: hosts
                .iter()
                .flat_map(|host| budgets(host, &entries, window))
                .collect(),
            entries,
            similar,
        }
    }

    /// The `<available_skills>` block as skills-ref writes it, in the order of the skills' paths.
    pub fn prompt(&self) -> String {
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_by_key(|entry| &entry.root);
        let block = |entry: &Entry| {
            let elements = [
                ("name", &entry.name),
                ("description", &entry.description),
                ("location", &entry.location),
            ];
            format!(
                "<skill>\n{}</skill>\n",
                elements
                    .map(|(tag, text)| format!("<{tag}>\n{}\n</{tag}>\n", escaped(text)))
                    .concat()
            )
        };
        format!(
            "<available_skills>\n{}</available_skills>\n",
            entries.into_iter().map(block).collect::<String>()
        )
    }
}

fn budgets(host: &'static Host, entries: &[Entry], window: u64) -> Vec<Budget> {
    let longest = host
        .limits
        .get(Measure::Listing)
        .map_or(usize::MAX, |limit| limit.max as usize);
    let listed = || {
        entries.iter().flat_map(|entry| {
            entry
                .name
                .chars()
                .chain(entry.description.chars().take(longest))
        })
    };
    let budget = |(measure, limit): (Measure, &crate::hosts::Limit)| {
        let (unit, used, limit) = match measure {
            Measure::CatalogSkills => ("skills", entries.len(), limit.max),
            Measure::CatalogCharacters => ("characters", listed().count(), limit.max),
            Measure::CatalogPercent => (
                "tokens",
                estimated_tokens(listed().map(char::len_utf8).sum()),
                window.saturating_mul(limit.max) / 100,
            ),
            _ => return None,
        };
        Some(Budget {
            target: host.id,
            unit,
            used: used as u64,
            limit,
        })
    };
    host.limits.iter().filter_map(budget).collect()
}

/// Text that can neither close its element nor hide from a reader.
fn escaped(text: &str) -> String {
    text.chars().fold(
        String::with_capacity(text.len()),
        |mut escaped, character| {
            match character {
                '&' => escaped += "&amp;",
                '<' => escaped += "&lt;",
                '>' => escaped += "&gt;",
                '"' => escaped += "&quot;",
                '\'' => escaped += "&#x27;",
                _ if is_unprintable(character) && !matches!(character, '\n' | '\t') => {
                    escaped.extend(character.escape_default())
                }
                _ => escaped.push(character),
            }
            escaped
        },
    )
}
