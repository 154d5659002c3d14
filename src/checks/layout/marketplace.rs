//! The entries of a marketplace. A fault in one stops only its own plugin.

use super::manifests::Checker;
use super::shapes::{CLAUDE_ENTRY, CLAUDE_PLUGIN};
use crate::base::paths;
use crate::base::text::Span;
use crate::findings::{Severity, quoted};
use crate::parse::yaml::Node;
use crate::tree::manifests::Manifest;
use crate::tree::outside::PathKind;

/// With `"strict": false`, an entry that has one of these conflicts with any `plugin.json`.
const COMPONENT_KEYS: [&str; 5] = ["skills", "agents", "commands", "hooks", "outputStyles"];

impl Checker<'_> {
    pub(super) fn claude_entries(&mut self, marketplace: &Node) {
        let plugin_root = marketplace
            .get("metadata")
            .and_then(|metadata| metadata.get("pluginRoot")?.text());

        for entry in entries_of(marketplace) {
            let plugin = match entry.get("source") {
                Some(source) => self.local_plugin(source, plugin_root),
                None => None,
            };

            let mut misfits = CLAUDE_PLUGIN.misfits("A plugin's entry", entry);
            if entry.is_map() {
                misfits.extend(CLAUDE_ENTRY.misfits("A plugin's entry", entry));
            }
            for misfit in misfits {
                self.refuse_entry(misfit.span, &misfit.message, plugin.as_deref());
            }

            if let Some(plugin) = &plugin {
                self.skill_entries(plugin, entry);
                self.conflict_with_plugin_json(plugin, entry);
            }
        }
    }

    pub(super) fn codex_entries(&mut self, marketplace: &Node) {
        for entry in entries_of(marketplace) {
            let Some(mut source) = entry.get("source") else {
                continue;
            };
            if source.get("source").and_then(Node::text) == Some("local") {
                source = source.get("path").unwrap_or(source);
            }

            if let Some(plugin) = self.local_plugin(source, None)
                && let Some(name) = entry.get("name")
            {
                self.name_unlike_plugin_json(&plugin, name);
            }
        }
    }

    /// The absolute folder that `source` names, if it is a path and the folder is there.
    fn local_plugin(&mut self, source: &Node, plugin_root: Option<&str>) -> Option<String> {
        let written = source.text()?;
        let shown = quoted(written);

        let folder = if written == "." || written.starts_with("./") {
            paths::resolve(self.root, written)
        } else if let Some(plugin_root) = plugin_root {
            paths::resolve(self.root, &paths::child(plugin_root, written))
        } else {
            let message = format!("The source {shown} must start with `./`.");
            let meant = paths::resolve(self.root, written);
            self.refuse_entry(source.span, &message, Some(&meant));
            return None;
        };

        let fault = if !paths::is_within(self.root, &folder) {
            "lies outside the marketplace"
        } else if self.files.kind(&folder) != Some(PathKind::Folder) {
            "is no folder of the marketplace"
        } else {
            return Some(folder);
        };
        self.refuse_entry(source.span, &format!("The source {shown} {fault}."), None);
        None
    }

    fn conflict_with_plugin_json(&mut self, plugin: &str, entry: &Node) {
        let plugin_json = paths::child(plugin, Manifest::ClaudePlugin.path());

        if let Some(strict) = entry.get("strict")
            && strict.text() == Some("false")
            && let Some(key) = COMPONENT_KEYS.iter().find(|key| entry.get(key).is_some())
            && self.files.has(&plugin_json)
        {
            let message = format!(
                "An entry with `\"strict\": false` and `{key}` conflicts with the plugin's own `plugin.json`."
            );
            let consequence = "will load none of the plugin's skills";
            self.report(
                Severity::Error,
                strict.span,
                &message,
                consequence,
                Some(plugin),
            );
        }
    }

    fn name_unlike_plugin_json(&mut self, plugin: &str, name: &Node) {
        let own = Manifest::CodexPlugin
            .read(self.files, plugin)
            .unwrap_or_default();

        if let Some(own_name) = own["name"].as_str()
            && !own_name.is_empty()
            && name.text() != Some(own_name)
        {
            let message = format!("The plugin's own manifest names it {}.", quoted(own_name));
            self.refuse_entry(name.span, &message, Some(plugin));
        }
    }

    fn refuse_entry(&mut self, span: Span, message: &str, plugin: Option<&str>) {
        let consequence = "will not install this plugin";
        self.report(Severity::Error, span, message, consequence, plugin);
    }
}

fn entries_of(marketplace: &Node) -> &[Node] {
    marketplace.get("plugins").map_or(&[], Node::items)
}
