//! Adds a keyword to a schema that may have it already, from the comment of a type alias.

use serde_json::{Map, Value, json};

/// Adds a keyword. Where two constraints meet, both must hold; anything else is replaced.
pub fn add_keyword(schema: &mut Map<String, Value>, keyword: &str, value: Value) {
    if let Some(earlier) = schema.get(keyword) {
        if matches!(keyword, "pattern" | "multipleOf") && *earlier != value {
            add_to_all_of(schema, json!({ keyword: value }));
            return;
        }
        if is_tighter_bound(keyword, earlier, &value) {
            return;
        }
    }
    schema.insert(keyword.to_owned(), value);
}

fn add_to_all_of(schema: &mut Map<String, Value>, part: Value) {
    let mut parts = match schema.get("allOf") {
        Some(Value::Array(parts)) => parts.clone(),
        _ => Vec::new(),
    };

    if !parts.contains(&part) {
        parts.push(part);
    }
    schema.insert("allOf".to_owned(), parts.into());
}

/// Whether `earlier` is a bound that makes `later` needless.
fn is_tighter_bound(keyword: &str, earlier: &Value, later: &Value) -> bool {
    let (Some(earlier), Some(later)) = (earlier.as_f64(), later.as_f64()) else {
        return false;
    };

    match keyword {
        "default" => false,
        "minimum" | "exclusiveMinimum" | "minLength" | "minItems" | "minProperties" => {
            earlier > later
        }
        _ => earlier <= later,
    }
}
