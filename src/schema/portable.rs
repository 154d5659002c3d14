//! Respells a schema in the forms that every model API takes. It accepts the same values afterwards.

use serde_json::{Value, json};

use super::walk::{children_mut, list_at};
use super::{Kinds, Schema};

/// `root` may refer only to itself and to its `$defs`, as a generated schema does.
pub fn portable(root: &Value) -> Value {
    let mut root = root.clone();
    respell(&mut root);

    if let Value::Object(schema) = &mut root
        && !schema.contains_key("properties")
        && !schema.contains_key("anyOf")
    {
        schema.shift_insert(schema.len().min(1), "properties".to_owned(), json!({}));
    }
    root
}

fn respell(value: &mut Value) {
    let Value::Object(schema) = value else {
        return;
    };
    for child in children_mut(schema) {
        respell(child);
    }

    add_items(schema);
    split_type_list(schema);
}

/// Gives every array an `items`, a tuple too.
pub(super) fn add_items(schema: &mut Schema) {
    // A list is the tuple of an older draft, which has no other spelling there.
    if !names_array(schema) || schema.get("items").is_some_and(Value::is_array) {
        return;
    }
    let prefix = list_at(schema, "prefixItems").to_vec();

    let stated_length = schema.get("maxItems").and_then(Value::as_u64);
    let mut is_closed = stated_length.is_some_and(|length| length <= prefix.len() as u64);
    if schema.get("items") == Some(&Value::Bool(false)) {
        if !is_closed {
            schema.insert("maxItems".to_owned(), prefix.len().into());
        }
        is_closed = true;
    }

    // No item follows those of a closed tuple, so its `items` only informs an API that ignores `prefixItems`.
    let items = match schema.get("items") {
        _ if is_closed && !prefix.is_empty() => any_element(&prefix),
        Some(items @ Value::Object(_)) => items.clone(),
        _ => json!({}),
    };

    // A `default` belongs to its position.
    if prefix.iter().all(|element| *element == items) && items.get("default").is_none() {
        schema.shift_remove("prefixItems");
    }
    schema.insert("items".to_owned(), items);
}

/// A schema that each of a tuple's `elements` fits.
fn any_element(elements: &[Value]) -> Value {
    let is_uniform = elements.iter().all(|element| *element == elements[0]);
    if is_uniform && elements[0].is_object() && elements[0].get("default").is_none() {
        return elements[0].clone();
    }

    // Only the types are repeated, or tuples inside tuples would double in size at each level.
    let mut kinds = Kinds::NONE;
    for element in elements {
        kinds = kinds | element.as_object().map_or(Kinds::ALL, Kinds::of_schema);
    }
    if kinds.is_empty() || kinds.overlaps(Kinds::ARRAY | Kinds::OBJECT) {
        return json!({});
    }

    let mut schema = Schema::from_iter([("type".to_owned(), kinds.to_json())]);
    split_type_list(&mut schema);
    schema.into()
}

/// Whether the schema's own `type` has `array`.
pub(super) fn names_array(schema: &Schema) -> bool {
    schema.contains_key("type") && Kinds::of_schema(schema).overlaps(Kinds::ARRAY)
}

/// Rewrites `{ type: ["string", "null"], minLength: 1 }` as an `anyOf` with one branch for each type.
pub(super) fn split_type_list(schema: &mut Schema) {
    if !schema.get("type").is_some_and(Value::is_array) {
        return;
    }

    let kinds = Kinds::of_schema(schema);
    let mut branches = Vec::new();
    for kind in kinds.split() {
        if let Some(branch) = branch_for(schema, kind, kinds) {
            branches.push(Value::Object(branch));
        }
    }
    if branches.is_empty() {
        return;
    }

    schema.retain(|keyword, _| keyword != "type" && restricted_kinds(keyword, kinds).is_none());
    if schema.contains_key("anyOf") {
        let mut parts = list_at(schema, "allOf").to_vec();
        parts.push(json!({ "anyOf": branches }));
        schema.insert("allOf".to_owned(), parts.into());
    } else {
        schema.shift_insert(0, "anyOf".to_owned(), branches.into());
    }
}

/// The keywords of `schema` that restrict values of one `kind` among `all`. `None` if no such value fits.
fn branch_for(schema: &Schema, kind: Kinds, all: Kinds) -> Option<Schema> {
    let mut branch = Schema::from_iter([("type".to_owned(), kind.to_json())]);

    for (keyword, value) in schema {
        if !restricted_kinds(keyword, all).is_some_and(|restricted| restricted.overlaps(kind)) {
            continue;
        }
        if keyword != "enum" {
            branch.insert(keyword.clone(), value.clone());
            continue;
        }

        let mut values = list_at(schema, "enum").to_vec();
        values.retain(|value| kind.admits(value));
        if values.is_empty() {
            return None;
        }
        let has_both_booleans = values.contains(&true.into()) && values.contains(&false.into());
        if kind != Kinds::NULL && !has_both_booleans {
            branch.insert("enum".to_owned(), values.into());
        }
    }
    Some(branch)
}

/// The kinds of value that a keyword moves with, in a schema whose `type` has `all`. `None` if it stays outside.
fn restricted_kinds(keyword: &str, all: Kinds) -> Option<Kinds> {
    Some(match keyword {
        "enum" => Kinds::ALL,
        "format" if !all.overlaps(Kinds::STRING) => Kinds::NUMBER,
        "format" | "pattern" | "minLength" | "maxLength" | "contentEncoding"
        | "contentMediaType" => Kinds::STRING,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            Kinds::NUMBER
        }
        "items" | "prefixItems" | "minItems" | "maxItems" | "uniqueItems" => Kinds::ARRAY,
        "properties"
        | "required"
        | "patternProperties"
        | "additionalProperties"
        | "propertyNames"
        | "minProperties"
        | "maxProperties" => Kinds::OBJECT,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(schema: Value) -> Value {
        portable(&json!({ "type": "object", "properties": { "a": schema } }))["properties"]["a"]
            .take()
    }

    #[test]
    fn constraints_move_into_their_branch_and_notes_stay_outside() {
        assert_eq!(
            field(
                json!({ "type": ["string", "integer", "null"], "minLength": 1, "minimum": 2, "default": null })
            ),
            json!({
                "anyOf": [{ "type": "string", "minLength": 1 }, { "type": "integer", "minimum": 2 }, { "type": "null" }],
                "default": null,
            })
        );
    }

    #[test]
    fn listed_values_are_sorted_by_type() {
        assert_eq!(
            field(
                json!({ "type": ["string", "number", "boolean", "null"], "enum": ["a", true, null] })
            ),
            json!({ "anyOf": [
                { "type": "string", "enum": ["a"] }, { "type": "boolean", "enum": [true] }, { "type": "null" },
            ] })
        );
    }

    #[test]
    fn a_closed_tuple_keeps_its_length() {
        let number = json!({ "type": "number" });
        assert_eq!(
            field(json!({ "type": "array", "prefixItems": [number, number], "items": false })),
            json!({ "type": "array", "items": number, "maxItems": 2 })
        );
    }

    #[test]
    fn an_open_tuple_stays_open() {
        let prefix = json!([{ "type": "number" }]);
        assert_eq!(
            field(json!({ "type": "array", "prefixItems": prefix })),
            json!({ "type": "array", "prefixItems": prefix, "items": {} })
        );
    }
}
