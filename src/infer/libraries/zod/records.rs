//! `z.record`, `z.partialRecord` and `z.looseRecord`.

use serde_json::Value as Json;

use super::checks::MAX_SAFE_INTEGER;
use crate::infer::constants::value::Value;
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Fields, Kind, OtherKeys, SchemaId, Wrapper};
use crate::infer::site::Exact;
use crate::schema::Kinds;

/// The keys that zod 4 reads as numbers.
const NUMBER_KEY: &str = r"^-?\d+(?:\.\d+)?$";
const INTEGER_KEY: &str = r"^-?\d+(?:\.0+)?$";

pub fn record(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    // `z.record(value)` has any keys.
    let (key, value) = match call.argument(1)?.value {
        Value::Schema(_) => (call.schema(0)?, call.schema(1)?),
        _ => (call.add(Kind::Primitive(Kinds::STRING)), call.schema(0)?),
    };

    if let Some(keys) = call.constants.listed_values(key)? {
        return with_listed_keys(call, keys, value);
    }
    let key = numeric_key(call, key).unwrap_or(key);
    if call.name != "looseRecord" || call.constants.is_any_string(key) {
        return Ok(call.add(Kind::Record(key, value)));
    }

    let constraints = call.node(key).constraints.clone();
    match constraints.get("pattern") {
        Some(Json::String(pattern)) if constraints.len() == 1 => {
            Ok(call.add(Kind::PatternRecord(pattern.as_str().into(), value)))
        }
        _ => Err(call.refuse(
            "has keys that are not one pattern",
            "Use `z.string().regex(…)` for them.",
        )),
    }
}

/// zod 4 requires each key of an enum, and zod 3 none.
fn with_listed_keys(
    call: &mut Call<'_, '_>,
    keys: Vec<Json>,
    mut value: SchemaId,
) -> Exact<SchemaId> {
    if call.library == Library::Zod3 || call.name == "partialRecord" {
        value = call.wrap(Wrapper::Optional, value);
    }

    let mut fields = Fields::default();
    for key in keys {
        let name = match key {
            Json::String(name) => name,
            Json::Number(number) if call.library == Library::Zod4 => number.to_string(),
            _ => continue,
        };
        fields.insert(name.into(), value);
    }

    let others = match call.name {
        "looseRecord" => OtherKeys::Kept,
        _ => OtherKeys::Forbidden,
    };
    call.object(fields, others)
}

/// The strings that stand for `z.number()` or `z.int()` as keys.
fn numeric_key(call: &mut Call<'_, '_>, key: SchemaId) -> Option<SchemaId> {
    let node = call.node(key);
    let mut bounds = node.constraints.values();
    let is_unbounded = bounds.all(|bound| bound.as_i64().map(i64::abs) == Some(MAX_SAFE_INTEGER));

    let pattern = match node.kind {
        _ if !is_unbounded || (node.library == Library::Zod3 && node.rewrite.is_none()) => {
            return None;
        }
        Kind::Primitive(Kinds::NUMBER) => NUMBER_KEY,
        Kind::Primitive(Kinds::INTEGER) => INTEGER_KEY,
        _ => return None,
    };
    let string = call.add(Kind::Primitive(Kinds::STRING));
    call.node(string).constrain("pattern", pattern);
    Some(string)
}
