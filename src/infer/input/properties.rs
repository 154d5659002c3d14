//! Finds the schemas of a field in an inferred schema.

use serde_json::{Map, Value};

/// The schemas of the field that `path` names, in each alternative and through arrays. It follows no `$ref`.
pub fn properties_at<'s>(
    schema: &'s mut Map<String, Value>,
    path: &[&str],
) -> Vec<&'s mut Map<String, Value>> {
    let Some((&name, rest)) = path.split_first() else {
        return vec![schema];
    };

    let mut found = Vec::new();
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                if let Some(Value::Object(property)) = properties.get_mut(name) {
                    found.extend(properties_at(property, rest));
                }
            }
            ("items", Value::Object(items)) => found.extend(properties_at(items, path)),
            ("anyOf", Value::Array(branches)) => {
                for branch in branches.iter_mut().filter_map(Value::as_object_mut) {
                    found.extend(properties_at(branch, path));
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether a part of `schema` is behind a `$ref`, where `properties_at` does not reach.
pub fn has_references(schema: &Map<String, Value>) -> bool {
    schema.contains_key("$defs") || schema.values().any(holds_reference)
}

fn holds_reference(value: &Value) -> bool {
    match value {
        Value::Object(keywords) => {
            keywords.contains_key("$ref") || keywords.values().any(holds_reference)
        }
        Value::Array(items) => items.iter().any(holds_reference),
        _ => false,
    }
}
