//! The types of declared values, for `typeof` and for the signature of `run`.

mod expressions;
mod literals;

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Function, Pat, TsType, VarDeclKind, VarDeclarator};

use super::Types;
use super::declarations::enum_members;
use super::env::Env;
use super::lazy::{InstanceKey, Thunk};
use super::model::{Member, NodeId, Object, Ty};
use super::objects::PropertyName;
use crate::infer::site::{Exact, Site};
use crate::parse::script::Script;
use crate::parse::script::syntax::{Callable, annotation, bindings};
use crate::semantic::program::Symbol;
use crate::semantic::scope::{Declaration, Declared, Meaning, ScopeId, enum_member_name};

/// Whether the literal `'a'` has the type `'a'` or is widened to `string`. That depends on where
/// it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Widening {
    /// `const a = 'a'` stays a literal, but `const a = { b: 'b' }` is widened inside.
    Declared,
    /// `let a = 'a'` is widened.
    Mutable,
    /// `{ b: 'b' } as const` stays literal at every depth.
    Const,
    /// In `Object.freeze({ b: 'b' })`, the object's own members stay literal.
    Frozen,
    /// In `{ b: 'b' } satisfies T`, it depends on `T`, which is not evaluated here.
    Contextual,
}

/// Identifies the type of a declared value in the cache.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ValueKey {
    scope: ScopeId,
    /// Where the declared name starts.
    name_offset: usize,
    kind: ValueKind,
    widening: Widening,
}

/// Tells apart values that share a `name_offset`, such as an enum and its members.
#[derive(PartialEq, Eq, Hash)]
enum ValueKind {
    Named,
    EnumMember { index: usize },
    Module { script: NodeId },
}

impl ValueKey {
    fn new(declared: &Declared<'_>, widening: Widening) -> Self {
        let (scope, name_offset) = declared.identity();
        let kind = match declared.what {
            Declaration::EnumMember(_, index) => ValueKind::EnumMember { index },
            Declaration::Module(script) => ValueKind::Module {
                script: NodeId::of(script),
            },
            _ => ValueKind::Named,
        };
        Self {
            scope,
            name_offset,
            kind,
            widening,
        }
    }
}

