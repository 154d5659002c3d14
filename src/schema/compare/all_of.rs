//! Compares a schema that is given in parts.

use serde_json::Value;

use super::{Comparison, Loss, MOST_DEPTH, Schema, applies_to, is_implied};
use crate::schema::{Kinds, referent};

impl Comparison<'_> {
    pub(super) fn all_of(&mut self, old: &Schema, parts: &[Value], new: &Schema) -> Vec<Loss> {
        match parts {
            _ if self.fits_part_by_part(old, parts, new) => Vec::new(),
            [only] => self.branch(old, "allOf", only, new),
            _ => self.schemas(&self.merged(old, parts), new),
        }
    }

    fn fits_part_by_part(&mut self, old: &Schema, parts: &[Value], new: &Schema) -> bool {
        let Some(later) = new
            .get("allOf")
            .and_then(Value::as_array)
            .filter(|later| later.len() == parts.len())
        else {
            return false;
        };
        let mut new = new.clone();
        new.shift_remove("allOf");
        parts
            .iter()
            .zip(later)
            .all(|(part, later)| self.compare(part, later).is_empty())
            && self.schemas(&without_parts(old), &new).is_empty()
    }

    /// One schema that accepts all that `old` with the `parts` of its `allOf` does.
    fn merged(&self, old: &Schema, parts: &[Value]) -> Schema {
        let mut merged = without_parts(old);
        let (mut parts, mut next): (Vec<&Value>, usize) = (parts.iter().collect(), 0);
        while let Some(&part) = parts.get(next).filter(|_| parts.len() < MOST_DEPTH) {
            parts.extend(
                part["$ref"]
                    .as_str()
                    .and_then(|reference| referent(self.first, reference)),
            );
            parts.extend(part["allOf"].as_array().into_iter().flatten());
            next += 1;
        }
        for (keyword, value) in parts.into_iter().filter_map(Value::as_object).flatten() {
            match (keyword.as_str(), merged.get_mut(keyword), value) {
                ("required", Some(Value::Array(names)), Value::Array(more)) => {
                    names.extend(more.iter().cloned())
                }
                ("properties", Some(Value::Object(fields)), Value::Object(more)) => {
                    for (name, field) in more {
                        let both = fields
                            .get(name)
                            .map(|earlier| serde_json::json!({ "allOf": [earlier, field] }));
                        fields.insert(name.clone(), both.unwrap_or_else(|| field.clone()));
                    }
                }
                ("type", Some(earlier), _) if *earlier == "number" && value == "integer" => {
                    *earlier = value.clone()
                }
                (_, Some(earlier), Value::Number(_))
                    if is_implied(
                        &Schema::from_iter([(keyword.clone(), value.clone())]),
                        keyword,
                        earlier,
                    ) =>
                {
                    *earlier = value.clone();
                }
                // These hold on their own, whatever stands beside them.
                (
                    "type" | "enum" | "const" | "required" | "properties" | "anyOf" | "oneOf",
                    None,
                    _,
                ) => {
                    merged.insert(keyword.clone(), value.clone());
                }
                (_, None, _) if applies_to(keyword) != Kinds::NONE => {
                    drop(merged.insert(keyword.clone(), value.clone()))
                }
                _ => {}
            }
        }
        merged
    }
}

/// `unevaluated…` goes too, since it would refuse what only the parts describe.
fn without_parts(schema: &Schema) -> Schema {
    let mut rest = schema.clone();
    rest.retain(|keyword, _| keyword != "allOf" && !keyword.starts_with("unevaluated"));
    rest
}
