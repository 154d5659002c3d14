//! The parts of a valid input schema for which a model API refuses the whole request.

use serde_json::Value;

use super::names::is_anthropic_field;
use crate::schema::Schema;
use crate::schema::dialect::EXCLUSIVE_BOUNDS;
use crate::schema::portable::names_array;
use crate::schema::walk::{map_at, subschemas};

pub struct Refusal {
    /// The keys that lead to the refused part.
    pub path: Vec<String>,
    pub kind: RefusalKind,
}

#[derive(Debug, PartialEq)]
pub enum RefusalKind {
    /// `anyOf`, `oneOf` or `allOf` at the root.
    RootCombinator(&'static str),
    /// `enum` or `not` at the root.
    RootKeyword(&'static str),
    RootWithoutProperties,
    FieldName(String),
    ArrayWithoutItems,
    /// The tuple of the drafts before 2020-12.
    ItemsAsList,
    /// Draft 4's `exclusiveMinimum: true`.
    BooleanBound(&'static str),
    Pattern(PatternFeature),
    TypeList,
}

/// What OpenAI's regular expressions lack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatternFeature {
    Lookaround,
    UnicodeProperty,
}

pub fn refusals(root: &Value) -> Vec<Refusal> {
    let mut refusals = Vec::new();

    for part in subschemas(root) {
        let mut refuse = |keys: &[&str], kind| {
            let mut path = part.path.clone();
            path.extend(keys.iter().map(|&key| key.to_owned()));
            refusals.push(Refusal { path, kind });
        };

        if part.path.is_empty() {
            check_root(part.schema, &mut refuse);
        }
        check_keywords(part.schema, &mut refuse);
    }
    refusals
}

fn check_root(root: &Schema, refuse: &mut impl FnMut(&[&str], RefusalKind)) {
    let mut combinators = ["anyOf", "oneOf", "allOf"].into_iter();
    if let Some(keyword) = combinators.find(|&keyword| root.contains_key(keyword)) {
        refuse(&[keyword], RefusalKind::RootCombinator(keyword));
    } else if !root.contains_key("properties") {
        refuse(&[], RefusalKind::RootWithoutProperties);
    }

    for keyword in ["enum", "not"] {
        if root.contains_key(keyword) {
            refuse(&[keyword], RefusalKind::RootKeyword(keyword));
        }
    }
    for name in map_at(root, "properties").keys() {
        if !is_anthropic_field(name) {
            refuse(&["properties", name], RefusalKind::FieldName(name.clone()));
        }
    }
}

fn check_keywords(schema: &Schema, refuse: &mut impl FnMut(&[&str], RefusalKind)) {
    match schema.get("items") {
        Some(Value::Array(_)) => refuse(&["items"], RefusalKind::ItemsAsList),
        None if names_array(schema) => refuse(&[], RefusalKind::ArrayWithoutItems),
        _ => {}
    }

    for (keyword, _) in EXCLUSIVE_BOUNDS {
        if schema.get(keyword).is_some_and(Value::is_boolean) {
            refuse(&[keyword], RefusalKind::BooleanBound(keyword));
        }
    }
    if let Some(Value::String(pattern)) = schema.get("pattern")
        && let Some(feature) = refused_feature(pattern)
    {
        refuse(&["pattern"], RefusalKind::Pattern(feature));
    }
    if schema.get("type").is_some_and(Value::is_array) {
        refuse(&["type"], RefusalKind::TypeList);
    }
}

pub(super) fn refused_feature(pattern: &str) -> Option<PatternFeature> {
    const LOOKAROUNDS: [&str; 4] = ["?=", "?!", "?<=", "?<!"];

    let mut characters = pattern.chars();
    let mut is_in_class = false;
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' if rest.starts_with("p{") || rest.starts_with("P{") => {
                return Some(PatternFeature::UnicodeProperty);
            }
            '\\' => {
                characters.next();
            }
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '(' if !is_in_class && LOOKAROUNDS.iter().any(|start| rest.starts_with(start)) => {
                return Some(PatternFeature::Lookaround);
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_lookarounds_and_properties_count() {
        for pattern in [r"\(?=", r"[(?=]", r"\\p{2}", r"(?<year>\d+)(?:a)"] {
            assert_eq!(refused_feature(pattern), None, "{pattern}");
        }
        assert_eq!(
            refused_feature(r"[\]](?<!a)"),
            Some(PatternFeature::Lookaround)
        );
        assert_eq!(
            refused_feature(r"[\P{L}]"),
            Some(PatternFeature::UnicodeProperty)
        );
    }
}
