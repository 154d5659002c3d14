//! Paths that start at `${CLAUDE_PLUGIN_ROOT}`, and lead to nothing in the plugin.

use std::cell::LazyCell;

use super::suggestions::longest_own_ending;
use super::{one_for_each, weighed};
use crate::base::paths;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::plugin::{PLUGIN_ROOT, is_in_host_folder, plugin_root};
use crate::skill::references::path_forms::{has_file_extension, is_placeholder};
use crate::skill::references::{Evidence, Mention, Sign};

const FROM_PLUGIN_ROOT: i32 = 5;
const ABOUT_PLUGINS: Sign = Sign {
    weight: -9,
    reason: "a skill about plugins names the files of others",
};
const STATE: Sign = Sign {
    weight: -5,
    reason: "the plugin may write such a file itself",
};

pub fn plugin_path(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let place = &skill.tree.place;
    let Some(outside) = &place.outside else {
        return;
    };
    let root = LazyCell::new(|| plugin_root(place));

    for page in &skill.pages {
        let scales = skill.scales(page);
        let mut by_path = Vec::new();

        for mention in &page.mentions {
            let Some(path) = from_plugin_root(&page.text[mention.span.range()]) else {
                continue;
            };
            let Some(root) = *root else { return };
            if is_in_host_folder(place) || outside.files.has(&paths::resolve(root, path)) {
                continue;
            }

            let mut evidence = evidence_of(skill, mention, path);
            scales.weigh_setting(mention, &mut evidence);

            let message = format!("The plugin has no {}.", quoted(path));
            let finding = Finding::new(Rule::MissingFile, page.path, mention.span, message)
                .help("Add the file, or correct the path.")
                .suggest(own_file_meant(skill, root, path).as_deref());
            by_path.push((path, weighed(finding, evidence)));
        }
        findings.extend(one_for_each(by_path));
    }
}

/// The file that follows the variable, if `written` starts with it and stays in the plugin.
fn from_plugin_root(written: &str) -> Option<&str> {
    let after_variable = written
        .strip_prefix(PLUGIN_ROOT)
        .or_else(|| written.strip_prefix("$CLAUDE_PLUGIN_ROOT"))?;
    let path = after_variable.trim_start_matches('"').strip_prefix('/')?;

    let is_one_file = has_file_extension(path) && !is_placeholder(path) && !path.contains(' ');
    if !is_one_file || path.contains("../") {
        return None;
    }
    Some(path)
}

fn evidence_of(skill: &Skill<'_>, mention: &Mention, path: &str) -> Evidence {
    let mut evidence = Evidence::of(FROM_PLUGIN_ROOT);

    let is_code_or_page = paths::has_extension(path, &["md", "py", "sh", "js", "mjs", "ts"]);
    if !mention.origin.is_run() && !is_code_or_page {
        evidence.add(STATE);
    }

    let text = skill.file.as_ref().map_or("", |file| file.text);
    let mut words = skill.name().split('-');
    if text.contains("plugin.json")
        || words.any(|word| matches!(word, "plugin" | "hook" | "hooks" | "command"))
    {
        evidence.add(ABOUT_PLUGINS);
    }
    evidence
}

/// The path from the plugin's `root` to the skill's own file that `path` ends in.
fn own_file_meant(skill: &Skill<'_>, root: &str, path: &str) -> Option<String> {
    let own = longest_own_ending(skill.tree, path)?;
    let folder = paths::relative(root, skill.tree.place.absolute.as_deref()?);
    Some(format!("{PLUGIN_ROOT}/{}", paths::child(&folder, own)))
}
