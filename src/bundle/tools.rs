//! The generated files of a WebSkill: `tools.json`, and one ready module for each tool.

use std::collections::BTreeMap;

use serde_json::json;

use crate::hosts::Host;
use crate::link::Linker;
use crate::skill::Skill;

pub const TOOLS: &str = ".skill-bundle/tools.json";
pub const MODULES: &str = ".skill-bundle/modules";

/// The bytes of each generated file, by its path.
pub type GeneratedFiles = BTreeMap<String, Vec<u8>>;

/// The skill must have no errors.
pub fn generate(skill: &Skill<'_>) -> GeneratedFiles {
    let mut files = GeneratedFiles::new();
    if !skill.targets.has(Host::webskill()) {
        return files;
    }

    let mut linker = Linker::new(&skill.program);
    let mut listings = Vec::new();
    for tool in &skill.tools {
        let Some(mut listing) = tool.listing(skill.name()) else {
            continue;
        };

        let module = format!("{MODULES}/{}.js", tool.stem());
        listing["script"] = tool.script.path.as_str().into();
        listing["module"] = module.as_str().into();
        listings.push(listing);
        files.insert(module, linker.link(tool.script).into_bytes());
    }

    let list = json!({ "packedBy": packer(), "tools": listings });
    files.insert(TOOLS.to_owned(), format!("{list:#}\n").into_bytes());
    files
}

/// What `tools.json` says of the program that wrote it.
pub fn packer() -> String {
    format!("skill-lint {}", crate::VERSION)
}
