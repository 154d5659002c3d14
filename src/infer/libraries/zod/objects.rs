//! Object schemas: their methods, and the intersection of two.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use crate::findings::quoted;
use crate::infer::constants::value::Value;
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Combination, Fields, Kind, OtherKeys, SchemaId, Wrapper};
use crate::infer::site::Exact;

pub fn new(call: &mut Call<'_, '_>, others: OtherKeys) -> Exact<SchemaId> {
    let fields = call.fields(0)?;
    call.object(fields, others)
}

pub fn method(
    call: &mut Call<'_, '_>,
    receiver: SchemaId,
    fields: &Fields,
    mut others: OtherKeys,
) -> Exact<SchemaId> {
    let is_refined = call.node(receiver).is_refined;
    if is_refined && matches!(call.name, "pick" | "omit" | "partial") {
        let help = "Call it on the object before `refine`.";
        return Err(call.throws("the object has a refinement", help));
    }

    // In zod 3, a catchall overrules `strict` and its like.
    let keeps_catchall = call.library == Library::Zod3 && matches!(others, OtherKeys::Checked(_));
    let mut fields = fields.clone();
    match call.name {
        "keyof" => return Ok(call.values(fields.keys().map(|key| Json::from(&**key)))),
        "deepPartial" => return deep_partial(call, receiver),
        "strict" | "strip" | "passthrough" | "loose" if keeps_catchall => {}
        "strict" => others = OtherKeys::Forbidden,
        "strip" => others = OtherKeys::Ignored,
        "passthrough" | "loose" => others = OtherKeys::Kept,
        "catchall" => others = catchall(call)?,
        "extend" | "safeExtend" | "augment" => fields.extend(call.fields(0)?),
        "merge" => {
            let other = call.constants.target(call.schema(0)?)?;
            let Kind::Object(added, theirs) = call.constants.kind(other)? else {
                return Err(call.wrong_argument(&call.argument(0)?, "an object schema"));
            };
            fields.extend(Fields::clone(&added));
            others = theirs;
        }
        "pick" | "omit" => {
            let named = named_keys(call, &fields)?;
            fields.retain(|key, _| named.contains(&**key) == (call.name == "pick"));
        }
        "partial" | "exactPartial" | "required" => set_optionality(call, &mut fields)?,
        _ => return Err(call.unknown()),
    }

    let id = call.object(fields, others)?;
    call.node(id).is_refined = is_refined;
    if call.library == Library::Zod3 && call.name != "merge" {
        call.node(id).annotations = call.node(receiver).annotations.clone();
    }
    Ok(id)
}

fn catchall(call: &mut Call<'_, '_>) -> Exact<OtherKeys> {
    let value = call.schema(0)?;
    match (&call.node(value).kind.clone(), call.library) {
        (Kind::Never, Library::Zod3) => {
            Err(call.refuse("has no effect in zod 3", "Use `strict()`."))
        }
        (Kind::Never, _) => Ok(OtherKeys::Forbidden),
        _ => Ok(OtherKeys::Checked(value)),
    }
}

/// The keys that a mask such as `{ id: true }` selects. Without a mask, all.
fn named_keys(call: &mut Call<'_, '_>, fields: &Fields) -> Exact<FxHashSet<String>> {
    if !call.has_argument(0) {
        return Ok(fields.keys().map(ToString::to_string).collect());
    }

    let mut keys = FxHashSet::default();
    for (key, (_, selected)) in call.properties(0)?.iter() {
        if call.library == Library::Zod4 && !fields.contains_key(key) {
            let reason = format!("the object has no field {}", quoted(key));
            return Err(call.throws(&reason, "Name only fields of the object."));
        }

        let selected: Value<'_> = selected.clone().known()?.value;
        if selected.is_truthy() {
            keys.insert(key.to_string());
        }
    }
    Ok(keys)
}

fn set_optionality(call: &mut Call<'_, '_>, fields: &mut Fields) -> Exact<()> {
    let named = named_keys(call, fields)?;

    for (key, field) in fields {
        if !named.contains(&**key) {
            continue;
        }
        *field = match (call.name, call.library) {
            ("required", Library::Zod3) => without_optional(call, *field)?,
            ("required", _) => call.wrap(Wrapper::NonOptional, *field),
            _ => call.wrap(Wrapper::Optional, *field),
        };
    }
    Ok(())
}

/// zod 3 looks only through objects, lists, `optional` and `nullable`.
fn deep_partial(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<SchemaId> {
    call.constants.budget.descend(call.site)?;
    let kind = deep_partial_kind(call, id);
    call.constants.budget.ascend();

    let copy = call.copy(id)?;
    if let Some(kind) = kind? {
        call.node(copy).kind = kind;
    }
    Ok(copy)
}

fn deep_partial_kind<'a>(call: &mut Call<'_, 'a>, id: SchemaId) -> Exact<Option<Kind<'a>>> {
    Ok(Some(match call.node(id).kind.clone() {
        Kind::Object(fields, others) => {
            let mut partial = Fields::default();
            for (key, &field) in fields.iter() {
                let field = deep_partial(call, field)?;
                partial.insert(key.clone(), call.wrap(Wrapper::Optional, field));
            }
            Kind::Object(partial.into(), others)
        }
        Kind::Array(item) => Kind::Array(deep_partial(call, item)?),
        // It drops the rest of a tuple.
        Kind::Tuple(items, _) => {
            let items = items.iter().map(|&item| deep_partial(call, item));
            Kind::Tuple(items.collect::<Exact<_>>()?, None)
        }
        Kind::Wrapped(wrapper @ (Wrapper::Optional | Wrapper::Nullable), inner) => {
            Kind::Wrapped(wrapper, deep_partial(call, inner)?)
        }
        _ => return Ok(None),
    }))
}

/// zod 3 only unwraps, so a field with a default stays optional.
fn without_optional(call: &mut Call<'_, '_>, mut field: SchemaId) -> Exact<SchemaId> {
    while let Kind::Wrapped(Wrapper::Optional, inner) = call.node(field).kind {
        call.constants.budget.spend(1, call.site)?;
        field = inner;
    }
    Ok(field)
}

/// Two objects become one where that is exact, since hosts and model APIs look for `properties`.
pub fn intersection(call: &mut Call<'_, '_>, left: SchemaId, right: SchemaId) -> Exact<SchemaId> {
    use OtherKeys::{Checked, Forbidden, Ignored};

    let combination = match call.library {
        Library::Zod4 => Combination::Intersection,
        _ => Combination::AllOf,
    };
    let sides = (call.node(left).kind.clone(), call.node(right).kind.clone());
    let (Kind::Object(own, own_others), Kind::Object(added, added_others)) = sides else {
        return Ok(call.combine(combination, [left, right]));
    };

    // zod 4 refuses a key only if both sides do.
    let others = match (own_others, added_others) {
        (Checked(_), _) | (_, Checked(_)) => return Ok(call.combine(combination, [left, right])),
        (Forbidden, _) | (_, Forbidden) if call.library != Library::Zod4 => {
            return Ok(call.combine(combination, [left, right]));
        }
        (Forbidden, other) | (Ignored, other) if other != Forbidden => other,
        (other, _) => other,
    };

    let fields = call.common_fields(&own, &added);
    call.object(fields, others)
}
