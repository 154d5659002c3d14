//! Turns the library's errors into plain sentences.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Violation;
use super::inline::PATTERN_SOURCE;
use crate::base::text::listed;
use crate::findings::quoted;
use crate::schema::values::{describe, quoted_json};
use crate::schema::walk::{child, list_at, map_at, path_of, required};
use crate::schema::{Kinds, Schema};

const MOST_VIOLATIONS: usize = 100;

/// `root` is the inlined schema that gave the errors. The violations come in the order of its keywords.
pub fn violations(root: &Value, errors: &[ValidationError<'_>]) -> Vec<Violation> {
    let mut errors: Vec<&ValidationError<'_>> = errors.iter().take(MOST_VIOLATIONS).collect();
    errors.sort_by_cached_key(|error| position_in(root, error));

    let no_keywords = Schema::new();
    let mut violations = Vec::new();
    for error in errors {
        let schema = failed_schema(root, error).unwrap_or(&no_keywords);
        match error.kind() {
            Kind::AnyOf { context } => violations.extend(no_alternative(
                root,
                error,
                list_at(schema, "anyOf"),
                context,
            )),
            Kind::OneOfNotValid { context } => {
                violations.extend(no_alternative(
                    root,
                    error,
                    list_at(schema, "oneOf"),
                    context,
                ));
            }
            Kind::Required { property } => {
                violations.push(missing(error, property.as_str().unwrap_or_default()))
            }
            _ => violations.push(at(error, message(error, schema))),
        }
    }
    violations
}

/// `schema` holds the keyword that failed.
fn message(error: &ValidationError<'_>, schema: &Schema) -> String {
    let value = describe(error.instance());
    let not_allowed = |name: &str| format!("the property {} is not allowed", quoted(name));

    match error.kind() {
        Kind::Type { .. } => format!("{value} is not {}", Kinds::of_schema(schema).describe()),
        Kind::Constant { expected_value } => {
            format!("{value} is not {}", quoted_json(expected_value))
        }
        Kind::Enum { .. } => not_among(error.instance(), list_at(schema, "enum").iter().collect()),

        Kind::Minimum { limit } => format!("{value} is less than {limit}"),
        Kind::Maximum { limit } => format!("{value} is more than {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("{value} is not more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("{value} is not less than {limit}"),
        Kind::MultipleOf { .. } => format!(
            "{value} is no multiple of {}",
            keyword(schema, "multipleOf")
        ),

        Kind::MinLength { limit } => format!(
            "{value} has fewer than {}",
            count(*limit, "character", "characters")
        ),
        Kind::MaxLength { limit } => format!(
            "{value} has more than {}",
            count(*limit, "character", "characters")
        ),
        Kind::Pattern { .. } => {
            let source = keyword(schema, PATTERN_SOURCE).as_str().unwrap_or_default();
            format!("{value} does not match {}", quoted(source))
        }

        Kind::MinItems { limit } => {
            format!("{value} has fewer than {}", count(*limit, "item", "items"))
        }
        Kind::MaxItems { limit } => {
            format!("{value} has more than {}", count(*limit, "item", "items"))
        }
        Kind::UnevaluatedItems { .. } if keyword(schema, "unevaluatedItems").is_object() => {
            "the list has an item that does not fit `unevaluatedItems`".to_owned()
        }
        Kind::UniqueItems => format!("{value} holds a value twice"),
        Kind::Contains | Kind::MinContains { .. } => {
            "the list has too few items that fit `contains`".to_owned()
        }
        Kind::MaxContains { .. } => "the list has too many items that fit `contains`".to_owned(),

        Kind::MinProperties { limit } => format!(
            "{value} has fewer than {}",
            count(*limit, "property", "properties")
        ),
        Kind::MaxProperties { limit } => format!(
            "{value} has more than {}",
            count(*limit, "property", "properties")
        ),
        Kind::UnevaluatedProperties { .. }
            if keyword(schema, "unevaluatedProperties").is_object() =>
        {
            "the object has a property that does not fit `unevaluatedProperties`".to_owned()
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            not_allowed(unexpected.first().map_or("", String::as_str))
        }
        Kind::PropertyNames { error } => not_allowed(error.instance().as_str().unwrap_or_default()),

        Kind::FalseSchema | Kind::AdditionalItems { .. } | Kind::UnevaluatedItems { .. } => {
            "no value is allowed here".to_owned()
        }
        Kind::OneOfMultipleValid { .. } => {
            format!("{value} fits more than one of the alternatives")
        }
        // This is `not`. The keywords behind the other kinds are never inlined.
        _ => format!("{value} is ruled out"),
    }
}

/// Says why a value fits no branch of an `anyOf` or `oneOf`, by the branches that its author seems to mean.
fn no_alternative(
    root: &Value,
    error: &ValidationError<'_>,
    branches: &[Value],
    branch_errors: &[Vec<ValidationError<'static>>],
) -> Vec<Violation> {
    let value = error.instance();

    let constants: Vec<&Value> = branches
        .iter()
        .filter_map(|branch| branch.get("const"))
        .collect();
    if constants.len() == branches.len() {
        return vec![at(error, not_among(value, constants))];
    }

    let mut candidates = Vec::new();
    for (branch, errors) in branches.iter().zip(branch_errors) {
        if let Value::Object(branch) = branch
            && Kinds::of_schema(branch).overlaps(Kinds::of(value))
            && !has_wrong_tag(branch, error, errors)
        {
            candidates.push((branch, errors));
        }
    }
    if let [(_, errors)] = candidates[..] {
        return violations(root, errors);
    }

    let candidates: Vec<&Schema> = candidates.into_iter().map(|(branch, _)| branch).collect();
    match missing_from_all(&candidates, value) {
        Some(name) => vec![missing(error, name)],
        None => vec![at(
            error,
            format!("{} fits none of the alternatives", describe(value)),
        )],
    }
}

/// Whether one of the `errors` of a branch is at a property that tells branches apart, such as `kind: "circle"`.
fn has_wrong_tag(
    branch: &Schema,
    parent: &ValidationError<'_>,
    errors: &[ValidationError<'_>],
) -> bool {
    let is_tag = |field: &Value| {
        field.get("const").is_some()
            || field["enum"]
                .as_array()
                .is_some_and(|values| values.len() == 1)
    };
    let depth = parent.instance_path().segments().count();

    errors.iter().any(|error| {
        let path = path_of(error.instance_path().as_str());
        let field = path
            .get(depth)
            .and_then(|name| map_at(branch, "properties").get(name));
        field.is_some_and(is_tag)
    })
}

/// A property that `value` lacks, and that every one of the branches requires.
fn missing_from_all<'s>(branches: &[&'s Schema], value: &Value) -> Option<&'s str> {
    let members = value.as_object()?;
    let mut names: Vec<&str> = required(branches.first()?)
        .filter(|name| !members.contains_key(*name))
        .collect();

    for branch in branches {
        let also_required: FxHashSet<&str> = required(branch).collect();
        names.retain(|name| also_required.contains(name));
    }
    names.first().copied()
}

fn not_among(value: &Value, choices: Vec<&Value>) -> String {
    const MOST_SHOWN: usize = 20;

    if choices.is_empty() || choices.len() > MOST_SHOWN {
        return format!("{} is not among the allowed values", describe(value));
    }
    format!(
        "{} is not {}",
        describe(value),
        listed(choices.into_iter().map(quoted_json), "or")
    )
}

fn missing(error: &ValidationError<'_>, name: &str) -> Violation {
    let mut violation = at(error, format!("{} is missing", quoted(name)));
    violation.path.push(name.to_owned());
    violation
}

fn at(error: &ValidationError<'_>, message: String) -> Violation {
    Violation {
        path: path_of(error.instance_path().as_str()),
        message,
    }
}

fn count(number: u64, singular: &str, plural: &str) -> String {
    format!("{number} {}", if number == 1 { singular } else { plural })
}

fn keyword<'s>(schema: &'s Schema, keyword: &str) -> &'s Value {
    schema.get(keyword).unwrap_or(&Value::Null)
}

/// The subschema that holds the keyword which failed.
fn failed_schema<'s>(root: &'s Value, error: &ValidationError<'_>) -> Option<&'s Schema> {
    let (parent, _) = error.schema_path().as_str().rsplit_once('/')?;
    root.pointer(parent)?.as_object()
}

/// The index of each key on the way to the keyword which failed.
fn position_in(root: &Value, error: &ValidationError<'_>) -> Vec<Option<usize>> {
    let mut position = Vec::new();
    let mut value = root;

    for key in path_of(error.schema_path().as_str()) {
        position.push(match value {
            Value::Object(members) => members.keys().position(|member| *member == key),
            _ => key.parse().ok(),
        });
        value = child(value, &key).unwrap_or(&Value::Null);
    }
    position
}
