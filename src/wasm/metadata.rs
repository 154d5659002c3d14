//! A skill's header as the `metadata` of the WebSkill draft's `SkillDocument`.

use serde_json::{Map, Number, Value};

use crate::parse::header::Header;
use crate::parse::yaml;
use crate::parse::yaml::{Kind, Node, Pair};

/// Every field of the header. Those that the draft defines get the draft's names and types.
pub fn metadata(header: &Header, name: &str) -> Map<String, Value> {
    let description = header.text("description").unwrap_or_default();
    let draft_fields = [
        ("name", Some(Value::from(name))),
        ("description", Some(Value::from(description))),
        ("version", header.version().map(Value::from)),
        ("license", header.text("license").map(Value::from)),
        ("tags", header.get("tags").map(list_of_strings)),
        (
            "dependencies",
            header.get("dependencies").map(list_of_strings),
        ),
        (
            "dataSources",
            header.get("data-sources").map(list_of_strings),
        ),
    ];

    let mut fields = object(&header.fields);
    for (key, value) in draft_fields {
        match value {
            Some(value) => fields.insert(key.to_owned(), value),
            None => fields.shift_remove(key),
        };
    }
    fields
}

/// Both `tags: math` and `tags: [math]` give a list.
fn list_of_strings(node: &Node) -> Value {
    match node.text() {
        Some(text) => Value::from(vec![text]),
        None => node.items().iter().filter_map(Node::text).collect(),
    }
}

fn object(pairs: &[Pair]) -> Map<String, Value> {
    pairs
        .iter()
        .map(|pair| (pair.key.clone(), to_json(&pair.value)))
        .collect()
}

fn to_json(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Map(pairs) => object(pairs).into(),
        yaml::Value::List(items) => items.iter().map(to_json).collect(),
        yaml::Value::Broken => Value::Null,
        yaml::Value::Scalar(scalar) => match scalar.kind {
            Kind::Null => Value::Null,
            Kind::Boolean => scalar.text.eq_ignore_ascii_case("true").into(),
            Kind::Number => number_or_text(&scalar.text),
            Kind::String => scalar.text.as_str().into(),
        },
    }
}

/// `1.10` stays text, since it would lose a digit as a number.
fn number_or_text(text: &str) -> Value {
    match serde_json::from_slice::<Number>(text.as_bytes()) {
        Ok(number) if number.to_string() == text => Value::Number(number),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_drafts_fields_get_its_types_and_the_others_keep_theirs() {
        let header = Header::parse(
            "---\ndescription: Adds.\ntags: math\nlevel: 2\nrelease: 1.10\nbeta: true\n---\n",
        );

        assert_eq!(
            Value::from(metadata(&header, "sum")),
            json!({ "name": "sum", "description": "Adds.", "tags": ["math"], "level": 2, "release": "1.10", "beta": true })
        );
    }
}
