//! Whether each keyword of a schema has a value of the shape that its dialect demands.

use serde_json::Value;

use super::Kinds;
use super::dialect::{Dialect, Shape};
use super::validate::Violation;
use super::values::{describe, has_duplicates};

pub fn violations(root: &Value) -> Vec<Violation> {
    let Some(dialect) = Dialect::of(root) else {
        return vec![Violation::new(vec!["$schema".to_owned()], "it names no known dialect of JSON Schema".to_owned())];
    };
    let mut walk = Walk { dialect, path: Vec::new(), violations: Vec::new() };
    walk.value(Shape::Schema, root);
    walk.violations
}

struct Walk {
    dialect: Dialect,
    path: Vec<String>,
    violations: Vec<Violation>,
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
            return self
                .violations
                .push(Violation::new(self.path.clone(), format!("{} is not {demand}", describe(value))));
        }
        if shape == Shape::Schema && self.dialect == Dialect::Draft4 {
            self.flags_without_bounds(value);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            let inner = match shape {
                Shape::Schema => self.dialect.shape(key),
                Shape::NamedSchemasOrNames if member.is_array() => Some(Shape::Names),
                Shape::NamedSchemas | Shape::NamedSchemasOrNames => Some(Shape::Schema),
                Shape::NamedNames => Some(Shape::Names),
                Shape::NamedFlags => Some(Shape::Flag),
                _ => return,
            };
            if let Some(inner) = inner {
                self.member(key, inner, member);
            }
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

    fn flags_without_bounds(&mut self, schema: &Value) {
        for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            if schema.get(flag).is_some() && schema.get(bound).is_none() {
                let path = [self.path.as_slice(), &[flag.to_owned()]].concat();
                self.violations.push(Violation::new(path, format!("draft 4 needs `{bound}` beside it")));
            }
        }
    }

    /// Looks at the value itself, and not at its members.
    fn unmet_demand(&self, shape: Shape, value: &Value) -> Option<&'static str> {
        let is_first_dialect = self.dialect == Dialect::Draft4;
        let is_set = |may_be_empty: bool| {
            value.as_array().is_some_and(|items| (may_be_empty || !items.is_empty()) && !has_duplicates(items))
        };
        let is_type = |name: &Value| !Kinds::named_by(name).is_empty();
        let (holds, demand) = match shape {
            Shape::Anything => return None,
            Shape::Text => (value.is_string(), "a string"),
            Shape::Flag => (value.is_boolean(), "`true` or `false`"),
            Shape::Number => (value.is_number(), "a number"),
            Shape::Positive => (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0"),
            Shape::Count => (
                value.as_f64().is_some_and(|number| number >= 0.0 && number.fract() == 0.0),
                "a whole number from 0 up",
            ),
            Shape::List => (value.is_array(), "a list"),
            Shape::Choices => (is_set(false), "a list of one or more distinct values"),
            Shape::Names if is_first_dialect => (is_set(false), "a list of one or more distinct names"),
            Shape::Names => (is_set(true), "a list of distinct names"),
            Shape::Types => (
                is_type(value) || is_set(false) && value.as_array().into_iter().flatten().all(is_type),
                "a type or a list of distinct types",
            ),
            Shape::Id if self.dialect < Dialect::Draft2019 => (value.is_string(), "a string"),
            Shape::Id => (
                value.as_str().is_some_and(|id| id.split_once('#').is_none_or(|(_, fragment)| fragment.is_empty())),
                "a URI without a fragment",
            ),
            Shape::Anchor => (value.as_str().is_some_and(|name| self.is_anchor(name)), "a plain name"),
            Shape::Schema => (value.is_object() || value.is_boolean() && !is_first_dialect, "a schema"),
            Shape::SchemaOrFlag | Shape::SchemaOrSchemas => (value.is_boolean(), "a schema"),
            Shape::Schemas => {
                (value.as_array().is_some_and(|items| !items.is_empty()), "a list of one or more schemas")
            }
            Shape::NamedSchemas | Shape::NamedSchemasOrNames | Shape::NamedNames | Shape::NamedFlags => {
                (value.is_object(), "an object")
            }
        };
        (!holds).then_some(demand)
    }

    fn is_anchor(&self, name: &str) -> bool {
        let (first, later) = if self.dialect == Dialect::Draft2019 { ("", "-._:") } else { ("_", "-._") };
        name.starts_with(|start: char| start.is_ascii_alphabetic() || first.contains(start))
            && name.chars().all(|each| each.is_ascii_alphanumeric() || later.contains(each))
    }
}
