//! The generated files of a WebSkill: `tools.json`, one ready module for each tool, and what they import.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::json;

use crate::link::Linker;
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::tree::imported::IMPORTS;

pub const TOOLS: &str = ".skill-bundle/tools.json";
pub const MODULES: &str = ".skill-bundle/modules";

/// The bytes of each generated file, by its path.
pub type GeneratedFiles = BTreeMap<String, Vec<u8>>;

/// The skill must have no errors.
pub fn generate(skill: &Skill<'_>) -> GeneratedFiles {
    let mut files = GeneratedFiles::new();
    if !skill.is_webskill() {
        return files;
    }

    let program = Rc::new(Program::with_packages(skill.modules()));
    let mut linker = Linker::new(&program);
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

    let imported = skill.tree.imported();
    if !imported.resolutions.is_empty() {
        files.insert(
            IMPORTS.to_owned(),
            format!("{:#}\n", json!(imported)).into_bytes(),
        );
    }

    let list = json!({ "packedBy": packer(), "tools": listings });
    files.insert(TOOLS.to_owned(), format!("{list:#}\n").into_bytes());
    files
}

/// What `tools.json` says of the program that wrote it.
pub fn packer() -> String {
    format!("skill-lint {}", crate::VERSION)
}
