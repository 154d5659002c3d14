//! Takes out of a schema what its dialect gives no meaning, so that the comparison need not know the dialect.

use serde_json::Value;

use super::Schema;
use crate::schema::dialect::Dialect;
use crate::schema::references::with_plain_references;
use crate::schema::subschemas;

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

    let pointer = |path: &[String]| -> String {
        path.iter()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect()
    };
    let pointers: Vec<String> = subschemas(&copy)
        .iter()
        .map(|(path, _)| pointer(path))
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
        for (flag, bound) in [
            ("exclusiveMinimum", "minimum"),
            ("exclusiveMaximum", "maximum"),
        ] {
            if schema.shift_remove(flag) == Some(Value::Bool(true))
                && let Some(limit) = schema.shift_remove(bound)
            {
                schema.insert(flag.to_owned(), limit);
            }
        }
    }
}
