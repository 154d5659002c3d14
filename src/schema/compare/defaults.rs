//! How the defaults of two schemas differ. No validator minds, but a call that leaves the field out does.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{MOST_DEPTH, MOST_STEPS, Schema, subject};
use crate::schema::references::with_plain_references;
use crate::schema::referent;
use crate::schema::values::canonical;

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
    pub fn subject(&self) -> String {
        subject(&self.path)
    }
}

/// The changed, added and removed defaults of the fields that both schemas have, at any depth.
pub fn default_changes(old: &Value, new: &Value) -> Vec<DefaultChange> {
    let [old, new] = &[old, new].map(with_plain_references);
    let mut walk = Walk {
        roots: [old, new],
        path: Vec::new(),
        visits: FxHashMap::default(),
        steps: 0,
        changes: Vec::new(),
    };

    walk.compare([vec![(old, None)], vec![(new, None)]]);
    walk.changes
}

/// The value of the field that tells the alternatives of a union apart, such as `kind: "circle"`.
type Tag<'a> = Option<&'a Value>;

/// The schemas that one version has for a field, each with the tag of the alternative that it lies in.
type Place<'a> = Vec<(&'a Value, Tag<'a>)>;

struct Walk<'a> {
    roots: [&'a Value; 2],
    path: Vec<String>,
    /// How often each pair of places was compared, by the addresses of their schemas.
    visits: FxHashMap<[Vec<*const Schema>; 2], Visits>,
    steps: usize,
    changes: Vec<DefaultChange>,
}

#[derive(Default)]
struct Visits {
    count: usize,
    is_open: bool,
}

impl<'a> Walk<'a> {
    fn compare(&mut self, [old, new]: [Place<'a>; 2]) {
        let (old, new) = (applying(self.roots[0], old), applying(self.roots[1], new));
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

        // A recursive type meets itself again, through another reference each time.
        let addresses = [&old, &new].map(|schemas| {
            let with_fields = schemas.iter().filter(|(schema, _)| {
                !schema.contains_key("$ref") || schema.contains_key("properties")
            });
            with_fields
                .map(|(schema, _)| std::ptr::from_ref(*schema))
                .collect()
        });
        let visits = self.visits.entry(addresses.clone()).or_default();
        if visits.is_open || visits.count == MOST_VISITS {
            return;
        }
        *visits = Visits {
            count: visits.count + 1,
            is_open: true,
        };

        let mut new_fields = fields(&new);
        for (step, old_field) in fields(&old) {
            let Some(new_field) = new_fields.swap_remove(&step) else {
                continue;
            };
            self.path.push(step);
            self.compare([old_field, new_field]);
            self.path.pop();
        }
        self.visits.entry(addresses).or_default().is_open = false;
    }
}

/// The schemas of a place, with all that they apply to the same value by reference or combination.
fn applying<'a>(root: &'a Value, mut pending: Place<'a>) -> Vec<(&'a Schema, Tag<'a>)> {
    let mut schemas = Vec::new();
    let mut seen = FxHashSet::default();

    let mut next = 0;
    while let Some(&(value, outer_tag)) = pending.get(next) {
        next += 1;
        let Value::Object(schema) = value else {
            continue;
        };
        if !seen.insert(std::ptr::from_ref(schema)) {
            continue;
        }

        let own_tag = value["properties"]
            .as_object()
            .and_then(|fields| fields.values().find_map(|field| field.get("const")));
        let tag = own_tag.or(outer_tag);
        schemas.push((schema, tag));

        let mut inner: Vec<&Value> = Vec::new();
        inner.extend(
            value["$ref"]
                .as_str()
                .and_then(|reference| referent(root, reference)),
        );
        inner.extend(
            ["then", "else"]
                .into_iter()
                .filter_map(|keyword| schema.get(keyword)),
        );
        for keyword in ["allOf", "anyOf", "oneOf"] {
            inner.extend(value[keyword].as_array().into_iter().flatten());
        }
        pending.extend(inner.into_iter().map(|schema| (schema, tag)));
    }
    schemas
}

/// The properties and items that the schemas describe, by the step that leads to each.
fn fields<'a>(schemas: &[(&'a Schema, Tag<'a>)]) -> IndexMap<String, Place<'a>> {
    let mut fields: IndexMap<String, Place<'a>> = IndexMap::new();

    for &(schema, tag) in schemas {
        let mut add = |step: &str, field: &'a Value| {
            fields
                .entry(step.to_owned())
                .or_default()
                .push((field, tag))
        };
        for (keyword, value) in schema {
            match (keyword.as_str(), value) {
                ("properties", Value::Object(named)) => {
                    named.iter().for_each(|(name, field)| add(name, field))
                }
                ("patternProperties", Value::Object(named)) => {
                    named.values().for_each(|field| add("*", field))
                }
                ("additionalProperties", Value::Object(_)) => add("*", value),
                ("prefixItems" | "items", Value::Array(items)) => {
                    items
                        .iter()
                        .enumerate()
                        .for_each(|(index, item)| add(&index.to_string(), item));
                }
                ("items" | "additionalItems", Value::Object(_)) => add("[]", value),
                _ => {}
            }
        }
    }
    fields
}

fn differing_defaults(
    old: &[(&Schema, Tag<'_>)],
    new: &[(&Schema, Tag<'_>)],
) -> Option<(Vec<Value>, Vec<Value>)> {
    let [old, new] = [old, new].map(defaults_by_tag);
    let spelt = |values: &[Value]| values.iter().map(canonical).collect::<BTreeSet<_>>();

    // An alternative that only one version has brings its default with it, which changes no call.
    let mut has_shared_alternative = false;
    for (tag, before) in &old {
        let Some(after) = new.get(tag) else { continue };
        has_shared_alternative = true;
        if spelt(before) != spelt(after) {
            return Some((before.clone(), after.clone()));
        }
    }

    let [before, after] =
        [old, new].map(|defaults| defaults.into_values().flatten().collect::<Vec<_>>());
    (!has_shared_alternative && spelt(&before) != spelt(&after)).then_some((before, after))
}

fn defaults_by_tag(schemas: &[(&Schema, Tag<'_>)]) -> IndexMap<Option<String>, Vec<Value>> {
    let mut defaults: IndexMap<Option<String>, Vec<Value>> = IndexMap::new();

    for (schema, tag) in schemas {
        defaults
            .entry(tag.map(canonical))
            .or_default()
            .extend(schema.get("default").cloned());
    }
    defaults
}
