//! Scripts whose tool name, `<skill>__<script stem>`, is taken or is not one that MCP recommends.

use rustc_hash::FxHashMap;

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::skill::Skill;

const MAX_NAME_LENGTH: usize = 128;

pub fn invalid_tool_name(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !skill.is_webskill() {
        return;
    }

    let mut paths_by_stem = FxHashMap::default();
    for tool in &skill.tools {
        let path = tool.script.path.as_str();
        let stem = tool.stem();
        let name = format!("{}__{stem}", skill.name());

        if let Some(other_path) = paths_by_stem.insert(stem, path) {
            findings.push(duplicate_name(path, other_path, &name));
        } else if !is_well_formed(&name, stem) {
            findings.push(malformed_name(path, &name));
        }
    }
}

pub fn is_well_formed(name: &str, stem: &str) -> bool {
    name.len() <= MAX_NAME_LENGTH && stem.chars().all(is_tool_name_character)
}

pub fn is_tool_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '-')
}

fn duplicate_name(path: &str, other_path: &str, name: &str) -> Finding {
    let message = format!(
        "This script and {} both become the tool {}.",
        quoted(other_path),
        quoted(name)
    );
    Finding::new(Rule::InvalidToolName, path, None, message).help("Remove or rename one of them.")
}

fn malformed_name(path: &str, name: &str) -> Finding {
    let message = format!(
        "The tool name {} is not 1 to {MAX_NAME_LENGTH} ASCII letters, digits, `_`, `.` and `-`, as MCP recommends.",
        quoted(name)
    );
    Finding::new(Rule::InvalidToolName, path, None, message)
        .help("Rename the script.")
        .severity(Severity::Warning)
}
