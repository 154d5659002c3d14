//! Whether each value that one schema accepts, another accepts too. What cannot be decided counts as a loss.

mod all_of;
mod defaults;
mod dialects;

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

pub use self::defaults::{DefaultChange, default_changes};
use super::references::REFERRING;
use super::validate::{Undecided, Validator};
use super::values::is_multiple;
use super::{Kinds, referent, required};
use crate::findings::quoted;

type Schema = Map<String, Value>;

/// A way in which the second schema rejects something that the first accepts.
#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    /// The fields that lead to it. `[]` stands for an array's items, and `*` for an object's other keys.
    pub path: Vec<String>,
    pub kind: LossKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LossKind {
    /// What each schema takes.
    Type(Kinds, Kinds),
    /// A listed value that is no longer accepted.
    Value(Value),
    /// Any value was accepted, and now only listed ones are.
    Enumerated,
    /// With whether the first schema gives the field a default.
    Required {
        has_default: bool,
    },
    /// A described field that is no longer accepted.
    Removed,
    /// A field that the first schema left open, and the second describes.
    Described,
    /// Keys that are not described are no longer accepted.
    Closed,
    /// A keyword that is new or tighter.
    Constraint(String),
    Undecided(String),
}

/// Keywords that only make sense together.
const GROUPS: [&[&str]; 4] = [
    &["properties", "patternProperties", "additionalProperties"],
    &["prefixItems", "items", "additionalItems"],
    &["contains", "minContains", "maxContains"],
    &["if", "then", "else"],
];
const LOWER_BOUNDS: [&str; 5] = [
    "minimum",
    "exclusiveMinimum",
    "minLength",
    "minItems",
    "minProperties",
];
const UPPER_BOUNDS: [&str; 5] = [
    "maximum",
    "exclusiveMaximum",
    "maxLength",
    "maxItems",
    "maxProperties",
];
/// Assertions whose effect is not worked out.
const UNDECIDED: [&str; 13] = [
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
const MOST_STEPS: usize = 200_000;
const MOST_DEPTH: usize = 400;

pub fn losses(first: &Value, second: &Value) -> Vec<Loss> {
    if first == second {
        return Vec::new();
    }
    let [first, second] = &[first, second].map(dialects::normalized);
    let validators = [first, second].map(Validator::new);
    let mut comparison = Comparison {
        first,
        second,
        validators,
        path: Vec::new(),
        assumed: IndexSet::new(),
        steps: 0,
        depth: 0,
    };
    if first.get("$schema") != second.get("$schema")
        && [first, second].iter().any(|root| {
            root["$schema"]
                .as_str()
                .is_some_and(|dialect| !dialect.contains("2020-12"))
        })
    {
        return comparison.lost(LossKind::Undecided(
            "the dialect of JSON Schema changed".to_owned(),
        ));
    }
    let mut losses = comparison.compare(first, second);
    let mut seen = FxHashSet::default();
    losses.retain(|loss| seen.insert(format!("{loss:?}")));
    losses
}

impl Loss {
    /// The field, as a message names it.
    pub fn subject(&self) -> String {
        subject(&self.path)
    }
}

fn subject(path: &[String]) -> String {
    if path.is_empty() {
        "the input".to_owned()
    } else {
        quoted(&path.join(".").replace(".[]", "[]"))
    }
}

struct Comparison<'a> {
    first: &'a Value,
    second: &'a Value,
    validators: [Validator<'a>; 2],
    path: Vec<String>,
    /// Pairs that are being compared or were found to fit, which ends recursion.
    assumed: IndexSet<(Schema, Schema)>,
    steps: usize,
    depth: usize,
}

impl Comparison<'_> {
    fn lost(&self, kind: LossKind) -> Vec<Loss> {
        vec![Loss {
            path: self.path.clone(),
            kind,
        }]
    }

    fn within(&mut self, step: &str, old: &Value, new: &Value) -> Vec<Loss> {
        self.path.push(step.to_owned());
        let losses = self.compare(old, new);
        self.path.pop();
        losses
    }

    fn compare(&mut self, old: &Value, new: &Value) -> Vec<Loss> {
        match (old, new) {
            (Value::Bool(false), _) | (_, Value::Bool(true)) => Vec::new(),
            (_, Value::Object(new)) => self.schemas(
                &old.as_object().map_or_else(Cow::default, Cow::Borrowed),
                new,
            ),
            (_, Value::Bool(false)) => self.lost(LossKind::Removed),
            _ => self.lost(LossKind::Undecided("it is no schema".to_owned())),
        }
    }

    fn schemas(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            return self.lost(LossKind::Undecided(
                "the schemas are too intricate to compare".to_owned(),
            ));
        }
        if old == new && is_self_contained(old) {
            return Vec::new();
        }
        self.depth += 1;
        let losses = self.cases(old, new);
        self.depth -= 1;
        losses
    }

    /// Splits the first schema into simpler ones that together accept at least as much.
    fn cases(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        if let Some(values) = listed_values(old) {
            return self.lost_values(old, new, &values);
        }
        if let Some(reference) = old.get("$ref").and_then(Value::as_str) {
            let target = referent(self.first, reference).unwrap_or(&Value::Bool(true));
            return self.assuming(old, new, |comparison| {
                comparison.branch(old, "$ref", target, new)
            });
        }
        if let Some(Value::Array(parts)) = old.get("allOf") {
            return self.all_of(old, parts, new);
        }
        if let Some((keyword, branches)) = ["anyOf", "oneOf"]
            .into_iter()
            .find_map(|keyword| Some((keyword, old.get(keyword)?.as_array()?)))
        {
            return branches
                .iter()
                .flat_map(|branch| self.branch(old, keyword, branch, new))
                .collect();
        }
        let kinds = Kinds::of_schema(old).split();
        if kinds.len() > 1 && (new.contains_key("anyOf") || old.contains_key("type")) {
            let of_kind = |kind: Kinds| {
                old.clone()
                    .into_iter()
                    .chain([("type".to_owned(), kind.to_json())])
                    .collect::<Schema>()
            };
            return kinds
                .into_iter()
                .flat_map(|kind| self.schemas(&of_kind(kind), new))
                .collect();
        }
        self.demands(old, new)
    }

    fn lost_values(&mut self, old: &Schema, new: &Schema, values: &[Value]) -> Vec<Loss> {
        let [before, after] = &mut self.validators;
        match (
            before.verdicts(old, values).unwrap_or_default(),
            after.verdicts(new, values),
        ) {
            (before, Ok(after)) => (0..values.len())
                .filter(|&position| before.get(position) != Some(&false) && !after[position])
                .flat_map(|position| self.lost(LossKind::Value(values[position].clone())))
                .collect(),
            (_, Err(Undecided(why))) => self.lost(LossKind::Undecided(why)),
        }
    }

    /// Follows a reference. Meeting the same pair again inside is the recursion of a type, and no loss.
    fn assuming(
        &mut self,
        old: &Schema,
        new: &Schema,
        compare: impl FnOnce(&mut Self) -> Vec<Loss>,
    ) -> Vec<Loss> {
        let (position, is_new) = self.assumed.insert_full((old.clone(), new.clone()));
        let losses = if is_new { compare(self) } else { Vec::new() };
        if !losses.is_empty() {
            // What was found to fit meanwhile may have rested on this pair.
            self.assumed.truncate(position);
        }
        losses
    }

    /// Compares one branch of `old`, joined with the keywords beside it.
    fn branch(&mut self, old: &Schema, keyword: &str, branch: &Value, new: &Schema) -> Vec<Loss> {
        if *branch == Value::Bool(false) {
            return Vec::new();
        }
        let mut joined = branch.as_object().cloned().unwrap_or_default();
        let clashes = |key: &str, own: &Schema| {
            own.contains_key(key)
                || GROUPS.iter().any(|group| {
                    group.contains(&key) && group.iter().any(|key| own.contains_key(*key))
                })
        };
        let is_tied = |key: &str| {
            key == keyword
                || key.starts_with("unevaluated")
                || matches!(key, "$defs" | "definitions")
        };
        let beside: Schema = old
            .iter()
            .filter(|(key, _)| !is_tied(key) && !clashes(key, &joined))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        joined.extend(beside);
        if old.contains_key("type")
            && Kinds::of_schema(old)
                .without(Kinds::of_schema(&joined))
                .is_empty()
        {
            joined.insert("type".to_owned(), old["type"].clone());
        }
        self.schemas(&joined, new)
    }

    /// Checks each assertion of `new` against an `old` without alternatives.
    fn demands(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let (kinds, wanted) = (Kinds::of_schema(old), Kinds::of_schema(new));
        if !kinds.without(wanted).is_empty() {
            return self.lost(LossKind::Type(kinds, wanted));
        }
        let mut losses = Vec::new();
        for (keyword, value) in new {
            let is_same = old.get(keyword) == Some(value);
            losses.extend(match keyword.as_str() {
                "$ref" => match value
                    .as_str()
                    .and_then(|reference| referent(self.second, reference))
                {
                    Some(Value::Object(target)) => {
                        self.assuming(old, target, |comparison| comparison.schemas(old, target))
                    }
                    Some(target) => self.compare(&old.clone().into(), target),
                    None => self.lost(LossKind::Undecided(
                        "a reference is not followed".to_owned(),
                    )),
                },
                "allOf" => value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .flat_map(|part| self.compare(&old.clone().into(), part))
                    .collect(),
                "anyOf" => self.some_branch(old, value.as_array().map_or(&[], Vec::as_slice)),
                "enum" | "const" if let Some(values) = few_integers(old) => {
                    self.lost_values(old, new, &values)
                }
                "enum" | "const" => self.lost(LossKind::Enumerated),
                _ if UNDECIDED.contains(&keyword.as_str()) => {
                    self.lost(LossKind::Undecided(format!("it uses `{keyword}`")))
                }
                _ if is_same
                    || !kinds.overlaps(applies_to(keyword))
                    || is_implied(old, keyword, value) =>
                {
                    continue;
                }
                "pattern" if old.contains_key(keyword) => {
                    self.lost(LossKind::Undecided("its pattern changed".to_owned()))
                }
                _ => self.lost(LossKind::Constraint(format!("{keyword}: {value}"))),
            });
        }
        losses.extend(if kinds.overlaps(Kinds::OBJECT) {
            self.fields(old, new)
        } else {
            Vec::new()
        });
        losses.extend(if kinds.overlaps(Kinds::ARRAY) {
            self.items(old, new)
        } else {
            Vec::new()
        });
        losses
    }

    fn some_branch(&mut self, old: &Schema, branches: &[Value]) -> Vec<Loss> {
        let kinds = Kinds::of_schema(old);
        let whole = Value::Object(old.clone());
        if is_self_contained(old) && branches.contains(&whole) {
            return Vec::new();
        }
        let mut attempts = Vec::new();
        for branch in branches.iter().filter(|branch| {
            branch
                .as_object()
                .is_none_or(|branch| Kinds::of_schema(branch).overlaps(kinds))
        }) {
            match self.compare(&whole, branch) {
                losses if losses.is_empty() => return losses,
                losses => attempts.push(losses),
            }
        }
        match attempts.len() {
            1 => attempts.concat(),
            _ => self.lost(LossKind::Undecided(
                "no single alternative takes all of what was valid".to_owned(),
            )),
        }
    }

    fn fields(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        let empty = Schema::new();
        let part = |schema: &'_ Schema, keyword: &str| {
            schema
                .get(keyword)
                .and_then(Value::as_object)
                .cloned()
                .unwrap_or_else(|| empty.clone())
        };
        let ((described, patterns), (wanted, wanted_patterns)) = (
            (part(old, "properties"), part(old, "patternProperties")),
            (part(new, "properties"), part(new, "patternProperties")),
        );
        let others = |schema: &Schema| {
            schema
                .get("additionalProperties")
                .cloned()
                .unwrap_or(Value::Bool(true))
        };
        let (old_others, new_others) = (others(old), others(new));
        let at = |comparison: &Self, name: &str, kind| Loss {
            path: [&comparison.path[..], &[name.to_owned()]].concat(),
            kind,
        };
        let was_required: FxHashSet<&str> = required(old).collect();
        let newly_required = required(new).filter(|name| !was_required.contains(name));
        let mut losses: Vec<Loss> = newly_required
            .map(|name| {
                at(
                    self,
                    name,
                    LossKind::Required {
                        has_default: described
                            .get(name)
                            .is_some_and(|field| field.get("default").is_some()),
                    },
                )
            })
            .collect();
        let same_patterns =
            patterns.keys().collect::<FxHashSet<_>>() == wanted_patterns.keys().collect();
        if !same_patterns || !patterns.is_empty() && !described.keys().eq(wanted.keys()) {
            let asks_nothing =
                wanted.is_empty() && wanted_patterns.is_empty() && new_others == Value::Bool(true);
            losses.extend(if asks_nothing {
                Vec::new()
            } else {
                self.lost(LossKind::Undecided(
                    "its `patternProperties` changed".to_owned(),
                ))
            });
            return losses;
        }
        for (pattern, schema) in &patterns {
            losses.extend(self.within("*", schema, &wanted_patterns[pattern]));
        }
        for (name, schema) in &described {
            losses.extend(self.within(name, schema, wanted.get(name).unwrap_or(&new_others)));
        }
        for (name, schema) in wanted
            .iter()
            .filter(|(name, _)| !described.contains_key(*name))
        {
            losses.extend(
                (!self.within(name, &old_others, schema).is_empty())
                    .then(|| at(self, name, LossKind::Described)),
            );
        }
        losses.extend(match self.within("*", &old_others, &new_others) {
            closed if !closed.is_empty() && new_others == Value::Bool(false) => {
                self.lost(LossKind::Closed)
            }
            others => others,
        });
        losses
    }

    fn items(&mut self, old: &Schema, new: &Schema) -> Vec<Loss> {
        fn item(schema: &Schema, index: usize) -> &Value {
            schema
                .get("prefixItems")
                .and_then(|prefix| prefix.get(index))
                .or_else(|| schema.get("items"))
                .unwrap_or(&Value::Bool(true))
        }
        let fixed = |schema: &Schema| {
            schema
                .get("prefixItems")
                .and_then(Value::as_array)
                .map_or(0, Vec::len)
        };
        let (fixed, most) = (
            fixed(old).max(fixed(new)),
            old.get("maxItems")
                .and_then(Value::as_u64)
                .map_or(usize::MAX, |most| most as usize),
        );
        let step = |index: usize| {
            if index < fixed {
                index.to_string()
            } else {
                "[]".to_owned()
            }
        };
        (0..=fixed)
            .take(most)
            .flat_map(|index| self.within(&step(index), item(old, index), item(new, index)))
            .collect()
    }
}

