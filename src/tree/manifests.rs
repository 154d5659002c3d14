//! The manifests of plugins and marketplaces, and what they say of the skills below them.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::outside::Files;
use crate::base::{paths, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manifest {
    ClaudePlugin,
    ClaudeMarketplace,
    CodexPlugin,
    CodexMarketplace,
}

impl Manifest {
    pub const ALL: [Self; 4] = [
        Self::ClaudePlugin,
        Self::ClaudeMarketplace,
        Self::CodexPlugin,
        Self::CodexMarketplace,
    ];

    /// From the root of its plugin or marketplace.
    pub const fn path(self) -> &'static str {
        match self {
            Self::ClaudePlugin => ".claude-plugin/plugin.json",
            Self::ClaudeMarketplace => ".claude-plugin/marketplace.json",
            Self::CodexPlugin => ".codex-plugin/plugin.json",
            Self::CodexMarketplace => ".agents/plugins/marketplace.json",
        }
    }

    /// The manifest in the absolute folder `root`, if it is there and is valid JSON.
    pub fn read(self, files: &dyn Files, root: &str) -> Option<Value> {
        let json = files.text(root, self.path())?;
        serde_json::from_str(text::without_bom(&json)).ok()
    }

    /// The root of the plugin or marketplace, if the absolute `file` is its manifest.
    pub fn root_of(file: &str) -> Option<&str> {
        Self::ALL
            .iter()
            .find_map(|manifest| file.strip_suffix(manifest.path())?.strip_suffix('/'))
    }
}

/// What the manifests in one folder declare.
#[derive(Debug, Default)]
pub struct Declared {
    pub is_claude_plugin: bool,
    pub is_codex_plugin: bool,
    /// Whether Claude Code's `plugin.json`, or an entry of its marketplace, has `skills`.
    pub lists_skills: bool,
    /// The absolute folders that the entries of Claude Code's marketplace have as their sources.
    pub plugins: FxHashSet<String>,
}

impl Declared {
    pub fn read(files: &dyn Files, folder: &str) -> Self {
        let has = |manifest: Manifest| files.has(&paths::child(folder, manifest.path()));
        let read = |manifest: Manifest| manifest.read(files, folder).unwrap_or_default();

        let mut declared = Self {
            is_claude_plugin: has(Manifest::ClaudePlugin),
            is_codex_plugin: has(Manifest::CodexPlugin),
            ..Self::default()
        };
        if declared.is_claude_plugin {
            declared.lists_skills = read(Manifest::ClaudePlugin).get("skills").is_some();
        }

        let marketplace = read(Manifest::ClaudeMarketplace);
        let base = marketplace["metadata"]["pluginRoot"].as_str();
        for entry in marketplace["plugins"].as_array().into_iter().flatten() {
            declared.lists_skills |= entry.get("skills").is_some();

            let source = match (entry["source"].as_str(), base) {
                (Some(source), Some(base)) if !source.starts_with('.') => {
                    paths::child(base, source)
                }
                (Some(source), _) => source.to_owned(),
                (None, _) => continue,
            };
            declared.plugins.insert(paths::resolve(folder, &source));
        }
        declared
    }
}
