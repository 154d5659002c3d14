//! Whether the schema of a tool has each field that `run` reads.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use crate::base::text;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::infer::input::reads::{INHERITED, input_reads};
use crate::infer::tool::Tool;
use crate::schema::{Kinds, referent};
use crate::skill::Skill;

type Schema = Map<String, Value>;

pub fn undeclared_input_field(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for tool in &skill.tools {
        let (Some(schema), Some(run)) = (&tool.schema, tool.run) else {
            continue;
        };

        // A transform may add fields.
        if tool
            .explicit
            .as_ref()
            .is_some_and(|explicit| explicit.converts_input)
        {
            continue;
        }

        let mut reported = FxHashSet::default();
        for read in input_reads(&skill.program, run) {
            let Some(undeclared) = first_undeclared(tool, schema, &read.keys) else {
                continue;
            };
            let field = read.keys[..=undeclared.depth].join(".");
            let message = format!(
                "`run` reads {}, which the schema lacks, so a model never sends it.",
                quoted(&field)
            );

            if reported.insert(field) {
                let nearest = text::nearest(&read.keys[undeclared.depth], undeclared.declared);
                let finding = read.site.finding(Rule::UndeclaredInputField, message);
                findings.push(finding.help("Add it to the schema.").suggest(nearest));
            }
        }
    }
}

/// A key that the schema lacks.
struct Undeclared<'s> {
    /// Its position among the keys of the read.
    depth: usize,
    /// The keys that the schema has in its place.
    declared: Vec<&'s str>,
}

/// Follows `keys` down the schema, to the first one that a model would never send.
fn first_undeclared<'s>(
    tool: &Tool<'_>,
    root: &'s Value,
    keys: &[String],
) -> Option<Undeclared<'s>> {
    let mut schemas = vec![root];

    for (depth, key) in keys.iter().enumerate() {
        let parts = applied_schemas(root, schemas);
        schemas = property_maps(&parts)
            .filter_map(|properties| properties.get(key))
            .collect();
        if !schemas.is_empty() {
            continue;
        }

        if may_have_key(tool, &parts, key, depth) {
            return None;
        }
        let declared = property_maps(&parts).flat_map(Map::keys);
        return Some(Undeclared {
            depth,
            declared: declared.map(String::as_str).collect(),
        });
    }
    None
}

/// Whether a value that fits `parts` may have `key`, although none of them declares it.
fn may_have_key(tool: &Tool<'_>, parts: &[&Schema], key: &str, depth: usize) -> bool {
    if INHERITED.contains(&key) {
        return true;
    }

    let declares_no_fields = property_maps(parts).next().is_none();
    if declares_no_fields && tool.explicit.is_none() {
        return !parts.iter().any(|part| hides_field(part, key, depth));
    }
    // An author who writes `{ type: 'object' }` for a field asks for free-form data.
    if declares_no_fields && depth > 0 {
        return true;
    }
    parts
        .iter()
        .any(|part| describes_other_keys(part) || may_have_built_in_members(part))
}

fn property_maps<'s>(parts: &[&'s Schema]) -> impl Iterator<Item = &'s Map<String, Value>> {
    parts
        .iter()
        .filter_map(|part| part.get("properties")?.as_object())
}

fn describes_other_keys(schema: &Schema) -> bool {
    let additional = schema.get("additionalProperties");
    schema.contains_key("patternProperties")
        || additional.is_some_and(|additional| *additional != Value::Bool(false))
}

/// Strings, arrays and numbers have members of their own, as in `input.text.length`.
fn may_have_built_in_members(schema: &Schema) -> bool {
    schema.contains_key("type")
        && Kinds::of_schema(schema).overlaps(Kinds::STRING | Kinds::ARRAY | Kinds::NUMBER)
}

/// Whether an inferred object without properties leaves a model no way to learn of `field`.
fn hides_field(object: &Schema, field: &str, depth: usize) -> bool {
    let is_object = Kinds::of_schema(object).without(Kinds::NULL) == Kinds::OBJECT;
    let description = object.get("description").and_then(Value::as_str);
    if !is_object || description.unwrap_or_default().contains(field) {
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
fn applied_schemas<'s>(root: &'s Value, mut schemas: Vec<&'s Value>) -> Vec<&'s Schema> {
    // References may form a cycle.
    const MOST_PARTS: usize = 10_000;

    for next in 0..MOST_PARTS {
        let Some(&schema) = schemas.get(next) else {
            break;
        };
        push_subschemas(root, schema, &mut schemas);
    }
    schemas.into_iter().filter_map(Value::as_object).collect()
}

/// Adds the schemas that the keywords of `schema` apply to the same value.
fn push_subschemas<'s>(root: &'s Value, schema: &'s Value, found: &mut Vec<&'s Value>) {
    for keyword in ["allOf", "anyOf", "oneOf"] {
        if let Some(Value::Array(branches)) = schema.get(keyword) {
            found.extend(branches);
        }
    }
    for keyword in ["if", "then", "else"] {
        if let Some(subschema) = schema.get(keyword) {
            found.push(subschema);
        }
    }

    if let Some(Value::Object(dependents)) = schema.get("dependentSchemas") {
        found.extend(dependents.values());
    }
    if let Some(Value::String(reference)) = schema.get("$ref")
        && let Some(target) = referent(root, reference)
    {
        found.push(target);
    }
}
