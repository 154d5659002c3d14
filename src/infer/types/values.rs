//! The types of values, for `typeof` and for the signature of `run`.

use swc_ecma_ast::{
    ArrayLit, BinaryOp, Expr, Lit, MemberProp, ObjectLit, Pat, Prop, PropOrSpread, TsType, UnaryOp,
    VarDeclKind, VarDeclarator,
};

use super::declarations::enum_members;
use super::evaluate::arity;
use super::model::{Arity, Element, Literal, Member, Object, Ty, Type};
use super::objects::add_member;
use super::signatures::parameter_node;
use super::{Env, Thunk, Types};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::{
    Callable, annotation, as_call, as_named_member, bindings, string_of, unwrapped,
};
use crate::parse::script::{Script, span_of};
use crate::semantic::program::{Symbol, expression_steps};
use crate::semantic::scope::{Declaration, Declared, Meaning, enum_member_name};

/// What becomes of a literal, which depends on where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widening {
    /// The value of a `const`: a literal stays one, but those inside an object or array do not.
    Declared,
    Mutable,
    /// Under `as const`.
    Const,
    /// The argument of `Object.freeze`, whose own members stay literal.
    Frozen,
    /// Under `satisfies`, where the other type decides.
    Contextual,
}

impl<'a> Types<'a> {
    /// The type of the value `a.b.c`.
    pub fn value_path(
        &mut self,
        steps: &[&'a str],
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let symbol = self
            .program
            .path(env.scope, &steps[..1], Meaning::Value)
            .map_err(|unresolved| self.unresolved(steps[0], &unresolved))?;
        match steps {
            ["undefined"] if symbol.is_empty() => Ok(Ty::UNDEFINED),
            _ if symbol.is_empty() => Err(self.undeclared(steps[0])),
            _ => self.value_members(symbol, &steps[1..], widening),
        }
    }

    pub fn value_members(
        &mut self,
        mut symbol: Symbol<'a>,
        mut steps: &[&str],
        widening: Widening,
    ) -> Exact<Ty> {
        while let Some((name, rest)) = steps.split_first() {
            let member = self
                .program
                .member(&symbol, name, Meaning::Value)
                .map_err(|unresolved| self.unresolved(name, &unresolved))?;
            if member.is_empty() {
                break;
            }
            if let (Declaration::EnumMember(..), Widening::Mutable) = (member[0].what, widening) {
                return Ok(self.instantiate(symbol, Vec::new()));
            }
            (symbol, steps) = (member, rest);
        }
        let widening =
            if steps.is_empty() && matches!(widening, Widening::Mutable | Widening::Contextual) {
                widening
            } else {
                Widening::Declared
            };
        let (scope, offset) = symbol[0].identity();
        let key = (
            3,
            [scope.0, offset, widening as usize, distinction(&symbol[0])]
                .map(Ty)
                .to_vec(),
        );
        let value = match (symbol[0].what, steps) {
            (Declaration::Class(class), [name, rest @ ..])
                if let Some(ty) = self.static_member(class, name, &self.env(scope)) =>
            {
                steps = rest;
                ty
            }
            _ => self.instance(key, || Thunk::Symbol(symbol, widening)),
        };
        steps.iter().try_fold(value, |object, step| {
            let key = self.string(step);
            self.index(object, key)
        })
    }

    pub fn symbol_type(&mut self, symbol: &[Declared<'a>], widening: Widening) -> Exact<Ty> {
        let declared = symbol[0];
        let env = self.env(declared.scope);
        let site = Site {
            script: env.script,
            span: declared.name_span,
        };
        match declared.what {
            Declaration::Variable(variable, kind) => self.variable_type(
                &declared,
                variable,
                if kind == VarDeclKind::Const {
                    widening
                } else {
                    Widening::Mutable
                },
            ),
            Declaration::Expression(expr) if env.script.is_json() => {
                self.expression_type(expr, &env, Widening::Mutable)
            }
            Declaration::Expression(expr) => self.expression_type(expr, &env, widening),
            Declaration::Function(function) => {
                // Of overloads, inference sees the last signature.
                let last = symbol
                    .iter()
                    .rev()
                    .find_map(|overload| match overload.what {
                        Declaration::Function(signature) if signature.body.is_none() => {
                            Some((signature, overload.start))
                        }
                        _ => None,
                    });
                let (function, start) = last.unwrap_or((function, declared.start));
                Ok(self.callable_type(Callable::Function(function), Some(start), &env))
            }
            Declaration::EnumMember(declaration, index) => {
                self.enum_member(&declared, declaration, index)
            }
            Declaration::Enum(_) => {
                let mut object = Object::default();
                for (declared, declaration, index) in enum_members(symbol) {
                    let ty = self.enum_member(declared, declaration, index)?;
                    add_member(
                        &mut object,
                        Some((enum_member_name(&declaration.members[index]).into(), false)),
                        plain_member(ty, site),
                    );
                }
                self.new_object(object)
            }
            // TypeScript gives `import * as data from './data.json'` the keys of the file, without `default`.
            Declaration::Module(script)
                if let Some(value @ Expr::Object(_)) = script.json_value() =>
            {
                let env = self.env(self.program.module_scope(script));
                self.expression_type(value, &env, Widening::Mutable)
            }
            Declaration::Module(script) => {
                let mut object = Object::default();
                for name in self.program.exported_values(script) {
                    let export = self
                        .program
                        .export(script, name, Meaning::Runtime)
                        .unwrap_or_default();
                    let ty = self.lazily(Thunk::Symbol(export, Widening::Declared));
                    add_member(
                        &mut object,
                        Some((name.into(), false)),
                        plain_member(ty, site),
                    );
                }
                self.new_object(object)
            }
            Declaration::Class(class) => self.constructor_type(&declared, class),
            _ => Err(self.beyond_inference("it is the type of a namespace")),
        }
    }

    fn variable_type(
        &mut self,
        declared: &Declared<'a>,
        variable: &'a VarDeclarator,
        widening: Widening,
    ) -> Exact<Ty> {
        let env = self.env(declared.scope);
        let whole = match (
            annotation(&variable.name).or_else(|| jsdoc_type(env.script, declared.start)),
            variable.init.as_deref(),
        ) {
            (Some(node), _) => self.evaluate(node, &env)?,
            (None, Some(value)) if let Some(function) = value_function(value) => {
                self.callable_type(function, Some(declared.start), &env)
            }
            (None, Some(value)) => self.expression_type(
                value,
                &env,
                if variable.name.is_ident() {
                    widening
                } else {
                    Widening::Declared
                },
            )?,
            (None, None) => {
                return Err(self.beyond_inference("the variable has neither a type nor a value"));
            }
        };
        let binding = bindings(&variable.name)
            .into_iter()
            .find(|binding| binding.name.sym == declared.name && binding.default.is_none());
        let steps =
            binding.and_then(|binding| binding.steps.into_iter().collect::<Option<Vec<_>>>());
        steps
            .ok_or_else(|| self.beyond_inference("the variable comes from a rest or a default"))?
            .iter()
            .try_fold(whole, |object, step| {
                let key = self.string(step);
                self.index(object, key)
            })
    }

    pub fn expression_type(
        &mut self,
        expr: &'a Expr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        self.at(Site::of(env.script, expr), |types| {
            types.nested(|types| {
                types
                    .expression(expr, env, widening)
                    .and_then(|ty| types.force(ty))
            })
        })
    }

