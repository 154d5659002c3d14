//! The paths under `skills` in a manifest.

use super::manifests::Checker;
use crate::base::paths;
use crate::findings::{Severity, quoted};
use crate::hosts::Host;
use crate::parse::yaml::Node;
use crate::tree::SKILL_FILE;
use crate::tree::outside::PathKind;

impl Checker<'_> {
    /// `plugin` is the absolute folder that the paths of `manifest` start at.
    pub(super) fn skill_entries(&mut self, plugin: &str, manifest: &Node) {
        let Some(skills) = manifest.get("skills") else {
            return;
        };
        let entries = if skills.is_list() {
            skills.items()
        } else {
            std::slice::from_ref(skills)
        };

        for entry in entries {
            // Claude Code refuses any other form, and Codex then looks in `skills`.
            let Some(written) = entry.text().filter(|path| path.starts_with("./")) else {
                continue;
            };
            let path = paths::resolve(plugin, written);
            let Some(fault) = self.fault_of_entry(plugin, &path) else {
                continue;
            };

            let message = format!("{} {fault}.", quoted(written));
            let meant_folder = path.strip_suffix(SKILL_FILE).map(paths::parent);
            let consequence = "will load no skill from it";
            self.report(
                Severity::Warning,
                entry.span,
                &message,
                consequence,
                meant_folder,
            );
        }
    }

    fn fault_of_entry(&self, plugin: &str, path: &str) -> Option<&'static str> {
        if !paths::is_within(plugin, path) {
            return Some("lies outside the plugin");
        }

        match self.files.kind(path) {
            None | Some(PathKind::BrokenLink) => Some("does not exist"),
            Some(PathKind::File) => Some("is a file, and an entry must name a folder"),
            // Codex searches to any depth.
            Some(PathKind::Folder) if self.manifest.host() == Host::codex() => None,
            Some(PathKind::Folder) if path == plugin || self.holds_skill(path) => None,
            Some(PathKind::Folder) => {
                Some("has no `SKILL.md`, and neither has any folder directly inside it")
            }
        }
    }

    fn holds_skill(&self, folder: &str) -> bool {
        let is_skill = |folder: &str| self.files.has(&paths::child(folder, SKILL_FILE));
        if is_skill(folder) {
            return true;
        }

        let names = self.files.names(folder);
        names
            .iter()
            .any(|name| is_skill(&paths::child(folder, name)))
    }
}
