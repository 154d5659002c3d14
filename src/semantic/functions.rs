//! Follows a name to the function that it stands for, through aliases, objects and imports.

use swc_ecma_ast::{Expr, ObjectLit, Prop, PropOrSpread, VarDeclarator};

use super::program::{Program, dotted_name_parts};
use super::scope::{Declaration, Declared, ScopeId, SymbolSpace};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{Callable, bindings, key_name, unwrapped};

/// Ends a cycle such as `const a = b, b = a`.
const MAX_LOOKUPS: usize = 32;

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
    Other(NonFunction),
    /// Only running the script would tell.
    Unknown,
}

/// What a name stands for when it is certainly not a function.
#[derive(Clone, Copy, Debug)]
pub enum NonFunction {
    /// `declare const run: Tool;`
    WithoutValue,
    /// `function run(): void;`
    Signature,
    Class,
    Object,
    Array,
    Primitive,
}

/// What the dotted name `steps` stands for in `scope`.
pub fn resolve_function<'a>(program: &Program<'a>, scope: ScopeId, steps: &[&str]) -> Resolved<'a> {
    Resolver::new(program).dotted_name(scope, steps)
}

/// What a symbol stands for.
pub fn declared_function<'a>(program: &Program<'a>, symbol: &[Declared<'a>]) -> Resolved<'a> {
    Resolver::new(program).symbol(symbol, &[])
}

impl<'a> Resolved<'a> {
    pub fn function(self) -> Option<Function<'a>> {
        match self {
            Self::Function(function) => Some(function),
            Self::Other(_) | Self::Unknown => None,
        }
    }
}

/// In its methods, `keys` are the members still to be taken: `["b", "c"]` once the `a` of `a.b.c` is found.
struct Resolver<'p, 'a> {
    program: &'p Program<'a>,
    lookups_left: usize,
}

/// The scope of a value, and where its doc comment attaches.
#[derive(Clone, Copy)]
struct Location {
    scope: ScopeId,
    start: usize,
}