    fn expression(&mut self, expr: &'a Expr, env: &Env<'a>, widening: Widening) -> Exact<Ty> {
        match expr {
            Expr::Lit(Lit::Str(text)) => {
                self.widened(Literal::String(Into::into(&*string_of(text))), widening)
            }
            Expr::Lit(Lit::Num(number)) => self.widened(Literal::number(number.value), widening),
            Expr::Lit(Lit::Bool(value)) => self.widened(Literal::Boolean(value.value), widening),
            Expr::Lit(Lit::Null(_)) => Ok(Ty::NULL),
            Expr::Lit(Lit::Regex(_)) => Ok(self.opaque("RegExp", &[])),
            Expr::Lit(Lit::BigInt(_)) => Ok(self.opaque("bigint", &[])),
            Expr::Unary(unary) => match (unary.op, &*unary.arg) {
                (UnaryOp::Minus, Expr::Lit(Lit::Num(number))) => {
                    self.widened(Literal::number(-number.value), widening)
                }
                (UnaryOp::Plus, Expr::Lit(Lit::Num(number))) => {
                    self.widened(Literal::number(number.value), widening)
                }
                (UnaryOp::Minus | UnaryOp::Plus | UnaryOp::Tilde, _) => Ok(Ty::NUMBER),
                (UnaryOp::Bang, _) if widening == Widening::Mutable => Ok(self.boolean()),
                _ => Err(self.uncomputed()),
            },
            Expr::Tpl(_) if widening == Widening::Mutable => Ok(Ty::STRING),
            Expr::Tpl(template) => match self
                .constants
                .evaluate(expr, env.scope)
                .map(|constant| constant.value)
            {
                Ok(crate::infer::constants::value::Value::String(text))
                    if template
                        .exprs
                        .iter()
                        .all(|hole| hole.is_lit() || hole.is_ident()) =>
                {
                    self.widened(Literal::String(text), widening)
                }
                _ if widening == Widening::Declared => Ok(Ty::STRING),
                _ => Err(self.uncomputed()),
            },
            Expr::Bin(binary) => self.operation(binary, env),
            Expr::Array(array) => self.array_literal(array, env, widening),
            Expr::Object(object) => self.object_literal(object, env, widening),
            Expr::Fn(_) | Expr::Arrow(_) => Ok(Callable::of(expr).map_or(Ty::ANY, |function| {
                self.callable_type(function, Some(span_of(expr).start), env)
            })),
            Expr::Paren(inner) => match jsdoc_type(env.script, span_of(expr).start) {
                _ if is_const_cast(env.script, span_of(expr).start) => {
                    self.expression_type(&inner.expr, env, Widening::Const)
                }
                Some(cast) => self.evaluate(cast, env),
                None => self.expression_type(&inner.expr, env, widening),
            },
            Expr::TsConstAssertion(inner) => {
                self.expression_type(&inner.expr, env, Widening::Const)
            }
            Expr::TsAs(cast) => self.evaluate(&cast.type_ann, env),
            Expr::TsTypeAssertion(cast) => self.evaluate(&cast.type_ann, env),
            // A function without annotations takes its parameters from the type that it satisfies.
            Expr::TsSatisfies(checked)
                if Callable::of(&checked.expr).is_some_and(|function| {
                    function
                        .parameters()
                        .first()
                        .is_some_and(|first| annotation(first).is_none())
                }) =>
            {
                self.evaluate(&checked.type_ann, env)
            }
            Expr::TsSatisfies(checked) => self.expression_type(
                &checked.expr,
                env,
                if widening == Widening::Const {
                    widening
                } else {
                    Widening::Contextual
                },
            ),
            Expr::TsNonNull(inner) => self
                .expression_type(&inner.expr, env, widening)
                .and_then(|ty| self.without(ty, &[Ty::NULL, Ty::UNDEFINED])),
            Expr::Ident(name)
                if env.function.is_some()
                    && !env.script.is_top_level(name.ctxt)
                    && !env.script.is_global(name) =>
            {
                self.parameter_value(name, env)
            }
            _ if env.function.is_none() || !expr.is_member() => match expression_steps(expr) {
                Some(steps) => self.value_path(&steps, env, widening),
                None => self.computed(expr, env),
            },
            _ => self.computed(expr, env),
        }
    }

