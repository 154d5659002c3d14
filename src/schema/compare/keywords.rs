//! Checks each keyword of the new schema against an old schema that has no alternatives left.

use serde_json::Value;

use super::constraints::{is_implied, restricted_kinds};
use super::{Comparison, Loss, LossKind, Undecided, has_reference};
use crate::schema::walk::list_at;
use crate::schema::{Kinds, Schema, referent};

/// Keywords whose effect is not worked out.
const UNSUPPORTED: [&str; 13] = [
    "oneOf",
    "not",
    "if",
    "contains",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "unevaluatedProperties",
    "unevaluatedItems",
    "additionalItems",
    "$dynamicRef",
    "$recursiveRef",
];

impl Comparison<'_> {
    pub(super) fn compare_keywords(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let old_kinds = Kinds::of_schema(old);
        let new_kinds = Kinds::of_schema(new);
        if !old_kinds.is_subset_of(new_kinds) {
            return self.lost(LossKind::Type(old_kinds, new_kinds));
        }

        let mut losses = Vec::new();
        for (keyword, value) in new {
            losses.extend(self.compare_keyword(old, new, keyword, value));
        }

        if old_kinds.overlaps(Kinds::OBJECT) {
            losses.extend(self.compare_properties(old, new));
        }
        if old_kinds.overlaps(Kinds::ARRAY) {
            losses.extend(self.compare_items(old, new));
        }
        losses
    }

    fn compare_keyword(
        &mut self,
        old: &Schema,
        new: &Schema,
        keyword: &str,
        value: &Value,
    ) -> Vec<Loss> {
        if UNSUPPORTED.contains(&keyword) {
            return self.undecided(Undecided::UnsupportedKeyword(keyword.to_owned()));
        }

        match keyword {
            "$ref" => self.compare_with_target(old, value),
            "allOf" => list_at(new, keyword)
                .iter()
                .flat_map(|part| self.compare_with(old, part))
                .collect(),
            "anyOf" => self.compare_with_alternatives(old, list_at(new, keyword)),
            "enum" | "const" => match few_integers(old) {
                Some(values) => self.lost_values(old, new, &values),
                None => self.lost(LossKind::Enumerated),
            },
            _ => self.compare_constraint(old, keyword, value),
        }
    }

    fn compare_with_target(&mut self, old: &Schema, reference: &Value) -> Vec<Loss> {
        match reference
            .as_str()
            .and_then(|reference| referent(self.new_root, reference))
        {
            Some(Value::Object(target)) => {
                self.guard_recursion(old, target, |this| this.compare_objects(old, target))
            }
            Some(target) => self.compare_with(old, target),
            None => self.undecided(Undecided::UnresolvedReference),
        }
    }

    /// Nothing is lost if one of the `branches` accepts all that `old` does.
    fn compare_with_alternatives(&mut self, old: &Schema, branches: &[Value]) -> Vec<Loss> {
        if !has_reference(old)
            && branches
                .iter()
                .any(|branch| branch.as_object() == Some(old))
        {
            return Vec::new();
        }

        let old_kinds = Kinds::of_schema(old);
        let mut attempts = Vec::new();
        for branch in branches {
            if branch
                .as_object()
                .is_some_and(|branch| !Kinds::of_schema(branch).overlaps(old_kinds))
            {
                continue;
            }

            let losses = self.compare_with(old, branch);
            if losses.is_empty() {
                return losses;
            }
            attempts.push(losses);
        }

        if attempts.len() == 1 {
            return attempts.remove(0);
        }
        self.undecided(Undecided::NoSingleAlternative)
    }

    /// Compares a keyword such as `maximum`. One that restricts nothing, such as `title`, loses nothing.
    fn compare_constraint(&self, old: &Schema, keyword: &str, value: &Value) -> Vec<Loss> {
        let is_relevant = Kinds::of_schema(old).overlaps(restricted_kinds(keyword));
        if !is_relevant || old.get(keyword) == Some(value) || is_implied(old, keyword, value) {
            return Vec::new();
        }

        if keyword == "pattern" && old.contains_key(keyword) {
            return self.undecided(Undecided::PatternChanged);
        }
        self.lost(LossKind::Constraint(format!("{keyword}: {value}")))
    }
}

/// The values of a schema for a short range of integers.
fn few_integers(schema: &Schema) -> Option<Vec<Value>> {
    const FEW: i64 = 100;

    let least = schema.get("minimum")?.as_i64()?;
    let most = schema.get("maximum")?.as_i64()?;
    if Kinds::of_schema(schema) != Kinds::INTEGER || most.checked_sub(least)? > FEW {
        return None;
    }
    Some((least..=most).map(Value::from).collect())
}
