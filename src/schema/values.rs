//! JSON values as JSON Schema compares them, and as messages name them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::findings::quoted;

/// One text for all equal values: `1` is `1.0`, and the order of keys does not count.
pub fn canonical(value: &Value) -> String {
    match value {
        // Adding zero drops the sign of `-0`.
        Value::Number(number) => Value::from(number.as_f64().unwrap_or_default() + 0.0).to_string(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(canonical).collect::<Vec<_>>().join(",")
        ),
        Value::Object(members) => {
            let mut sorted = BTreeMap::new();
            sorted.extend(
                members
                    .iter()
                    .map(|(key, member)| (key.clone(), canonical(member))),
            );
            let members = sorted
                .iter()
                .map(|(key, member)| format!("{}:{key}{member},", key.len()));
            format!("{{{}}}", members.collect::<String>())
        }
        _ => value.to_string(),
    }
}

pub fn has_duplicates(items: &[Value]) -> bool {
    let mut seen = FxHashSet::default();
    !items.iter().all(|item| seen.insert(canonical(item)))
}

/// Decided on the decimal digits, since 0.3 is no multiple of 0.1 in binary.
pub fn is_multiple(number: f64, step: f64) -> bool {
    let decimal = |number: f64| {
        let text = format!("{:e}", number.abs());
        let (digits, exponent) = text.split_once('e')?;
        let places = digits
            .split_once('.')
            .map_or(0, |(_, places)| places.len() as i32);
        Some((
            digits.replace('.', "").parse::<u64>().ok()?,
            exponent.parse::<i32>().ok()? - places,
        ))
    };
    let (Some((digits, exponent)), Some((unit @ 1.., least))) = (decimal(number), decimal(step))
    else {
        return true;
    };
    // The shortest digits never end in 0, so a number with more places than the step is no multiple.
    digits == 0
        || exponent >= least
            && (least..exponent).fold(digits % unit, |rest, _| rest * 10 % unit) == 0
}

pub fn describe(value: &Value) -> String {
    const LONGEST: usize = 100;
    match value {
        Value::Array(items) if !items.is_empty() => "the list".to_owned(),
        Value::Object(members) if !members.is_empty() => "the object".to_owned(),
        Value::String(text) if text.len() > LONGEST => "the string".to_owned(),
        _ => quoted(&value.to_string()),
    }
}
