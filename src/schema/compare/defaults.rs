//! How the defaults of two schemas differ. No validator minds, but a call that leaves the field out does.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::loss::subject;
use super::{MOST_DEPTH, MOST_STEPS};
use crate::schema::references::with_plain_references;
use crate::schema::values::canonical;
use crate::schema::walk::{list_at, map_at};
use crate::schema::{Schema, referent};

/// A type that is used in many places is named in this many of them.
const MOST_VISITS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct DefaultChange {
    /// As in a `Loss`.
    pub path: Vec<String>,
    /// Empty where there is no default. The alternatives of a union may each have their own.
    pub old: Vec<Value>,
    pub new: Vec<Value>,
}

impl DefaultChange {
    /// The field, as a message names it.
    pub fn subject(&self) -> String {
        subject(&self.path)
    }
}

/// The changed, added and removed defaults of the fields that both schemas have, at any depth.
pub fn default_changes(old: &Value, new: &Value) -> Vec<DefaultChange> {
    let old_root = &with_plain_references(old);
    let new_root = &with_plain_references(new);
    let mut walk = Walk {
        old_root,
        new_root,
        path: Vec::new(),
        visits: FxHashMap::default(),
        steps: 0,
        changes: Vec::new(),
    };

    walk.compare(
        vec![Tagged {
            schema: old_root,
            tag: None,
        }],
        vec![Tagged {
            schema: new_root,
            tag: None,
        }],
    );
    walk.changes
}

/// A schema, with the tag of the union's alternative that it lies in: the `"circle"` of `kind: "circle"`.
struct Tagged<'a, S> {
    schema: &'a S,
    tag: Option<&'a Value>,
}

/// The schemas that one version declares for a field.
type Field<'a> = Vec<Tagged<'a, Value>>;

/// Tells the type of a field from others, by the addresses of its schemas.
type TypeId = Vec<*const Schema>;

struct Walk<'a> {
    old_root: &'a Value,
    new_root: &'a Value,
    path: Vec<String>,
    /// How often each pair of an old and a new type was compared.
    visits: FxHashMap<(TypeId, TypeId), Visits>,
    steps: usize,
    changes: Vec<DefaultChange>,
}

#[derive(Default)]
struct Visits {
    count: usize,
    is_in_progress: bool,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, old: Field<'a>, new: Field<'a>) {
        let old = applied_schemas(self.old_root, old);
        let new = applied_schemas(self.new_root, new);
        self.steps += old.len() + new.len();
        if self.steps > MOST_STEPS || self.path.len() > MOST_DEPTH {
            return;
        }

        if let Some((old, new)) = differing_defaults(&old, &new) {
            self.changes.push(DefaultChange {
                path: self.path.clone(),
                old,
                new,
            });
        }

        let types = (type_id(&old), type_id(&new));
        let visits = self.visits.entry(types.clone()).or_default();
        if visits.is_in_progress || visits.count == MOST_VISITS {
            return;
        }
        visits.count += 1;
        visits.is_in_progress = true;

        let mut new_fields = fields(&new);
        for (name, old_field) in fields(&old) {
            let Some(new_field) = new_fields.swap_remove(&name) else {
                continue;
            };
            self.path.push(name);
            self.compare(old_field, new_field);
            self.path.pop();
        }
        self.visits.entry(types).or_default().is_in_progress = false;
    }
}