impl<'a> Types<'a> {
    /// The type of the value that `symbol` declares.
    pub fn symbol_type(&mut self, symbol: &[Declared<'a>], widening: Widening) -> Exact<Ty> {
        let declared = &symbol[0];
        let env = self.env(declared.scope);
        let site = Site {
            script: env.script,
            span: declared.name_span,
        };

        match declared.what {
            Declaration::Variable(variable, VarDeclKind::Const) => {
                self.type_of_variable(declared, variable, widening)
            }
            Declaration::Variable(variable, _) => {
                self.type_of_variable(declared, variable, Widening::Mutable)
            }
            // TypeScript widens all literals in a JSON file.
            Declaration::Expression(value) if env.script.is_json() => {
                self.expression_type(value, &env, Widening::Mutable)
            }
            Declaration::Expression(value) => self.expression_type(value, &env, widening),
            Declaration::Function(function) => {
                let (function, start) = last_overload(symbol).unwrap_or((function, declared.start));
                Ok(self.callable_type(Callable::Function(function), Some(start), &env))
            }
            Declaration::EnumMember(declaration, index) => {
                self.enum_member_type(declared, declaration, index)
            }
            Declaration::Enum(_) => self.type_of_enum(symbol, site),
            Declaration::Module(script) => self.type_of_module(script, site),
            Declaration::Class(class) => self.type_of_class(declared, class),
            _ => Err(self.beyond_inference("it is the type of a namespace")),
        }
    }

    /// `typeof a.b.c`
    pub(super) fn type_of_path(
        &mut self,
        path: &[&'a str],
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let root = path[0];
        let symbol = self
            .program
            .path(env.scope, &[root], Meaning::Value)
            .map_err(|reason| self.unresolved(root, &reason))?;

        if !symbol.is_empty() {
            self.type_of_member_path(symbol, &path[1..], widening)
        } else if path == ["undefined"] {
            Ok(Ty::UNDEFINED)
        } else {
            Err(self.undeclared(root))
        }
    }

    /// The type of the value that `path` leads to from `symbol`.
    pub(super) fn type_of_member_path(
        &mut self,
        mut symbol: Symbol<'a>,
        mut path: &[&str],
        widening: Widening,
    ) -> Exact<Ty> {
        // The members of modules, namespaces and enums are symbols themselves.
        while let [name, rest @ ..] = path {
            let member = self
                .program
                .member(&symbol, name, Meaning::Value)
                .map_err(|reason| self.unresolved(name, &reason))?;
            let Some(first) = member.first() else {
                break;
            };

            // `let color = Color.Red` is widened to `Color`.
            if matches!(first.what, Declaration::EnumMember(..)) && widening == Widening::Mutable {
                return Ok(self.instantiate(symbol, Vec::new()));
            }
            symbol = member;
            path = rest;
        }

        let declared = symbol[0];
        if let Declaration::Class(class) = declared.what
            && let [name, rest @ ..] = path
            && let Some(property) =
                self.static_property_type(class, name, &self.env(declared.scope))
        {
            return self.indexed_access_by_path(property, rest);
        }

        // After `const a = 'a'`, `let b = a` is widened. An `as const` around `a` changes nothing.
        let widening = match widening {
            Widening::Mutable | Widening::Contextual if path.is_empty() => widening,
            _ => Widening::Declared,
        };
        let key = InstanceKey::Value(ValueKey::new(&declared, widening));
        let value = self.instance(key, || Thunk::Value(symbol, widening));
        self.indexed_access_by_path(value, path)
    }

    /// An enum as a value, which is an object of its members.
    fn type_of_enum(&mut self, symbol: &[Declared<'a>], site: Site<'a>) -> Exact<Ty> {
        let mut object = Object::default();
        for (declared, declaration, index) in enum_members(symbol) {
            let ty = self.enum_member_type(declared, declaration, index)?;
            let name = PropertyName::of(enum_member_name(&declaration.members[index]));
            object.add_member(name, Member::required(ty, site));
        }
        self.new_object(object)
    }

    /// The type of `module` in `import * as module from './file'`.
    fn type_of_module(&mut self, script: &'a Script, site: Site<'a>) -> Exact<Ty> {
        // For a JSON object, TypeScript gives it the keys of the file, without `default`.
        if let Some(value @ Expr::Object(_)) = script.json_value() {
            let env = self.env(self.program.module_scope(script));
            return self.expression_type(value, &env, Widening::Mutable);
        }

        let mut object = Object::default();
        for name in self.program.exported_values(script) {
            let export = self.program.export(script, name, Meaning::Runtime);
            let ty = self.deferred(Thunk::Value(export.unwrap_or_default(), Widening::Declared));
            object.add_member(PropertyName::of(name), Member::required(ty, site));
        }
        self.new_object(object)
    }

    fn type_of_variable(
        &mut self,
        declared: &Declared<'a>,
        variable: &'a VarDeclarator,
        widening: Widening,
    ) -> Exact<Ty> {
        let whole = self.type_of_declarator(declared, variable, widening)?;

        match destructuring_path(&variable.name, declared.name) {
            Some(path) => self.indexed_access_by_path(whole, &path),
            None => Err(self.beyond_inference("the variable comes from a rest or a default")),
        }
    }

    /// The type of all that a declarator binds: for `const { a } = value`, that of `value`.
    fn type_of_declarator(
        &mut self,
        declared: &Declared<'a>,
        variable: &'a VarDeclarator,
        widening: Widening,
    ) -> Exact<Ty> {
        let env = self.env(declared.scope);
        let written = annotation(&variable.name).or_else(|| jsdoc_type(env.script, declared.start));
        if let Some(node) = written {
            return self.evaluate(node, &env);
        }

        let Some(value) = variable.init.as_deref() else {
            return Err(self.beyond_inference("the variable has neither a type nor a value"));
        };

        // The comment on `const run = () => {}` is the function's, unless a cast is around that.
        if matches!(value, Expr::Fn(_) | Expr::Arrow(_))
            && let Some(function) = Callable::of(value)
        {
            return Ok(self.callable_type(function, Some(declared.start), &env));
        }

        if variable.name.is_ident() {
            self.expression_type(value, &env, widening)
        } else {
            self.expression_type(value, &env, Widening::Declared)
        }
    }
}

/// The last overload signature of a function, which is the one that inference sees, and where its
/// statement starts.
fn last_overload<'a>(symbol: &[Declared<'a>]) -> Option<(&'a Function, usize)> {
    symbol
        .iter()
        .rev()
        .find_map(|declared| match declared.what {
            Declaration::Function(signature) if signature.body.is_none() => {
                Some((signature, declared.start))
            }
            _ => None,
        })
}

/// The keys that lead to the variable `name`: `a` and `b` for the `c` of `{ a: { b: c } }`. `None`
/// if it has a default, or comes from a rest or a computed key.
fn destructuring_path(pattern: &Pat, name: &str) -> Option<Vec<Atom>> {
    let binding = bindings(pattern)
        .into_iter()
        .find(|binding| binding.name.sym == name && binding.default.is_none())?;

    binding.steps.into_iter().collect()
}

/// The type that `@type` gives the node at `offset`.
pub(super) fn jsdoc_type(script: &Script, offset: usize) -> Option<&TsType> {
    let doc = script.doc_before(offset)?;
    let has_type_tag = doc.tag(&["type"]).is_some();

    if has_type_tag {
        script.jsdoc().annotation(&doc)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate_with;

    fn type_of_a(source: &str) -> String {
        evaluate_with(source, "typeof a")
    }

    #[test]
    fn literals_are_widened_where_they_can_change() {
        assert_eq!(type_of_a("const a = 'x';"), "'x'");
        assert_eq!(type_of_a("let a = 'x';"), "string");
        assert_eq!(type_of_a("const a = { b: -1 };"), "{ b: number }");
        assert_eq!(
            type_of_a("const a = { b: [-1] } as const;"),
            "{ b: readonly [-1] }"
        );
        assert_eq!(
            type_of_a("const a = Object.freeze({ b: 1, c: { d: 2 } });"),
            "{ b: 1; c: { d: number } }"
        );
    }

    #[test]
    fn one_value_is_cached_once_for_each_widening() {
        let source = "const x = 1; const a = { b: x };";
        assert_eq!(
            evaluate_with(source, "[typeof x, typeof a]"),
            "[1, { b: number }]"
        );
    }

    #[test]
    fn members_of_an_enum_are_cached_apart() {
        let source = "enum E { A, B } let a = E.A;";
        assert_eq!(
            evaluate_with(source, "[typeof E.A, typeof E.B, typeof a]"),
            "[0, 1, 0 | 1]"
        );
    }

    #[test]
    fn objects_in_an_array_get_the_keys_of_one_another() {
        assert_eq!(
            evaluate_with("const a = [{ x: 1 }, { y: 2 }];", "(typeof a)[number]"),
            "{ x: number; y?: undefined } | { y: number; x?: undefined }"
        );
    }
}
