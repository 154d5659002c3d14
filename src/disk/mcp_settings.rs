//! Whether a project has `skill-lint serve` among its MCP servers.

use super::{folder_path, read_settings};
use crate::base::text::word_offsets;
use crate::hosts::folders::SkillsRoot;
use crate::tree::Place;

/// Where hosts keep a project's servers. Their formats differ, but each names the program and its arguments.
const SETTINGS_FILES: [&str; 7] = [
    ".mcp.json",
    ".codex/config.toml",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".vscode/mcp.json",
    "opencode.json",
    "opencode.jsonc",
];

/// The project is the folder above the host's folder that the skill lies in.
pub fn is_served(place: &Place) -> bool {
    let Some(root) = SkillsRoot::of(place).filter(|root| root.known_as.is_some()) else {
        return false;
    };

    SETTINGS_FILES.iter().any(|name| {
        let file = folder_path(root.project()).join(name);
        read_settings(&file).is_ok_and(|text| {
            text.contains("skill-lint") && word_offsets(&text, "serve").next().is_some()
        })
    })
}
