//! Compares the properties of two object schemas, and the items of two array schemas.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Comparison, Loss, LossKind, Undecided};
use crate::schema::Schema;
use crate::schema::walk::{list_at, map_at, required};

impl Comparison<'_> {
    pub(super) fn compare_properties(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let mut losses = self.newly_required(old, new);

        if !patterns_cover_same_keys(old, new) {
            if restricts_properties(new) {
                losses.extend(self.undecided(Undecided::PatternPropertiesChanged));
            }
            return losses;
        }

        let new_patterns = map_at(new, "patternProperties");
        for (pattern, schema) in map_at(old, "patternProperties") {
            losses.extend(self.compare_member("*", schema, &new_patterns[pattern]));
        }
        losses.extend(self.compare_named_properties(old, new));
        losses.extend(self.compare_additional_properties(old, new));
        losses
    }

    pub(super) fn compare_items(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let prefix_length = list_at(old, "prefixItems")
            .len()
            .max(list_at(new, "prefixItems").len());
        let max_items = old
            .get("maxItems")
            .and_then(Value::as_u64)
            .unwrap_or(u64::MAX);

        // The first index after the prefix stands for all later ones.
        let mut losses = Vec::new();
        for index in 0..=prefix_length {
            if index as u64 >= max_items {
                break;
            }

            let name = if index < prefix_length {
                index.to_string()
            } else {
                "[]".to_owned()
            };
            losses.extend(self.compare_member(&name, item(old, index), item(new, index)));
        }
        losses
    }

    fn newly_required(&self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let already_required: FxHashSet<&str> = required(old).collect();

        let mut losses = Vec::new();
        for name in required(new).filter(|name| !already_required.contains(name)) {
            let field = map_at(old, "properties").get(name);
            let has_default = field.is_some_and(|field| field.get("default").is_some());
            losses.push(self.loss_at(name, LossKind::Required { has_default }));
        }
        losses
    }

    fn compare_named_properties(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let old_fields = map_at(old, "properties");
        let new_fields = map_at(new, "properties");
        let mut losses = Vec::new();

        for (name, old_field) in old_fields {
            let new_field = new_fields.get(name).unwrap_or(additional_properties(new));
            losses.extend(self.compare_member(name, old_field, new_field));
        }

        for (name, new_field) in new_fields {
            let is_added = !old_fields.contains_key(name);
            if is_added
                && !self
                    .compare_member(name, additional_properties(old), new_field)
                    .is_empty()
            {
                losses.push(self.loss_at(name, LossKind::Described));
            }
        }
        losses
    }

    fn compare_additional_properties(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let losses =
            self.compare_member("*", additional_properties(old), additional_properties(new));
        if !losses.is_empty() && *additional_properties(new) == Value::Bool(false) {
            return self.lost(LossKind::Closed);
        }
        losses
    }

    fn compare_member(&mut self, name: &str, old: &Value, new: &Value) -> Vec<Loss> {
        self.path.push(name.to_owned());
        let losses = self.compare(old, new);
        self.path.pop();
        losses
    }

    fn loss_at(&self, name: &str, kind: LossKind) -> Loss {
        let mut path = self.path.clone();
        path.push(name.to_owned());
        Loss { path, kind }
    }
}

/// Which keys a pattern matches is not worked out. So where there are patterns, both they and the named
/// properties must stay the same.
fn patterns_cover_same_keys(old: &Schema, new: &Schema) -> bool {
    let old_patterns = map_at(old, "patternProperties");
    let new_patterns = map_at(new, "patternProperties");
    if old_patterns.is_empty() && new_patterns.is_empty() {
        return true;
    }

    old_patterns.len() == new_patterns.len()
        && old_patterns
            .keys()
            .all(|pattern| new_patterns.contains_key(pattern))
        && map_at(old, "properties")
            .keys()
            .eq(map_at(new, "properties").keys())
}

fn restricts_properties(schema: &Schema) -> bool {
    !map_at(schema, "properties").is_empty()
        || !map_at(schema, "patternProperties").is_empty()
        || *additional_properties(schema) != Value::Bool(true)
}

fn additional_properties(schema: &Schema) -> &Value {
    schema
        .get("additionalProperties")
        .unwrap_or(&Value::Bool(true))
}

/// The schema of the item at `index`.
fn item(schema: &Schema, index: usize) -> &Value {
    let in_prefix = list_at(schema, "prefixItems").get(index);
    in_prefix
        .or(schema.get("items"))
        .unwrap_or(&Value::Bool(true))
}
