//! The options of a TypeBox call, which are keywords of JSON Schema.

use serde_json::Value as Json;

use crate::findings::quoted;
use crate::infer::constants::value::{Constant, Value};
use crate::infer::libraries::Call;
use crate::infer::libraries::model::{Kind, OtherKeys, SchemaId};
use crate::infer::libraries::patterns::without_flags;
use crate::infer::problem::ProblemKind;
use crate::infer::site::Exact;
use crate::schema::Kinds;

const ANNOTATIONS: [&str; 7] = [
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];

/// `id` with the options at `position`.
pub fn with_options(call: &mut Call<'_, '_>, id: SchemaId, position: usize) -> Exact<SchemaId> {
    let options = call.properties(position)?;
    if options.is_empty() {
        return Ok(id);
    }

    // A reference is bound later, so a copy must lead to the original.
    let id = match call.node(id).kind {
        Kind::Refused(_) => call.add(Kind::Alias(id)),
        _ => call.copy(id)?,
    };
    for (keyword, (_, option)) in options.iter() {
        // The emitted schema names its own definitions.
        let is_dropped =
            matches!(&**keyword, "$id" | "$schema") || matches!(option.value, Value::Undefined);
        if !is_dropped {
            add_option(call, id, keyword, option)?;
        }
    }
    Ok(id)
}

fn add_option<'a>(
    call: &mut Call<'_, 'a>,
    id: SchemaId,
    keyword: &str,
    option: &Constant<'a>,
) -> Exact<()> {
    // Of an object that `Type.Intersect` merged, no other schema evaluates a property.
    if let Kind::Object(fields, _) = call.node(id).kind.clone()
        && matches!(keyword, "additionalProperties" | "unevaluatedProperties")
    {
        let others = match option.value {
            Value::Boolean(true) => OtherKeys::Kept,
            Value::Boolean(false) => OtherKeys::Forbidden,
            _ => OtherKeys::Checked(call.as_schema(option)?),
        };
        call.node(id).kind = Kind::Object(fields, others);
        return Ok(());
    }

    let value = match &option.value {
        Value::RegExp { .. } if keyword == "pattern" => call.pattern(option)?.into(),
        _ => call.json(option)?,
    };
    if !is_well_formed(keyword, &value) {
        let message = format!("{} is no valid {}.", option.site.quoted(), quoted(keyword));
        return Err(Box::new(
            option.site.problem(ProblemKind::InvalidSchema, message),
        ));
    }

    let node = call.node(id);
    if ANNOTATIONS.contains(&keyword) {
        node.annotations.insert(keyword.to_owned(), value);
    } else {
        node.constraints.insert(keyword.to_owned(), value);
    }
    Ok(())
}

fn is_well_formed(keyword: &str, value: &Json) -> bool {
    match keyword {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => value.is_number(),
        "multipleOf" => value.as_f64().is_some_and(|factor| factor > 0.0),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            value.is_u64()
        }
        "title" | "description" | "format" => value.is_string(),
        "pattern" => value
            .as_str()
            .is_some_and(|pattern| without_flags(pattern, "u").is_some()),
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => value.is_boolean(),
        "enum" | "examples" | "required" | "anyOf" | "oneOf" | "allOf" => value.is_array(),
        "type" => value.is_array() || !Kinds::named_by(value).is_empty(),
        // It would not lead to the same place in the emitted schema.
        "$ref" => false,
        _ => true,
    }
}
