//! What the rules across skills and the report need to know of a skill, without its text.

use super::{Skill, SkillFile, extension};
use crate::base::paths;
use crate::base::text::Unit;
use crate::config::Settings;
use crate::findings::location::{Location, Locator};
use crate::findings::sanitize;
use crate::hosts::Host;
use crate::parse::yaml::Node;
use crate::tree::Place;
use crate::tree::manifests::Manifest;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub name: String,
    pub place: Place,
    pub targets: Vec<&'static str>,
    /// Why it has these targets.
    pub reason: String,
    /// The `name` in its header, unless every target goes by the folder's name instead.
    pub declared_name: Option<LocatedName>,
    pub dependencies: Vec<LocatedName>,
    /// Whether its own folder is the root of a plugin or a marketplace.
    pub holds_manifest: bool,
    /// What a user types after `@` to pick an extension skill.
    pub aliases: Vec<LocatedName>,
}

/// A name, dependency or alias, and where the skill states it.
#[derive(Clone, Debug)]
pub struct LocatedName {
    pub text: String,
    /// Inside the skill.
    pub path: String,
    pub location: Location,
}

impl Summary {
    pub fn of(skill: &Skill<'_>, settings: &Settings) -> Self {
        let mut summary = Self {
            name: sanitize(skill.name()),
            place: Place {
                outer_ignores: Vec::new(),
                ..skill.tree.place.clone()
            },
            targets: skill.targets.ids(),
            reason: sanitize(&skill.targets.reason),
            declared_name: None,
            dependencies: Vec::new(),
            holds_manifest: Manifest::ALL
                .iter()
                .any(|manifest| skill.tree.entry(manifest.path()).is_some()),
            aliases: Vec::new(),
        };

        if let Some(file) = &skill.file {
            let mut locator = Locator::new(&file.text[..file.header.body], settings.columns);
            summary.declared_name = declared_name(file, &skill.targets.hosts, &mut locator);
            summary.dependencies = dependencies(file, &mut locator);
        } else if skill.targets.has(Host::opentiny()) {
            summary.aliases = aliases(skill, settings.columns);
        }
        summary
    }

    /// For findings about a folder that is no skill, such as the root of a plugin.
    pub fn of_folder(place: Place, host: &'static Host) -> Self {
        let absolute = place.absolute.as_deref().unwrap_or_default();

        Self {
            name: sanitize(paths::file_name(absolute)),
            targets: vec![host.id],
            place,
            ..Self::default()
        }
    }

    /// The absolute folder that holds it and its siblings. A skill in a bundle has none.
    pub fn parent(&self) -> Option<&str> {
        self.place.absolute.as_deref().map(paths::parent)
    }

    /// Whether its findings depend on the skills beside it.
    pub fn depends_on_neighbours(&self) -> bool {
        !self.aliases.is_empty() || self.has_webskill_dependencies()
    }

    /// Other hosts ignore the `dependencies` key.
    pub fn has_webskill_dependencies(&self) -> bool {
        !self.dependencies.is_empty() && self.targets.contains(&Host::webskill().id)
    }
}

impl LocatedName {
    fn new(text: &str, path: &str, location: Location) -> Self {
        Self {
            text: text.trim().to_owned(),
            path: path.to_owned(),
            location,
        }
    }
}

fn declared_name(
    file: &SkillFile<'_>,
    hosts: &[&Host],
    locator: &mut Locator<'_>,
) -> Option<LocatedName> {
    if hosts.iter().all(|host| host.named_after_folder) {
        return None;
    }
    name_in_header(file, file.header.get("name")?, locator)
}

fn dependencies(file: &SkillFile<'_>, locator: &mut Locator<'_>) -> Vec<LocatedName> {
    let Some(list) = file.header.get("dependencies") else {
        return Vec::new();
    };

    list.items()
        .iter()
        .filter_map(|item| name_in_header(file, item, locator))
        .collect()
}

fn name_in_header(
    file: &SkillFile<'_>,
    node: &Node,
    locator: &mut Locator<'_>,
) -> Option<LocatedName> {
    let text = node.text()?;
    Some(LocatedName::new(text, file.path, locator.locate(node.span)))
}

/// The `label` and `aliases` in the `meta.ts` of an extension skill.
fn aliases(skill: &Skill<'_>, columns: Unit) -> Vec<LocatedName> {
    let Some(Ok(meta)) = extension::default_export(&skill.program, extension::META) else {
        return Vec::new();
    };

    let mut values = Vec::new();
    if let Some((_, label)) = meta.entry("label") {
        values.push(label);
    }
    if let Some((_, list)) = meta.entry("aliases") {
        values.extend(list.children());
    }

    let script = meta.site.script;
    let mut locator = Locator::new(&script.text, columns);
    let mut aliases = Vec::new();
    for value in values {
        // The span of an imported alias is one in another file.
        let is_written_here = value.site.script.path == script.path;
        if is_written_here && let Some(text) = value.as_str() {
            let location = locator.locate(value.site.span);
            aliases.push(LocatedName::new(text, &script.path, location));
        }
    }
    aliases
}
