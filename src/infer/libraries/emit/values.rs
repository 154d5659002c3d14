//! The shortest spelling of listed values, of alternatives and of bounds.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::keywords;
use crate::infer::libraries::model::{Keywords, Kind, Node};
use crate::schema::Kinds;

/// The schema of exactly these values. It has a branch for each type, since some APIs refuse a list in `type`.
pub fn listed<'v>(values: impl Iterator<Item = &'v Json>) -> Keywords {
    let mut by_type: IndexMap<Json, IndexSet<&Json>> = IndexMap::new();
    for value in values {
        by_type
            .entry(Kinds::of(value).to_json())
            .or_default()
            .insert(value);
    }

    let mut branches = Vec::new();
    for (name, values) in by_type {
        branches.push(keywords(match Vec::from_iter(values)[..] {
            [Json::Null] => json!({ "type": name }),
            [only] => json!({ "type": name, "const": only }),
            ref several => json!({ "type": name, "enum": several }),
        }));
    }
    alternatives(branches)
}

/// The schema of the values that fit any of `schemas`.
pub fn any_of(schemas: Vec<Keywords>) -> Keywords {
    let mut branches = IndexSet::new();
    for schema in schemas {
        match (schema.len(), schema.get("anyOf"), schema.get("not")) {
            (1, Some(Json::Array(inner)), _) => {
                branches.extend(inner.iter().cloned().map(keywords))
            }
            (1, _, Some(excluded)) if *excluded == json!({}) => {}
            _ => branches.extend([schema]),
        }
    }

    let literals: Option<Vec<&Json>> = branches.iter().map(bare_literal).collect();
    match literals {
        Some(literals) => listed(literals.into_iter()),
        None => alternatives(branches.into_iter().collect()),
    }
}

/// A schema that each item of a tuple fits. It repeats only types, or nested tuples would double at each level.
pub fn any_item(items: &[Keywords]) -> Keywords {
    let kinds = items.iter().map(Kinds::of_schema);
    let kinds = kinds.fold(Kinds::NONE, |all, kinds| all | kinds);
    if kinds.is_empty() || kinds.overlaps(Kinds::ARRAY | Kinds::OBJECT) {
        return Keywords::new();
    }

    let types = kinds.split().into_iter();
    alternatives(
        types
            .map(|kind| keywords(json!({ "type": kind.to_json() })))
            .collect(),
    )
}

fn bare_literal(schema: &Keywords) -> Option<&Json> {
    let has_only_type_besides = schema.len() == 2 && schema.contains_key("type");
    if has_only_type_besides {
        schema.get("const")
    } else {
        None
    }
}

fn alternatives(mut branches: Vec<Keywords>) -> Keywords {
    match branches.len() {
        0 => keywords(json!({ "not": {} })),
        1 => branches.remove(0),
        _ => keywords(json!({ "anyOf": branches })),
    }
}

/// The constraints of a node, without a bound that an exclusive one makes needless, as in `z.int().positive()`.
pub fn primitive_constraints(node: &Node<'_>) -> Keywords {
    let mut constraints = node.constraints.clone();
    if !matches!(node.kind, Kind::Primitive(_)) {
        return constraints;
    }

    let bound = |keyword| node.constraints.get(keyword).and_then(Json::as_f64);
    if let (Some(inclusive), Some(exclusive)) = (bound("minimum"), bound("exclusiveMinimum"))
        && inclusive <= exclusive
    {
        constraints.shift_remove("minimum");
    }
    if let (Some(inclusive), Some(exclusive)) = (bound("maximum"), bound("exclusiveMaximum"))
        && inclusive >= exclusive
    {
        constraints.shift_remove("maximum");
    }
    constraints
}
