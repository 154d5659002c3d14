//! Whether a new schema accepts every value that an old one does. What cannot be decided counts as a loss.
//!
//! `split` breaks the old schema into cases without alternatives. `keywords` then checks each keyword of the new
//! schema against one case, and `members` goes on into properties and items.

mod all_of;
mod constraints;
mod defaults;
mod keywords;
mod loss;
mod members;
mod split;

use indexmap::IndexSet;
use serde_json::Value;

pub use self::defaults::{DefaultChange, default_changes};
pub use self::loss::{Loss, LossKind, Undecided};
use super::Schema;
use super::references::REFERENCE_KEYWORDS;
use super::validate::Validator;

const MOST_STEPS: usize = 200_000;
const MOST_DEPTH: usize = 400;

/// The ways in which `new` rejects something that `old` accepts.
pub fn losses(old: &Value, new: &Value) -> Vec<Loss> {
    if old == new {
        return Vec::new();
    }

    let old = &super::normalized(old);
    let new = &super::normalized(new);
    let mut comparison = Comparison {
        old_root: old,
        new_root: new,
        old_validator: Validator::new(old),
        new_validator: Validator::new(new),
        path: Vec::new(),
        assumed: IndexSet::new(),
        steps: 0,
        depth: 0,
    };

    if old.get("$schema") != new.get("$schema")
        && (names_older_dialect(old) || names_older_dialect(new))
    {
        return comparison.undecided(Undecided::DialectChanged);
    }

    let distinct: IndexSet<Loss> = comparison.compare(old, new).into_iter().collect();
    distinct.into_iter().collect()
}

fn names_older_dialect(root: &Value) -> bool {
    root["$schema"]
        .as_str()
        .is_some_and(|uri| !uri.contains("2020-12"))
}

struct Comparison<'a> {
    old_root: &'a Value,
    new_root: &'a Value,
    old_validator: Validator<'a>,
    new_validator: Validator<'a>,
    /// The fields that lead to the schemas being compared.
    path: Vec<String>,
    /// Pairs of an old and a new schema that are being compared, or were found to lose nothing.
    assumed: IndexSet<(Schema, Schema)>,
    steps: usize,
    depth: usize,
}

impl Comparison<'_> {
    fn compare(&mut self, old: &Value, new: &Value) -> Vec<Loss> {
        match old {
            Value::Bool(false) => Vec::new(),
            Value::Object(old) => self.compare_with(old, new),
            _ => self.compare_with(&Schema::new(), new),
        }
    }

    fn compare_with(&mut self, old: &Schema, new: &Value) -> Vec<Loss> {
        match new {
            Value::Bool(true) => Vec::new(),
            Value::Bool(false) => self.lost(LossKind::Removed),
            Value::Object(new) => self.compare_objects(old, new),
            _ => self.undecided(Undecided::NoSchema),
        }
    }

    fn compare_objects(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            return self.undecided(Undecided::TooIntricate);
        }
        if old == new && !has_reference(old) {
            return Vec::new();
        }

        self.depth += 1;
        let losses = self.compare_cases(old, new);
        self.depth -= 1;
        losses
    }

    /// Runs a comparison that follows a reference. Meeting the same pair again inside it is the recursion of a
    /// type, and no loss.
    fn guard_recursion(
        &mut self,
        old: &Schema,
        new: &Schema,
        compare: impl FnOnce(&mut Self) -> Vec<Loss>,
    ) -> Vec<Loss> {
        let (index, is_new) = self.assumed.insert_full((old.clone(), new.clone()));
        if !is_new {
            return Vec::new();
        }

        let losses = compare(self);
        if !losses.is_empty() {
            // The pairs that passed meanwhile may have relied on this one.
            self.assumed.truncate(index);
        }
        losses
    }

    /// The `values` that `old` accepts and `new` rejects.
    fn lost_values(&mut self, old: &Schema, new: &Schema, values: &[Value]) -> Vec<Loss> {
        // Without a verdict, every value may have been accepted.
        let fitted = self
            .old_validator
            .verdicts(old, values)
            .unwrap_or_else(|_| vec![true; values.len()]);
        let fits = match self.new_validator.verdicts(new, values) {
            Ok(verdicts) => verdicts,
            Err(cause) => return self.undecided(Undecided::NoVerdict(cause)),
        };

        let mut losses = Vec::new();
        for (index, value) in values.iter().enumerate() {
            if fitted[index] && !fits[index] {
                losses.extend(self.lost(LossKind::Value(value.clone())));
            }
        }
        losses
    }

    fn lost(&self, kind: LossKind) -> Vec<Loss> {
        vec![Loss {
            path: self.path.clone(),
            kind,
        }]
    }

    fn undecided(&self, cause: Undecided) -> Vec<Loss> {
        self.lost(LossKind::Undecided(cause))
    }
}

/// Two equal schemas can differ in meaning if they refer to their documents.
fn has_reference(schema: &Schema) -> bool {
    REFERENCE_KEYWORDS
        .iter()
        .any(|keyword| schema.contains_key(*keyword))
        || schema.values().any(holds_reference)
}

fn holds_reference(value: &Value) -> bool {
    match value {
        Value::Object(object) => has_reference(object),
        Value::Array(items) => items.iter().any(holds_reference),
        _ => false,
    }
}