/// The values that a schema is limited to, if they are few enough to list.
fn listed_values(schema: &Schema) -> Option<Cow<'_, [Value]>> {
    match (
        schema.get("const"),
        schema.get("enum").and_then(Value::as_array),
    ) {
        (Some(value), _) => Some(Cow::Borrowed(std::slice::from_ref(value))),
        (_, Some(values)) => Some(Cow::Borrowed(values)),
        _ if Kinds::of_schema(schema)
            .without(Kinds::BOOLEAN | Kinds::NULL)
            .is_empty() =>
        {
            Some(Cow::Owned(vec![true.into(), false.into(), Value::Null]))
        }
        _ => None,
    }
}

fn few_integers(schema: &Schema) -> Option<Vec<Value>> {
    const FEW: i64 = 100;
    let (least, most) = (
        schema.get("minimum")?.as_i64()?,
        schema.get("maximum")?.as_i64()?,
    );
    (Kinds::of_schema(schema) == Kinds::INTEGER && most.checked_sub(least)? <= FEW)
        .then(|| (least..=most).map(Value::from).collect())
}

/// Whether it means the same in any document.
fn is_self_contained(schema: &Schema) -> bool {
    fn has_reference(value: &Value) -> bool {
        match value {
            Value::Object(object) => !is_self_contained(object),
            Value::Array(items) => items.iter().any(has_reference),
            _ => false,
        }
    }
    !REFERRING
        .iter()
        .any(|keyword| schema.contains_key(*keyword))
        && !schema.values().any(has_reference)
}

