//! The little that rules across skills, and the report, need to know of each.

use super::issue::Location;
use super::locate::Locator;
use crate::base::text::Span;
use crate::config::Settings;
use crate::findings::sanitize;
use crate::hosts::Host;
use crate::parse::yaml::Node;
use crate::skill::{Skill, extension};
use crate::tree::Place;

#[derive(Clone, Debug)]
pub struct Summary {
    pub name: String,
    pub place: Place,
    pub targets: Vec<&'static str>,
    /// Why it has these targets.
    pub reason: String,
    /// Its `name`, unless every target goes by the folder instead.
    pub identity: Option<Claim>,
    pub dependencies: Vec<Claim>,
    /// What a user types after `@` to pick an extension skill.
    pub aliases: Vec<Claim>,
}

/// A name that a skill's file states, with its place.
#[derive(Clone, Debug)]
pub struct Claim {
    pub text: String,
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
            identity: None,
            dependencies: Vec::new(),
            aliases: Vec::new(),
        };
        let claim = |locator: &mut Locator<'_>, path: &str, text: &str, span: Span| Claim {
            text: text.trim().to_owned(),
            path: path.to_owned(),
            location: locator.locate(Some(span)),
        };
        if let Some(file) = &skill.file {
            let mut locator = Locator::new(&file.text[..file.header.body], settings.columns);
            let mut in_header =
                |node: &Node| Some(claim(&mut locator, file.path, node.text()?, node.span));
            summary.identity = file
                .header
                .get("name")
                .filter(|_| {
                    !skill
                        .targets
                        .hosts
                        .iter()
                        .all(|host| host.named_after_folder)
                })
                .and_then(&mut in_header);
            summary.dependencies = file
                .header
                .get("dependencies")
                .map_or(&[][..], Node::items)
                .iter()
                .filter_map(in_header)
                .collect();
        } else if let Some(Ok(meta)) = extension::default_export(&skill.program, extension::META)
            .filter(|_| skill.targets.has(Host::opentiny()))
        {
            let names = meta
                .entry("label")
                .map(|(_, label)| label)
                .into_iter()
                .chain(
                    meta.entry("aliases")
                        .into_iter()
                        .flat_map(|(_, aliases)| aliases.children()),
                );
            let mut locator = Locator::new(&meta.site.script.text, settings.columns);
            let own = names.filter(|name| std::ptr::eq(name.site.script, meta.site.script));
            summary.aliases = own
                .filter_map(|name| {
                    Some(claim(
                        &mut locator,
                        &name.site.script.path,
                        name.as_str()?,
                        name.site.span,
                    ))
                })
                .collect();
        }
        summary
    }

    /// The absolute folder that holds it and its siblings.
    pub fn parent(&self) -> Option<&str> {
        self.place
            .absolute
            .as_deref()
            .map(crate::base::paths::parent)
    }

    /// Whether its findings depend on skills beside it.
    pub fn needs_neighbours(&self) -> bool {
        !self.aliases.is_empty()
            || !self.dependencies.is_empty() && self.targets.contains(&Host::webskill().id)
    }
}
