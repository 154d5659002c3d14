//! The `dependencies` of WebSkills: those that are missing, and those that form a cycle.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{NameFinding, Skills};
use crate::base::text;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::skill::summary::{LocatedName, Summary};

/// The skills of one folder by name, each with the names that it depends on.
type Graph<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// Skills that lie side by side, and so may depend on one another.
#[derive(Default)]
struct Siblings<'a> {
    /// The checked WebSkills among them that have dependencies.
    dependents: Vec<&'a Summary>,
    graph: Graph<'a>,
}

pub fn missing_dependency<'a>(skills: Skills<'a>, findings: &mut Vec<NameFinding<'a>>) {
    for Siblings { dependents, graph } in group_by_folder(skills) {
        for skill in dependents {
            for name in &skill.dependencies {
                if !graph.contains_key(name.text.as_str()) {
                    let finding = missing_dependency_finding(skill, name, &graph);
                    findings.push(NameFinding {
                        skill,
                        name,
                        finding,
                    });
                }
            }
        }
    }
}

fn missing_dependency_finding(
    skill: &Summary,
    dependency: &LocatedName,
    graph: &Graph<'_>,
) -> Finding {
    let name = quoted(&dependency.text);
    let new_finding =
        |message: String| Finding::new(Rule::MissingDependency, &dependency.path, None, message);

    let finding = if skill.parent().is_some() {
        new_finding(format!(
            "No skill beside this one is named {name}, so a host drops this one from its catalog."
        ))
    } else {
        // A bundle has no siblings until it is installed.
        let message = format!("This skill only loads where {name} is installed too.");
        new_finding(message).severity(Severity::Info)
    };

    let other_skills = graph.keys().copied().filter(|&other| other != skill.name);
    finding
        .help("Add that skill, or remove the dependency.")
        .suggest(text::nearest(&dependency.text, other_skills))
}

pub fn dependency_cycle<'a>(skills: Skills<'a>, findings: &mut Vec<NameFinding<'a>>) {
    for Siblings { dependents, graph } in group_by_folder(skills) {
        let components = strongly_connected_components(&graph);

        for skill in dependents {
            let own_component = components.get(skill.name.as_str());
            for name in &skill.dependencies {
                if components.get(name.text.as_str()) == own_component {
                    let finding = dependency_cycle_finding(skill, name);
                    findings.push(NameFinding {
                        skill,
                        name,
                        finding,
                    });
                }
            }
        }
    }
}

fn dependency_cycle_finding(skill: &Summary, dependency: &LocatedName) -> Finding {
    let message = format!(
        "{} depends on {} in turn, and a host drops every skill of such a cycle.",
        quoted(&dependency.text),
        quoted(&skill.name)
    );
    Finding::new(Rule::DependencyCycle, &dependency.path, None, message)
        .help("Move what they share into a skill of its own.")
}

/// The skills of each folder in which a checked WebSkill has dependencies. Bundles count as one folder.
fn group_by_folder(skills: Skills<'_>) -> Vec<Siblings<'_>> {
    let mut folders: BTreeMap<Option<&str>, Siblings<'_>> = BTreeMap::new();
    for skill in skills.checked {
        if skill.has_webskill_dependencies() {
            let siblings = folders.entry(skill.parent()).or_default();
            siblings.dependents.push(skill);
        }
    }

    // The checked skills come last, so that they replace a neighbour of the same name.
    for skill in skills.neighbours.iter().chain(skills.checked) {
        if let Some(siblings) = folders.get_mut(&skill.parent()) {
            let dependencies = skill.dependencies.iter().map(|name| name.text.as_str());
            siblings.graph.insert(&skill.name, dependencies.collect());
        }
    }
    folders.into_values().collect()
}

/// Numbers the skills so that two share a number if each depends on the other, however indirectly.
///
/// This is Kosaraju's algorithm. It does not recurse, since a chain may be thousands of skills long.
fn strongly_connected_components<'a>(graph: &Graph<'a>) -> FxHashMap<&'a str, usize> {
    let mut dependents: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (&name, dependencies) in graph {
        for &dependency in dependencies {
            dependents.entry(dependency).or_default().push(name);
        }
    }

    let mut components = FxHashMap::default();
    for (number, start) in post_order(graph).into_iter().rev().enumerate() {
        let mut pending = vec![start];
        while let Some(name) = pending.pop() {
            if components.contains_key(name) {
                continue;
            }
            components.insert(name, number);
            if let Some(names) = dependents.get(name) {
                pending.extend(names);
            }
        }
    }
    components
}

/// All names, in the order in which a depth-first search leaves them.
fn post_order<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    enum Step<'a> {
        Enter(&'a str),
        Leave(&'a str),
    }

    let mut order = Vec::new();
    let mut entered = FxHashSet::default();
    let mut stack: Vec<Step<'a>> = graph.keys().copied().map(Step::Enter).collect();

    while let Some(step) = stack.pop() {
        match step {
            Step::Enter(name) => {
                if !entered.insert(name) {
                    continue;
                }
                stack.push(Step::Leave(name));
                if let Some(dependencies) = graph.get(name) {
                    stack.extend(dependencies.iter().copied().map(Step::Enter));
                }
            }
            Step::Leave(name) => order.push(name),
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_skills_of_a_cycle_share_a_component() {
        let graph = Graph::from([
            ("user", vec!["a"]),
            ("a", vec!["b"]),
            ("b", vec!["c", "missing"]),
            ("c", vec!["a", "leaf"]),
            ("leaf", vec![]),
        ]);
        let components = strongly_connected_components(&graph);

        for name in ["b", "c"] {
            assert_eq!(components[name], components["a"], "{name}");
        }
        for name in ["user", "leaf", "missing"] {
            assert_ne!(components[name], components["a"], "{name}");
        }
    }
}
