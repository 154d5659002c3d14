//! The versions of JSON Schema, and the keywords of each.

use serde_json::Value;

use self::Dialect::{Draft4, Draft6, Draft7, Draft2019, Draft2020};
use super::Schema;
use super::shape::Shape;

/// In draft 4, each of these keywords is a boolean that makes the bound beside it exclusive.
pub const EXCLUSIVE_BOUNDS: [(&str, &str); 2] = [
    ("exclusiveMinimum", "minimum"),
    ("exclusiveMaximum", "maximum"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    Draft2020,
}

impl Dialect {
    /// `None` for an unknown `$schema`. MCP takes a schema that names no dialect as 2020-12.
    pub fn of(root: &Value) -> Option<Self> {
        match root.get("$schema") {
            Some(Value::String(uri)) => Self::named(uri),
            _ => Some(Draft2020),
        }
    }

    pub fn named(uri: &str) -> Option<Self> {
        let address = uri
            .strip_prefix("https://")
            .or_else(|| uri.strip_prefix("http://"))?;

        match address
            .trim_end_matches('#')
            .strip_prefix("json-schema.org/")?
        {
            "draft-04/schema" => Some(Draft4),
            "draft-06/schema" => Some(Draft6),
            "draft-07/schema" => Some(Draft7),
            "draft/2019-09/schema" => Some(Draft2019),
            "draft/2020-12/schema" | "schema" => Some(Draft2020),
            _ => None,
        }
    }

    /// `None` for a word that is no keyword of this dialect.
    pub fn shape(self, keyword: &str) -> Option<Shape> {
        if let Some(shape) = self.outdated_shape(keyword) {
            return Some(shape);
        }

        let (shape, since) = current_shape(keyword)?;
        (self >= since).then_some(shape)
    }

    /// The keywords that a later dialect changed or dropped.
    fn outdated_shape(self, keyword: &str) -> Option<Shape> {
        match (self, keyword) {
            (Draft4, "id") => Some(Shape::String),
            (Draft4, "exclusiveMinimum" | "exclusiveMaximum") => Some(Shape::Boolean),
            (Draft4, "enum") => Some(Shape::DistinctValues),
            (Draft2019, "$recursiveAnchor") => Some(Shape::Boolean),
            (Draft2019, "$recursiveRef") => Some(Shape::String),
            (Draft2020, _) => None,
            (_, "items") => Some(Shape::SchemaOrSchemas),
            (_, "additionalItems") => Some(Shape::SchemaOrBoolean),
            _ => None,
        }
    }

    /// A keyword's value, if this dialect has the keyword.
    pub fn keyword<'s>(self, schema: &'s Schema, keyword: &str) -> Option<&'s Value> {
        self.shape(keyword)?;
        schema.get(keyword)
    }

    /// Before 2019, a `$ref` made the keywords beside it void.
    pub fn is_bare_reference(self, schema: &Schema) -> bool {
        self < Draft2019 && schema.contains_key("$ref")
    }
}

/// Rewrites draft 4's `{ "minimum": 1, "exclusiveMinimum": true }` as `{ "exclusiveMinimum": 1 }`.
pub fn upgrade_exclusive_bounds(schema: &mut Schema) {
    for (exclusive, inclusive) in EXCLUSIVE_BOUNDS {
        let Some(&Value::Bool(is_exclusive)) = schema.get(exclusive) else {
            continue;
        };
        schema.shift_remove(exclusive);

        if is_exclusive && let Some(bound) = schema.shift_remove(inclusive) {
            schema.insert(exclusive.to_owned(), bound);
        }
    }
}

/// The shape of a keyword in 2020-12, and the first dialect that has the keyword.
fn current_shape(keyword: &str) -> Option<(Shape, Dialect)> {
    Some(match keyword {
        "default" => (Shape::Anything, Draft4),
        "$schema" | "$ref" | "title" | "description" | "pattern" | "format" => {
            (Shape::String, Draft4)
        }
        "uniqueItems" => (Shape::Boolean, Draft4),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => (Shape::Number, Draft4),
        "multipleOf" => (Shape::Positive, Draft4),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            (Shape::Count, Draft4)
        }
        "enum" => (Shape::List, Draft4),
        "required" => (Shape::Names, Draft4),
        "type" => (Shape::Types, Draft4),
        "items" | "not" => (Shape::Schema, Draft4),
        "additionalProperties" => (Shape::SchemaOrBoolean, Draft4),
        "allOf" | "anyOf" | "oneOf" => (Shape::Schemas, Draft4),
        "properties" | "patternProperties" | "definitions" => (Shape::NamedSchemas, Draft4),
        "dependencies" => (Shape::NamedSchemasOrNames, Draft4),

        "const" => (Shape::Anything, Draft6),
        "examples" => (Shape::List, Draft6),
        "$id" => (Shape::Id, Draft6),
        "contains" | "propertyNames" => (Shape::Schema, Draft6),

        "$comment" | "contentEncoding" | "contentMediaType" => (Shape::String, Draft7),
        "readOnly" | "writeOnly" => (Shape::Boolean, Draft7),
        "if" | "then" | "else" => (Shape::Schema, Draft7),

        "deprecated" => (Shape::Boolean, Draft2019),
        "minContains" | "maxContains" => (Shape::Count, Draft2019),
        "dependentRequired" => (Shape::NamedNames, Draft2019),
        "$vocabulary" => (Shape::NamedBooleans, Draft2019),
        "$anchor" => (Shape::Anchor, Draft2019),
        "unevaluatedItems" | "unevaluatedProperties" | "contentSchema" => {
            (Shape::Schema, Draft2019)
        }
        "$defs" | "dependentSchemas" => (Shape::NamedSchemas, Draft2019),

        "$dynamicRef" => (Shape::String, Draft2020),
        "$dynamicAnchor" => (Shape::Anchor, Draft2020),
        "prefixItems" => (Shape::Schemas, Draft2020),
        _ => return None,
    })
}
