//! The methods that every zod schema has, and those of enums, tuples and wrappers.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{checks, conversion, objects};
use crate::findings::quoted;
use crate::infer::constants::value::{Constant, Value};
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Combination, Kind, Rewrite, SchemaId, Wrapper};
use crate::infer::site::{Exact, attempt};

pub fn method<'a>(call: &mut Call<'_, 'a>, receiver: SchemaId) -> Exact<Value<'a>> {
    match call.name {
        "toJSONSchema" => conversion::to_json_schema(call, receiver),
        "apply" => {
            let schema = Value::Schema(receiver).at(call.site);
            let function = call.argument(0)?;
            Ok(call
                .constants
                .call_value(&function, vec![schema], call.site)?
                .value)
        }
        _ => derived_schema(call, receiver).map(Value::Schema),
    }
}

pub(super) fn derived_schema(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    Ok(match call.name {
        "optional" | "exactOptional" => call.wrap(Wrapper::Optional, receiver),
        "nonoptional" => call.wrap(Wrapper::NonOptional, receiver),
        "nullable" => call.wrap(Wrapper::Nullable, receiver),
        "nullish" => {
            let nullable = call.wrap(Wrapper::Nullable, receiver);
            call.wrap(Wrapper::Optional, nullable)
        }
        "default" | "prefault" | "catch" => with_default(call, receiver)?,
        "readonly" => call.wrap(Wrapper::Plain, receiver),
        "brand" if call.library == Library::Zod3 => call.wrap(Wrapper::Plain, receiver),
        "brand" => receiver,
        "array" => call.add(Kind::Array(receiver)),
        "or" => call.combine(Combination::AnyOf, [receiver, call.schema(0)?]),
        "and" => objects::intersection(call, receiver, call.schema(0)?)?,
        "transform" => call.wrap(Wrapper::Transform, receiver),
        "pipe" => pipe(call, receiver, 0)?,
        "refine" | "superRefine" => refined(call, receiver)?,
        "overwrite" => {
            let copy = call.copy(receiver)?;
            call.node(copy).rewrite = Some(Rewrite::Other);
            copy
        }
        "check" | "with" => with_checks(call, receiver)?,
        "describe" => {
            let (copy, text) = (call.copy(receiver)?, call.text(0)?);
            call.node(copy)
                .annotations
                .insert("description".to_owned(), (*text).into());
            copy
        }
        "meta" => with_metadata(call, receiver, 0)?,
        "register" => match call.argument(0).map(|registry| registry.value) {
            Ok(Value::Import(import)) if import.path == ["globalRegistry"] => {
                with_metadata(call, receiver, 1)?
            }
            _ => receiver,
        },
        _ => method_of_kind(call, receiver)?,
    })
}

fn method_of_kind(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    let receiver = call.constants.target(receiver)?;

    match (call.constants.kind(receiver)?, call.name) {
        (Kind::Object(fields, others), _) => objects::method(call, receiver, &fields, others),
        (Kind::Values(_), "extract" | "exclude") => some_values(call, receiver),
        (Kind::Tuple(items, _), "rest") => Ok(call.add(Kind::Tuple(items, Some(call.schema(0)?)))),
        (Kind::Array(inner), "unwrap")
        | (Kind::Wrapped(_, inner), "unwrap" | "removeDefault" | "removeCatch" | "innerType") => {
            Ok(inner)
        }
        _ => checks::apply(call, receiver),
    }
}

/// A default that only running gives, such as `() => Date.now()`, makes the field optional and no more.
fn with_default(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    let id = call.wrap(Wrapper::Default, receiver);
    if let Some(default) = attempt(constant_default(call))? {
        call.node(id)
            .annotations
            .insert("default".to_owned(), default);
    }

    // The default of zod 4 is an output, which need not be a valid input.
    let is_output = call.library == Library::Zod4 && call.name != "prefault";
    if is_output && is_converted(call, receiver) {
        call.node(id).annotations.clear();
    }
    Ok(id)
}

fn is_converted(call: &mut Call<'_, '_>, mut id: SchemaId) -> bool {
    loop {
        match call.node(id).kind {
            Kind::Pipe(..) | Kind::Wrapped(Wrapper::Transform | Wrapper::Codec, _) => return true,
            Kind::Wrapped(_, inner) => id = inner,
            _ => return false,
        }
    }
}

