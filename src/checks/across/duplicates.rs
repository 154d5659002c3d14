//! Names and aliases that two skills share.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{NameFinding, Skills};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::hosts::folders::SkillsRoot;
use crate::skill::plugin::is_in_host_folder;
use crate::skill::summary::{LocatedName, Summary};

pub fn duplicate_name<'a>(skills: Skills<'a>, findings: &mut Vec<NameFinding<'a>>) {
    let mut names = NameTable::default();
    for skill in skills.checked {
        if let Some(folder) = skills_folder(skill)
            && let Some(name) = &skill.declared_name
        {
            names.add(folder, skill, name);
        }
    }

    for Duplicate { skill, name, other } in names.duplicates() {
        let message = format!(
            "The skill at {} has the name {} too, so a host that goes by names shows only one of them.",
            quoted(&other.place.root),
            quoted(&name.text)
        );
        let mut finding = Finding::new(Rule::DuplicateName, &name.path, None, message)
            .help("Rename one of them.");
        if !are_listed_together(skill, other) {
            finding = finding.severity(Severity::Info);
        }
        findings.push(NameFinding {
            skill,
            name,
            finding,
        });
    }
}

pub fn duplicate_alias<'a>(skills: Skills<'a>, findings: &mut Vec<NameFinding<'a>>) {
    let mut aliases = NameTable::default();
    for skill in skills.checked.iter().chain(skills.neighbours) {
        let Some(folder) = skill.parent() else {
            continue;
        };
        for alias in &skill.aliases {
            aliases.add(folder, skill, alias);
        }
    }

    let checked_roots: FxHashSet<&str> = skills
        .checked
        .iter()
        .map(|skill| skill.place.root.as_str())
        .collect();

    for Duplicate { skill, name, other } in aliases.duplicates() {
        if !checked_roots.contains(skill.place.root.as_str()) {
            continue;
        }

        let message = format!(
            "{} also picks the skill {}.",
            quoted(&format!("@{}", name.text)),
            quoted(&other.name)
        );
        let finding = Finding::new(Rule::DuplicateAlias, &name.path, None, message)
            .help("Give each skill its own label and aliases.");
        findings.push(NameFinding {
            skill,
            name,
            finding,
        });
    }
}

/// Most hosts read an inner skill only as a page. And the subfolders of a plain `skills` are often
/// editions for different hosts, of which a user installs one.
fn are_listed_together(skill: &Summary, other: &Summary) -> bool {
    let is_either_nested = skill.place.nested.is_some() || other.place.nested.is_some();
    !is_either_nested && (skill.parent() == other.parent() || is_in_host_folder(&skill.place))
}

/// The folder whose skills a host lists together: the enclosing `skills` folder, or else the parent.
fn skills_folder(skill: &Summary) -> Option<&str> {
    match SkillsRoot::of(&skill.place) {
        Some(root) => Some(root.absolute),
        None => skill.parent(),
    }
}

/// The skills that use each name.
#[derive(Default)]
struct NameTable<'a> {
    /// By the folder in which the name must be unique, and the name in lower case.
    uses: BTreeMap<(&'a str, String), Vec<(&'a Summary, &'a LocatedName)>>,
}

/// `skill` states `name`, and so does `other`.
struct Duplicate<'a> {
    skill: &'a Summary,
    name: &'a LocatedName,
    other: &'a Summary,
}

impl<'a> NameTable<'a> {
    /// The names of one skill must be added one after another.
    fn add(&mut self, folder: &'a str, skill: &'a Summary, name: &'a LocatedName) {
        let key = (folder, name.text.to_lowercase());
        let uses = self.uses.entry(key).or_default();

        // `{ label: 'Sum', aliases: ['sum'] }` still picks only one skill.
        let repeats_own_name = uses
            .last()
            .is_some_and(|&(previous, _)| std::ptr::eq(previous, skill));
        if !repeats_own_name {
            uses.push((skill, name));
        }
    }

    /// Each use of a name that several skills have, with the first of the other skills.
    fn duplicates(&self) -> Vec<Duplicate<'a>> {
        let mut duplicates = Vec::new();

        for uses in self.uses.values() {
            let [(first, _), (second, _), ..] = uses[..] else {
                continue;
            };
            for (index, &(skill, name)) in uses.iter().enumerate() {
                let other = if index == 0 { second } else { first };
                duplicates.push(Duplicate { skill, name, other });
            }
        }
        duplicates
    }
}
