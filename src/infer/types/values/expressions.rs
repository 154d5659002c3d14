//! The types of expressions, as far as they can be told without checking the whole program.

use swc_ecma_ast::{
    BinExpr, BinaryOp, Expr, ExprOrSpread, Ident, Lit, MemberExpr, MemberProp, ParenExpr,
    TsSatisfiesExpr, TsType, UnaryExpr, UnaryOp,
};

use super::{Widening, jsdoc_type};
use crate::infer::problem::Problem;
use crate::infer::site::{Exact, Site};
use crate::infer::types::Types;
use crate::infer::types::env::Env;
use crate::infer::types::lazy::Thunk;
use crate::infer::types::model::{Literal, SYMBOL, Ty, Type};
use crate::infer::types::signatures::written_parameter_type;
use crate::parse::script::syntax::{Callable, annotation, as_call, as_named_member};
use crate::parse::script::{Script, span_of};
use crate::semantic::program::expression_steps;

impl<'a> Types<'a> {
    /// The evaluated type of `expr`.
    pub fn expression_type(
        &mut self,
        expr: &'a Expr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        self.at(Site::of(env.script, expr), |types| {
            types.nested(|types| {
                let ty = types.type_from_expression(expr, env, widening)?;
                types.force(ty)
            })
        })
    }

    pub fn deferred_expression(&mut self, expr: &'a Expr, env: &Env<'a>, widening: Widening) -> Ty {
        self.deferred(Thunk::Expression(expr, env.clone(), widening))
    }

    fn type_from_expression(
        &mut self,
        expr: &'a Expr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        match expr {
            Expr::Lit(literal) => self.type_of_literal(literal, widening),
            Expr::Tpl(template) => self.type_of_template(expr, &template.exprs, env, widening),
            Expr::Array(array) => self.type_of_array_literal(array, env, widening),
            Expr::Object(object) => self.type_of_object_literal(object, env, widening),
            Expr::Unary(unary) => self.type_of_unary(unary, widening),
            Expr::Bin(binary) => self.type_of_binary(binary, env),
            Expr::Fn(_) | Expr::Arrow(_) if let Some(function) = Callable::of(expr) => {
                Ok(self.callable_type(function, Some(span_of(expr).start), env))
            }

            Expr::Paren(parenthesized) => self.type_of_parenthesized(parenthesized, env, widening),
            Expr::TsConstAssertion(cast) => self.expression_type(&cast.expr, env, Widening::Const),
            Expr::TsAs(cast) => self.evaluate(&cast.type_ann, env),
            Expr::TsTypeAssertion(cast) => self.evaluate(&cast.type_ann, env),
            Expr::TsSatisfies(satisfies) => self.type_of_satisfies(satisfies, env, widening),
            Expr::TsNonNull(assertion) => {
                let ty = self.expression_type(&assertion.expr, env, widening)?;
                self.without(ty, &[Ty::NULL, Ty::UNDEFINED])
            }

            Expr::Ident(name) if is_local(name, env) && !env.script.is_global(name) => {
                self.type_of_parameter(name, env)
            }
            // Inside a function, the `a` of `a.b` may be a parameter, which no scope lists.
            Expr::Member(member) if env.function.is_some() => {
                self.type_of_property_access(member, env)
            }
            expr if let Some(path) = expression_steps(expr) => {
                self.type_of_path(&path, env, widening)
            }
            Expr::Member(member) => self.type_of_property_access(member, env),
            Expr::New(new) if is_global_name(&new.callee, "Date", env.script) => Ok(Ty::DATE),
            expr => match as_call(expr) {
                Some((callee, arguments)) => self.type_of_call(callee, arguments, env),
                None => Err(self.needs_compiler()),
            },
        }
    }

    fn type_of_unary(&mut self, unary: &UnaryExpr, widening: Widening) -> Exact<Ty> {
        match (unary.op, &*unary.arg) {
            (UnaryOp::Minus, Expr::Lit(Lit::Num(number))) => {
                self.widened_literal(Literal::number(-number.value), widening)
            }
            (UnaryOp::Plus, Expr::Lit(Lit::Num(number))) => {
                self.widened_literal(Literal::number(number.value), widening)
            }
            (UnaryOp::Minus | UnaryOp::Plus | UnaryOp::Tilde, _) => Ok(Ty::NUMBER),
            // Where it is not widened, `!value` may have the type `true` or `false`.
            (UnaryOp::Bang, _) if widening == Widening::Mutable => Ok(self.boolean()),
            _ => Err(self.needs_compiler()),
        }
    }

    fn type_of_binary(&mut self, binary: &'a BinExpr, env: &Env<'a>) -> Exact<Ty> {
        match binary.op {
            BinaryOp::EqEq
            | BinaryOp::EqEqEq
            | BinaryOp::NotEq
            | BinaryOp::NotEqEq
            | BinaryOp::Lt
            | BinaryOp::LtEq
            | BinaryOp::Gt
            | BinaryOp::GtEq
            | BinaryOp::In
            | BinaryOp::InstanceOf => Ok(self.boolean()),
            BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing => {
                Err(self.needs_compiler())
            }
            BinaryOp::Add => {
                let left = self.expression_type(&binary.left, env, Widening::Mutable)?;
                let right = self.expression_type(&binary.right, env, Widening::Mutable)?;
                let adds_numbers = self.is_assignable(left, Ty::NUMBER)?
                    && self.is_assignable(right, Ty::NUMBER)?;
                Ok(if adds_numbers { Ty::NUMBER } else { Ty::STRING })
            }
            _ => Ok(Ty::NUMBER),
        }
    }

    /// Parentheses may be a JSDoc cast, as in `/** @type {T} */ (value)`.
    fn type_of_parenthesized(
        &mut self,
        node: &'a ParenExpr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        let start = span_of(node).start;
        if is_const_cast(env.script, start) {
            return self.expression_type(&node.expr, env, Widening::Const);
        }

        match jsdoc_type(env.script, start) {
            Some(cast) => self.evaluate(cast, env),
            None => self.expression_type(&node.expr, env, widening),
        }
    }

    fn type_of_satisfies(
        &mut self,
        node: &'a TsSatisfiesExpr,
        env: &Env<'a>,
        widening: Widening,
    ) -> Exact<Ty> {
        // In `((input) => {}) satisfies Handler`, `input` takes its type from `Handler`.
        if let Some(function) = Callable::of(&node.expr)
            && let Some(first) = function.parameters().first()
            && annotation(first).is_none()
        {
            return self.evaluate(&node.type_ann, env);
        }

        let widening = match widening {
            Widening::Const => Widening::Const,
            _ => Widening::Contextual,
        };
        self.expression_type(&node.expr, env, widening)
    }

    /// `object.name` or `object[key]`.
    fn type_of_property_access(&mut self, member: &'a MemberExpr, env: &Env<'a>) -> Exact<Ty> {
        let object = self.expression_type(&member.obj, env, Widening::Declared)?;
        let key = match &member.prop {
            MemberProp::Ident(name) => self.string_literal(&name.sym),
            MemberProp::Computed(key) => {
                self.expression_type(&key.expr, env, Widening::Declared)?
            }
            MemberProp::PrivateName(_) => return Err(self.needs_compiler()),
        };
        self.indexed_access(object, key)
    }

    fn type_of_call(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [ExprOrSpread],
        env: &Env<'a>,
    ) -> Exact<Ty> {
        if let [argument] = arguments
            && is_object_freeze(callee, env.script)
        {
            return self.expression_type(&argument.expr, env, Widening::Frozen);
        }
        if is_global_name(callee, "Symbol", env.script) {
            return Ok(self.opaque(SYMBOL, &[]));
        }

        // The result of a generic function would depend on inferring its type arguments.
        let callee = self.expression_type(callee, env, Widening::Declared)?;
        match self.shape(callee)? {
            Type::Function {
                result,
                is_generic: false,
                ..
            } => Ok(result),
            _ => Err(self.needs_compiler()),
        }
    }

    /// The type of a name inside the function whose return type is being inferred. Only a required
    /// parameter with a written type is known.
    pub(super) fn type_of_parameter(&mut self, name: &Ident, env: &Env<'a>) -> Exact<Ty> {
        match required_parameter_type(name, env) {
            Some(node) => self.evaluate(node, env),
            None => Err(self.needs_compiler()),
        }
    }

    /// The error for an expression whose type is not evaluated here.
    pub(super) fn needs_compiler(&self) -> Box<Problem> {
        let source = self.site.quoted();
        self.unsupported(
            format!("The type of {source} is not worked out without the TypeScript compiler."),
            "Give the value a type annotation.",
        )
    }
}