    fn computed(&mut self, expr: &'a Expr, env: &Env<'a>) -> Exact<Ty> {
        let is_global = |name: &swc_ecma_ast::Ident, wanted: &str| {
            name.sym == wanted && env.script.is_global(name)
        };
        match (expr, as_call(expr)) {
            (Expr::Member(member), _) => {
                let object = self.expression_type(&member.obj, env, Widening::Declared)?;
                let key = match &member.prop {
                    MemberProp::Ident(name) => self.string(&name.sym),
                    MemberProp::Computed(key) => {
                        self.expression_type(&key.expr, env, Widening::Declared)?
                    }
                    MemberProp::PrivateName(_) => return Err(self.uncomputed()),
                };
                self.index(object, key)
            }
            (Expr::New(new), _)
                if new
                    .callee
                    .as_ident()
                    .is_some_and(|name| is_global(name, "Date")) =>
            {
                Ok(Ty::DATE)
            }
            (_, Some((callee, [argument])))
                if as_named_member(callee).is_some_and(|(object, name)| {
                    is_global(object, "Object") && name == "freeze"
                }) =>
            {
                self.expression_type(&argument.expr, env, Widening::Frozen)
            }
            (_, Some((callee, _)))
                if callee
                    .as_ident()
                    .is_some_and(|name| is_global(name, "Symbol")) =>
            {
                Ok(self.opaque("symbol", &[]))
            }
            (_, Some((callee, _))) => {
                match self
                    .expression_type(callee, env, Widening::Declared)
                    .and_then(|callee| self.shape(callee))?
                {
                    Type::Function {
                        result,
                        is_generic: false,
                        ..
                    } => Ok(result),
                    _ => Err(self.uncomputed()),
                }
            }
            _ => Err(self.uncomputed()),
        }
    }

