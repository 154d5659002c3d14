//! The generated files of a WebSkill: `tools.json`, and one ready module for each tool.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::link::Linker;
use crate::skill::Skill;

pub const TOOLS: &str = ".skill-bundle/tools.json";
pub const MODULES: &str = ".skill-bundle/modules";

/// By path. The skill must have no errors.
pub fn generate(skill: &Skill<'_>) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    if !skill.targets.has(crate::hosts::Host::webskill()) {
        return files;
    }
    let mut linker = Linker::new(&skill.program);
    let mut listed = Vec::new();
    for (tool, mut listing) in skill
        .tools
        .iter()
        .filter_map(|tool| Some((tool, tool.listing(skill.name())?)))
    {
        let module = format!("{MODULES}/{}.js", tool.stem());
        listing["script"] = Value::from(tool.script.path.as_str());
        listing["module"] = Value::from(module.as_str());
        files.insert(module, linker.link(tool.script).into_bytes());
        listed.push(listing);
    }
    files.insert(
        TOOLS.to_owned(),
        format!("{:#}\n", json!({ "packedBy": packer(), "tools": listed })).into_bytes(),
    );
    files
}

pub fn packer() -> String {
    format!("skill-lint {}", crate::VERSION)
}
