//! Rules across skills: clashing names and aliases, and dependencies.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::issue::Issue;
use super::summary::{Claim, Summary};
use crate::base::text;
use crate::config::Settings;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::hosts::targets::SkillsRoot;

pub fn issues(skills: &[Summary], neighbours: &[Summary], settings: &Settings) -> Vec<Issue> {
    let mut issues = Vec::new();
    let mut report = |skill: &Summary, claim: &Claim, finding: Finding| {
        issues.extend(Issue::new(
            Finding {
                path: claim.path.clone(),
                ..finding
            },
            claim.location.clone(),
            None,
            skill,
            settings,
        ));
    };
    for (skill, claim, other) in clashes(skills.iter(), |skill| {
        Some((
            SkillsRoot::of(&skill.place)
                .map(|root| root.absolute)
                .or(skill.parent())?,
            skill.identity.as_slice(),
        ))
    }) {
        let message = format!(
            "The skill at {} has the name {} too, so a host that goes by names shows only one of them.",
            quoted(&other.place.root),
            quoted(&claim.text)
        );
        report(
            skill,
            claim,
            Finding::new(Rule::DuplicateName, "", None, message).help("Rename one of them."),
        );
    }
    let checked: FxHashSet<&str> = skills
        .iter()
        .map(|skill| skill.place.root.as_str())
        .collect();
    for (skill, claim, other) in clashes(skills.iter().chain(neighbours), |skill| {
        Some((skill.parent()?, &skill.aliases))
    }) {
        if checked.contains(skill.place.root.as_str()) {
            let message = format!(
                "{} also picks the skill {}.",
                quoted(&format!("@{}", claim.text)),
                quoted(&other.name)
            );
            report(
                skill,
                claim,
                Finding::new(Rule::DuplicateAlias, "", None, message)
                    .help("Give each skill its own label and aliases."),
            );
        }
    }
    let mut families: BTreeMap<Option<&str>, BTreeMap<&str, &Summary>> = BTreeMap::new();
    let needed: FxHashSet<Option<&str>> = skills
        .iter()
        .filter(|skill| skill.needs_neighbours())
        .map(Summary::parent)
        .collect();
    for skill in neighbours
        .iter()
        .chain(skills)
        .filter(|skill| needed.contains(&skill.parent()))
    {
        families
            .entry(skill.parent())
            .or_default()
            .insert(&skill.name, skill);
    }
    let components: BTreeMap<Option<&str>, FxHashMap<&str, usize>> = families
        .iter()
        .map(|(&parent, family)| (parent, components(family)))
        .collect();
    for skill in skills.iter().filter(|skill| skill.needs_neighbours()) {
        let (family, component) = (&families[&skill.parent()], &components[&skill.parent()]);
        for claim in &skill.dependencies {
            let name = quoted(&claim.text);
            if !family.contains_key(claim.text.as_str()) {
                let finding = match skill.parent() {
                    Some(_) => Finding::new(
                        Rule::MissingDependency,
                        "",
                        None,
                        format!(
                            "No skill beside this one is named {name}, so a host drops this one from its catalog."
                        ),
                    ),
                    None => Finding::new(
                        Rule::MissingDependency,
                        "",
                        None,
                        format!("This skill only loads where {name} is installed too."),
                    )
                    .severity(Severity::Info),
                };
                report(
                    skill,
                    claim,
                    finding
                        .help("Add that skill, or remove the dependency.")
                        .suggest(text::nearest(
                            &claim.text,
                            family.keys().copied().filter(|&name| name != skill.name),
                        )),
                );
            } else if component.get(claim.text.as_str()) == component.get(skill.name.as_str()) {
                let message = format!(
                    "{name} depends on {} in turn, and a host drops every skill of such a cycle.",
                    quoted(&skill.name)
                );
                report(
                    skill,
                    claim,
                    Finding::new(Rule::DependencyCycle, "", None, message)
                        .help("Move what they share into a skill of its own."),
                );
            }
        }
    }
    issues
}

/// Each claim that another skill of the same group makes too, with one such skill.
fn clashes<'s>(
    skills: impl Iterator<Item = &'s Summary>,
    claims: impl Fn(&'s Summary) -> Option<(&'s str, &'s [Claim])>,
) -> Vec<(&'s Summary, &'s Claim, &'s Summary)> {
    let mut groups: BTreeMap<(&str, String), Vec<(&Summary, &Claim)>> = BTreeMap::new();
    for (skill, (group, claims)) in skills.filter_map(|skill| Some((skill, claims(skill)?))) {
        for claim in claims {
            let claimants = groups
                .entry((group, claim.text.to_lowercase()))
                .or_default();
            if claimants
                .last()
                .is_none_or(|(last, _)| !std::ptr::eq(*last, skill))
            {
                claimants.push((skill, claim));
            }
        }
    }
    let with_rival = |claimants: Vec<(&'s Summary, &'s Claim)>| {
        (0..claimants.len()).map(move |index| {
            (
                claimants[index].0,
                claimants[index].1,
                claimants[usize::from(index == 0)].0,
            )
        })
    };
    groups
        .into_values()
        .filter(|claimants| claimants.len() > 1)
        .flat_map(with_rival)
        .collect()
}

/// Numbers the skills so that two share a number if each depends on the other, however indirectly (Kosaraju).
fn components<'s>(family: &BTreeMap<&'s str, &'s Summary>) -> FxHashMap<&'s str, usize> {
    let needs = |name: &str| {
        family
            .get(name)
            .into_iter()
            .flat_map(|skill| &skill.dependencies)
            .map(|claim| claim.text.as_str())
    };
    let (mut finished, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<(&str, bool)> = family.keys().map(|&name| (name, false)).collect();
    let mut dependents: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    while let Some((name, is_done)) = stack.pop() {
        if is_done {
            finished.push(name);
        } else if seen.insert(name) {
            stack.push((name, true));
            for needed in needs(name) {
                dependents.entry(needed).or_default().push(name);
                stack.push((needed, false));
            }
        }
    }
    let mut numbers = FxHashMap::default();
    for (number, &start) in finished.iter().rev().enumerate() {
        let mut pending = vec![start];
        while let Some(name) = pending.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = numbers.entry(name) {
                entry.insert(number);
                pending.extend(dependents.get(name).into_iter().flatten());
            }
        }
    }
    numbers
}
