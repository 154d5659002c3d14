//! What a reviewer must know before one version of a skill replaces another.

mod faults;
mod invocation;
mod scripts;
mod sentences;
mod snapshot;
mod tools;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use self::faults::Fault;
pub use self::snapshot::Snapshot;
pub use self::tools::ToolChange;
pub use self::version::Step;
use crate::findings::sanitize;

/// All texts in it are safe to show.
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
    /// The old name and the new one.
    pub renamed: Option<[String; 2]>,
    /// Each way in which the skill no longer loads, runs or can be invoked.
    pub broken: Vec<String>,
    /// Each stored case of the old version that fails on the new one, if they were run.
    pub failed_cases: Vec<String>,
    pub files: Vec<FileChange>,
    pub header: Vec<FieldChange>,
    pub new_grants: Vec<String>,
    pub new_dependencies: Vec<String>,
    pub tools: Vec<ToolChange>,
    /// The command-line scripts whose options have changed. Each is named by its path.
    pub scripts: Vec<ToolChange>,
}

#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: ChangeKind,
}

#[derive(Serialize)]
pub struct FieldChange {
    pub key: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl Difference {
    pub fn between(old: &Snapshot, new: &Snapshot, mut failed_cases: Vec<String>) -> Self {
        let files = file_changes(old, new);
        // Without this, a tool with errors would count as breaking when a skill is compared with itself.
        let is_unchanged = files.is_empty() && old.tools == new.tools;
        let tools = if is_unchanged {
            Vec::new()
        } else {
            tool_changes(old, new)
        };

        // Where nothing has changed, a case that fails does so by chance.
        if is_unchanged {
            failed_cases.clear();
        }
        let scripts = scripts::changes(old, new);

        let renamed = (old.name != new.name).then(|| [sanitize(&old.name), sanitize(&new.name)]);
        let broken = breakages(old, new);
        let new_grants = new_grants(old, new);
        let new_dependencies = only_in(&new.dependencies, &old.dependencies);

        let skill_step = if renamed.is_some() || !broken.is_empty() || !failed_cases.is_empty() {
            Step::Major
        } else if !new_grants.is_empty() || !new_dependencies.is_empty() {
            Step::Minor
        } else if !files.is_empty() {
            Step::Patch
        } else {
            Step::None
        };
        let step = tools
            .iter()
            .chain(&scripts)
            .map(|tool| tool.step)
            .fold(skill_step, Step::max);

        let old_version = old.version.as_deref().map(sanitize);
        let new_version = new.version.as_deref().map(sanitize);

        Self {
            breaking: step == Step::Major,
            step,
            version_note: version::note(old_version.as_deref(), new_version.as_deref(), step),
            old_version,
            new_version,
            renamed,
            broken,
            failed_cases,
            files,
            header: field_changes(old, new),
            new_grants,
            new_dependencies,
            tools,
            scripts,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.step == Step::None
    }
}

fn file_changes(old: &Snapshot, new: &Snapshot) -> Vec<FileChange> {
    changed_keys(&old.files, &new.files)
        .map(|path| FileChange {
            path: sanitize(path),
            change: ChangeKind::between(old.files.get(path), new.files.get(path)),
        })
        .collect()
}

fn field_changes(old: &Snapshot, new: &Snapshot) -> Vec<FieldChange> {
    let show = |value: &Value| match value {
        Value::String(text) => sanitize(text),
        other => sanitize(&other.to_string()),
    };

    changed_keys(&old.header, &new.header)
        .map(|key| FieldChange {
            key: sanitize(key),
            old: old.header.get(key).map(show),
            new: new.header.get(key).map(show),
        })
        .collect()
}

fn tool_changes(old: &Snapshot, new: &Snapshot) -> Vec<ToolChange> {
    let mut changes = Vec::new();

    for stem in all_keys(&old.tools, &new.tools) {
        let name = format!("{}__{stem}", new.name);
        if let Some(change) = ToolChange::between(&name, old.tools.get(stem), new.tools.get(stem)) {
            changes.push(change);
        }
    }
    changes
}

fn breakages(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let mut faults = faults::introduced(&old.faults, &new.faults);

    // `check` only warns of a missing file, since its path may be an example. This one was real.
    for (path, fault) in &new.missing_files {
        if old.files.contains_key(path) {
            faults.push(fault);
        }
    }

    let mut breakages: Vec<String> = faults.into_iter().map(Fault::describe).collect();
    breakages.extend(old.invocation.losses(&new.invocation));
    breakages
}

/// What is newly allowed, and what is no longer disallowed.
fn new_grants(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let mut grants = only_in(&new.grants, &old.grants);
    grants.extend(only_in(&old.disallowed_tools, &new.disallowed_tools));
    grants
}

/// The `names` that `others` lacks, safe to show.
fn only_in(names: &BTreeSet<String>, others: &BTreeSet<String>) -> Vec<String> {
    names
        .difference(others)
        .map(|name| sanitize(name))
        .collect()
}

/// The keys that only one map has, or whose values differ.
fn changed_keys<'m, V: PartialEq>(
    old: &'m BTreeMap<String, V>,
    new: &'m BTreeMap<String, V>,
) -> impl Iterator<Item = &'m String> {
    all_keys(old, new)
        .into_iter()
        .filter(|&key| old.get(key) != new.get(key))
}

fn all_keys<'m, V>(
    old: &'m BTreeMap<String, V>,
    new: &'m BTreeMap<String, V>,
) -> BTreeSet<&'m String> {
    old.keys().chain(new.keys()).collect()
}

impl ChangeKind {
    /// For two values that are known to differ.
    const fn between<T>(old: Option<&T>, new: Option<&T>) -> Self {
        match (old, new) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Changed,
        }
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        })
    }
}
