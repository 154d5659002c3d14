//! What the walk does at each kind of expression.

use swc_ecma_ast::{BinaryOp, Expr, Ident, UnaryOp};
use swc_ecma_visit::VisitWith;

use super::Walker;
use super::stringified::stringified_operands;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{Callable, as_call, as_member, member_name, unwrapped};
use crate::semantic::usage::Access;

impl Walker<'_> {
    pub(super) fn walk_expression(&mut self, expr: &Expr) {
        self.note_tested_operands(expr);

        if let Some(operands) = stringified_operands(self.script, expr) {
            for operand in operands {
                self.walk_stringified(operand);
            }
            return;
        }

        match expr {
            Expr::Ident(_) | Expr::Member(_) => self.walk_member_chain(expr),
            Expr::OptChain(chain) if chain.base.is_member() => self.walk_member_chain(expr),
            Expr::Unary(unary)
                if unary.op == UnaryOp::TypeOf
                    && let Expr::Ident(name) = unwrapped(&unary.arg) =>
            {
                self.walk_typeof_name(name, &unary.arg);
            }
            Expr::Bin(binary) if binary.op.may_short_circuit() => {
                binary.left.visit_with(self);
                let right_runs_when = binary.op == BinaryOp::LogicalAnd;
                self.walk_branch(&binary.left, right_runs_when, &binary.right);
            }
            Expr::Cond(ternary) => {
                ternary.test.visit_with(self);
                self.walk_branch(&ternary.test, true, &ternary.cons);
                self.walk_branch(&ternary.test, false, &ternary.alt);
            }
            Expr::Call(_)
                if let Some((callee, arguments)) = as_call(expr)
                    && is_member_named(callee, "catch") =>
            {
                self.walk_promise_catch(callee, arguments);
            }
            _ => {
                self.record_effect(expr);
                expr.visit_children_with(self);
            }
        }
    }

    /// Records what `expr` itself does, apart from its operands.
    fn record_effect(&mut self, expr: &Expr) {
        match expr {
            Expr::Unary(unary) if unary.op == UnaryOp::Delete => {
                self.record_write_to(&unary.arg, span_of(expr));
            }
            Expr::Update(update) => self.record_write_to(&update.arg, span_of(expr)),
            Expr::Await(_) => self.note_await(),
            Expr::Call(call) if call.callee.is_import() => {
                if let Some(specifier) = call.args.first() {
                    self.record_dynamic_import(&specifier.expr);
                }
            }
            Expr::Call(_) | Expr::OptChain(_) => self.record_call(expr),
            _ => {}
        }
    }

    /// Walks `a.b[c].d` as one read, and the expressions in its brackets.
    fn walk_member_chain(&mut self, chain: &Expr) {
        self.note_used_as_is(chain);

        let mut object = chain;
        while let Some(member) = as_member(object) {
            member.prop.visit_with(self);
            if let Some(key) = member_name(&member.prop) {
                self.usage.keys.insert(key);
            }
            self.note_base_of(object, &member.obj);
            object = &member.obj;
        }

        if let Some(access) = Access::of(chain) {
            self.record_read(access, span_of(chain));
        } else if is_member_named(chain, "toString") {
            // `(function () { … }).toString()`
            self.walk_stringified(object);
        } else {
            object.visit_with(self);
        }
    }

    /// `typeof name` never throws, so the read counts as guarded.
    fn walk_typeof_name(&mut self, name: &Ident, operand: &Expr) {
        if self.script.is_global(name) {
            self.usage.tested_globals.insert(name.sym.clone());
        }
        self.guarded(|walker| operand.visit_with(walker));
    }

    /// Walks a value that is converted to a string. A function is then code for some page, and does not run here.
    fn walk_stringified(&mut self, value: &Expr) {
        if unwrapped(value).is_ident() {
            self.with_nested_context(|walker| {
                walker.context.is_stringified = true;
                value.visit_with(walker);
            });
        } else if Callable::of(value).is_some() {
            self.guarded(|walker| value.visit_with(walker));
        } else {
            value.visit_with(self);
        }
    }
}

fn is_member_named(expr: &Expr, name: &str) -> bool {
    as_member(expr).is_some_and(|member| member.prop.is_ident_with(name))
}
