//! Each tool's contract, and whether its schema agrees with its code.

use serde_json::{Map, Value};

use crate::base::text;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::infer::input::reads::{INHERITED, input_reads};
use crate::infer::tool::Explicit;
use crate::schema::compare::{Loss, LossKind, losses};
use crate::schema::{Kinds, referent};
use crate::skill::Skill;

pub fn contract(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    out.extend(
        skill
            .tools
            .iter()
            .flat_map(|tool| &tool.problems)
            .cloned()
            .map(Finding::from),
    );
}

pub fn drift(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for tool in &skill.tools {
        if let (
            Some(Explicit {
                generated: Some(_),
                site,
                ..
            }),
            Some(Err(cause)),
        ) = (&tool.explicit, &tool.inferred)
        {
            let message = format!(
                "This generated schema can no longer be made from the type of `run`: {}",
                cause.message
            );
            let help =
                "Mend the type, or remove the `@generated` comment and keep the schema by hand.";
            out.push(site.finding(Rule::SchemaDrift, message).help(help));
        }
        let (Some(explicit), Some(schema), Some(Ok(inferred))) =
            (&tool.explicit, &tool.schema, &tool.inferred)
        else {
            continue;
        };
        if explicit.generated.is_some() {
            let finding = explicit
                .site
                .finding(
                    Rule::SchemaDrift,
                    "This generated schema no longer matches the type of `run`.",
                )
                .help("Run `skill-lint schema --write`.");
            out.extend(
                (schema != inferred)
                    .then(|| finding.fix(crate::infer::write::edit(tool).ok().flatten())),
            );
        } else if tool
            .run
            .is_none_or(|run| !run.callable.parameters().is_empty())
            && inferred["properties"]
                .as_object()
                .is_none_or(|fields| !fields.is_empty())
        {
            out.extend(
                losses(schema, inferred)
                    .iter()
                    .filter_map(|loss| disagreement(explicit, loss)),
            );
        }
    }
}

/// A way in which the schema lets a model send what the type of `run` does not expect.
fn disagreement(explicit: &Explicit<'_>, loss: &Loss) -> Option<Finding> {
    let subject = loss.subject();
    let message = match &loss.kind {
        LossKind::Type(sent, _) if *sent == Kinds::ALL => return None,
        LossKind::Type(sent, expected) => {
            format!(
                "`inputSchema` lets {subject} be {}, but `run` expects {}.",
                sent.describe(),
                expected.describe()
            )
        }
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
    let steps = loss.path.iter().flat_map(|step| {
        if step == "[]" {
            vec!["items".to_owned()]
        } else {
            vec!["properties".to_owned(), step.clone()]
        }
    });
    let site = explicit
        .value
        .as_ref()
        .and_then(|schema| schema.site_of(&steps.collect::<Vec<_>>()))
        .unwrap_or(explicit.site);
    Some(
        site.finding(Rule::SchemaDrift, message)
            .help("Make them agree, or drop `inputSchema` and let it be inferred."),
    )
}

pub fn undeclared_fields(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for tool in &skill.tools {
        let (Some(schema), Some(run)) = (&tool.schema, tool.run) else {
            continue;
        };
        let mut reported = Vec::new();
        for (site, steps) in input_reads(&skill.program, run) {
            let Some((depth, known)) = first_unknown(schema, &steps, tool.explicit.is_some())
            else {
                continue;
            };
            let field = steps[..=depth].join(".");
            if !reported.contains(&field) {
                let finding = site.finding(
                    Rule::UndeclaredInputField,
                    format!(
                        "`run` reads {}, which the schema lacks, so a model never sends it.",
                        quoted(&field)
                    ),
                );
                out.push(
                    finding
                        .help("Add it to the schema.")
                        .suggest(text::nearest(&steps[depth], known)),
                );
                reported.push(field);
            }
        }
    }
}

/// The position of the first key that no schema on the way describes, and the keys that are described there.
fn first_unknown<'s>(
    root: &'s Value,
    steps: &[String],
    is_explicit: bool,
) -> Option<(usize, Vec<&'s str>)> {
    let mut schemas = vec![root];
    for (depth, step) in steps.iter().enumerate() {
        let parts = applied(root, schemas);
        let fields = || {
            parts
                .iter()
                .filter_map(|part| part.get("properties")?.as_object())
        };
        let takes_others = |part: &&Map<String, Value>| {
            part.contains_key("patternProperties")
                || part
                    .get("additionalProperties")
                    .is_some_and(|others| *others != Value::Bool(false))
        };
        let may_be_other = |part: &&Map<String, Value>| {
            part.contains_key("type")
                && Kinds::of_schema(part).overlaps(Kinds::STRING | Kinds::ARRAY | Kinds::NUMBER)
        };
        let names_no_field = fields().next().is_none();
        schemas = fields().filter_map(|fields| fields.get(step)).collect();
        if schemas.is_empty() {
            let is_open = if names_no_field && !is_explicit {
                !parts.iter().any(|part| hides_field(part, step, depth))
            } else {
                names_no_field && depth > 0
                    || parts.iter().any(takes_others)
                    || parts.iter().any(may_be_other)
            };
            let is_open = is_open || INHERITED.contains(&step.as_str());
            return (!is_open).then(|| {
                (
                    depth,
                    fields().flat_map(Map::keys).map(String::as_str).collect(),
                )
            });
        }
    }
    None
}

/// Whether an inferred object without properties leaves a model no way to learn of `field`.
fn hides_field(object: &Map<String, Value>, field: &str, depth: usize) -> bool {
    let description = object
        .get("description")
        .and_then(Value::as_str)
        .unwrap_or_default();
    if Kinds::of_schema(object).without(Kinds::NULL) != Kinds::OBJECT || description.contains(field)
    {
        return false;
    }

    match object.get("additionalProperties") {
        // A bare `Object`.
        None => true,
        // `Record<string, any>` asks for free-form data in a field, but as the whole input it says nothing.
        Some(values) => depth == 0 && values.as_object().is_some_and(Map::is_empty),
    }
}

/// `schemas`, and every schema that they apply to the same value.
fn applied<'s>(root: &'s Value, mut schemas: Vec<&'s Value>) -> Vec<&'s Map<String, Value>> {
    const MOST_PARTS: usize = 10_000;
    let mut next = 0;
    while let Some(&schema) = schemas.get(next).filter(|_| next < MOST_PARTS) {
        next += 1;
        schemas.extend(
            ["allOf", "anyOf", "oneOf"]
                .into_iter()
                .filter_map(|keyword| schema.get(keyword)?.as_array())
                .flatten(),
        );
        schemas.extend(
            ["if", "then", "else"]
                .into_iter()
                .filter_map(|keyword| schema.get(keyword)),
        );
        schemas.extend(
            schema
                .get("dependentSchemas")
                .and_then(Value::as_object)
                .into_iter()
                .flat_map(Map::values),
        );
        schemas.extend(
            schema
                .get("$ref")
                .and_then(|reference| referent(root, reference.as_str()?)),
        );
    }
    schemas.into_iter().filter_map(Value::as_object).collect()
}
