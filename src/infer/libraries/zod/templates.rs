//! Strings that zod matches against several parts: `z.templateLiteral` and `z.stringbool`.

use serde_json::Value as Json;

use crate::infer::constants::value::Value;
use crate::infer::libraries::Call;
use crate::infer::libraries::model::{Kind, SchemaId, Wrapper};
use crate::infer::libraries::patterns::{escaped, without_flags};
use crate::infer::site::Exact;
use crate::schema::Kinds;

const TRUTHY: [&str; 6] = ["true", "1", "yes", "on", "y", "enabled"];
const FALSY: [&str; 6] = ["false", "0", "no", "off", "n", "disabled"];

pub fn template_literal(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let mut pattern = String::new();
    for part in call.items(0)?.iter() {
        let part = part.clone().known()?;
        match part.value.text() {
            Some(text) => pattern.push_str(&escaped(&text)),
            None => pattern.push_str(&placeholder(call, call.as_schema(&part)?)?),
        }
    }
    Ok(matching(call, format!("^{pattern}$")))
}

fn placeholder(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<String> {
    if let Some(values) = call.constants.listed_values(id)? {
        return Ok(one_of(&values));
    }

    let node = call.node(id);
    let length = |keyword| node.constraints.get(keyword).map(Json::to_string);
    let has_only_lengths = node
        .constraints
        .keys()
        .all(|keyword| keyword.ends_with("Length"));

    // zod ignores the bounds of a number here.
    Ok(match node.kind {
        Kind::Primitive(Kinds::STRING) if has_only_lengths => {
            let least = length("minLength").unwrap_or("0".to_owned());
            format!(
                r"[\s\S]{{{least},{}}}",
                length("maxLength").unwrap_or_default()
            )
        }
        Kind::Primitive(Kinds::NUMBER) => r"-?\d+(?:\.\d+)?".to_owned(),
        Kind::Primitive(Kinds::INTEGER) => r"-?\d+".to_owned(),
        Kind::Primitive(Kinds::BOOLEAN) => "(?:true|false)".to_owned(),
        _ => {
            let reason = "has a part that is no plain string, number, boolean or enum";
            return Err(call.refuse(reason, "Use `z.string().regex(…)`."));
        }
    })
}

pub fn string_boolean(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let mut words = Vec::new();
    for (option, usual) in [("truthy", TRUTHY), ("falsy", FALSY)] {
        match call.option(0, option)? {
            Some(own) if matches!(own.value, Value::Array(_)) => {
                words.extend(call.json(&own)?.as_array().into_iter().flatten().cloned());
            }
            _ => words.extend(usual.map(Json::from)),
        }
    }

    let case = call.option(0, "case")?;
    let string = if case.is_some_and(|case| case.as_str() == Some("sensitive")) {
        call.values(words)
    } else {
        let pattern = without_flags(&format!("^{}$", one_of(&words)), "i");
        matching(call, pattern.ok_or_else(|| call.unknown())?)
    };
    Ok(call.wrap(Wrapper::Codec, string))
}

fn one_of(values: &[Json]) -> String {
    let texts = values.iter().map(|value| match value {
        Json::String(text) => escaped(text),
        other => escaped(&other.to_string()),
    });
    format!("(?:{})", Vec::from_iter(texts).join("|"))
}

fn matching(call: &mut Call<'_, '_>, pattern: String) -> SchemaId {
    let id = call.add(Kind::Primitive(Kinds::STRING));
    call.node(id).constrain("pattern", pattern);
    id
}