/// Mere references are left out, since a recursive type meets itself through another one each time.
fn type_id(schemas: &[Tagged<'_, Schema>]) -> TypeId {
    schemas
        .iter()
        .filter(|tagged| {
            !tagged.schema.contains_key("$ref") || tagged.schema.contains_key("properties")
        })
        .map(|tagged| std::ptr::from_ref(tagged.schema))
        .collect()
}

/// The schemas of a field, with all that they apply to the same value by reference or combination.
fn applied_schemas<'a>(root: &'a Value, field: Field<'a>) -> Vec<Tagged<'a, Schema>> {
    let mut applied = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = VecDeque::from(field);

    while let Some(Tagged {
        schema,
        tag: outer_tag,
    }) = pending.pop_front()
    {
        let Value::Object(schema) = schema else {
            continue;
        };
        if !seen.insert(std::ptr::from_ref(schema)) {
            continue;
        }

        let own_tag = map_at(schema, "properties")
            .values()
            .find_map(|field| field.get("const"));
        let tag = own_tag.or(outer_tag);
        applied.push(Tagged { schema, tag });
        pending.extend(
            branches(root, schema)
                .into_iter()
                .map(|schema| Tagged { schema, tag }),
        );
    }
    applied
}

fn branches<'a>(root: &'a Value, schema: &'a Schema) -> Vec<&'a Value> {
    let mut branches = Vec::new();

    if let Some(Value::String(reference)) = schema.get("$ref")
        && let Some(target) = referent(root, reference)
    {
        branches.push(target);
    }
    branches.extend(
        ["then", "else"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword)),
    );
    for keyword in ["allOf", "anyOf", "oneOf"] {
        branches.extend(list_at(schema, keyword));
    }
    branches
}

/// The properties and items that the schemas describe, by their names in a path.
fn fields<'a>(schemas: &[Tagged<'a, Schema>]) -> IndexMap<String, Field<'a>> {
    let mut fields: IndexMap<String, Field<'a>> = IndexMap::new();

    for tagged in schemas {
        for (keyword, value) in tagged.schema {
            for (name, schema) in fields_under(keyword, value) {
                fields.entry(name).or_default().push(Tagged {
                    schema,
                    tag: tagged.tag,
                });
            }
        }
    }
    fields
}

fn fields_under<'a>(keyword: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    match (keyword, value) {
        ("properties", Value::Object(named)) => named
            .iter()
            .map(|(name, field)| (name.clone(), field))
            .collect(),
        ("patternProperties", Value::Object(named)) => named
            .values()
            .map(|field| ("*".to_owned(), field))
            .collect(),
        ("additionalProperties", Value::Object(_)) => vec![("*".to_owned(), value)],
        ("prefixItems" | "items", Value::Array(items)) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        ("items" | "additionalItems", Value::Object(_)) => vec![("[]".to_owned(), value)],
        _ => Vec::new(),
    }
}

/// The old and the new defaults of a field, if they differ.
fn differing_defaults(
    old: &[Tagged<'_, Schema>],
    new: &[Tagged<'_, Schema>],
) -> Option<(Vec<Value>, Vec<Value>)> {
    let old = defaults_by_tag(old);
    let new = defaults_by_tag(new);

    // An alternative that only one version has brings its default with it, which changes no call.
    let mut has_shared_alternative = false;
    for (tag, before) in &old {
        let Some(after) = new.get(tag) else { continue };
        if !are_same_values(before, after) {
            return Some((before.clone(), after.clone()));
        }
        has_shared_alternative = true;
    }
    if has_shared_alternative {
        return None;
    }

    let before: Vec<Value> = old.into_values().flatten().collect();
    let after: Vec<Value> = new.into_values().flatten().collect();
    if are_same_values(&before, &after) {
        return None;
    }
    Some((before, after))
}

fn defaults_by_tag(schemas: &[Tagged<'_, Schema>]) -> IndexMap<Option<String>, Vec<Value>> {
    let mut by_tag: IndexMap<Option<String>, Vec<Value>> = IndexMap::new();

    for Tagged { schema, tag } in schemas {
        let defaults = by_tag.entry(tag.map(canonical)).or_default();
        if let Some(default) = schema.get("default") {
            defaults.push(default.clone());
        }
    }
    by_tag
}

fn are_same_values(left: &[Value], right: &[Value]) -> bool {
    let as_set = |values: &[Value]| values.iter().map(canonical).collect::<BTreeSet<_>>();
    as_set(left) == as_set(right)
}
