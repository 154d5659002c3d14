//! Compares an old schema that is given in parts.

use serde_json::{Value, json};

use super::constraints::{is_implied, restricted_kinds};
use super::{Comparison, Loss, MOST_DEPTH};
use crate::schema::{Kinds, Schema, referent};

impl Comparison<'_> {
    /// `parts` is the `allOf` of `old`.
    pub(super) fn compare_all_of(
        &mut self,
        old: &Schema,
        parts: &[Value],
        new: &Schema,
    ) -> Vec<Loss> {
        if self.fits_part_by_part(old, parts, new) {
            return Vec::new();
        }
        if let [only] = parts {
            return self.compare_branch(old, "allOf", only, new);
        }

        let mut merged = without_parts(old);
        for part in flatten(self.old_root, parts) {
            for (keyword, value) in part {
                merge_keyword(&mut merged, keyword, value);
            }
        }
        self.compare_objects(&merged, new)
    }

    /// Whether `new` has as many parts, each of which accepts all that the old one in its place does.
    fn fits_part_by_part(&mut self, old: &Schema, old_parts: &[Value], new: &Schema) -> bool {
        let Some(Value::Array(new_parts)) = new.get("allOf") else {
            return false;
        };
        if new_parts.len() != old_parts.len() {
            return false;
        }

        for (old_part, new_part) in old_parts.iter().zip(new_parts) {
            if !self.compare(old_part, new_part).is_empty() {
                return false;
            }
        }

        let mut new_rest = new.clone();
        new_rest.shift_remove("allOf");
        self.compare_objects(&without_parts(old), &new_rest)
            .is_empty()
    }
}

/// `unevaluated…` goes too, since it would refuse what only the parts describe.
fn without_parts(schema: &Schema) -> Schema {
    let mut rest = schema.clone();
    rest.retain(|keyword, _| keyword != "allOf" && !keyword.starts_with("unevaluated"));
    rest
}

/// The `parts`, with the targets of their references and their own parts, up to a bound.
fn flatten<'s>(root: &'s Value, parts: &'s [Value]) -> Vec<&'s Schema> {
    let mut parts: Vec<&Value> = parts.iter().collect();
    let mut next = 0;

    while next < parts.len() && parts.len() < MOST_DEPTH {
        let part = parts[next];
        if let Some(target) = part["$ref"]
            .as_str()
            .and_then(|reference| referent(root, reference))
        {
            parts.push(target);
        }
        if let Value::Array(inner) = &part["allOf"] {
            parts.extend(inner);
        }
        next += 1;
    }
    parts.into_iter().filter_map(Value::as_object).collect()
}

/// Adds one keyword of a part. What cannot be merged is left out, so `merged` may accept more, but never less.
fn merge_keyword(merged: &mut Schema, keyword: &str, value: &Value) {
    let Some(earlier) = merged.get_mut(keyword) else {
        if stands_alone(keyword) {
            merged.insert(keyword.to_owned(), value.clone());
        }
        return;
    };

    match (keyword, earlier, value) {
        ("required", Value::Array(names), Value::Array(more)) => names.extend(more.iter().cloned()),
        ("properties", Value::Object(fields), Value::Object(more)) => {
            merge_properties(fields, more)
        }
        (_, earlier, _) => {
            if is_tighter(keyword, value, earlier) {
                *earlier = value.clone();
            }
        }
    }
}

fn merge_properties(fields: &mut Schema, more: &Schema) {
    for (name, field) in more {
        let merged = match fields.get(name) {
            Some(earlier) => json!({ "allOf": [earlier, field] }),
            None => field.clone(),
        };
        fields.insert(name.clone(), merged);
    }
}

/// Whether a keyword means the same whatever stands beside it. `additionalProperties` does not.
fn stands_alone(keyword: &str) -> bool {
    matches!(
        keyword,
        "type" | "enum" | "const" | "required" | "properties" | "anyOf" | "oneOf"
    ) || restricted_kinds(keyword) != Kinds::NONE
}

fn is_tighter(keyword: &str, value: &Value, earlier: &Value) -> bool {
    if keyword == "type" {
        return earlier == "number" && value == "integer";
    }
    if !value.is_number() {
        return false;
    }

    let constraint = Schema::from_iter([(keyword.to_owned(), value.clone())]);
    is_implied(&constraint, keyword, earlier)
}
