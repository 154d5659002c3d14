//! The generated files of a WebSkill: `tools.json`, one ready module for each tool, and what they import.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::json;

use crate::base::paths;
use crate::link::Linker;
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::skill::scripts::SCRIPTS;
use crate::tree::imported::IMPORTS;

pub const TOOLS: &str = ".skill-bundle/tools.json";
pub const MODULES: &str = ".skill-bundle/modules";
/// Where a compiled bundle keeps the files that were in `scripts/`.
pub const SOURCES: &str = ".skill-bundle/sources";

/// The bytes of each generated file, by its path.
pub type GeneratedFiles = BTreeMap<String, Vec<u8>>;

/// What a bundle has in `scripts/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scripts {
    AsWritten,
    /// The module of each tool.
    Compiled,
}

/// The skill must have no errors.
pub fn generate(skill: &Skill<'_>, scripts: Scripts) -> GeneratedFiles {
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

        let code = match scripts {
            Scripts::AsWritten => linker.link(tool),
            Scripts::Compiled => linker.link_with_entry(tool),
        };

        let mut script = tool.script.path.clone();
        if scripts == Scripts::Compiled {
            script = format!("{SCRIPTS}/{}.js", tool.stem());
            files.insert(script.clone(), code.clone().into_bytes());
        }

        let module = format!("{MODULES}/{}.js", tool.stem());
        listing["script"] = script.into();
        listing["module"] = module.as_str().into();
        listings.push(listing);
        files.insert(module, code.into_bytes());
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

/// Whether the file at `path` is generated, if its bundle is a compiled one.
pub fn is_compiled_script(path: &str) -> bool {
    paths::parent(path) == SCRIPTS && paths::extension(path) == "js"
}

/// What `tools.json` says of the program that wrote it.
pub fn packer() -> String {
    format!("skill-lint {}", crate::VERSION)
}
