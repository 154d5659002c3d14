//! Checks a schema against the meta-schema of its dialect. The library finds the places, and `Shape` has the words.

use std::sync::OnceLock;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::Schema;
use super::dialect::{Dialect, EXCLUSIVE_BOUNDS};
use super::shape::Shape;
use super::values::describe;
use super::walk::{Subschema, child, path_of, pointer_to};

pub struct Violation {
    /// The keys that lead to the offending one.
    pub path: Vec<String>,
    pub kind: ViolationKind,
}

#[derive(Debug, thiserror::Error)]
pub enum ViolationKind {
    #[error("it names no known dialect of JSON Schema")]
    UnknownDialect,
    #[error("draft 4 needs `{0}` beside it")]
    MissingBound(&'static str),
    #[error("{found} is not {expected}")]
    WrongShape {
        found: String,
        expected: &'static str,
    },
}

/// `parts` are the subschemas of `root`. One place may be named several times.
pub fn violations(root: &Value, parts: &[Subschema<'_>]) -> Vec<Violation> {
    let Some(root_dialect) = Dialect::of(root) else {
        return vec![Violation {
            path: vec!["$schema".to_owned()],
            kind: ViolationKind::UnknownDialect,
        }];
    };

    let mut violations = violations_in(root, root_dialect);
    for part in parts {
        let Some(first_key) = part.path.first() else {
            continue;
        };
        let dialect = match embedded_dialect(part.schema) {
            Some(dialect) => dialect,
            None if is_outside_meta_schema(first_key, root_dialect) => root_dialect,
            None => continue,
        };

        let Some(schema) = root.pointer(&pointer_to(&part.path)) else {
            continue;
        };
        for Violation { path, kind } in violations_in(schema, dialect) {
            violations.push(Violation {
                path: [&part.path[..], &path].concat(),
                kind,
            });
        }
    }

    if root_dialect == Dialect::Draft4 {
        violations.extend(parts.iter().filter_map(malformed_reference));
    }
    violations
}

/// The meta-schema of draft 4 says nothing about `$ref`.
fn malformed_reference(part: &Subschema<'_>) -> Option<Violation> {
    let reference = part.schema.get("$ref")?;
    if reference.is_string() {
        return None;
    }

    let mut path = part.path.clone();
    path.push("$ref".to_owned());
    let kind = ViolationKind::WrongShape {
        found: describe(reference),
        expected: Shape::String.describe(Dialect::Draft4),
    };
    Some(Violation { path, kind })
}

/// A subschema with an `$id` may have a dialect of its own.
fn embedded_dialect(schema: &Schema) -> Option<Dialect> {
    if !schema.contains_key("$id") {
        return None;
    }
    Dialect::named(schema.get("$schema")?.as_str()?)
}

/// References can lead where the meta-schema does not look: under `$defs` in draft 7, or under `components`.
fn is_outside_meta_schema(key: &str, dialect: Dialect) -> bool {
    dialect.shape(key).is_none()
        && (key == "$defs" || Shape::in_any_dialect(key) == Shape::Anything)
}

fn violations_in(schema: &Value, dialect: Dialect) -> Vec<Violation> {
    let mut violations = Vec::new();
    for error in meta_validator(dialect).iter_errors(schema) {
        add_violations(&error, schema, dialect, &mut violations);
    }

    // In draft 4, `exclusiveMinimum: 1` has two faults, and only the first of a place is reported.
    violations.sort_by_key(|violation| !matches!(violation.kind, ViolationKind::MissingBound(_)));
    violations
}

/// Compiling a meta-schema takes longer than checking a skill, so each is compiled on first use.
fn meta_validator(dialect: Dialect) -> &'static jsonschema::Validator {
    static COMPILED: [OnceLock<jsonschema::meta::MetaValidator<'static>>; 5] =
        [const { OnceLock::new() }; 5];

    let compile = match dialect {
        Dialect::Draft4 => jsonschema::draft4::meta::validator,
        Dialect::Draft6 => jsonschema::draft6::meta::validator,
        Dialect::Draft7 => jsonschema::draft7::meta::validator,
        Dialect::Draft2019 => jsonschema::draft201909::meta::validator,
        Dialect::Draft2020 => jsonschema::draft202012::meta::validator,
    };
    COMPILED[dialect as usize].get_or_init(compile).as_ref()
}

fn add_violations(
    error: &ValidationError<'_>,
    schema: &Value,
    dialect: Dialect,
    violations: &mut Vec<Violation>,
) {
    // Draft 7's `items` is a schema or a list. In `items: { type: 'str' }`, the fault is `type`, not `items`.
    let deeper = deeper_errors(error);
    if !deeper.is_empty() {
        for error in deeper {
            add_violations(error, schema, dialect, violations);
        }
        return;
    }

    let path = path_of(error.instance_path().as_str());
    let violation = match error.kind() {
        // Patterns and references have checks of their own.
        ValidationErrorKind::Format { .. } => None,
        ValidationErrorKind::Required { property } => missing_bound(path, property),
        _ => wrong_shape(schema, dialect, &path),
    };
    if let Some(violation) = violation {
        violations.push(violation);
    }
}

/// For a value that fits no alternative, the errors that say more exactly what is wrong inside it.
fn deeper_errors<'e>(error: &'e ValidationError<'_>) -> Vec<&'e ValidationError<'static>> {
    let ValidationErrorKind::AnyOf { context } = error.kind() else {
        return Vec::new();
    };

    let is_deeper = |inner: &&ValidationError<'_>| {
        inner.instance_path() != error.instance_path()
            || matches!(inner.kind(), ValidationErrorKind::Required { .. })
    };
    context.iter().flatten().filter(is_deeper).collect()
}

/// The only keyword that a meta-schema requires is the bound beside draft 4's `exclusiveMinimum: true`.
fn missing_bound(mut path: Vec<String>, missing: &Value) -> Option<Violation> {
    let (exclusive, bound) = EXCLUSIVE_BOUNDS
        .into_iter()
        .find(|(_, bound)| missing == bound)?;
    path.push(exclusive.to_owned());
    Some(Violation {
        path,
        kind: ViolationKind::MissingBound(bound),
    })
}

/// Follows `path` to learn what belongs at its end. `None` if the value is not this dialect's to judge.
fn wrong_shape(schema: &Value, dialect: Dialect, path: &[String]) -> Option<Violation> {
    let mut value = schema;
    let mut shape = Shape::Schema;
    let mut followed = Vec::new();

    for key in path {
        let member = child(value, key)?;
        let member_shape = match shape {
            Shape::Schema => dialect.shape(key)?,
            _ => match shape.of_member(member) {
                Some(member_shape) => member_shape,
                // `type: ['string', 'str']` is reported as a whole.
                None => break,
            },
        };

        value = member;
        shape = member_shape.narrowed_to(member);
        followed.push(key.clone());

        if shape == Shape::Schema && value.as_object().and_then(embedded_dialect).is_some() {
            return None;
        }
    }

    let kind = ViolationKind::WrongShape {
        found: describe(value),
        expected: shape.describe(dialect),
    };
    Some(Violation {
        path: followed,
        kind,
    })
}
