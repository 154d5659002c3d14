//! Evaluates constant expressions without running anything.
//!
//! This file picks the evaluator for each kind of expression. The other files add those evaluators
//! to `Constants`.

mod aliases;
mod calls;
mod copies;
mod declarations;
mod error;
mod functions;
mod json;
mod libraries;
mod literals;
mod members;
mod mutation;
mod operators;
mod read_log;
#[cfg(test)]
mod tests;
pub mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use swc_ecma_ast::{Expr, TsEnumDecl};

use self::error::NotConstant;
pub use self::functions::Closure;
use self::functions::Locals;
pub use self::json::json_number;
use self::members::Chaining;
pub use self::mutation::first_change;
use self::read_log::ReadLog;
use self::value::{Constant, Properties, Value};
use super::libraries::model::Schemas;
use super::problem::ProblemKind;
use super::site::{Budget, Exact, Site, past_limit};
use crate::base::limits::STRING_BYTES;
use crate::parse::script::syntax::{as_call, as_member, unwrapped};
use crate::semantic::program::Program;
use crate::semantic::scope::ScopeId;

/// Text counts against a limit as one unit for each so many bytes.
pub(super) const BYTES_PER_UNIT: usize = 64;

/// Identifies the declaration of an enum. It is never dereferenced.
type EnumKey = *const TsEnumDecl;

pub struct Constants<'a> {
    pub program: Rc<Program<'a>>,
    pub(super) budget: Budget,
    /// The value of each declaration used so far, by `Declared::identity`. `None` while it is being evaluated.
    pub declarations: FxHashMap<(ScopeId, usize), Option<Constant<'a>>>,
    reads: ReadLog<'a>,
    /// The members of each enum that have been evaluated so far.
    enums: FxHashMap<EnumKey, Properties<'a>>,
    /// The enum being evaluated. Its members need no prefix, as in `enum E { A = 1, B = A + 1 }`.
    current_enum: Option<EnumKey>,
    /// Whether the expression runs as its module loads. A parameter's default or a type's key does not.
    is_loading: bool,
    /// Whether the calls of zod and TypeBox are evaluated, and with them the script's own functions.
    reads_libraries: bool,
    pub(super) schemas: Schemas<'a>,
    locals: Locals<'a>,
}

impl<'a> Constants<'a> {
    pub fn new(program: Rc<Program<'a>>) -> Self {
        Self {
            program,
            budget: Budget::default(),
            declarations: FxHashMap::default(),
            reads: ReadLog::default(),
            enums: FxHashMap::default(),
            current_enum: None,
            is_loading: false,
            reads_libraries: false,
            schemas: Schemas::default(),
            locals: Locals::default(),
        }
    }

    /// An evaluator that also reads the schemas of zod and TypeBox.
    pub(super) fn with_libraries(program: Rc<Program<'a>>) -> Self {
        Self {
            reads_libraries: true,
            ..Self::new(program)
        }
    }

    /// The value of `expr`. It is never `Value::Unknown` itself, but its parts may be.
    pub fn evaluate(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Constant<'a>> {
        let site = self.site_of(expr, scope);

        self.budget.descend(site)?;
        let result = self.expression(unwrapped(expr), scope, site);
        self.budget.ascend();

        result?.known()
    }

    fn expression(
        &mut self,
        expr: &'a Expr,
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        if self.reads_libraries
            && let Some(value) = self.library_expression(expr, scope, site)?
        {
            return Ok(value.at(site));
        }
        if let Some(member) = as_member(expr) {
            return self.member(member, Chaining::of(expr), scope, site);
        }
        if let Some((callee, arguments)) = as_call(expr) {
            return self.call(callee, arguments, scope, site);
        }

        match expr {
            Expr::Lit(literal) => literals::primitive(literal, site),
            Expr::Tpl(template) => self.template(template, scope, site),
            Expr::Array(array) => self.array(array, scope, site),
            Expr::Object(object) => self.object(object, scope, site),
            Expr::Ident(name) => self.identifier(name, scope, site),
            Expr::Unary(unary) => self.unary(unary, scope, site),
            Expr::Bin(binary) => self.binary(binary, scope, site),
            Expr::Cond(conditional) => self.conditional(conditional, scope),
            _ => Err(NotConstant::NeedsRunning.at(site)),
        }
    }

    /// Evaluates a part of an object, array or enum. A part that is no constant is an error only where it is used.
    fn evaluate_part(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Constant<'a>> {
        match self.evaluate(expr, scope) {
            Err(problem) if problem.kind != ProblemKind::LimitExceeded => {
                Ok(Constant::unknown(problem, self.site_of(expr, scope)))
            }
            result => result,
        }
    }

    /// Evaluates `expr` for code that uses all of its parts, as a spread does.
    fn evaluate_whole(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Value<'a>> {
        let value = self.evaluate(expr, scope)?.value;
        self.reads.record_whole(&value);
        Ok(value)
    }

    /// What `String(expr)` gives, for a primitive.
    fn evaluate_text(&mut self, expr: &'a Expr, scope: ScopeId) -> Exact<Rc<str>> {
        let text = self.evaluate(expr, scope)?.value.text();
        text.ok_or_else(|| NotConstant::NotText.at(self.site_of(expr, scope)))
    }

    /// Joins `pieces` into a string, whose length counts against the limits.
    fn concatenate(
        &mut self,
        pieces: &[Rc<str>],
        separator: &str,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let length: usize = pieces
            .iter()
            .map(|piece| piece.len() + separator.len())
            .sum();
        if length > STRING_BYTES {
            let excess = format!("is longer than {STRING_BYTES} bytes");
            return Err(past_limit(site, &excess));
        }
        self.budget.spend(length / BYTES_PER_UNIT, site)?;

        Ok(Value::String(pieces.join(separator).into()).at(site))
    }

    fn site_of(&self, expr: &Expr, scope: ScopeId) -> Site<'a> {
        Site::of(self.program.script(scope), expr)
    }
}
