//! Finds the parts of a schema, and converts between paths and JSON Pointers.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Schema;
use super::shape::Shape;

pub struct Subschema<'s> {
    /// The keys that lead to it from the root.
    pub path: Vec<String>,
    pub schema: &'s Schema,
}

/// Each schema object in `root`, itself included, outermost first.
pub fn subschemas(root: &Value) -> Vec<Subschema<'_>> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = VecDeque::from([(Vec::new(), root)]);

    while let Some((path, value)) = pending.pop_front() {
        let Value::Object(schema) = value else {
            continue;
        };
        if !seen.insert(std::ptr::from_ref(schema)) {
            continue;
        }

        for (keyword, value) in schema {
            for (key, child) in Shape::in_any_dialect(keyword).schemas(value) {
                let mut child_path = path.clone();
                child_path.push(keyword.clone());
                if let Some(key) = key {
                    child_path.push(key);
                }
                pending.push_back((child_path, child));
            }
        }
        if let Some(target) = target_under_unknown_key(root, schema) {
            pending.push_back(target);
        }

        found.push(Subschema { path, schema });
    }
    found
}

pub fn has_defaults(root: &Value) -> bool {
    let parts = subschemas(root);
    parts.iter().any(|part| part.schema.contains_key("default"))
}

/// The schemas directly inside `schema`.
pub fn children_mut(schema: &mut Schema) -> Vec<&mut Value> {
    let mut children = Vec::new();
    for (keyword, value) in schema {
        match (Shape::in_any_dialect(keyword), value) {
            (Shape::NamedSchemas | Shape::NamedSchemasOrNames, Value::Object(named)) => {
                children.extend(named.values_mut());
            }
            (Shape::Schemas | Shape::SchemaOrSchemas, Value::Array(listed)) => {
                children.extend(listed);
            }
            (Shape::Schema | Shape::SchemaOrBoolean | Shape::SchemaOrSchemas, value) => {
                children.push(value);
            }
            _ => {}
        }
    }
    children
}

/// The path and target of a reference such as `#/components/schemas/User`, where no keyword leads.
fn target_under_unknown_key<'s>(
    root: &'s Value,
    schema: &Schema,
) -> Option<(Vec<String>, &'s Value)> {
    let reference = schema.get("$ref")?.as_str()?;
    let path = path_of(reference);
    if Shape::in_any_dialect(path.first()?) != Shape::Anything {
        return None;
    }
    Some((path, referent(root, reference)?))
}

/// What a reference such as `#/$defs/Name` points at.
pub fn referent<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    let fragment = reference.strip_prefix('#')?;
    let pointer = percent_encoding::percent_decode_str(fragment)
        .decode_utf8()
        .ok()?;
    root.pointer(&pointer)
}

/// `/properties/a~1b` gives `["properties", "a/b"]`.
pub fn path_of(pointer: &str) -> Vec<String> {
    let keys = pointer.split('/').skip(1);
    keys.map(|key| key.replace("~1", "/").replace("~0", "~"))
        .collect()
}

/// `["properties", "a/b"]` gives `/properties/a~1b`.
pub fn pointer_to(path: &[String]) -> String {
    let mut pointer = String::new();
    for key in path {
        pointer.push('/');
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    }
    pointer
}

/// The member of an object, or the item of an array, that one key of a path names.
pub fn child<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => value.get(key),
    }
}

/// The names in a schema's `required`.
pub fn required(schema: &Schema) -> impl Iterator<Item = &str> {
    list_at(schema, "required").iter().filter_map(Value::as_str)
}

/// The items of a keyword such as `allOf`. A missing keyword has none.
pub fn list_at<'s>(schema: &'s Schema, keyword: &str) -> &'s [Value] {
    match schema.get(keyword) {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}

/// The members of a keyword such as `properties`. A missing keyword has none.
pub fn map_at<'s>(schema: &'s Schema, keyword: &str) -> &'s Schema {
    static EMPTY: std::sync::LazyLock<Schema> = std::sync::LazyLock::new(Schema::new);

    match schema.get(keyword) {
        Some(Value::Object(members)) => members,
        _ => &EMPTY,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_schemas_under_keywords_and_behind_references_but_not_in_data() {
        let root = json!({
            "properties": { "a/b": { "$ref": "#/components/user" } },
            "anyOf": [true, {}],
            "const": { "items": {} },
            "components": { "user": {}, "unused": {} },
        });

        let pointers: Vec<String> = subschemas(&root)
            .iter()
            .map(|part| pointer_to(&part.path))
            .collect();
        assert_eq!(
            pointers,
            ["", "/properties/a~1b", "/anyOf/1", "/components/user"]
        );
    }
}
