//! The functions of TypeBox that build an object from other schemas.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use crate::infer::constants::value::Value;
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Combination, Fields, Kind, OtherKeys, SchemaId, Wrapper};
use crate::infer::site::Exact;
use crate::schema::Kinds;

pub fn record(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let (key, value) = (call.schema(0)?, call.schema(1)?);
    if let Some(keys) = call.constants.listed_values(key)? {
        let fields = keys.iter().map(|key| (key_text(key).into(), value));
        return call.object(fields.collect(), OtherKeys::Ignored);
    }

    let is_version_0 = call.library == Library::TypeBox0;
    let node = call.node(key).clone();
    let pattern = match (node.kind, node.constraints.get("pattern")) {
        (Kind::Primitive(Kinds::STRING), Some(Json::String(pattern))) => pattern,
        (Kind::Primitive(Kinds::STRING), _) => "^.*$",
        (Kind::Primitive(Kinds::NUMBER | Kinds::INTEGER), _) if is_version_0 => "^(0|[1-9][0-9]*)$",
        (Kind::Primitive(Kinds::NUMBER), _) => r"^-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?$",
        (Kind::Primitive(Kinds::INTEGER), _) => "^-?(?:0|[1-9][0-9]*)$",
        _ => return Err(call.unknown()),
    };
    Ok(call.add(Kind::PatternRecord(pattern.into(), value)))
}

/// Objects without options become one, since hosts and model APIs look for `properties`.
pub fn intersection(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let parts = call.schemas(0)?;
    let all_are_plain = parts.iter().all(|&part| {
        let node = call.node(part);
        matches!(node.kind, Kind::Object(_, OtherKeys::Ignored)) && node.constraints.is_empty()
    });

    if all_are_plain {
        return composite(call);
    }
    Ok(call.combine(Combination::AllOf, parts))
}

/// One object with the fields of several, without their options.
pub fn composite(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let fields = inherited_fields(call)?;
    call.object(fields, OtherKeys::Ignored)
}

/// `Type.Interface([Base], { … })`
pub fn interface(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let (inherited, own) = (inherited_fields(call)?, call.fields(1)?);
    let fields = call.common_fields(&inherited, &own);
    call.object(fields, OtherKeys::Ignored)
}

fn inherited_fields(call: &mut Call<'_, '_>) -> Exact<Fields> {
    let mut fields = Fields::default();
    for &part in call.schemas(0)?.iter() {
        let (added, _) = object_of(call, part)?;
        fields = call.common_fields(&fields, &added);
        call.constants.budget.spend(fields.len(), call.site)?;
    }
    Ok(fields)
}

pub fn key_of(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let (fields, _) = object_of(call, call.schema(0)?)?;
    Ok(call.values(fields.keys().map(|key| Json::from(&**key))))
}

/// `Partial`, `Required`, `Pick` or `Omit`.
pub fn derived(call: &mut Call<'_, '_>, source: SchemaId) -> Exact<SchemaId> {
    let (mut fields, others) = object_of(call, source)?;

    if matches!(call.name, "Pick" | "Omit") {
        let named = named_keys(call)?;
        fields.retain(|key, _| named.contains(&**key) == (call.name == "Pick"));
    } else {
        let wrapper = match call.name {
            "Partial" => Wrapper::Optional,
            _ => Wrapper::NonOptional,
        };
        for field in fields.values_mut() {
            *field = call.wrap(wrapper, *field);
        }
    }

    // Only `@sinclair/typebox` keeps the options of the source.
    if call.library == Library::TypeBox1 {
        return call.object(fields, OtherKeys::Ignored);
    }
    let id = call.copy(source)?;
    call.node(id).kind = Kind::Object(fields.into(), others);
    Ok(id)
}

fn named_keys(call: &mut Call<'_, '_>) -> Exact<FxHashSet<String>> {
    let argument = call.argument(1)?;
    let keys = match argument.value {
        Value::Schema(keys) => call.constants.listed_values(keys)?,
        _ => call.json(&argument)?.as_array().cloned(),
    };

    let keys = keys.ok_or_else(|| call.wrong_argument(&argument, "a list of keys"))?;
    Ok(keys.iter().map(key_text).collect())
}

fn object_of(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<(Fields, OtherKeys)> {
    let Kind::Object(fields, others) = call.constants.kind(id)? else {
        let help = "Apply it to each `Type.Object`.";
        return Err(call.refuse("is read only for plain objects", help));
    };

    call.constants.budget.spend(fields.len(), call.site)?;
    Ok((Fields::clone(&fields), others))
}

fn key_text(key: &Json) -> String {
    match key {
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}
