//! Whether each keyword of a schema has a value of the shape that its dialect demands.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::dialect::{Dialect, Shape};
use super::validate::Violation;
use super::values::{describe, has_duplicates};
use super::{Kinds, shape_in_any_dialect, subschemas};

pub fn violations(root: &Value) -> Vec<Violation> {
    let Some(dialect) = Dialect::of(root) else {
        return vec![Violation::new(
            vec!["$schema".to_owned()],
            "it names no known dialect of JSON Schema".to_owned(),
        )];
    };
    let mut walk = Walk {
        dialect,
        path: Vec::new(),
        violations: Vec::new(),
        seen: FxHashSet::default(),
    };
    walk.value(Shape::Schema, root);
    // Where references lead is a schema too, whatever the dialect makes of the keys above it.
    for (path, part) in subschemas(root)
        .into_iter()
        .filter(|(path, _)| !path.is_empty())
    {
        if dialect.shape(&path[0]).is_none()
            && (path[0] == "$defs" || shape_in_any_dialect(&path[0]) == Shape::Anything)
        {
            walk.path = path;
            walk.keywords(part);
        }
    }
    walk.violations
}

struct Walk {
    dialect: Dialect,
    path: Vec<String>,
    violations: Vec<Violation>,
    seen: FxHashSet<*const Map<String, Value>>,
}

impl Walk {
    fn member(&mut self, step: &str, shape: Shape, value: &Value) {
        self.path.push(step.to_owned());
        self.value(shape, value);
        self.path.pop();
    }

    fn value(&mut self, shape: Shape, value: &Value) {
        let shape = match shape {
            Shape::SchemaOrSchemas if value.is_array() => Shape::Schemas,
            Shape::SchemaOrSchemas => Shape::Schema,
            Shape::SchemaOrFlag if value.is_object() => Shape::Schema,
            shape => shape,
        };
        if let Some(demand) = self.unmet_demand(shape, value) {
            return self.violations.push(Violation::new(
                self.path.clone(),
                format!("{} is not {demand}", describe(value)),
            ));
        }
        if let (Shape::Schema, Value::Object(schema)) = (shape, value) {
            return self.keywords(schema);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            let inner = match shape {
                Shape::NamedSchemasOrNames if member.is_array() => Shape::Names,
                Shape::NamedSchemas | Shape::NamedSchemasOrNames => Shape::Schema,
                Shape::NamedNames => Shape::Names,
                Shape::NamedFlags => Shape::Flag,
                _ => return,
            };
            self.member(key, inner, member);
        }
        let inner = match shape {
            Shape::Schemas => Shape::Schema,
            Shape::Names => Shape::Text,
            _ => return,
        };
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.member(&index.to_string(), inner, item);
        }
    }

    fn keywords(&mut self, schema: &Map<String, Value>) {
        if !self.seen.insert(schema) {
            return;
        }
        let outer = self.dialect;
        // A schema with an address of its own may have its own dialect.
        let own = schema
            .get("$schema")
            .and_then(Value::as_str)
            .filter(|_| schema.contains_key("$id"));
        self.dialect = own.and_then(Dialect::named).unwrap_or(outer);
        if self.dialect == Dialect::Draft4 {
            self.flags_without_bounds(schema);
        }
        for (keyword, value) in schema {
            if let Some(shape) = self.dialect.shape(keyword) {
                self.member(keyword, shape, value);
            }
        }
        self.dialect = outer;
    }

    fn flags_without_bounds(&mut self, schema: &Map<String, Value>) {
        for (flag, bound) in [
            ("exclusiveMinimum", "minimum"),
            ("exclusiveMaximum", "maximum"),
        ] {
            if schema.contains_key(flag) && !schema.contains_key(bound) {
                let path = [self.path.as_slice(), &[flag.to_owned()]].concat();
                self.violations.push(Violation::new(
                    path,
                    format!("draft 4 needs `{bound}` beside it"),
                ));
            }
        }
    }

    /// Looks at the value itself, and not at its members.
    fn unmet_demand(&self, shape: Shape, value: &Value) -> Option<&'static str> {
        let is_first_dialect = self.dialect == Dialect::Draft4;
        let is_set = |may_be_empty: bool| {
            value
                .as_array()
                .is_some_and(|items| (may_be_empty || !items.is_empty()) && !has_duplicates(items))
        };
        let is_type = |name: &Value| !Kinds::named_by(name).is_empty();
        let (holds, demand) = match shape {
            Shape::Anything => return None,
            Shape::Text => (value.is_string(), "a string"),
            Shape::Flag => (value.is_boolean(), "`true` or `false`"),
            Shape::Number => (value.is_number(), "a number"),
            Shape::Positive => (
                value.as_f64().is_some_and(|number| number > 0.0),
                "a number above 0",
            ),
            Shape::Count => (
                value
                    .as_f64()
                    .is_some_and(|number| number >= 0.0 && number.fract() == 0.0),
                "a whole number from 0 up",
            ),
            Shape::List => (value.is_array(), "a list"),
            Shape::Choices => (is_set(false), "a list of one or more distinct values"),
            Shape::Names if is_first_dialect => {
                (is_set(false), "a list of one or more distinct names")
            }
            Shape::Names => (is_set(true), "a list of distinct names"),
            Shape::Types => (
                is_type(value)
                    || is_set(false) && value.as_array().into_iter().flatten().all(is_type),
                "a type or a list of distinct types",
            ),
            Shape::Id if self.dialect < Dialect::Draft2019 => (value.is_string(), "a string"),
            Shape::Id => (
                value.as_str().is_some_and(|id| {
                    id.split_once('#')
                        .is_none_or(|(_, fragment)| fragment.is_empty())
                }),
                "a URI without a fragment",
            ),
            Shape::Anchor => (
                value.as_str().is_some_and(|name| self.is_anchor(name)),
                "a plain name",
            ),
            Shape::Schema => (
                value.is_object() || value.is_boolean() && !is_first_dialect,
                "a schema",
            ),
            Shape::SchemaOrFlag | Shape::SchemaOrSchemas => (value.is_boolean(), "a schema"),
            Shape::Schemas => (
                value.as_array().is_some_and(|items| !items.is_empty()),
                "a list of one or more schemas",
            ),
            Shape::NamedSchemas
            | Shape::NamedSchemasOrNames
            | Shape::NamedNames
            | Shape::NamedFlags => (value.is_object(), "an object"),
        };
        (!holds).then_some(demand)
    }

    fn is_anchor(&self, name: &str) -> bool {
        let (first, later) = if self.dialect == Dialect::Draft2019 {
            ("", "-._:")
        } else {
            ("_", "-._")
        };
        name.starts_with(|start: char| start.is_ascii_alphabetic() || first.contains(start))
            && name
                .chars()
                .all(|each| each.is_ascii_alphanumeric() || later.contains(each))
    }
}
