//! What a reviewer must know before one version of a skill replaces another.

mod faults;
mod invocation;
mod tools;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use self::faults::Fault;
use self::invocation::Invocation;
use self::tools::{ToolChange, ToolSnapshot};
use crate::bundle::contents::Contents;
use crate::bundle::manifest::sha256;
use crate::findings::sanitize;
use crate::parse::yaml::Node;
use crate::skill::Skill;

/// What is compared of one version.
pub struct Snapshot {
    name: String,
    version: Option<String>,
    /// Each packed file's hash and executable bit.
    files: BTreeMap<String, (String, bool)>,
    header: BTreeMap<String, Value>,
    grants: BTreeSet<String>,
    withheld: BTreeSet<String>,
    dependencies: BTreeSet<String>,
    invocation: Invocation,
    tools: BTreeMap<String, ToolSnapshot>,
    faults: Vec<Fault>,
    /// By the path of the file that the text refers to.
    missing_files: BTreeMap<String, Fault>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub breaking: bool,
    /// The least version step that the change needs.
    pub step: Step,
    pub old_version: Option<String>,
    pub new_version: Option<String>,
    /// Why `version` does not take that step, if it does not.
    pub version_note: Option<String>,
    pub renamed: Option<[String; 2]>,
    /// Each way in which the skill no longer loads, runs or can be invoked.
    pub broken: Vec<String>,
    pub files: Vec<FileChange>,
    pub header: Vec<FieldChange>,
    pub new_grants: Vec<String>,
    pub new_dependencies: Vec<String>,
    pub tools: Vec<ToolChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    None,
    Patch,
    Minor,
    Major,
}

#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: &'static str,
}

#[derive(Serialize)]
pub struct FieldChange {
    pub key: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Snapshot {
    /// Every packed file must have been read.
    pub fn of(skill: &Skill<'_>) -> Self {
        let header = skill.header();
        let names = |key: &str| {
            header
                .and_then(|header| header.get(key))
                .map(names_in)
                .unwrap_or_default()
        };
        let contents = Contents::of(skill);
        let faults = faults::of(
            skill,
            crate::checks::bundles::before_packing(skill, &contents),
        );
        let files = contents.files;

        Self {
            name: skill.name().to_owned(),
            version: header
                .and_then(|header| header.version())
                .map(str::to_owned),
            header: header
                .into_iter()
                .flat_map(|header| &header.fields)
                .map(|field| (field.key.clone(), field.value.to_json()))
                .collect(),
            grants: names("allowed-tools")
                .into_iter()
                .chain(
                    names("data-sources")
                        .into_iter()
                        .map(|source| format!("data source {source}")),
                )
                .collect(),
            withheld: names("disallowed-tools"),
            dependencies: names("dependencies"),
            tools: skill
                .tools
                .iter()
                .filter(|tool| files.contains_key(&tool.script.path))
                .map(|tool| {
                    (
                        tool.stem().to_owned(),
                        ToolSnapshot::of(skill, tool, &faults),
                    )
                })
                .collect(),
            invocation: Invocation::of(header),
            missing_files: faults::missing_files(skill),
            faults,
            files: files
                .into_iter()
                .map(|(path, file)| {
                    (
                        path,
                        (
                            sha256(file.bytes().unwrap_or_default()),
                            file.is_executable(),
                        ),
                    )
                })
                .collect(),
        }
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }
}

impl Difference {
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let files: Vec<FileChange> = changes(&old.files, &new.files)
            .map(|(path, before, after)| FileChange {
                path: sanitize(path),
                change: change_name(before.is_some(), after.is_some()),
            })
            .collect();
        let shown = |value: Option<&Value>| {
            value.map(|value| {
                sanitize(
                    &value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned),
                )
            })
        };
        let header = changes(&old.header, &new.header)
            .map(|(key, before, after)| FieldChange {
                key: sanitize(key),
                old: shown(before),
                new: shown(after),
            })
            .collect();
        let tools = if files.is_empty() && old.tools == new.tools {
            Vec::new()
        } else {
            tool_changes(old, new)
        };
        let broken = breakages(old, new);
        let new_grants: Vec<String> = new
            .grants
            .difference(&old.grants)
            .chain(old.withheld.difference(&new.withheld))
            .map(|grant| sanitize(grant))
            .collect();
        let new_dependencies: Vec<String> = new
            .dependencies
            .difference(&old.dependencies)
            .map(|name| sanitize(name))
            .collect();
        let renamed = (old.name != new.name).then(|| [sanitize(&old.name), sanitize(&new.name)]);
        let steps = [
            (renamed.is_some() || !broken.is_empty(), Step::Major),
            (
                !new_grants.is_empty() || !new_dependencies.is_empty(),
                Step::Minor,
            ),
            (!files.is_empty(), Step::Patch),
        ];
        let step = steps
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, step)| step)
            .chain(tools.iter().map(|tool| tool.step))
            .max()
            .unwrap_or(Step::None);
        let (old_version, new_version) = (
            old.version.as_deref().map(sanitize),
            new.version.as_deref().map(sanitize),
        );
        let version_note = version_note(old_version.as_deref(), new_version.as_deref(), step);
        Self {
            breaking: step == Step::Major,
            step,
            old_version,
            new_version,
            version_note,
            renamed,
            broken,
            files,
            header,
            new_grants,
            new_dependencies,
            tools,
        }
    }
}