impl<'p, 'a> Resolver<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            lookups_left: MAX_LOOKUPS,
        }
    }

    fn dotted_name(&mut self, scope: ScopeId, steps: &[&str]) -> Resolved<'a> {
        let Some((name, keys)) = steps.split_first() else {
            return Resolved::Unknown;
        };
        if self.lookups_left == 0 {
            return Resolved::Unknown;
        }
        self.lookups_left -= 1;

        let symbol = self.program.lookup(scope, name, SymbolSpace::Runtime);
        self.symbol(&symbol.unwrap_or_default(), keys)
    }

    fn symbol(&mut self, symbol: &[Declared<'a>], keys: &[&str]) -> Resolved<'a> {
        // The signatures of an overloaded function come before its implementation.
        let implementation = symbol.iter().find(|declared| has_function_body(declared));
        let Some(declared) = implementation.or(symbol.first()) else {
            return Resolved::Unknown;
        };
        if declared.is_ambient {
            return Resolved::Other(NonFunction::WithoutValue);
        }

        let location = Location {
            scope: declared.scope,
            start: declared.start,
        };
        match (declared.what, keys) {
            (Declaration::Function(function), []) => match function.body {
                Some(_) => function_at(location, Callable::Function(function)),
                None => Resolved::Other(NonFunction::Signature),
            },
            (Declaration::Expression(expr), _) => self.expression(expr, location, keys),
            (Declaration::Variable(variable, _), _) => {
                self.variable(variable, declared.name, location, keys)
            }
            (Declaration::Module(_) | Declaration::Namespace(_), [key, rest @ ..]) => {
                let member = self.program.member(symbol, key, SymbolSpace::Runtime);
                self.symbol(&member.unwrap_or_default(), rest)
            }
            (Declaration::Class(_), []) => Resolved::Other(NonFunction::Class),
            (_, []) => Resolved::Other(NonFunction::Object),
            _ => Resolved::Unknown,
        }
    }

    /// Follows `name` into the variable's value. `const { a: name } = value` takes the key `a` first.
    fn variable(
        &mut self,
        variable: &'a VarDeclarator,
        name: &str,
        location: Location,
        keys: &[&str],
    ) -> Resolved<'a> {
        let bindings = bindings(&variable.name);
        let binding = bindings.iter().find(|binding| binding.name.sym == name);
        let (Some(binding), Some(value)) = (binding, &variable.init) else {
            return Resolved::Unknown;
        };

        let pattern_keys: Option<Vec<&str>> = binding.steps.iter().map(Option::as_deref).collect();
        match pattern_keys {
            Some(pattern_keys) => self.expression(value, location, &[&pattern_keys, keys].concat()),
            None => Resolved::Unknown,
        }
    }

    fn expression(&mut self, expr: &'a Expr, location: Location, keys: &[&str]) -> Resolved<'a> {
        let expr = unwrapped(expr);
        if keys.is_empty()
            && let Some(callable) = Callable::of(expr)
        {
            return function_at(location, callable);
        }
        if let Some(steps) = dotted_name_parts(expr) {
            return self.dotted_name(location.scope, &[&steps, keys].concat());
        }

        match (expr, keys) {
            (Expr::Object(object), [key, rest @ ..]) => {
                self.property(object, location.scope, key, rest)
            }
            (Expr::Object(_), []) => Resolved::Other(NonFunction::Object),
            (Expr::Array(_), []) => Resolved::Other(NonFunction::Array),
            (Expr::Class(_), []) => Resolved::Other(NonFunction::Class),
            (Expr::Lit(_) | Expr::Tpl(_) | Expr::Unary(_), []) => {
                Resolved::Other(NonFunction::Primitive)
            }
            _ => Resolved::Unknown,
        }
    }

    fn property(
        &mut self,
        object: &'a ObjectLit,
        scope: ScopeId,
        key: &str,
        keys: &[&str],
    ) -> Resolved<'a> {
        let is_key = |name| key_name(name).is_some_and(|name| name == key);

        // The last property of a name wins, and a spread may bring any name.
        for property in object.props.iter().rev() {
            let PropOrSpread::Prop(property) = property else {
                return Resolved::Unknown;
            };
            let start = span_of(property).start;
            let location = Location { scope, start };

            match &**property {
                Prop::Shorthand(name) if name.sym == key => {
                    return self.dotted_name(scope, &[&[key], keys].concat());
                }
                Prop::KeyValue(pair) if is_key(&pair.key) => {
                    return self.expression(&pair.value, location, keys);
                }
                Prop::Method(method) if is_key(&method.key) && keys.is_empty() => {
                    return function_at(location, Callable::Function(&method.function));
                }
                _ => {}
            }
        }
        Resolved::Unknown
    }
}

fn has_function_body(declared: &Declared<'_>) -> bool {
    matches!(declared.what, Declaration::Function(function) if function.body.is_some())
}

fn function_at(location: Location, callable: Callable<'_>) -> Resolved<'_> {
    Resolved::Function(Function {
        callable,
        scope: location.scope,
        start: location.start,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::modules::Modules;
    use crate::semantic::test_tree;

    /// The source of the function that `run` stands for, or what it is instead.
    fn resolve_run(text: &str) -> String {
        let tree = test_tree(&[("a.ts", text)]);
        let modules = Modules::new(&tree);
        let program = Program::new(&modules);
        let script = modules.get("a.ts").unwrap();

        match resolve_function(&program, program.module_scope(script), &["run"]) {
            Resolved::Function(function) => script.source(&function.callable.span()).to_owned(),
            Resolved::Other(what) => format!("{what:?}"),
            Resolved::Unknown => "unknown".to_owned(),
        }
    }

    #[test]
    fn aliases_and_objects_are_followed() {
        assert_eq!(
            resolve_run("const a = () => 1, b = { a }, run = b.a;"),
            "() => 1"
        );
        assert_eq!(
            resolve_run("const { a: run } = { a: 1, a: () => 2 };"),
            "() => 2"
        );
        assert_eq!(resolve_run("const a = [], run = a;"), "Array");
    }

    #[test]
    fn spreads_and_cycles_are_unknown() {
        assert_eq!(
            resolve_run("const { run } = { run() {}, ...other };"),
            "unknown"
        );
        assert_eq!(resolve_run("const run = a, a = run;"), "unknown");
    }
}
