//! What the value of a keyword looks like: where it holds schemas, and what to call it in a message.

use serde_json::Value;

use super::dialect::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Anything,
    String,
    Boolean,
    Number,
    Positive,
    Count,
    List,
    DistinctValues,
    /// A list of property names, as in `required`.
    Names,
    /// An object whose members are lists of names, as in `dependentRequired`.
    NamedNames,
    NamedBooleans,
    Types,
    Id,
    Anchor,
    Schema,
    /// Takes a boolean even in draft 4, where that is no schema.
    SchemaOrBoolean,
    Schemas,
    SchemaOrSchemas,
    /// An object whose members are schemas, as in `properties`.
    NamedSchemas,
    NamedSchemasOrNames,
}

impl Shape {
    /// Authors mix dialects, as with `$defs` in draft 7, and a reference leads there all the same.
    pub fn in_any_dialect(keyword: &str) -> Self {
        let shape = Dialect::Draft2019
            .shape(keyword)
            .or(Dialect::Draft2020.shape(keyword));
        shape.unwrap_or(Self::Anything)
    }

    /// The schemas in a value of this shape, each with its name or index if it has one.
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
            (Self::Schema | Self::SchemaOrBoolean | Self::SchemaOrSchemas, _) => {
                vec![(None, value)]
            }
            _ => Vec::new(),
        }
    }

    /// Where a shape offers a choice, the side that `value` is meant to be.
    pub fn narrowed_to(self, value: &Value) -> Self {
        match self {
            Self::SchemaOrSchemas if value.is_array() => Self::Schemas,
            Self::SchemaOrSchemas | Self::SchemaOrBoolean => Self::Schema,
            _ => self,
        }
    }

    /// The shape of one item or member of a list or map.
    pub fn of_member(self, member: &Value) -> Option<Self> {
        match self {
            Self::NamedSchemasOrNames if member.is_array() => Some(Self::Names),
            Self::Schemas | Self::NamedSchemas | Self::NamedSchemasOrNames => Some(Self::Schema),
            Self::NamedNames => Some(Self::Names),
            Self::NamedBooleans => Some(Self::Boolean),
            Self::Names => Some(Self::String),
            _ => None,
        }
    }

    pub fn describe(self, dialect: Dialect) -> &'static str {
        match self {
            Self::Anything => "a value",
            Self::String => "a string",
            Self::Boolean => "`true` or `false`",
            Self::Number => "a number",
            Self::Positive => "a number above 0",
            Self::Count => "a whole number from 0 up",
            Self::List => "a list",
            Self::DistinctValues => "a list of one or more distinct values",
            Self::Names if dialect == Dialect::Draft4 => "a list of one or more distinct names",
            Self::Names => "a list of distinct names",
            Self::Types => "a type or a list of distinct types",
            Self::Id if dialect < Dialect::Draft2019 => "a string",
            Self::Id => "a URI without a fragment",
            Self::Anchor => "a plain name",
            Self::Schema | Self::SchemaOrBoolean | Self::SchemaOrSchemas => "a schema",
            Self::Schemas => "a list of one or more schemas",
            Self::NamedSchemas
            | Self::NamedSchemasOrNames
            | Self::NamedNames
            | Self::NamedBooleans => "an object",
        }
    }
}
