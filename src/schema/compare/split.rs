//! Splits the old schema into simpler cases that together accept at least as much.

use serde_json::Value;

use super::{Comparison, Loss};
use crate::schema::{Kinds, Schema, referent};

/// Keywords that only make sense together.
const GROUPS: [&[&str]; 4] = [
    &["properties", "patternProperties", "additionalProperties"],
    &["prefixItems", "items", "additionalItems"],
    &["contains", "minContains", "maxContains"],
    &["if", "then", "else"],
];

impl Comparison<'_> {
    pub(super) fn compare_cases(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        if let Some(values) = listed_values(old) {
            return self.lost_values(old, new, values);
        }

        if let Some(Value::String(reference)) = old.get("$ref") {
            let target = referent(self.old_root, reference).unwrap_or(&Value::Bool(true));
            return self.guard_recursion(old, new, |this| {
                this.compare_branch(old, "$ref", target, new)
            });
        }
        if let Some(Value::Array(parts)) = old.get("allOf") {
            return self.compare_all_of(old, parts, new);
        }
        for keyword in ["anyOf", "oneOf"] {
            if let Some(Value::Array(branches)) = old.get(keyword) {
                return branches
                    .iter()
                    .flat_map(|branch| self.compare_branch(old, keyword, branch, new))
                    .collect();
            }
        }

        // Each type of `type: ['string', 'number']` may fit another branch of a new `anyOf`.
        let kinds = Kinds::of_schema(old).split();
        if kinds.len() > 1 && (new.contains_key("anyOf") || old.contains_key("type")) {
            return kinds
                .into_iter()
                .flat_map(|kind| self.compare_objects(&with_type(old, kind), new))
                .collect();
        }

        self.compare_keywords(old, new)
    }

    /// Compares one `branch` from under the `keyword` of `old`, joined with the keywords beside it.
    pub(super) fn compare_branch(
        &mut self,
        old: &Schema,
        keyword: &str,
        branch: &Value,
        new: &Schema,
    ) -> Vec<Loss> {
        let joined = match branch {
            Value::Bool(false) => return Vec::new(),
            Value::Object(branch) => join(old, keyword, branch),
            _ => join(old, keyword, &Schema::new()),
        };
        self.compare_objects(&joined, new)
    }
}

/// All the values that a schema can accept, if they are few enough to list.
fn listed_values(schema: &Schema) -> Option<&[Value]> {
    static BOOLEANS_AND_NULL: [Value; 3] = [Value::Bool(true), Value::Bool(false), Value::Null];

    if let Some(value) = schema.get("const") {
        return Some(std::slice::from_ref(value));
    }
    if let Some(Value::Array(values)) = schema.get("enum") {
        return Some(values);
    }
    if Kinds::of_schema(schema).is_subset_of(Kinds::BOOLEAN | Kinds::NULL) {
        return Some(&BOOLEANS_AND_NULL);
    }
    None
}

fn with_type(schema: &Schema, kind: Kinds) -> Schema {
    let mut narrowed = schema.clone();
    narrowed.insert("type".to_owned(), kind.to_json());
    narrowed
}

/// Adds the keywords of `parent` to one of its branches. Leaving a keyword out is safe, since the result then
/// only accepts more.
fn join(parent: &Schema, branch_keyword: &str, branch: &Schema) -> Schema {
    let mut joined = branch.clone();

    for (keyword, value) in parent {
        let belongs_to_parent = keyword == branch_keyword
            || keyword.starts_with("unevaluated")
            || matches!(keyword.as_str(), "$defs" | "definitions");
        if !belongs_to_parent && !clashes(keyword, branch) {
            joined.insert(keyword.clone(), value.clone());
        }
    }

    // Where both have a `type`, the narrower one is kept.
    if let Some(parent_type) = parent.get("type")
        && Kinds::of_schema(parent).is_subset_of(Kinds::of_schema(&joined))
    {
        joined.insert("type".to_owned(), parent_type.clone());
    }
    joined
}

/// Whether adding `keyword` to `schema` would replace one of its keywords, or change what one means.
fn clashes(keyword: &str, schema: &Schema) -> bool {
    match GROUPS.iter().find(|group| group.contains(&keyword)) {
        Some(group) => group.iter().any(|member| schema.contains_key(*member)),
        None => schema.contains_key(keyword),
    }
}
