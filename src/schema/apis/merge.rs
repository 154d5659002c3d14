//! Joins several schemas into one without `allOf` or `anyOf`. Where that cannot be exact, the result allows more.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::schema::walk::{map_at, required};
use crate::schema::{Kinds, Schema};

/// Adds what `other` asks of a value to `schema`. Of two different constraints of one name, the first is kept.
pub fn intersect(schema: &mut Schema, other: &Schema) {
    let has_items = schema.contains_key("items") || schema.contains_key("prefixItems");

    for (keyword, value) in other {
        let merged = match (keyword.as_str(), schema.get(keyword)) {
            // These two only make sense together.
            ("items" | "prefixItems", _) if has_items => continue,
            (_, None) => value.clone(),
            ("properties" | "patternProperties", _) => {
                both_members(map_at(schema, keyword), map_at(other, keyword)).into()
            }
            ("required", _) => {
                let names: IndexSet<&str> = required(schema).chain(required(other)).collect();
                names.into_iter().collect()
            }
            ("type", _) => {
                let own = Kinds::of_schema(schema);
                let common = own.without(own.without(Kinds::of_schema(other)));
                if common.is_empty() {
                    continue;
                }
                common.to_json()
            }
            _ => continue,
        };
        schema.insert(keyword.clone(), merged);
    }
}

fn both_members(first: &Schema, second: &Schema) -> Schema {
    let mut members = first.clone();
    for (name, member) in second {
        let merged = match first.get(name) {
            Some(earlier) if earlier != member => json!({ "allOf": [earlier, member] }),
            _ => member.clone(),
        };
        members.insert(name.clone(), merged);
    }
    members
}

/// Adds the fields of all `branches` to `parent`, which had them as its `anyOf`.
pub fn unite_objects(parent: &mut Schema, branches: &[Schema]) {
    let mut united = Schema::new();
    united.insert("properties".to_owned(), all_fields(parent, branches).into());

    let common = required_by_all(branches);
    if !common.is_empty() {
        united.insert("required".to_owned(), common.iter().copied().collect());
    }
    if branches.iter().all(is_closed) {
        united.insert("additionalProperties".to_owned(), false.into());
    } else if branches.iter().any(has_map) {
        united.insert("additionalProperties".to_owned(), true.into());
    }
    intersect(parent, &united);

    if let Some(sentence) = describe_forms(branches, &common) {
        add_to_description(parent, &sentence);
    }
}

/// Each field of any branch, with all the schemas that the branches have for it.
fn all_fields(parent: &Schema, branches: &[Schema]) -> Schema {
    let mut alternatives: IndexMap<&String, Vec<&Value>> = IndexMap::new();
    for branch in branches {
        for (name, field) in map_at(branch, "properties") {
            alternatives.entry(name).or_default().push(field);
        }
    }

    let map_values: IndexSet<&Value> = branches
        .iter()
        .filter(|branch| has_map(branch))
        .filter_map(|branch| branch.get("additionalProperties"))
        .collect();

    let mut fields = Schema::new();
    for (name, schemas) in alternatives {
        let is_in_all = schemas.len() == branches.len();
        // A branch that is silent about a field of its parent allows all that the parent does.
        if !is_in_all && map_at(parent, "properties").contains_key(name) {
            continue;
        }

        let mut schemas: IndexSet<&Value> = schemas.into_iter().collect();
        if !is_in_all {
            schemas.extend(&map_values);
        }
        fields.insert(name.clone(), any_of(schemas.into_iter().cloned()));
    }
    fields
}

fn required_by_all(branches: &[Schema]) -> IndexSet<&str> {
    let mut common: IndexSet<&str> = branches.iter().take(1).flat_map(required).collect();
    for branch in branches {
        let own: IndexSet<&str> = required(branch).collect();
        common.retain(|name| own.contains(name));
    }
    common
}

/// Tells the model which fields go together, since the schema no longer does.
fn describe_forms(branches: &[Schema], common: &IndexSet<&str>) -> Option<String> {
    let mut forms = IndexSet::new();

    for branch in branches {
        let mut fields = Vec::new();
        for name in required(branch) {
            let field = map_at(branch, "properties").get(name);
            match field.and_then(|field| field.get("const")) {
                Some(tag) => fields.push(format!("{name} = {tag}")),
                None if !common.contains(name) => fields.push(name.to_owned()),
                None => {}
            }
        }
        if fields.is_empty() {
            return None;
        }
        forms.insert(format!("({})", fields.join(", ")));
    }

    let forms: Vec<String> = forms.into_iter().collect();
    (forms.len() > 1).then(|| format!("Give one of these sets of fields: {}.", forms.join(" or ")))
}

/// A schema that allows what any of `schemas` does.
pub fn any_of(schemas: impl IntoIterator<Item = Value>) -> Value {
    let distinct: IndexSet<Value> = schemas.into_iter().collect();
    let mut distinct: Vec<Value> = distinct.into_iter().collect();

    match distinct.len() {
        0 => json!({}),
        1 => distinct.remove(0),
        _ => json!({ "anyOf": distinct }),
    }
}

pub fn add_to_description(schema: &mut Schema, sentence: &str) {
    let description = match schema.get("description").and_then(Value::as_str) {
        Some(earlier) => format!("{earlier}\n{sentence}"),
        None => sentence.to_owned(),
    };
    schema.insert("description".to_owned(), description.into());
}

/// Whether an object may have no keys but its `properties`.
pub fn is_closed(schema: &Schema) -> bool {
    schema.get("additionalProperties") == Some(&Value::Bool(false)) && !has_map(schema)
}

/// Whether an object asks for keys that it does not name.
pub fn has_map(schema: &Schema) -> bool {
    let additional = schema.get("additionalProperties");
    schema.contains_key("patternProperties")
        || additional.is_some_and(|additional| *additional != false)
}
