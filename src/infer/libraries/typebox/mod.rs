//! The functions of TypeBox, such as `Type.String()`, in `@sinclair/typebox` and in `typebox`.

mod objects;
mod options;

use serde_json::Value as Json;

use self::options::with_options;
use super::Call;
use super::imports::Library;
use super::model::{Combination, Kind, OtherKeys, SchemaId, Wrapper};
use crate::findings::quoted;
use crate::infer::constants::value::Value;
use crate::infer::site::Exact;
use crate::schema::Kinds;

pub fn function<'a>(call: &mut Call<'_, 'a>) -> Exact<Value<'a>> {
    let is_version_0 = call.library == Library::TypeBox0;

    // Each schema comes with the position of the call's options.
    let (id, options) = match call.name {
        "Date" | "Uint8Array" | "BigInt" | "Symbol" | "Function" | "Constructor" | "Promise"
        | "Iterator" | "AsyncIterator" | "Undefined" | "Void" | "RegExp" => {
            let help = "Use a JSON type, with options such as `format` and `pattern`.";
            return Err(call.not_json(help));
        }
        "String" => (call.add(Kind::Primitive(Kinds::STRING)), 0),
        "Number" => (call.add(Kind::Primitive(Kinds::NUMBER)), 0),
        "Integer" => (call.add(Kind::Primitive(Kinds::INTEGER)), 0),
        "Boolean" => (call.add(Kind::Primitive(Kinds::BOOLEAN)), 0),
        "Null" => (call.values([Json::Null]), 0),
        "Any" | "Unknown" => (call.add(Kind::Any), 0),
        "Never" => (call.add(Kind::Never), 0),
        "Unsafe" => match call.argument(0)?.value {
            Value::Schema(inner) => (inner, 1),
            _ => (call.add(Kind::Any), 0),
        },
        "Literal" => (call.values([call.argument(0)?.to_json()?]), 1),
        "Enum" => (call.enumeration()?, 1),
        "Array" => (call.add(Kind::Array(call.schema(0)?)), 1),
        "Tuple" => (tuple(call)?, 1),
        "Object" => (new_object(call)?, 1),
        "Record" => (objects::record(call)?, 2),
        "Union" => {
            let parts = call.schemas(0)?;
            (call.combine(Combination::AnyOf, parts), 1)
        }
        "Intersect" => (objects::intersection(call)?, 1),
        "Composite" if is_version_0 => (objects::composite(call)?, 1),
        "Interface" if !is_version_0 => (objects::interface(call)?, 2),
        "Not" if is_version_0 => (call.wrap(Wrapper::Not, call.schema(0)?), 1),
        "Optional" if call.has_argument(1) => return Err(call.unknown()),
        "Optional" | "ReadonlyOptional" => (call.wrap(Wrapper::Optional, call.schema(0)?), 1),
        // These change only the TypeScript type, or add what a JSON Schema validator does not see.
        "Readonly" | "Immutable" | "Strict" | "Transform" | "Codec" | "Decode" | "Encode"
        | "Refine" => {
            return Ok(Value::Schema(call.schema(0)?));
        }
        "Partial" | "Required" => (objects::derived(call, call.schema(0)?)?, 1),
        "Pick" | "Omit" => (objects::derived(call, call.schema(0)?)?, 2),
        "KeyOf" => (objects::key_of(call)?, 1),
        "Recursive" if is_version_0 => (recursive(call)?, 1),
        "Ref" => (reference(call)?, 1),
        "Cyclic" if !is_version_0 => {
            let module = module(call)?;
            (definition(call, module, 1)?, 2)
        }
        "Module" if is_version_0 => return Ok(Value::Schema(module(call)?)),
        "Module" => {
            module(call)?;
            return Ok(call.argument(0)?.value);
        }
        _ => return Err(call.unknown()),
    };
    with_options(call, id, options).map(Value::Schema)
}

/// The methods of what `Type.Transform` and `Type.Module` give.
pub fn method(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    match call.name {
        "Decode" | "Encode" => Ok(receiver),
        "Import" => {
            let id = definition(call, receiver, 0)?;
            with_options(call, id, 1)
        }
        _ => Err(call.unknown()),
    }
}

fn new_object(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let fields = call.fields(0)?;
    call.object(fields, OtherKeys::Ignored)
}

fn tuple(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let items = call.schemas(0)?;
    Ok(call.add(Kind::Tuple(items, None)))
}

/// `Type.Recursive(This => …)`
fn recursive(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let unfinished = call.refuse(
        "is taken apart before it is complete",
        "Use `This` only as a whole.",
    );
    let this = call.add(Kind::Refused(unfinished.into()));

    let argument = Value::Schema(this).at(call.site);
    let function = call.argument(0)?;
    let result = call
        .constants
        .call_value(&function, vec![argument], call.site)?;

    let id = call.as_schema(&result)?;
    call.node(this).kind = Kind::Alias(id);
    Ok(id)
}

fn reference(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let Value::String(name) = call.argument(0)?.value else {
        return Ok(call.add(Kind::Alias(call.schema(0)?)));
    };

    let help = "Use the schema itself, or define both in one `Type.Cyclic` or `Type.Module`.";
    let dangling = call.refuse("refers to a schema that is not part of this one", help);
    let id = call.add(Kind::Refused(dangling.into()));
    call.constants.schemas.open_references.push((name, id));
    Ok(id)
}

/// Binds the references to a set of named schemas, and gives that set as the fields of an object.
fn module(call: &mut Call<'_, '_>) -> Exact<SchemaId> {
    let definitions = call.fields(0)?;

    let references = std::mem::take(&mut call.constants.schemas.open_references);
    call.constants.budget.spend(references.len(), call.site)?;
    for (name, reference) in references {
        match definitions.get(&name) {
            Some(&target) => call.node(reference).kind = Kind::Alias(target),
            None => call
                .constants
                .schemas
                .open_references
                .push((name, reference)),
        }
    }
    call.object(definitions, OtherKeys::Ignored)
}

/// The schema of `module` that the argument at `position` names.
fn definition(call: &mut Call<'_, '_>, module: SchemaId, position: usize) -> Exact<SchemaId> {
    let name = call.text(position)?;
    if let Kind::Object(definitions, _) = &call.node(module).kind
        && let Some(&id) = definitions.get(&name)
    {
        return Ok(id);
    }

    let reason = format!("asks for {}, which is not defined", quoted(&name));
    Err(call.refuse(&reason, "Name one of the definitions."))
}
