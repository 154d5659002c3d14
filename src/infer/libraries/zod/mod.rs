//! The functions of zod, such as `z.string()`. `methods` has those of its schemas.

mod checks;
mod conversion;
mod formats;
mod methods;
mod objects;
mod records;
mod templates;
mod versions;

use serde_json::Value as Json;

pub use self::conversion::convert_with_package;
pub use self::methods::method;
use self::versions::has_function;
pub use self::versions::has_method;
use super::Call;
use super::imports::Library;
use super::model::{Combination, Kind, OtherKeys, Rewrite, SchemaId, Wrapper};
use crate::infer::constants::value::Value;
use crate::infer::site::Exact;
use crate::schema::Kinds;

/// Functions that do what the method of the same name does to their first argument. Most are those of `zod/mini`.
const METHODS_AS_FUNCTIONS: &str = "optional exactOptional nullable nullish nonoptional _default prefault catch \
    readonly array pipe pipeline keyof extend safeExtend merge pick omit partial required catchall toJSONSchema";

pub fn function<'a>(call: &mut Call<'_, 'a>) -> Exact<Value<'a>> {
    if let Some(help) = advice_for_non_json(call.name) {
        return Err(call.not_json(help));
    }
    if call.name == "custom" {
        let help = "Start from the schema of the JSON value, and add `refine`.";
        return Err(call.refuse("does not say what values it takes", help));
    }
    if !has_function(call) {
        return Err(call.unknown());
    }

    if is_among(call.name, METHODS_AS_FUNCTIONS) {
        let receiver = call.schema(0)?;
        let name = match call.name {
            "_default" => "default",
            "pipeline" => "pipe",
            name => name,
        };
        let arguments = call.arguments[1..].to_vec();
        return method(&mut call.forward(name, arguments), receiver);
    }

    let id = schema(call)?;
    if call.library == Library::Zod3 {
        describe_from_options(call, id)?;
    }
    Ok(Value::Schema(id))
}

fn schema(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    Ok(match call.name {
        "string" => call.add(Kind::Primitive(Kinds::STRING)),
        "number" | "float64" => call.add(Kind::Primitive(Kinds::NUMBER)),
        "boolean" => call.add(Kind::Primitive(Kinds::BOOLEAN)),
        "null" => call.values([Json::Null]),
        "undefined" | "void" => call.add(Kind::Undefined),
        "any" | "unknown" | "json" => call.add(Kind::Any),
        "never" => call.add(Kind::Never),
        "int" | "int32" | "uint32" | "float32" => checks::sized_number(call),
        "coerce.string" => coerced(call, Kinds::STRING),
        "coerce.number" => coerced(call, Kinds::NUMBER),
        "coerce.boolean" => coerced(call, Kinds::BOOLEAN),
        "coerce.date" => call.add(Kind::Date),
        "stringbool" => templates::string_boolean(call)?,
        "templateLiteral" => templates::template_literal(call)?,
        "literal" => literal(call)?,
        "enum" | "nativeEnum" => call.enumeration()?,
        "tuple" => tuple(call)?,
        "object" => objects::new(call, OtherKeys::Ignored)?,
        "strictObject" => objects::new(call, OtherKeys::Forbidden)?,
        "looseObject" => objects::new(call, OtherKeys::Kept)?,
        "record" | "partialRecord" | "looseRecord" => records::record(call)?,
        "union" => union(call, Combination::AnyOf, 0)?,
        "xor" => union(call, Combination::OneOf, 0)?,
        "discriminatedUnion" => discriminated_union(call)?,
        "intersection" => objects::intersection(call, call.schema(0)?, call.schema(1)?)?,
        "lazy" => lazy(call)?,
        "preprocess" => call.wrap(Wrapper::Preprocess, call.schema(1)?),
        "codec" => {
            let input = call.wrap(Wrapper::Codec, call.schema(0)?);
            methods::pipe(call, input, 1)?
        }
        "transform" => {
            let any = call.add(Kind::Any);
            call.wrap(Wrapper::Transform, any)
        }
        name if checks::is_check(name) => {
            call.add(Kind::Check(name.into(), call.arguments.as_slice().into()))
        }
        name => {
            let string = call.add(Kind::Primitive(Kinds::STRING));
            formats::constrain(call, string, name.strip_prefix("iso.").unwrap_or(name))?;
            string
        }
    })
}

fn advice_for_non_json(name: &str) -> Option<&'static str> {
    Some(match name {
        "date" => {
            "Use `z.iso.datetime()` (in zod 3, `z.string().datetime()`), or `z.coerce.date()`."
        }
        "set" => "Use `z.array(…)`.",
        "map" => "Use `z.record(…)`.",
        "bigint" | "coerce.bigint" | "int64" | "uint64" => "Use an integer, or a string of digits.",
        "file" | "instanceof" => "Use plain objects, and send binary data as a base64 string.",
        "symbol" | "function" | "promise" | "nan" => {
            "Leave it out of the input, with `omit` if the schema is shared."
        }
        _ => return None,
    })
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// zod 3 takes `z.string({ description })`.
fn describe_from_options(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<()> {
    let position = match call.name {
        "string" | "number" | "boolean" => 0,
        "enum" | "nativeEnum" | "literal" | "object" | "union" | "tuple" => 1,
        _ => return Ok(()),
    };

    let options = call.arguments.get(position);
    if let Some((_, description)) = options.and_then(|options| options.entry("description"))
        && let Json::String(text) = description.to_json()?
    {
        call.node(id)
            .annotations
            .insert("description".to_owned(), text.into());
    }
    Ok(())
}

/// zod converts nearly any value. The schema asks for the type that needs no converting.
fn coerced(call: &mut Call<'_, '_>, kinds: Kinds) -> SchemaId {
    let id = call.add(Kind::Primitive(kinds));
    call.node(id).rewrite = Some(Rewrite::Other);
    id
}

fn literal(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let argument = call.argument(0)?;
    match argument.value {
        Value::Undefined => Ok(call.add(Kind::Undefined)),
        Value::Array(_) if call.library == Library::Zod4 => call.enumeration(),
        Value::Array(_) | Value::Object(_) => Err(call.wrong_argument(&argument, "a primitive")),
        _ => Ok(call.values([argument.to_json()?])),
    }
}

fn tuple(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let items = call.schemas(0)?;
    let rest = match call.argument(1)?.value {
        Value::Schema(_) if call.library == Library::Zod4 => Some(call.schema(1)?),
        _ => None,
    };
    Ok(call.add(Kind::Tuple(items, rest)))
}

fn union(call: &mut Call<'_, '_>, combination: Combination, position: usize) -> Exact<SchemaId> {
    let options = call.schemas(position)?;
    Ok(call.combine(combination, options))
}

/// The options differ in one field, so at most one fits, and `anyOf` says the same as `oneOf`.
fn discriminated_union(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    call.text(0)?;
    union(call, Combination::AnyOf, 1)
}

fn lazy(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let argument = call.argument(0)?;
    match argument.value {
        Value::Function(closure) => Ok(call.add(Kind::Lazy(closure))),
        _ => Err(call.wrong_argument(&argument, "a function")),
    }
}
