//! A skill as a browser would install it: verified, checked, and with modules that were made from its sources.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::inspect::{Inspection, inspect};
use super::{compile, pack};
use crate::base::paths;
use crate::bundle::manifest::MANIFEST;
use crate::bundle::tools::TOOLS;
use crate::bundle::verify::{Pins, verify};
use crate::config::Settings;
use crate::engine::SkillResult;
use crate::findings::Severity;
use crate::findings::rules::Rule;
use crate::tree::exclusions::GENERATED;
use crate::tree::{File, SkillTree};

pub struct ReadySkill {
    pub name: String,
    /// What its bundle holds, apart from the generated folder.
    pub files: BTreeMap<String, File>,
    pub tools: Vec<ReadyTool>,
}

pub struct ReadyTool {
    /// `<skill>__<script stem>`.
    pub name: String,
    /// As MCP lists a tool.
    pub listing: Map<String, Value>,
    pub code: String,
}

/// Every file of `tree` that a bundle would hold must have been read. The error has the findings.
pub fn make_ready(tree: &SkillTree, settings: &Settings) -> Result<ReadySkill, Vec<SkillResult>> {
    if (tree.place.is_archive && tree.has(MANIFEST)) || compile::is_compiled(tree) {
        return from_bundle(tree, settings);
    }

    let packed = pack(tree, settings, None);
    match packed.bundle {
        Some(bundle) => Ok(ReadySkill::new(bundle.manifest.name, bundle.files)),
        None => Err(packed.results),
    }
}

fn from_bundle(tree: &SkillTree, settings: &Settings) -> Result<ReadySkill, Vec<SkillResult>> {
    let Inspection { results, rebuilt } = inspect(tree, settings);

    // A stale module is no reason to refuse, since it will not run.
    let has_errors = results
        .iter()
        .flat_map(|result| &result.issues)
        .any(|issue| issue.severity == Severity::Error && issue.rule != Rule::StaleModule);
    let manifest = match verify(tree, &Pins::default()) {
        Ok(verification) if verification.ok && !has_errors => verification.manifest,
        _ => return Err(results),
    };

    let mut files = BTreeMap::new();
    for listed in &manifest.files {
        if paths::below(GENERATED, &listed.path).is_none()
            && let Some(file) = tree.file(&listed.path)
        {
            files.insert(listed.path.clone(), file.clone());
        }
    }
    for (path, bytes) in rebuilt {
        files.insert(path, File::new(bytes, None));
    }
    Ok(ReadySkill::new(manifest.name, files))
}

impl ReadySkill {
    fn new(name: String, mut files: BTreeMap<String, File>) -> Self {
        let list = files.get(TOOLS).and_then(File::bytes).unwrap_or_default();
        let list: Value = serde_json::from_slice(list).unwrap_or_default();
        let listings = list["tools"].as_array().into_iter().flatten();
        let tools = listings
            .filter_map(|listing| ReadyTool::new(listing, &files))
            .collect();

        files.retain(|path, _| paths::below(GENERATED, path).is_none());
        Self { name, files, tools }
    }

    /// By its full name, or by the stem of its script.
    pub fn tool(&self, name: &str) -> Option<&ReadyTool> {
        let named = |name: &str| self.tools.iter().find(|tool| tool.name == name);
        named(name).or_else(|| named(&format!("{}__{name}", self.name)))
    }
}

impl ReadyTool {
    fn new(listing: &Value, files: &BTreeMap<String, File>) -> Option<Self> {
        let mut listing = listing.as_object()?.clone();
        listing.shift_remove("script");
        let module = listing.shift_remove("module")?;

        Some(Self {
            name: listing["name"].as_str()?.to_owned(),
            code: files.get(module.as_str()?)?.utf8()?.to_owned(),
            listing,
        })
    }

    pub fn input_schema(&self) -> &Value {
        &self.listing["inputSchema"]
    }
}
