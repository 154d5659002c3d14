//! YAML as a tree with byte spans.

mod builder;
mod error;
mod json;
mod quote;
mod scalar;

use rustc_hash::FxHashSet;

pub use self::builder::parse;
pub use self::error::{Error, ErrorKind};
pub use self::json::parse_json;
pub use self::quote::{quote, single_quoted};
pub use self::scalar::{Kind, Scalar, Style};
use crate::base::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<Pair>),
    /// A value of a header that could not be read. The header lists the fault.
    Broken,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    pub fn scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        let scalar = self.scalar()?;
        if scalar.kind == Kind::Null {
            return None;
        }
        Some(&scalar.text)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.scalar().is_some_and(|scalar| scalar.kind == kind)
    }

    pub fn has_style(&self, style: Style) -> bool {
        self.scalar().is_some_and(|scalar| scalar.style == style)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.value, Value::Broken)
    }

    /// The pairs of a map. Any other node has none.
    pub fn pairs(&self) -> &[Pair] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// The items of a list. Any other node has none.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        find(self.pairs(), key).map(|pair| &pair.value)
    }

    /// What YAML reads it as, for a message.
    pub fn kind_name(&self) -> &'static str {
        match &self.value {
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Broken => "unreadable",
            Value::Scalar(scalar) => match scalar.kind {
                Kind::Null => "empty",
                Kind::Boolean => "a boolean",
                Kind::Number => "a number",
                Kind::String => "a string",
            },
        }
    }

    /// The value as JSON. Numbers stay text, so that no digit is lost.
    pub fn to_json(&self) -> serde_json::Value {
        self.to_json_with(|number| number.text.as_str().into())
    }

    /// The value as a YAML library would read it.
    pub fn to_typed_json(&self) -> serde_json::Value {
        self.to_json_with(Scalar::to_number)
    }

    fn to_json_with(&self, number: fn(&Scalar) -> serde_json::Value) -> serde_json::Value {
        match &self.value {
            Value::List(items) => items.iter().map(|item| item.to_json_with(number)).collect(),
            Value::Map(pairs) => pairs
                .iter()
                .map(|pair| (pair.key.clone(), pair.value.to_json_with(number)))
                .collect(),
            Value::Scalar(scalar) if scalar.kind == Kind::Boolean => {
                scalar.text.eq_ignore_ascii_case("true").into()
            }
            Value::Scalar(scalar) if scalar.kind == Kind::Number => number(scalar),
            Value::Scalar(_) | Value::Broken => self.text().into(),
        }
    }
}

/// The pair with `key`. Of several it is the last, which hosts that allow duplicates keep.
pub fn find<'a>(pairs: &'a [Pair], key: &str) -> Option<&'a Pair> {
    pairs.iter().rfind(|pair| pair.key == key)
}

/// Each pair, at any depth, that repeats an earlier key of its map.
pub fn duplicates(pairs: &[Pair]) -> Vec<&Pair> {
    let mut found = Vec::new();
    add_duplicates_of_map(pairs, &mut found);
    found
}

fn add_duplicates_of_map<'a>(pairs: &'a [Pair], found: &mut Vec<&'a Pair>) {
    let mut seen = FxHashSet::default();
    for pair in pairs {
        if !seen.insert(&pair.key) {
            found.push(pair);
        }
        add_duplicates_inside(&pair.value, found);
    }
}

fn add_duplicates_inside<'a>(node: &'a Node, found: &mut Vec<&'a Pair>) {
    match &node.value {
        Value::Map(pairs) => add_duplicates_of_map(pairs, found),
        Value::List(items) => {
            for item in items {
                add_duplicates_inside(item, found);
            }
        }
        Value::Scalar(_) | Value::Broken => {}
    }
}

/// Parses all of `text`, which must be one document.
pub fn parse_str(text: &str) -> Result<Node, Error> {
    parse(text, Span::at(0, text.len()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_last_of_two_equal_keys_wins() {
        let root = parse_str("a: 1\na: 2").unwrap();
        assert_eq!(root.get("a").unwrap().text(), Some("2"));
    }

    #[test]
    fn duplicates_are_found_at_any_depth_in_order() {
        let root = parse_str("a: [{b: 1, b: 2}]\nc: {a: 1}\na: 3").unwrap();
        let found: Vec<_> = duplicates(root.pairs())
            .iter()
            .map(|pair| (pair.key.as_str(), pair.value.text().unwrap()))
            .collect();
        assert_eq!(found, [("b", "2"), ("a", "3")]);
    }

    #[test]
    fn json_keeps_the_digits_of_numbers() {
        let root = parse_str("version: 1.10\nflags: [True, ~]").unwrap();
        assert_eq!(
            root.to_json(),
            json!({ "version": "1.10", "flags": [true, null] })
        );
    }
}
