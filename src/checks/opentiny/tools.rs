//! `tools.ts`, which lists the tools that an extension skill uses.

use super::{is_checked_as_extension, require_default_export};
use crate::base::text::nearest;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::infer::constants::value::Value;
use crate::infer::site::Site;
use crate::skill::Skill;
use crate::skill::extension::TOOLS;

const RULE: Rule = Rule::InvalidExtensionTools;

/// `getPageInfomation` is so spelt in the extension.
const BUILT_IN_TOOLS: [&str; 6] = [
    "takeSnapshot",
    "click",
    "fill",
    "selectOption",
    "getPageInfomation",
    "openUrl",
];

pub fn invalid_extension_tools(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    if !is_checked_as_extension(skill) {
        return;
    }
    let Some(list) = require_default_export(skill, TOOLS, RULE, findings) else {
        return;
    };
    let Value::Array(tools) = &list.value else {
        let found = list.value.kind_name();
        let message = format!("`tools.ts` must export a list of tool names, not {found}.");
        findings.push(list.site.finding(RULE, message));
        return;
    };

    for tool in tools.iter() {
        match &tool.value {
            Value::Unknown(_) => {}
            Value::String(name) => {
                if let Some(meant) = misspelt_built_in(name) {
                    findings.push(misspelling(tool.site, name, meant));
                }
            }
            other => {
                let message = format!("A tool's name must be a string, not {}.", other.kind_name());
                findings.push(tool.site.finding(RULE, message));
            }
        }
    }
}

/// The built-in tool that `name` misspells.
fn misspelt_built_in(name: &str) -> Option<&'static str> {
    let meant = nearest(name, BUILT_IN_TOOLS)?;
    if meant == name {
        return None;
    }

    // Short names are too like other words: `file` is no misspelt `fill`.
    let is_long = meant.len() > 6;
    (is_long || meant.eq_ignore_ascii_case(name)).then_some(meant)
}

fn misspelling(site: Site<'_>, name: &str, meant: &str) -> Finding {
    let shown = quoted(name);
    let message = format!("{shown} is no built-in tool, so it is taken for a custom one.");
    let fix = Fix::guessed("Name the built-in tool", site.span, format!("'{meant}'"));

    site.finding(RULE, message)
        .suggest(Some(meant))
        .severity(Severity::Warning)
        .fix(fix)
}
