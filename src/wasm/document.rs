//! The `metadata` of a `SkillDocument`.

use serde_json::{Map, Value, json};

use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Pair};
use crate::skill::SkillFile;

/// The header's fields as they are, except that those of the draft have the draft's names and types.
pub fn metadata(file: &SkillFile<'_>, name: &str) -> Value {
    let header = &file.header;
    let texts = |key: &str| {
        let node = header.get(key)?;
        Some(json!(
            node.text()
                .into_iter()
                .chain(node.items().iter().filter_map(Node::text))
                .collect::<Vec<_>>()
        ))
    };
    let typed = [
        ("name", Some(json!(name))),
        (
            "description",
            Some(json!(header.text("description").unwrap_or_default())),
        ),
        ("version", header.version().map(Value::from)),
        ("license", header.text("license").map(Value::from)),
        ("tags", texts("tags")),
        ("dependencies", texts("dependencies")),
        ("dataSources", texts("data-sources")),
    ];
    let mut fields = object(&header.fields);
    for (key, value) in typed {
        match value {
            Some(value) => fields.insert(key.to_owned(), value),
            None => fields.shift_remove(key),
        };
    }
    fields.into()
}

fn object(pairs: &[Pair]) -> Map<String, Value> {
    pairs
        .iter()
        .map(|pair| (pair.key.clone(), value(&pair.value)))
        .collect()
}

fn value(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Map(pairs) => object(pairs).into(),
        yaml::Value::List(items) => items.iter().map(value).collect(),
        yaml::Value::Broken => Value::Null,
        yaml::Value::Scalar(scalar) => match scalar.kind {
            Kind::Null => Value::Null,
            Kind::Boolean => scalar.text.eq_ignore_ascii_case("true").into(),
            // `1.10` stays text, since a number would lose a digit.
            Kind::Number => (serde_json::from_slice::<serde_json::Number>(scalar.text.as_bytes())
                .ok())
            .filter(|number| number.to_string() == scalar.text)
            .map_or_else(|| scalar.text.as_str().into(), Value::Number),
            Kind::String => scalar.text.as_str().into(),
        },
    }
}
