//! What OpenAI's strict mode asks of one schema: a type, closed objects, and no optional field.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::convert::allows_nothing;
use super::merge::{add_to_description, any_of, has_map, is_closed};
use crate::schema::portable::names_array;
use crate::schema::walk::{list_at, map_at, required};
use crate::schema::{Kinds, Schema};

#[rustfmt::skip]
const REFUSED_KEYWORDS: &[&str] = &[
    "prefixItems", "uniqueItems", "patternProperties", "propertyNames", "minProperties", "maxProperties",
    "contentEncoding", "contentMediaType", "default", "examples", "deprecated",
];

#[rustfmt::skip]
const FORMATS: &[&str] = &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// Gives a schema without a `type` the one that its other keywords imply.
pub fn add_type(schema: &mut Schema) {
    if has_type(schema) {
        return;
    }

    let mut kinds = Kinds::NONE;
    for value in list_at(schema, "enum").iter().chain(schema.get("const")) {
        kinds = kinds | Kinds::of(value);
    }
    if kinds.is_empty() && schema.contains_key("properties") {
        kinds = Kinds::OBJECT;
    }
    if kinds.is_empty() && (schema.contains_key("items") || schema.contains_key("prefixItems")) {
        kinds = Kinds::ARRAY;
    }

    if !kinds.is_empty() {
        schema.shift_insert(0, "type".to_owned(), kinds.to_json());
    }
}

/// Whether the schema asks for a value of any type, or for an object whose keys it does not name.
pub fn is_free_form(schema: &Schema) -> bool {
    !has_type(schema) || is_map(schema)
}

/// Runs before the schemas inside `schema` are converted.
pub fn remove_refused_keywords(schema: &mut Schema) {
    if let Some(default) = schema.get("default") {
        add_to_description(schema, &format!("Default: {default}."));
    }
    if let Some(Value::String(format)) = schema.get("format")
        && !FORMATS.contains(&format.as_str())
    {
        add_to_description(schema, &format!("Format: {format}."));
        schema.shift_remove("format");
    }

    if names_array(schema) {
        tuple_as_array(schema);
    } else {
        schema.shift_remove("items");
    }

    if is_map(schema) {
        describe_map(schema);
        schema.shift_remove("additionalProperties");
    } else if names_object(schema) {
        schema.insert("additionalProperties".to_owned(), false.into());
    } else {
        schema.retain(|keyword, _| {
            !["properties", "required", "additionalProperties"].contains(&keyword.as_str())
        });
    }
    schema.retain(|keyword, _| !REFUSED_KEYWORDS.contains(&keyword.as_str()));
}

/// Runs once the schemas inside `schema` are converted.
pub fn complete(schema: &mut Schema) {
    if names_object(schema) {
        require_all_fields(schema);
    }

    // No keyword may stand beside a reference.
    if schema.len() > 1
        && let Some(reference) = schema.shift_remove("$ref")
    {
        schema.shift_insert(0, "anyOf".to_owned(), json!([{ "$ref": reference }]));
    }
}

/// Allows each element of a tuple at any position.
fn tuple_as_array(schema: &mut Schema) {
    let mut elements = list_at(schema, "prefixItems").to_vec();
    let length = elements.len() as u64;
    let rest = schema.get("items").cloned().unwrap_or(json!({}));

    let stated_length = schema.get("maxItems").and_then(Value::as_u64);
    if stated_length.is_none_or(|stated| stated > length) {
        if allows_nothing(&rest) {
            schema.insert("maxItems".to_owned(), length.into());
        } else {
            elements.push(rest);
        }
    }

    elements.retain(|element| !allows_nothing(element));
    if elements.is_empty() {
        elements.push(json!({ "type": "null" }));
    }
    schema.insert("items".to_owned(), any_of(elements));
}

fn describe_map(schema: &mut Schema) {
    if let Some(Value::Object(values)) = schema.get("additionalProperties")
        && !values.is_empty()
    {
        let sentence = format!(
            "Any other key has a value of this schema: {}",
            json!(values)
        );
        add_to_description(schema, &sentence);
    }
    if let Some(patterns) = schema.get("patternProperties") {
        let sentence = format!("Keys that match these patterns have these schemas: {patterns}");
        add_to_description(schema, &sentence);
    }
}

/// The model gives `null` for an optional field that it would leave out.
fn require_all_fields(schema: &mut Schema) {
    let required: FxHashSet<&str> = required(schema).collect();

    let mut fields = map_at(schema, "properties").clone();
    for (name, field) in &mut fields {
        if let Value::Object(field) = field
            && !required.contains(name.as_str())
        {
            allow_null(field);
        }
    }

    let names: Vec<String> = fields.keys().cloned().collect();
    schema.insert("properties".to_owned(), fields.into());
    schema.insert("required".to_owned(), names.into());
}

fn allow_null(field: &mut Schema) {
    let null_type = json!({ "type": "null" });
    if let Some(Value::Array(branches)) = field.get_mut("anyOf") {
        if !branches.contains(&null_type) {
            branches.push(null_type);
        }
        return;
    }

    let description = field.shift_remove("description");
    let own = std::mem::take(field);
    field.insert("anyOf".to_owned(), json!([own, null_type]));
    if let Some(description) = description {
        field.insert("description".to_owned(), description);
    }
}

fn has_type(schema: &Schema) -> bool {
    ["type", "anyOf", "$ref"]
        .iter()
        .any(|&keyword| schema.contains_key(keyword))
}

fn names_object(schema: &Schema) -> bool {
    schema.get("type").is_some_and(|name| name == "object")
}

fn is_map(schema: &Schema) -> bool {
    let names_no_keys = map_at(schema, "properties").is_empty() && !is_closed(schema);
    names_object(schema) && (has_map(schema) || names_no_keys)
}
