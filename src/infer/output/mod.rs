//! The schema of a tool's `structuredContent`, from its type.
//!
//! A client rejects a result that does not fit the `outputSchema`. So there is one only if every
//! result that is no error has a `structuredContent`, and the author's own types say what it holds.

mod returned;

use std::rc::Rc;

use serde_json::Value;

use self::returned::returned_content;
use super::emit::Emitter;
use super::site::Site;
use super::types::Types;
use super::types::model::{Member, Type, TypeId};
use super::types::values::Widening;
use crate::schema::portable;
use crate::semantic::functions::Function;
use crate::semantic::program::{Program, Symbol};

const STRUCTURED_CONTENT: &str = "structuredContent";
const IS_ERROR: &str = "isError";

/// `function` is what the export `run` stands for.
pub(super) fn infer_output<'a>(
    program: &Rc<Program<'a>>,
    run: &Symbol<'a>,
    function: Function<'a>,
) -> Option<Value> {
    let site = Site::of(program.script(function.scope), &function.callable.span());
    let mut types = Types::new(program.clone(), site);

    if let Some(content) = declared_content(&mut types, run, function)
        && let Some(schema) = schema_of(&mut types, content)
    {
        return Some(schema);
    }
    let content = returned_content(&mut types, function)?;
    schema_of(&mut types, content)
}

fn schema_of(types: &mut Types<'_>, content: TypeId) -> Option<Value> {
    let schema = Emitter::output_schema(types, content).ok()??;

    // The type of a library's schema is that of its input, and a conversion gives something else.
    let effects = &types.libraries.constants.schemas.effects;
    if effects.conversion.is_some() {
        return None;
    }
    Some(portable(&schema.into()))
}

/// The type of `structuredContent` in the return type that is written for `run`.
fn declared_content<'a>(
    types: &mut Types<'a>,
    run: &Symbol<'a>,
    function: Function<'a>,
) -> Option<TypeId> {
    let result = declared_result(types, run, function)?;

    let mut contents = Vec::new();
    for result in awaited(types, result)? {
        let is_error = member(types, result, IS_ERROR).is_some_and(|flag| {
            !flag.is_optional && types.force_without_notes(flag.ty) == Ok(TypeId::TRUE)
        });
        if is_error {
            continue;
        }

        let content = member(types, result, STRUCTURED_CONTENT)?;
        if content.is_optional {
            return None;
        }
        contents.push(content.ty);
    }
    types.union(contents).ok()
}

/// The return type of `function`, if it is written in an annotation or in JSDoc, or on the variable `symbol`.
fn declared_result<'a>(
    types: &mut Types<'a>,
    symbol: &Symbol<'a>,
    function: Function<'a>,
) -> Option<TypeId> {
    let [declared] = symbol.as_slice() else {
        return None;
    };
    let doc = types
        .program
        .script(function.scope)
        .doc_before(function.start);
    let is_written = function.callable.return_type().is_some()
        || doc.is_some_and(|doc| doc.tag(&["returns", "return"]).is_some())
        || returned::is_annotated_variable(declared);
    if !is_written {
        return None;
    }

    let signature = types.symbol_type(symbol, Widening::Declared).ok()?;
    match types.force_kind(signature).ok()? {
        Type::Function {
            result,
            is_generic: false,
            ..
        } => Some(result),
        _ => None,
    }
}

/// The members of the union that `await` makes of `ty`.
fn awaited(types: &mut Types<'_>, ty: TypeId) -> Option<Vec<TypeId>> {
    let mut values = Vec::new();
    for member in types.members(ty).ok()? {
        match types.force_kind(member).ok()? {
            Type::Opaque("Promise" | "PromiseLike", arguments) => {
                values.extend(types.members(*arguments.first()?).ok()?);
            }
            _ => values.push(member),
        }
    }
    Some(values)
}

fn member<'a>(types: &mut Types<'a>, object: TypeId, name: &str) -> Option<Member<'a>> {
    let Type::Object(id) = types.force_kind(object).ok()? else {
        return None;
    };
    types.object(id).members.get(name).copied()
}