impl Step {
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Patch => "patch",
            Self::Minor => "minor",
            Self::Major => "major",
        }
    }
}

fn tool_changes(old: &Snapshot, new: &Snapshot) -> Vec<ToolChange> {
    let stems: BTreeSet<&String> = old.tools.keys().chain(new.tools.keys()).collect();

    let mut changes = Vec::new();
    for stem in stems {
        let name = format!("{}__{stem}", new.name);
        changes.extend(ToolChange::between(
            &name,
            old.tools.get(stem),
            new.tools.get(stem),
        ));
    }
    changes
}

fn breakages(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let mut faults = faults::introduced(&old.faults, &new.faults);

    // To `check` a missing file may be an example. One that the old version had is not.
    for (path, fault) in &new.missing_files {
        if old.files.contains_key(path) {
            faults.push(fault);
        }
    }

    let mut breakages: Vec<String> = faults.into_iter().map(Fault::describe).collect();
    breakages.extend(old.invocation.losses(&new.invocation));
    breakages
}

/// Each key whose value differs, with the value on either side.
fn changes<'m, V: PartialEq>(
    old: &'m BTreeMap<String, V>,
    new: &'m BTreeMap<String, V>,
) -> impl Iterator<Item = (&'m str, Option<&'m V>, Option<&'m V>)> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    keys.into_iter()
        .map(|key| (key.as_str(), old.get(key), new.get(key)))
        .filter(|(_, before, after)| before != after)
}

const fn change_name(existed: bool, exists: bool) -> &'static str {
    match (existed, exists) {
        (false, _) => "added",
        (_, false) => "removed",
        _ => "changed",
    }
}

/// The items of a list, or the words of a string. `Bash(git add:*)` is one word.
fn names_in(value: &Node) -> BTreeSet<String> {
    let items = value.items().iter().map(|item| {
        item.text()
            .map_or_else(|| item.to_json().to_string(), str::to_owned)
    });
    items
        .chain(
            value
                .text()
                .into_iter()
                .flat_map(crate::parse::header::split_names)
                .map(str::to_owned),
        )
        .collect()
}

fn version_note(old: Option<&str>, new: Option<&str>, needed: Step) -> Option<String> {
    // Authors also write `v1.2` and `2`.
    let parse = |text: &str| {
        ["", ".0", ".0.0"].iter().find_map(|padding| {
            semver::Version::parse(&format!("{}{padding}", text.trim_start_matches('v'))).ok()
        })
    };
    let (Some(old), Some(new)) = (old, new) else {
        return (needed != Step::None).then(|| {
            "The two do not both have a `version`, so users cannot tell them apart by it."
                .to_owned()
        });
    };
    let Some((from, to)) = parse(old).zip(parse(new)) else {
        return (needed != Step::None).then(|| {
            format!("`version` goes from {old} to {new}, which are not both semantic versions.")
        });
    };
    let taken = match () {
        () if to.cmp_precedence(&from).is_le() => Step::None,
        // Before 1.0, and between pre-releases, each place counts for the one above it.
        () if to.major > from.major
            || from.major == 0 && (to.minor > from.minor || from.minor == 0)
            || !from.pre.is_empty() =>
        {
            Step::Major
        }
        () if to.minor > from.minor || from.major == 0 => Step::Minor,
        () => Step::Patch,
    };
    (taken < needed).then(|| {
        format!(
            "`version` goes from {old} to {new}, which is not the {} step that this change needs.",
            needed.name()
        )
    })
}
