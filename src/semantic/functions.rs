//! Follows a name to the function that it stands for, through aliases, objects and imports.

use swc_ecma_ast::{Expr, Prop, PropOrSpread};

use super::program::{Program, expression_steps};
use super::scope::{Declaration, Declared, Meaning, ScopeId};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{Callable, bindings, key_name, unwrapped};

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub callable: Callable<'a>,
    pub scope: ScopeId,
    /// Where its doc comment attaches.
    pub start: usize,
}

#[derive(Clone, Copy)]
pub enum Resolved<'a> {
    Function(Function<'a>),
    /// Surely no function, but this.
    Other(&'static str),
    /// Only running the script would tell.
    Unknown,
}

impl<'a> Resolved<'a> {
    pub fn function(self) -> Option<Function<'a>> {
        if let Self::Function(function) = self {
            Some(function)
        } else {
            None
        }
    }
}

const MOST_ALIASES: usize = 32;

/// What the dotted name `steps` stands for in `scope`.
pub fn resolve_function<'a>(program: &Program<'a>, scope: ScopeId, steps: &[&str]) -> Resolved<'a> {
    named(program, scope, steps, MOST_ALIASES)
}

/// What a symbol stands for.
pub fn declared_function<'a>(program: &Program<'a>, symbol: &[Declared<'a>]) -> Resolved<'a> {
    declared(program, symbol, &[], MOST_ALIASES)
}

fn named<'a>(program: &Program<'a>, scope: ScopeId, steps: &[&str], fuel: usize) -> Resolved<'a> {
    match (steps.split_first(), fuel.checked_sub(1)) {
        (Some((name, rest)), Some(fuel)) => declared(
            program,
            &program
                .lookup(scope, name, Meaning::Runtime)
                .unwrap_or_default(),
            rest,
            fuel,
        ),
        _ => Resolved::Unknown,
    }
}

/// Follows `keys` into a declared value.
fn declared<'a>(
    program: &Program<'a>,
    symbol: &[Declared<'a>],
    keys: &[&str],
    fuel: usize,
) -> Resolved<'a> {
    let has_body = |declared: &&Declared<'a>| matches!(declared.what, Declaration::Function(function) if function.body.is_some());
    let Some(found) = symbol.iter().find(has_body).or(symbol.first()) else {
        return Resolved::Unknown;
    };
    match (found.what, keys) {
        _ if found.is_ambient => Resolved::Other("only declared, without a value"),
        (Declaration::Function(function), []) if function.body.is_none() => {
            Resolved::Other("a signature without a body")
        }
        (Declaration::Function(function), []) => Resolved::Function(Function {
            callable: Callable::Function(function),
            scope: found.scope,
            start: found.start,
        }),
        (Declaration::Expression(expr), _) => {
            value(program, expr, found.scope, found.start, keys, fuel)
        }
        (Declaration::Variable(variable, _), _) => {
            let binding = bindings(&variable.name)
                .into_iter()
                .find(|binding| binding.name.sym == found.name);
            let steps: Option<Vec<&str>> = binding
                .as_ref()
                .and_then(|binding| binding.steps.iter().map(|step| step.as_deref()).collect());
            variable
                .init
                .as_deref()
                .zip(steps)
                .map_or(Resolved::Unknown, |(init, steps)| {
                    value(
                        program,
                        init,
                        found.scope,
                        found.start,
                        &[&steps[..], keys].concat(),
                        fuel,
                    )
                })
        }
        (Declaration::Module(_) | Declaration::Namespace(_), [name, rest @ ..]) => declared(
            program,
            &program
                .member(symbol, name, Meaning::Runtime)
                .unwrap_or_default(),
            rest,
            fuel,
        ),
        (Declaration::Class(_), []) => Resolved::Other("a class"),
        (_, []) => Resolved::Other("an object"),
        _ => Resolved::Unknown,
    }
}

fn value<'a>(
    program: &Program<'a>,
    expr: &'a Expr,
    scope: ScopeId,
    start: usize,
    keys: &[&str],
    fuel: usize,
) -> Resolved<'a> {
    match (unwrapped(expr), keys) {
        (expr, []) if let Some(callable) = Callable::of(expr) => Resolved::Function(Function {
            callable,
            scope,
            start,
        }),
        (expr, _) if let Some(steps) = expression_steps(expr) => {
            named(program, scope, &[&steps[..], keys].concat(), fuel)
        }
        (Expr::Object(object), [key, rest @ ..]) => {
            let found = object.props.iter().rev().find_map(|property| {
                let PropOrSpread::Prop(property) = property else {
                    return Some(Resolved::Unknown);
                };
                let start = span_of(property).start;
                match &**property {
                    Prop::Shorthand(name) if name.sym == *key => {
                        Some(named(program, scope, keys, fuel))
                    }
                    Prop::KeyValue(pair) if key_name(&pair.key)? == *key => {
                        Some(value(program, &pair.value, scope, start, rest, fuel))
                    }
                    Prop::Method(method) if key_name(&method.key)? == *key && rest.is_empty() => {
                        Some(Resolved::Function(Function {
                            callable: Callable::Function(&method.function),
                            scope,
                            start,
                        }))
                    }
                    _ => None,
                }
            });
            found.unwrap_or(Resolved::Unknown)
        }
        (Expr::Object(_), []) => Resolved::Other("an object"),
        (Expr::Array(_), []) => Resolved::Other("an array"),
        (Expr::Class(_), []) => Resolved::Other("a class"),
        (Expr::Lit(_) | Expr::Tpl(_) | Expr::Unary(_), []) => Resolved::Other("a plain value"),
        _ => Resolved::Unknown,
    }
}
