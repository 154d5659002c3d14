//! Whether the schema that a tool exports agrees with the type of `run`.

use serde_json::Value;

use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::infer::site::Site;
use crate::infer::tool::{Explicit, Tool};
use crate::infer::write;
use crate::schema::compare::{Loss, LossKind, losses};
use crate::schema::{Kinds, portable};
use crate::skill::Skill;

pub fn schema_drift(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for tool in &skill.tools {
        let Some(explicit) = &tool.explicit else {
            continue;
        };

        if explicit.generated.is_none() {
            findings.extend(disagreements(tool, explicit));
        } else if let Some(finding) = outdated_generated_schema(tool, explicit.site) {
            findings.push(finding);
        }
    }
}

/// A schema that `schema --write` made must equal the inferred one.
fn outdated_generated_schema(tool: &Tool<'_>, site: Site<'_>) -> Option<Finding> {
    let inferred = match tool.inferred.as_ref()? {
        Ok(inferred) => inferred,
        Err(cause) => {
            let message = format!(
                "This generated schema can no longer be made from the type of `run`: {cause}"
            );
            let help =
                "Mend the type, or remove the `@generated` comment and keep the schema by hand.";
            return Some(site.finding(Rule::SchemaDrift, message).help(help));
        }
    };
    // An earlier version may have written the same schema in another spelling.
    if portable(tool.schema.as_ref()?) == portable(inferred) {
        return None;
    }

    let message = "This generated schema no longer matches the type of `run`.";
    let finding = site
        .finding(Rule::SchemaDrift, message)
        .help("Run `skill-lint schema --write`.")
        .fix(write::edit(tool).ok().flatten());
    Some(finding)
}

/// Each way in which an author's own schema lets a model send what the type of `run` does not expect.
fn disagreements(tool: &Tool<'_>, explicit: &Explicit<'_>) -> Vec<Finding> {
    let (Some(schema), Some(Ok(inferred))) = (&tool.schema, &tool.inferred) else {
        return Vec::new();
    };
    // After a transform, `run` is meant to get other values than the model sends.
    if schema == inferred || explicit.converts_input || takes_no_input(tool, inferred) {
        return Vec::new();
    }

    let mut findings = Vec::new();
    for loss in losses(schema, inferred) {
        if let Some(message) = describe(&loss) {
            let finding = site_of(&loss, explicit)
                .finding(Rule::SchemaDrift, message)
                .help("Make them agree, or drop `inputSchema` and let it be inferred.");
            findings.push(finding);
        }
    }
    findings
}

/// A `run` that ignores its input works with any schema.
fn takes_no_input(tool: &Tool<'_>, inferred: &Value) -> bool {
    let has_no_parameter = tool
        .run
        .is_some_and(|run| run.callable.parameters().is_empty());
    let has_no_fields = inferred["properties"]
        .as_object()
        .is_some_and(|fields| fields.is_empty());

    has_no_parameter || has_no_fields
}

/// The message for a loss, or `None` if it is not sure to break `run`.
fn describe(loss: &Loss) -> Option<String> {
    let subject = loss.subject();

    let message = match &loss.kind {
        // A schema without a `type` says nothing that could disagree.
        LossKind::Type(sent, _) if *sent == Kinds::ALL => return None,
        LossKind::Type(sent, expected) => format!(
            "`inputSchema` lets {subject} be {}, but `run` expects {}.",
            sent.describe(),
            expected.describe()
        ),
        LossKind::Value(value) => format!(
            "`inputSchema` lets {subject} be {}, which the type of `run` does not allow.",
            quoted(&value.to_string())
        ),
        LossKind::Enumerated => {
            format!("The type of `run` lists the values of {subject}, but `inputSchema` does not.")
        }
        LossKind::Required { has_default: false } => {
            format!("`run` needs {subject}, but `inputSchema` does not require it.")
        }
        LossKind::Removed => format!("`inputSchema` has {subject}, which the type of `run` lacks."),
        _ => return None,
    };
    Some(message)
}

/// Where the schema of the field that a loss is about was written.
fn site_of<'a>(loss: &Loss, explicit: &Explicit<'a>) -> Site<'a> {
    let Some(schema) = &explicit.value else {
        return explicit.site;
    };

    let mut keys = Vec::new();
    for step in &loss.path {
        if step == "[]" {
            keys.push("items".to_owned());
        } else {
            keys.push("properties".to_owned());
            keys.push(step.clone());
        }
    }
    schema.site_of(&keys).unwrap_or(explicit.site)
}