/// Whether `name` stands inside a function, and does not refer to the top level of the script.
pub(super) fn is_local(name: &Ident, env: &Env<'_>) -> bool {
    env.function.is_some() && !env.script.is_top_level(name.ctxt)
}

fn required_parameter_type<'a>(name: &Ident, env: &Env<'a>) -> Option<&'a TsType> {
    let function = env.function?;
    let parameters = function.callable.parameters();
    let position = parameters.iter().position(|parameter| {
        let binding = parameter.as_ident();
        binding.is_some_and(|binding| binding.to_id() == name.to_id() && !binding.optional)
    })?;

    let doc = function.doc(env.script);
    written_parameter_type(env.script, doc.as_ref(), &parameters, position)
}

fn is_global_name(expr: &Expr, name: &str, script: &Script) -> bool {
    expr.is_ident() && script.is_global_named(expr, name)
}

fn is_object_freeze(callee: &Expr, script: &Script) -> bool {
    let Some((object, method)) = as_named_member(callee) else {
        return false;
    };
    object.sym == "Object" && script.is_global(object) && method == "freeze"
}

/// Whether `/** @type {const} */` stands before `offset`.
fn is_const_cast(script: &Script, offset: usize) -> bool {
    let Some(doc) = script.doc_before(offset) else {
        return false;
    };
    doc.tag(&["type"])
        .is_some_and(|tag| tag.field().kind == Some("const"))
}
