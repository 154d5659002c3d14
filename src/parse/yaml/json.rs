//! JSON in the same tree. The YAML parser refuses some valid JSON, such as an escaped emoji.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{Kind, Node, Pair, Scalar, Style, Value};
use crate::base::text::{Span, without_bom};

/// `None` if `text` is not JSON. A list or map that lies more than `depth` deep is left empty.
pub fn parse_json(text: &str, depth: usize) -> Option<Node> {
    let root = serde_json::from_str(without_bom(text)).ok()?;
    Some(node(text, root, depth))
}

fn node(text: &str, raw: &RawValue, depth: usize) -> Node {
    let written = raw.get();

    let value = match written.chars().next() {
        Some('[') => Value::List(items(text, written, depth)),
        Some('{') => Value::Map(pairs(text, written, depth)),
        Some('"') => Value::Scalar(Scalar {
            // Half of a surrogate pair is JSON, but no Rust string.
            text: serde_json::from_str(written).unwrap_or_else(|_| written.to_owned()),
            kind: Kind::String,
            style: Style::Quoted,
        }),
        _ => Value::Scalar(Scalar {
            text: written.to_owned(),
            kind: Kind::of_plain(written),
            style: Style::Plain,
        }),
    };
    let span = Span::of_slice(text, written);
    Node { span, value }
}

fn items(text: &str, list: &str, depth: usize) -> Vec<Node> {
    if depth == 0 {
        return Vec::new();
    }

    let items: Vec<&RawValue> = serde_json::from_str(list).unwrap_or_default();
    let nodes = items.into_iter().map(|item| node(text, item, depth - 1));
    nodes.collect()
}

/// serde_json does not say where a key is, so each has the span of its value.
fn pairs(text: &str, map: &str, depth: usize) -> Vec<Pair> {
    if depth == 0 {
        return Vec::new();
    }

    let by_key: BTreeMap<String, &RawValue> = serde_json::from_str(map).unwrap_or_default();
    let mut pairs = Vec::new();
    for (key, raw) in by_key {
        let value = node(text, raw, depth - 1);
        pairs.push(Pair {
            key,
            key_span: value.span,
            value,
        });
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_have_their_text_and_their_span() {
        let text = "\u{feff}{\"a\": [1, \"\\ud83d\\ude00\u{7f}\"], \"b\": [[2]]}";
        let root = parse_json(text, 2).unwrap();
        let items = root.get("a").unwrap().items();

        assert!(items[0].is(Kind::Number));
        assert_eq!(&text[items[0].span.range()], "1");
        assert_eq!(items[1].text(), Some("😀\u{7f}"));
        assert_eq!(root.get("b").unwrap().to_json(), serde_json::json!([[]]));
    }
}
