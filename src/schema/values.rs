//! JSON values as JSON Schema compares them, and as messages name them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::findings::quoted;

/// One text for all equal values: `1` is `1.0`, and the order of keys does not count.
pub fn canonical(value: &Value) -> String {
    match value {
        Value::Number(number) => {
            // Adding zero drops the sign of `-0`.
            let float = number.as_f64().unwrap_or_default() + 0.0;
            Value::from(float).to_string()
        }
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(canonical).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(members) => {
            let sorted: BTreeMap<&String, &Value> = members.iter().collect();
            let members: Vec<String> = sorted
                .into_iter()
                .map(|(key, member)| format!("{key:?}:{}", canonical(member)))
                .collect();
            format!("{{{}}}", members.join(","))
        }
        _ => value.to_string(),
    }
}

/// A short value as it is written, and any other by its type.
pub fn describe(value: &Value) -> String {
    const LONGEST: usize = 100;

    match value {
        Value::Array(items) if !items.is_empty() => "the list".to_owned(),
        Value::Object(members) if !members.is_empty() => "the object".to_owned(),
        Value::String(text) if text.len() > LONGEST => "the string".to_owned(),
        _ => quoted_json(value),
    }
}

pub fn quoted_json(value: &Value) -> String {
    quoted(&value.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn equal_values_have_one_canonical_text() {
        assert_eq!(
            canonical(&json!({ "b": [1, -0.0], "a": "1" })),
            r#"{"a":"1","b":[1.0,0.0]}"#
        );
        assert_eq!(
            canonical(&json!({ "a": "1", "b": [1.0, 0] })),
            r#"{"a":"1","b":[1.0,0.0]}"#
        );
    }
}