    fn uncomputed(&self) -> Box<crate::infer::problem::Problem> {
        self.unsupported(
            format!(
                "The type of {} is not worked out without the TypeScript compiler.",
                self.site.quoted()
            ),
            "Give the value a type annotation.",
        )
    }

    fn operation(&mut self, binary: &'a swc_ecma_ast::BinExpr, env: &Env<'a>) -> Exact<Ty> {
        use BinaryOp::{
            Add, EqEq, EqEqEq, Gt, GtEq, In, InstanceOf, LogicalAnd, LogicalOr, Lt, LtEq, NotEq,
            NotEqEq, NullishCoalescing,
        };
        match binary.op {
            EqEq | EqEqEq | NotEq | NotEqEq | Lt | LtEq | Gt | GtEq | In | InstanceOf => {
                Ok(self.boolean())
            }
            LogicalAnd | LogicalOr | NullishCoalescing => Err(self.uncomputed()),
            Add => {
                let (left, right) = (
                    self.expression_type(&binary.left, env, Widening::Mutable)?,
                    self.expression_type(&binary.right, env, Widening::Mutable)?,
                );
                Ok(
                    if self.is_assignable(left, Ty::NUMBER)?
                        && self.is_assignable(right, Ty::NUMBER)?
                    {
                        Ty::NUMBER
                    } else {
                        Ty::STRING
                    },
                )
            }
            _ => Ok(Ty::NUMBER),
        }
    }

    fn widened(&mut self, literal: Literal, widening: Widening) -> Exact<Ty> {
        Ok(match (widening, &literal) {
            (Widening::Contextual, _) => {
                return Err(self.unsupported(
                    format!(
                        "Whether {} stays a literal depends on `satisfies`.",
                        self.site.quoted()
                    ),
                    "Write `as const satisfies`, or give the value a type annotation.",
                ));
            }
            (Widening::Mutable, Literal::String(_)) => Ty::STRING,
            (Widening::Mutable, Literal::Number(_)) => Ty::NUMBER,
            (Widening::Mutable, Literal::Boolean(_)) => self.boolean(),
            _ => self.literal(literal),
        })
    }

    fn inner_value(&mut self, expr: &'a Expr, env: &Env<'a>, widening: Widening) -> Ty {
        self.lazily(Thunk::Expression(expr, env.clone(), widening))
    }