fn constant_default(call: &mut Call<'_, '_>) -> Exact<Json> {
    let mut default = call.argument(0)?;
    if matches!(default.value, Value::Function(_)) {
        default = call.constants.call_value(&default, Vec::new(), call.site)?;
    }
    call.json(&default)
}

/// The second schema may have no JSON form, as in `z.string().transform(toDate).pipe(z.date())`.
pub(super) fn pipe(call: &mut Call<'_, '_>, first: SchemaId, position: usize) -> Exact<SchemaId> {
    let second = match call.schema(position) {
        Ok(second) => second,
        Err(problem) => call.add(Kind::Refused(problem.into())),
    };

    // `z.string().trim().pipe(z.email())` is one string with the checks of both.
    if call.node(second).rewrite.is_none()
        && let Some(both) = narrowed(call, first, second)?
    {
        return Ok(call.wrap(Wrapper::Plain, both));
    }
    Ok(call.add(Kind::Pipe(first, second)))
}

/// A primitive with the keywords of another. `None` unless they are of one type.
fn narrowed(call: &mut Call<'_, '_>, own: SchemaId, other: SchemaId) -> Exact<Option<SchemaId>> {
    let other = call.node(other).clone();
    let (Kind::Primitive(added), Kind::Primitive(kinds)) =
        (other.kind, call.node(own).kind.clone())
    else {
        return Ok(None);
    };
    if !added.overlaps(kinds) {
        return Ok(None);
    }

    let id = call.copy(own)?;
    let node = call.node(id);
    if added.is_subset_of(kinds) {
        node.kind = Kind::Primitive(added);
    }
    for (keyword, value) in other.constraints {
        node.constrain(&keyword, value);
    }
    node.annotations.extend(other.annotations);
    Ok(Some(id))
}

/// In zod 3 a refinement wraps the schema, which then lacks methods such as `extend`.
fn refined(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    if call.library == Library::Zod3 {
        return Ok(call.wrap(Wrapper::Plain, receiver));
    }

    let copy = call.copy(receiver)?;
    call.node(copy).is_refined = true;
    Ok(copy)
}

/// `schema.check(z.minLength(1), z.email(), context => …)`
fn with_checks(call: &mut Call<'_, '_>, mut id: SchemaId) -> Exact<SchemaId> {
    for argument in call.arguments.clone() {
        if matches!(argument.value, Value::Function(_)) {
            id = refined(call, id)?;
            continue;
        }

        let check = call.as_schema(&argument)?;
        if let Kind::Check(name, arguments) = call.node(check).kind.clone() {
            let name = checks::method_for(&name);
            id = derived_schema(&mut call.forward(name, arguments.to_vec()), id)?;
            continue;
        }

        // A format such as `z.email()` or `z.int()` is both a schema and a check.
        id = narrowed(call, id, check)?.ok_or_else(|| call.unknown())?;
    }
    Ok(id)
}

/// Takes only the keywords that describe, since `parse` does not judge by any of them.
fn with_metadata(call: &mut Call<'_, '_>, receiver: SchemaId, position: usize) -> Exact<SchemaId> {
    let copy = call.copy(receiver)?;

    for (key, (_, value)) in call.properties(position)?.iter() {
        let is_well_formed: fn(&Json) -> bool = match &**key {
            "title" | "description" | "format" | "contentEncoding" | "contentMediaType" => {
                Json::is_string
            }
            "deprecated" | "readOnly" | "writeOnly" => Json::is_boolean,
            "examples" => Json::is_array,
            _ => continue,
        };
        if value.value.is_nullish() {
            continue;
        }

        let value = call.json(value)?;
        if is_well_formed(&value) {
            call.node(copy).annotations.insert(key.to_string(), value);
        }
    }
    Ok(copy)
}

/// `extract` or `exclude` of an enum.
fn some_values(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    let Kind::Values(all) = call.constants.kind(receiver)? else {
        return Err(call.unknown());
    };
    call.constants.budget.spend(all.len(), call.site)?;

    let mut named = indexmap::IndexMap::default();
    for item in call.items(0)?.iter() {
        let item: Constant<'_> = item.clone().known()?;
        let name = item.value.text().unwrap_or_default();
        let Some(value) = all.get(&name) else {
            let reason = format!("the enum has no {}", quoted(&name));
            return Err(call.throws(&reason, "Name only values of the enum."));
        };
        named.insert(name, value.clone());
    }

    if call.name == "exclude" {
        let others = all.iter().filter(|(name, _)| !named.contains_key(*name));
        named = others
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
    }
    Ok(call.add(Kind::Values(Rc::new(named))))
}
