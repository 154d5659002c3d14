//! The type of the first parameter of `run`: from its overloads, its variable or the function itself.

use super::input_parameter;
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Ty, Type};
use crate::infer::types::values::Widening;
use crate::parse::script::syntax::{Callable, annotation};
use crate::semantic::functions::Function;
use crate::semantic::program::Symbol;
use crate::semantic::scope::{Declaration, Declared};

/// `None` if `run` has no parameter.
pub fn parameter_type<'a>(
    types: &mut Types<'a>,
    symbol: &Symbol<'a>,
    function: Option<Function<'a>>,
) -> Exact<Option<Ty>> {
    if let Some(ty) = from_overloads(types, symbol)? {
        return Ok(Some(ty));
    }

    let declared = from_declaration(types, symbol);
    let is_uninformative = match declared {
        Ok(Some(ty)) => matches!(types.kind(ty), Type::Any | Type::Unknown),
        Ok(None) => false,
        Err(_) => true,
    };

    match function {
        Some(function) if is_uninformative => prefer_function(types, function, declared),
        _ => declared,
    }
}

/// In `const run: Handler = (input: Input) => …`, `Handler` may be `any` or come from a package.
/// Then the function's own type counts, if it says more than `declared`.
fn prefer_function<'a>(
    types: &mut Types<'a>,
    function: Function<'a>,
    declared: Exact<Option<Ty>>,
) -> Exact<Option<Ty>> {
    let own = from_function(types, function);
    let says_more = match own {
        Ok(Some(_)) => true,
        Ok(None) => declared.is_err(),
        Err(_) => input_parameter(function).and_then(annotation).is_some(),
    };

    if says_more { own } else { declared }
}

/// The union of what the overloads take.
fn from_overloads<'a>(types: &mut Types<'a>, symbol: &Symbol<'a>) -> Exact<Option<Ty>> {
    let mut inputs = Vec::new();
    for overload in symbol.iter().filter_map(as_overload) {
        if let Some(input) = from_function(types, overload)? {
            inputs.push(input);
        }
    }
    union_unless_empty(types, inputs)
}

fn from_declaration<'a>(types: &mut Types<'a>, symbol: &Symbol<'a>) -> Exact<Option<Ty>> {
    let signature = types.symbol_type(symbol, Widening::Declared)?;
    first_parameter(types, signature)
}

fn from_function<'a>(types: &mut Types<'a>, function: Function<'a>) -> Exact<Option<Ty>> {
    let env = types.env(function.scope);
    let signature = types.callable_type(function.callable, Some(function.start), &env);
    first_parameter(types, signature)
}

/// A function declaration without a body.
fn as_overload<'a>(declared: &Declared<'a>) -> Option<Function<'a>> {
    match declared.what {
        Declaration::Function(signature) if signature.body.is_none() => Some(Function {
            callable: Callable::Function(signature),
            scope: declared.scope,
            start: declared.start,
        }),
        _ => None,
    }
}

fn first_parameter(types: &mut Types<'_>, signature: Ty) -> Exact<Option<Ty>> {
    let Type::Function { parameters, .. } = types.shape(signature)? else {
        return Ok(Some(Ty::ANY));
    };

    // `(...args: [A] | [B, C])` has several lists of parameters.
    let mut firsts = Vec::new();
    for list in types.members(parameters)? {
        if let Type::List { elements, .. } = types.shape(list)?
            && let Some(first) = elements.first()
        {
            firsts.push(first.ty);
        }
    }
    union_unless_empty(types, firsts)
}

fn union_unless_empty(types: &mut Types<'_>, members: Vec<Ty>) -> Exact<Option<Ty>> {
    if members.is_empty() {
        return Ok(None);
    }
    types.union(members).map(Some)
}
