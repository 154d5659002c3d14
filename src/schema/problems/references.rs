//! Finds references that lead nowhere or in a circle.

use serde_json::Value;

use super::kind::ReferenceError;
use super::{Problem, ProblemKind};
use crate::schema::Schema;
use crate::schema::references::{REFERENCE_KEYWORDS, References};
use crate::schema::walk::{Subschema, list_at};

/// The search for a cycle gives up after this many schemas.
const MOST_VISITED: usize = 1000;

pub fn check_references(
    part: &Subschema<'_>,
    references: &References<'_>,
    problems: &mut Vec<Problem>,
) {
    for keyword in REFERENCE_KEYWORDS {
        let Some(Value::String(reference)) = references.dialect.keyword(part.schema, keyword)
        else {
            continue;
        };

        let cause = match references.resolve(part.schema, reference) {
            Some(Value::Object(_) | Value::Bool(_)) => {
                if !applies_itself(part.schema, references) {
                    continue;
                }
                ReferenceError::Cycle
            }
            Some(_) => ReferenceError::NoSchema,
            None if reference.starts_with('#') => ReferenceError::Dangling,
            None => ReferenceError::External,
        };
        let kind = ProblemKind::BrokenReference {
            reference: reference.clone(),
            cause,
        };
        problems.push(Problem::at(part, &[keyword], kind));
    }
}

/// Whether a validator would apply `start` to the same value again, and so never end.
fn applies_itself<'s>(start: &'s Schema, references: &References<'s>) -> bool {
    let mut queue = vec![start];
    let mut next = 0;

    while next < queue.len() && queue.len() < MOST_VISITED {
        for schema in applied_in_place(queue[next], references) {
            if std::ptr::eq(schema, start) {
                return true;
            }
            queue.push(schema);
        }
        next += 1;
    }
    false
}

/// The schemas that `schema` applies to the value itself, rather than to its items or properties.
fn applied_in_place<'s>(schema: &'s Schema, references: &References<'s>) -> Vec<&'s Schema> {
    let dialect = references.dialect;
    let mut applied: Vec<&Value> = Vec::new();

    for keyword in ["allOf", "anyOf", "oneOf"] {
        applied.extend(list_at(schema, keyword).iter().take(MOST_VISITED));
    }
    applied.extend(
        ["not", "if", "then", "else"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword)),
    );
    for keyword in ["dependentSchemas", "dependencies"] {
        if let Some(Value::Object(dependencies)) = dialect.keyword(schema, keyword) {
            applied.extend(dependencies.values().take(MOST_VISITED));
        }
    }
    for keyword in REFERENCE_KEYWORDS {
        if let Some(Value::String(reference)) = dialect.keyword(schema, keyword)
            && let Some(target) = references.resolve(schema, reference)
        {
            applied.push(target);
        }
    }

    applied.into_iter().filter_map(Value::as_object).collect()
}
