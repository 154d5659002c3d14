//! Takes out of a schema what its dialect gives no meaning, so that its readers need not know the dialect.

use serde_json::Value;

use crate::schema::Schema;
use crate::schema::dialect::{Dialect, upgrade_exclusive_bounds};
use crate::schema::references::with_plain_references;
use crate::schema::walk::{pointer_to, subschemas};

/// Keywords that restrict a value in some dialects and are mere notes in the others.
const NOT_IN_EVERY_DIALECT: [&str; 17] = [
    "const",
    "contains",
    "minContains",
    "maxContains",
    "propertyNames",
    "if",
    "then",
    "else",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedItems",
    "unevaluatedProperties",
    "prefixItems",
    "additionalItems",
    "$dynamicRef",
    "$recursiveRef",
    "$recursiveAnchor",
];

/// A copy with plain references, in which every keyword that is left has its effect.
pub fn normalized(root: &Value) -> Value {
    let dialect = Dialect::of(root).unwrap_or(Dialect::Draft2020);
    let mut copy = with_plain_references(root);

    let pointers: Vec<String> = subschemas(&copy)
        .iter()
        .map(|part| pointer_to(&part.path))
        .collect();
    for pointer in pointers {
        if let Some(Value::Object(schema)) = copy.pointer_mut(&pointer) {
            normalize(schema, dialect);
        }
    }
    copy
}

fn normalize(schema: &mut Schema, dialect: Dialect) {
    schema.retain(|keyword, _| {
        dialect.shape(keyword).is_some() || !NOT_IN_EVERY_DIALECT.contains(&keyword.as_str())
    });

    // In draft 7, `{ "$ref": "#/definitions/text", "maxLength": 3 }` takes text of any length.
    if dialect.is_bare_reference(schema) {
        schema.retain(|keyword, _| {
            matches!(
                keyword.as_str(),
                "$ref" | "$schema" | "definitions" | "default"
            ) || dialect.shape(keyword).is_none()
        });
    }

    if dialect == Dialect::Draft4 {
        schema.shift_remove("id");
        upgrade_exclusive_bounds(schema);
    }
}
