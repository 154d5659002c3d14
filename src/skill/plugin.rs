//! The plugin that a skill ships in.

use crate::base::paths;
use crate::hosts::Host;
use crate::hosts::folders::SkillsRoot;
use crate::tree::Place;
use crate::tree::manifests::Manifest;

/// What Claude Code replaces by the folder of a skill's plugin.
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

impl Manifest {
    pub fn host(self) -> &'static Host {
        match self {
            Self::ClaudePlugin | Self::ClaudeMarketplace => Host::claude_code(),
            Self::CodexPlugin | Self::CodexMarketplace => Host::codex(),
        }
    }
}

/// The absolute root of the skill's plugin: the nearest folder that has a `plugin.json`, or that a marketplace names.
pub fn plugin_root(place: &Place) -> Option<&str> {
    let outside = place.outside.as_ref()?;
    let skill = place.absolute.as_deref()?;

    for above in outside.upwards(skill) {
        let declared = outside.declared_in(above);

        let is_listed = |folder: &&str| declared.plugins.contains(*folder);
        if let Some(root) = paths::prefixes(skill).rfind(is_listed) {
            return Some(root);
        }
        if declared.is_claude_plugin || declared.is_codex_plugin {
            return Some(above);
        }
    }
    None
}

/// Whether the files around it are installed together with it.
pub fn ships_in_plugin(place: &Place) -> bool {
    let own = place.absolute.as_deref();
    !is_in_host_folder(place) && plugin_root(place).is_some_and(|root| Some(root) != own)
}

/// Whether it lies in a folder such as `.claude/skills`, where a host loads it without a plugin.
pub fn is_in_host_folder(place: &Place) -> bool {
    SkillsRoot::of(place).is_some_and(|root| root.known_as.is_some())
}
