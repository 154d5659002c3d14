//! What is compared of one version of a skill.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value;

use super::faults::{self, Fault};
use super::invocation::Invocation;
use super::tools::ToolSnapshot;
use crate::bundle::contents::Contents;
use crate::bundle::manifest::sha256;
use crate::checks::bundles::before_packing;
use crate::command_line::model::Interface;
use crate::parse::header::{Header, split_names};
use crate::skill::Skill;
use crate::tree::File;
use crate::tree::imported::path_in_package;

pub struct Snapshot {
    pub(super) name: String,
    pub(super) version: Option<String>,
    /// The files that `pack` would put into a bundle, by path.
    pub(super) files: BTreeMap<String, FileSnapshot>,
    pub(super) header: BTreeMap<String, Value>,
    /// The tools and data sources that it may use.
    pub(super) grants: BTreeSet<String>,
    pub(super) disallowed_tools: BTreeSet<String>,
    pub(super) dependencies: BTreeSet<String>,
    pub(super) invocation: Invocation,
    /// By the stem of the script's name.
    pub(super) tools: BTreeMap<String, ToolSnapshot>,
    /// The interface of each command-line script, by its path. `None` if it cannot be known.
    pub(super) scripts: BTreeMap<String, Option<Rc<Interface>>>,
    pub(super) faults: Vec<Fault>,
    /// By the path of the file that the text refers to.
    pub(super) missing_files: BTreeMap<String, Fault>,
}

#[derive(PartialEq)]
pub(super) struct FileSnapshot {
    hash: String,
    is_executable: bool,
}

impl Snapshot {
    /// Every packed file must have been read.
    pub fn of(skill: &Skill<'_>) -> Self {
        let header = skill.header();
        let contents = Contents::of(skill);
        let faults = faults::of(skill, before_packing(skill, &contents));

        let mut tools = BTreeMap::new();
        for tool in &skill.tools {
            if contents.files.contains_key(&tool.script.path) {
                tools.insert(
                    tool.stem().to_owned(),
                    ToolSnapshot::of(skill, tool, &faults),
                );
            }
        }

        let scripts = skill
            .command_line_scripts()
            .into_iter()
            .filter(|&path| contents.files.contains_key(path))
            .map(|path| (path.to_owned(), skill.interface(path)))
            .collect();

        let mut files: BTreeMap<_, _> = contents
            .files
            .into_iter()
            .map(|(path, file)| (path, FileSnapshot::of(&file)))
            .collect();

        for (path, text) in skill.tree.imported().shared_files() {
            files.insert(path.to_owned(), FileSnapshot::of_text(text));
        }
        // One line stands for all files of a package, which differ only with its version.
        for id in skill.tree.imported().packages.keys() {
            files.insert(path_in_package(id, ""), FileSnapshot::of_text(""));
        }

        Self {
            name: skill.name().to_owned(),
            version: header.and_then(Header::version).map(str::to_owned),
            files,
            header: header.map(fields_as_json).unwrap_or_default(),
            grants: grants(header),
            disallowed_tools: names_under(header, "disallowed-tools"),
            dependencies: names_under(header, "dependencies"),
            invocation: Invocation::of(header),
            tools,
            scripts,
            faults,
            missing_files: faults::missing_files(skill),
        }
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }
}

impl FileSnapshot {
    fn of_text(text: &str) -> Self {
        Self {
            hash: sha256(text.as_bytes()),
            is_executable: false,
        }
    }

    fn of(file: &File) -> Self {
        Self {
            hash: sha256(file.bytes().unwrap_or_default()),
            is_executable: file.is_executable(),
        }
    }
}

fn fields_as_json(header: &Header) -> BTreeMap<String, Value> {
    header
        .fields
        .iter()
        .map(|field| (field.key.clone(), field.value.to_json()))
        .collect()
}

fn grants(header: Option<&Header>) -> BTreeSet<String> {
    let mut grants = names_under(header, "allowed-tools");
    for source in names_under(header, "data-sources") {
        grants.insert(format!("data source {source}"));
    }
    grants
}

/// The words of a key's string, or the items of its list. `Bash(git add:*)` is one word.
fn names_under(header: Option<&Header>, key: &str) -> BTreeSet<String> {
    let Some(value) = header.and_then(|header| header.get(key)) else {
        return BTreeSet::new();
    };
    if let Some(text) = value.text() {
        return split_names(text).map(str::to_owned).collect();
    }

    let names = value.items().iter().map(|item| match item.text() {
        Some(text) => text.to_owned(),
        None => item.to_json().to_string(),
    });
    names.collect()
}