/// The kinds of value that a simple assertion restricts.
fn applies_to(keyword: &str) -> Kinds {
    match keyword {
        "minimum" | "exclusiveMinimum" | "maximum" | "exclusiveMaximum" | "multipleOf" => {
            Kinds::NUMBER
        }
        "minLength" | "maxLength" | "pattern" | "format" => Kinds::STRING,
        "minItems" | "maxItems" | "uniqueItems" => Kinds::ARRAY,
        "minProperties" | "maxProperties" => Kinds::OBJECT,
        _ => Kinds::NONE,
    }
}

fn is_implied(old: &Schema, keyword: &str, value: &Value) -> bool {
    let Some(bound) = value.as_f64() else {
        return keyword == "uniqueItems" && *value == Value::Bool(false);
    };
    let earlier = |keyword: &str| old.get(keyword).and_then(Value::as_f64);
    let strictly = |inclusive: &str, holds: fn(f64, f64) -> bool| {
        earlier(inclusive).is_some_and(|earlier| holds(earlier, bound))
    };
    match keyword {
        "multipleOf" => {
            let step =
                earlier(keyword).or((Kinds::of_schema(old) == Kinds::INTEGER).then_some(1.0));
            step.is_some_and(|step| is_multiple(step, bound))
        }
        "minimum" if strictly("exclusiveMinimum", |earlier, bound| earlier >= bound) => true,
        "maximum" if strictly("exclusiveMaximum", |earlier, bound| earlier <= bound) => true,
        "exclusiveMinimum" if strictly("minimum", |earlier, bound| earlier > bound) => true,
        "exclusiveMaximum" if strictly("maximum", |earlier, bound| earlier < bound) => true,
        _ if LOWER_BOUNDS.contains(&keyword) => earlier(keyword)
            .or((applies_to(keyword) != Kinds::NUMBER).then_some(0.0))
            .is_some_and(|earlier| earlier >= bound),
        _ => {
            UPPER_BOUNDS.contains(&keyword)
                && earlier(keyword).is_some_and(|earlier| earlier <= bound)
        }
    }
}