    fn array_literal(
        &mut self,
        array: &'a ArrayLit,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let inner = if matches!(widening, Widening::Const | Widening::Contextual) {
            widening
        } else {
            Widening::Mutable
        };
        let part = |element: &'a Option<swc_ecma_ast::ExprOrSpread>| match element {
            Some(element) => Element {
                ty: self.inner_value(&element.expr, env, inner),
                arity: arity(element.spread.is_some(), false),
            },
            None => Element {
                ty: Ty::UNDEFINED,
                arity: Arity::Required,
            },
        };
        let parts: Vec<Element> = array.elems.iter().map(part).collect();
        let tuple = self.list(&parts, true)?;
        if widening == Widening::Const {
            return Ok(tuple);
        }
        let element = self.index(tuple, Ty::NUMBER)?;
        let is_of_literals = array
            .elems
            .iter()
            .flatten()
            .filter(|element| element.expr.is_object())
            .count()
            > 1;
        let element = if is_of_literals {
            self.with_all_keys(element)?
        } else {
            element
        };
        Ok(self.array(element, widening == Widening::Frozen))
    }

    /// TypeScript gives each object literal of an array the keys of the others, as `key?: undefined`.
    fn with_all_keys(&mut self, union: Ty) -> Exact<Ty> {
        let mut absent = Object::default();
        for member in self.members(union)? {
            if let Type::Object(id) = self.shape(member)? {
                for (name, member) in &self.object(id).members {
                    absent.members.insert(
                        name.clone(),
                        Member {
                            ty: Ty::UNDEFINED,
                            is_optional: true,
                            note: None,
                            ..*member
                        },
                    );
                }
            }
        }
        self.map_members(union, |types, member| {
            let Type::Object(id) = types.shape(member)? else {
                return Ok(member);
            };
            let mut object = Object {
                keys: None,
                ..Object::clone(&types.object(id))
            };
            for (name, member) in &absent.members {
                object.members.entry(name.clone()).or_insert(*member);
            }
            types.new_object(object)
        })
    }

    fn object_literal(
        &mut self,
        literal: &'a ObjectLit,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let inner = match widening {
            Widening::Const | Widening::Contextual => widening,
            Widening::Frozen => Widening::Declared,
            Widening::Declared | Widening::Mutable => Widening::Mutable,
        };
        let mut object = Object::default();
        for property in &literal.props {
            let start = span_of(property).start;
            let (key, ty) = match property {
                PropOrSpread::Spread(spread) => {
                    self.spread_into(
                        &mut object,
                        &spread.expr,
                        env,
                        if widening == Widening::Const {
                            widening
                        } else {
                            Widening::Mutable
                        },
                    )?;
                    continue;
                }
                PropOrSpread::Prop(property) => match &**property {
                    Prop::KeyValue(pair) => (
                        self.property_key(&pair.key, env)?,
                        self.inner_value(&pair.value, env, inner),
                    ),
                    Prop::Method(method) => (
                        self.property_key(&method.key, env)?,
                        self.callable_type(Callable::Function(&method.function), Some(start), env),
                    ),
                    Prop::Shorthand(name) => {
                        let local = env.function.is_some() && !env.script.is_top_level(name.ctxt);
                        let ty = if local {
                            self.parameter_value(name, env)
                        } else {
                            self.value_path(&[&name.sym], env, inner)
                        };
                        (
                            Some((Into::into(&*name.sym), false)),
                            ty.unwrap_or_else(|problem| self.failing(problem)),
                        )
                    }
                    _ => return Err(self.uncomputed()),
                },
            };
            let member = self.member(ty, false, Site::of(env.script, property), start);
            add_member(&mut object, key, member);
        }
        self.new_object(object)
    }

    fn spread_into(
        &mut self,
        object: &mut Object<'a>,
        expr: &'a Expr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<()> {
        let spread = self.expression_type(expr, env, widening)?;
        let Type::Object(id) = self.shape(spread)? else {
            return Err(self.uncomputed());
        };
        for (name, member) in &self.object(id).members {
            let merged = match object
                .members
                .get(name)
                .copied()
                .filter(|_| member.is_optional)
            {
                Some(earlier) => Member {
                    ty: self.either(vec![earlier.ty, member.ty]),
                    ..earlier
                },
                None => *member,
            };
            object.members.insert(name.clone(), merged);
        }
        Ok(())
    }

    fn parameter_value(&mut self, name: &swc_ecma_ast::Ident, env: &Env<'a>) -> Exact<Ty> {
        let (function, doc_offset) = env.function.ok_or_else(|| self.uncomputed())?;
        let (parameters, doc) = (
            function.parameters(),
            doc_offset.and_then(|offset| env.script.doc_before(offset)),
        );
        let is_it = |parameter: &&Pat| {
            parameter
                .as_ident()
                .is_some_and(|own| own.to_id() == name.to_id() && !own.optional)
        };
        let position = parameters.iter().position(is_it);
        let node = position
            .and_then(|position| parameter_node(env.script, doc.as_ref(), &parameters, position))
            .ok_or_else(|| self.uncomputed())?;
        self.evaluate(node, env)
    }
}

/// Tells apart the declarations that share a name's place.
fn distinction(declared: &Declared<'_>) -> usize {
    match declared.what {
        Declaration::EnumMember(_, index) => index + 1,
        Declaration::Module(script) => std::ptr::from_ref(script).addr(),
        _ => 0,
    }
}

fn plain_member(ty: Ty, site: Site<'_>) -> Member<'_> {
    Member {
        ty,
        is_optional: false,
        is_numeric: false,
        note: None,
        site,
    }
}

/// A function that is a variable's value as it stands, so that the variable's comment is its own.
fn value_function(value: &Expr) -> Option<Callable<'_>> {
    Callable::of(value).filter(|_| std::ptr::eq(value, unwrapped(value)))
}

/// The type that `@type` gives the node at `offset`.
pub fn jsdoc_type(script: &Script, offset: usize) -> Option<&TsType> {
    let doc = script
        .doc_before(offset)
        .filter(|doc| doc.tag(&["type"]).is_some())?;
    script.jsdoc().annotation(&doc)
}

fn is_const_cast(script: &Script, offset: usize) -> bool {
    script.doc_before(offset).is_some_and(|doc| {
        doc.tag(&["type"])
            .is_some_and(|tag| tag.field().kind == Some("const"))
    })
}
