//! The versions of JSON Schema, and the keywords of each.

use serde_json::{Map, Value};

use self::Dialect::{Draft4, Draft6, Draft7, Draft2019, Draft2020};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    Draft2020,
}

/// What the value of a keyword must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Anything,
    Text,
    Flag,
    Number,
    Positive,
    Count,
    List,
    /// A list that is not empty and holds no value twice.
    Choices,
    Names,
    NamedNames,
    NamedFlags,
    Types,
    Id,
    Anchor,
    Schema,
    SchemaOrFlag,
    Schemas,
    SchemaOrSchemas,
    NamedSchemas,
    NamedSchemasOrNames,
}

impl Dialect {
    /// MCP takes a schema that names no dialect as 2020-12.
    pub fn of(root: &Value) -> Option<Self> {
        root.get("$schema")
            .and_then(Value::as_str)
            .map_or(Some(Draft2020), Self::named)
    }

    pub fn named(uri: &str) -> Option<Self> {
        let uri = uri
            .strip_prefix("https://")
            .or_else(|| uri.strip_prefix("http://"))?;
        Some(
            match uri.trim_end_matches('#').strip_prefix("json-schema.org/")? {
                "draft-04/schema" => Draft4,
                "draft-06/schema" => Draft6,
                "draft-07/schema" => Draft7,
                "draft/2019-09/schema" => Draft2019,
                "draft/2020-12/schema" | "schema" => Draft2020,
                _ => return None,
            },
        )
    }

    /// `None` for a word that is no keyword of this dialect.
    pub fn shape(self, keyword: &str) -> Option<Shape> {
        let (shape, since) = match keyword {
            "id" if self == Draft4 => (Shape::Text, Draft4),
            "exclusiveMinimum" | "exclusiveMaximum" if self == Draft4 => (Shape::Flag, Draft4),
            "enum" if self == Draft4 => (Shape::Choices, Draft4),
            "items" if self < Draft2020 => (Shape::SchemaOrSchemas, Draft4),
            "additionalItems" if self < Draft2020 => (Shape::SchemaOrFlag, Draft4),
            "$recursiveAnchor" if self == Draft2019 => (Shape::Flag, Draft2019),
            "$recursiveRef" if self == Draft2019 => (Shape::Text, Draft2019),

            "default" => (Shape::Anything, Draft4),
            "$schema" | "$ref" | "title" | "description" | "pattern" | "format" => {
                (Shape::Text, Draft4)
            }
            "uniqueItems" => (Shape::Flag, Draft4),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                (Shape::Number, Draft4)
            }
            "multipleOf" => (Shape::Positive, Draft4),
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
            | "maxProperties" => (Shape::Count, Draft4),
            "enum" => (Shape::List, Draft4),
            "required" => (Shape::Names, Draft4),
            "type" => (Shape::Types, Draft4),
            "items" | "not" => (Shape::Schema, Draft4),
            "additionalProperties" => (Shape::SchemaOrFlag, Draft4),
            "allOf" | "anyOf" | "oneOf" => (Shape::Schemas, Draft4),
            "properties" | "patternProperties" | "definitions" => (Shape::NamedSchemas, Draft4),
            "dependencies" => (Shape::NamedSchemasOrNames, Draft4),

            "const" => (Shape::Anything, Draft6),
            "examples" => (Shape::List, Draft6),
            "$id" => (Shape::Id, Draft6),
            "contains" | "propertyNames" => (Shape::Schema, Draft6),

            "$comment" | "contentEncoding" | "contentMediaType" => (Shape::Text, Draft7),
            "readOnly" | "writeOnly" => (Shape::Flag, Draft7),
            "if" | "then" | "else" => (Shape::Schema, Draft7),

            "deprecated" => (Shape::Flag, Draft2019),
            "minContains" | "maxContains" => (Shape::Count, Draft2019),
            "dependentRequired" => (Shape::NamedNames, Draft2019),
            "$vocabulary" => (Shape::NamedFlags, Draft2019),
            "$anchor" => (Shape::Anchor, Draft2019),
            "unevaluatedItems" | "unevaluatedProperties" | "contentSchema" => {
                (Shape::Schema, Draft2019)
            }
            "$defs" | "dependentSchemas" => (Shape::NamedSchemas, Draft2019),

            "$dynamicRef" => (Shape::Text, Draft2020),
            "$dynamicAnchor" => (Shape::Anchor, Draft2020),
            "prefixItems" => (Shape::Schemas, Draft2020),
            _ => return None,
        };
        (self >= since).then_some(shape)
    }

    /// A keyword's value, if this dialect has the keyword.
    pub fn keyword<'s>(self, schema: &'s Map<String, Value>, keyword: &str) -> Option<&'s Value> {
        schema
            .get(keyword)
            .filter(|_| self.shape(keyword).is_some())
    }

    /// Before 2019, a `$ref` made the keywords beside it void.
    pub fn is_bare_reference(self, schema: &Map<String, Value>) -> bool {
        self < Draft2019 && schema.contains_key("$ref")
    }
}

impl Shape {
    /// The schemas in a value of this shape, each with its name or position if it has one.
    pub fn schemas(self, value: &Value) -> Vec<(Option<String>, &Value)> {
        match (self, value) {
            (Self::NamedSchemas | Self::NamedSchemasOrNames, Value::Object(named)) => named
                .iter()
                .map(|(name, schema)| (Some(name.clone()), schema))
                .collect(),
            (Self::Schemas | Self::SchemaOrSchemas, Value::Array(listed)) => listed
                .iter()
                .enumerate()
                .map(|(index, schema)| (Some(index.to_string()), schema))
                .collect(),
            (Self::Schema | Self::SchemaOrFlag | Self::SchemaOrSchemas, _) => vec![(None, value)],
            _ => Vec::new(),
        }
    }
}
