//! The calls that turn a zod schema into JSON Schema. They give the input side, whichever side they ask for.

use crate::infer::constants::value::{Constant, Value};
use crate::infer::libraries::Call;
use crate::infer::libraries::emit::standalone_schema;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Effects, SchemaId};
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::{Exact, Site};

/// `z.toJSONSchema(schema, options)`, whose options are the call's first argument here.
pub fn to_json_schema<'a>(call: &mut Call<'_, 'a>, id: SchemaId) -> Exact<Value<'a>> {
    if call.option(0, "override")?.is_some() {
        let help = "Remove it, and describe the schema with `meta`.";
        return Err(call.refuse(
            "has an `override`, whose effect only running would show",
            help,
        ));
    }
    let (schema, effects) = convert(call, id)?;

    if is_option(call, "unrepresentable", "any")? {
        return Ok(schema);
    }
    if let Some(site) = effects.unrepresentable {
        return Err(throws_at(
            site,
            "Export the zod schema itself as `inputSchema`.",
        ));
    }
    if let Some(site) = effects.transform
        && !is_option(call, "io", "input")?
    {
        let help = "Pass `{ io: 'input' }`, or export the zod schema itself as `inputSchema`.";
        return Err(throws_at(site, help));
    }
    Ok(schema)
}

/// `zodToJsonSchema(schema)` of the package `zod-to-json-schema`.
pub fn convert_with_package<'a>(call: &mut Call<'_, 'a>) -> Exact<Value<'a>> {
    if !matches!(call.name, "" | "zodToJsonSchema") {
        return Err(call.unknown());
    }

    call.library = Library::Zod3;
    let id = call.schema(0)?;
    Ok(convert(call, id)?.0)
}

fn convert<'a>(call: &mut Call<'_, 'a>, id: SchemaId) -> Exact<(Value<'a>, Effects<'a>)> {
    let outer = std::mem::take(&mut call.constants.schemas.effects);
    let json = standalone_schema(call.constants, id);
    let effects = std::mem::replace(&mut call.constants.schemas.effects, outer);

    let schema = Constant::from_json(&json?, call.site).value;
    call.constants.schemas.converted.push(schema.clone());
    Ok((schema, effects))
}

fn is_option(call: &mut Call<'_, '_>, key: &str, expected: &str) -> Exact<bool> {
    let option = call.option(0, key)?;
    Ok(option.is_some_and(|option| option.as_str() == Some(expected)))
}

fn throws_at(site: Site<'_>, help: &str) -> Box<Problem> {
    let message = format!(
        "{} makes `toJSONSchema` throw when the script loads.",
        site.quoted()
    );
    site.error(ProblemKind::UnsupportedType, message, help)
}
