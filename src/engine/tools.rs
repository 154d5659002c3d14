//! The tools of a skill with their schemas, without the other checks.

use serde_json::Value;

use super::issue::Issue;
use super::{report_findings, with_skill};
use crate::checks::{syntax_error_at, syntax_errors};
use crate::command_line;
use crate::config::Settings;
use crate::findings::Finding;
use crate::hosts::Host;
use crate::infer::tool::Tool;
use crate::skill::Skill;
use crate::tree::SkillTree;

pub struct ToolListing {
    pub issues: Vec<Issue>,
    /// Each tool as MCP lists it. `None` if one of the issues is an error.
    pub tools: Option<Vec<Value>>,
}

/// Lists the skill's tools, or just `script` as a tool.
pub fn list_tools(tree: &SkillTree, script: Option<&str>) -> ToolListing {
    with_tools(tree, script, listing_of)
}

fn listing_of(skill: &Skill<'_>) -> ToolListing {
    let mut findings = Vec::new();
    for tool in &skill.tools {
        findings.extend(syntax_errors(tool.script));
        findings.extend(tool.problems.iter().cloned().map(Finding::from));
    }

    let tools = if findings.iter().any(Finding::is_error) {
        None
    } else {
        let tools = skill.tools.iter();
        Some(
            tools
                .filter_map(|tool| tool.listing(skill.name()))
                .collect(),
        )
    };

    // `report_findings` also summarises the skill, which is wasted if there is nothing to report.
    let issues = if findings.is_empty() {
        Vec::new()
    } else {
        report_findings(skill, findings, &Settings::default()).issues
    };

    ToolListing { issues, tools }
}

/// What the options of a command-line script come to.
pub enum OptionListing {
    Schema(Value),
    /// The script does not parse.
    Broken(Vec<Issue>),
    Unknown,
}

pub fn list_options(tree: &SkillTree, script: &str) -> OptionListing {
    with_skill(tree, &undetected(), |skill| {
        if let Some(module) = skill.python.get(script)
            && let Some(error) = &module.file.error
        {
            let findings = vec![syntax_error_at(module.path(), error)];
            return OptionListing::Broken(
                report_findings(skill, findings, &Settings::default()).issues,
            );
        }

        match skill.read_interface(script) {
            Some(interface) => {
                OptionListing::Schema(command_line::schema::schema(&interface.command))
            }
            None => OptionListing::Unknown,
        }
    })
}

/// Naming a target spares the detection, which would parse the skill's other scripts.
fn undetected() -> Settings {
    Settings {
        targets: vec![Host::spec()],
        ..Settings::default()
    }
}

/// Hands `work` the skill with its tools, or with just `script` as a tool.
pub fn with_tools<T>(
    tree: &SkillTree,
    script: Option<&str>,
    work: impl FnOnce(&Skill<'_>) -> T,
) -> T {
    let Some(path) = script else {
        return with_skill(tree, &Settings::default(), |skill| work(skill));
    };

    with_skill(tree, &undetected(), |skill| {
        if let Some(script) = skill.modules().get(path) {
            skill.tools = vec![Tool::analyze(&skill.program, script)];
        }
        work(skill)
    })
}
