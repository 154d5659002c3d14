//! Tools that a model API refuses. One such tool fails the whole request, with every other tool in it.

use super::invalid_tool_name::is_well_formed;
use crate::base::text::listed;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::site::Site;
use crate::infer::tool::Tool;
use crate::schema::apis::Api;
use crate::schema::apis::names::{NameFault, name_fault};
use crate::schema::apis::refusals::{PatternFeature, Refusal, RefusalKind, refusals};
use crate::skill::Skill;

pub fn refused_tool(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for tool in &skill.tools {
        findings.extend(refused_name(skill, tool));

        let Some(schema) = tool.published_schema() else {
            continue;
        };
        for refusal in refusals(&schema) {
            findings.extend(report(tool, &refusal));
        }
    }
}

fn refused_name(skill: &Skill<'_>, tool: &Tool<'_>) -> Option<Finding> {
    let name = format!("{}__{}", skill.name(), tool.stem());
    // `invalid-tool-name` reports it.
    if !is_well_formed(&name, tool.stem()) {
        return None;
    }

    let fault = Api::VENDORS
        .into_iter()
        .find_map(|api| name_fault(api, &name))?;
    let vendors = Api::VENDORS
        .into_iter()
        .filter(|&api| name_fault(api, &name) == Some(fault))
        .map(Api::vendor);

    let cause = match fault {
        NameFault::Character(character) => format!("has {}", quoted(&character.to_string())),
        NameFault::LongerThan(length) => format!("is longer than {length} characters"),
        NameFault::FirstCharacter(first) => format!("starts with {}", quoted(&first.to_string())),
    };
    let message = format!(
        "The tool name {} {cause}, so {} would refuse the request.",
        quoted(&name),
        listed(vendors, "and")
    );

    let help = "Rename the script or the skill. Every API takes up to 64 ASCII letters, digits, `_` and `-`, with a letter first.";
    Some(Finding::new(Rule::RefusedTool, &tool.script.path, None, message).help(help))
}

fn report(tool: &Tool<'_>, refusal: &Refusal) -> Option<Finding> {
    let (cause, vendors, help) = explain(&refusal.kind, &subject(&refusal.path));
    let message = format!("{cause}, so {vendors} would refuse the request.");
    let finding = site_of(tool, &refusal.path)?
        .finding(Rule::RefusedTool, message)
        .help(help);

    // The vendor's own endpoint takes it.
    if matches!(refusal.kind, RefusalKind::TypeList) {
        return Some(finding.severity(Severity::Info));
    }
    Some(finding)
}

/// What is wrong with `subject`, who refuses it, and what to write instead.
fn explain(kind: &RefusalKind, subject: &str) -> (String, &'static str, &'static str) {
    match kind {
        RefusalKind::RootCombinator("allOf") => (
            "The input schema has `allOf` at its root".to_owned(),
            "Anthropic and OpenAI",
            "Put all fields into one `properties`.",
        ),
        RefusalKind::RootCombinator(keyword) => (
            format!("The input is a union, with `{keyword}` at the root of its schema"),
            "Anthropic and OpenAI",
            "Move the union into a field, as in `{ shape: Circle | Square }`, or make one tool for each form.",
        ),
        RefusalKind::RootKeyword(keyword) => (
            format!("The input schema has `{keyword}` at its root"),
            "OpenAI",
            "Move it into a field, or check this in `run`.",
        ),
        RefusalKind::RootWithoutProperties => (
            "The input schema has no `properties`".to_owned(),
            "OpenAI",
            "List the fields at the root, or add `properties: {}` if there are none.",
        ),
        RefusalKind::FieldName(name) => (
            format!(
                "The field name {} is not 1 to 64 ASCII letters, digits, `_`, `.` and `-`",
                quoted(name)
            ),
            "Anthropic",
            "Rename the field, or move it into an object: only the top level is restricted.",
        ),
        RefusalKind::ArrayWithoutItems => (
            format!("{subject} is an array without `items`"),
            "OpenAI and Gemini",
            "Add `items`, even beside `prefixItems`. `items: {}` allows any value.",
        ),
        RefusalKind::ItemsAsList => (
            format!("{subject} has a list as its `items`, which draft 2020-12 does not allow"),
            "Anthropic",
            "It judges by that draft whatever `$schema` says. Remove `$schema`, and write `prefixItems` and one `items`.",
        ),
        RefusalKind::BooleanBound(keyword) => (
            format!("{subject} has a boolean `{keyword}`, which draft 2020-12 does not allow"),
            "Anthropic",
            "It judges by that draft whatever `$schema` says. Remove `$schema`, and give the bound itself as the value.",
        ),
        RefusalKind::Pattern(PatternFeature::Lookaround) => (
            format!("{subject} has a pattern with a lookaround"),
            "OpenAI",
            "Simplify the pattern and check the rest in `run`, or send what `schema --for openai` prints.",
        ),
        RefusalKind::Pattern(PatternFeature::UnicodeProperty) => (
            format!("{subject} has a pattern with `\\p{{…}}`"),
            "OpenAI",
            "Simplify the pattern and check the rest in `run`, or send what `schema --for openai` prints.",
        ),
        RefusalKind::TypeList => (
            format!("{subject} has a list as its `type`"),
            "Gemini's OpenAI-style endpoint",
            "Write one branch for each type, as in `anyOf: [{ type: 'string' }, { type: 'null' }]`.",
        ),
    }
}

/// The field that `path` leads into, as the start of a message.
fn subject(path: &[String]) -> String {
    let mut names = Vec::new();
    let mut keys = path.iter();
    while let Some(key) = keys.next() {
        if matches!(key.as_str(), "properties" | "$defs" | "definitions") {
            names.extend(keys.next().map(String::as_str));
        }
    }

    if names.is_empty() {
        return "The input".to_owned();
    }
    quoted(&names.join("."))
}

/// Where the refused part was written, or else `run`, from whose type it was inferred.
fn site_of<'a>(tool: &Tool<'a>, path: &[String]) -> Option<Site<'a>> {
    let Some(explicit) = &tool.explicit else {
        return tool.run_site;
    };

    let written = explicit
        .value
        .as_ref()
        .and_then(|value| value.site_of(path));
    Some(written.unwrap_or(explicit.site))
}
