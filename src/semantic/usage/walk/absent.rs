//! Records the uses of values that may be `undefined` in a Worker, such as `import.meta.env`.
//!
//! A value is *dereferenced* (which throws on `undefined`), *tested* (which is safe), or *used as it is*.

use swc_ecma_ast::{BinaryOp, Expr, UnaryOp};

use super::Walker;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_named_member, unwrapped};
use crate::semantic::guards::AbsentMember;
use crate::semantic::usage::{AbsentUse, Access};

impl Walker<'_> {
    /// Notes the object or callee of one `step` in a chain. `a?.b` tests `a`, and `a.b` dereferences it.
    pub(super) fn note_base_of(&mut self, step: &Expr, base: &Expr) {
        let is_optional = matches!(unwrapped(step), Expr::OptChain(chain) if chain.optional);
        if is_optional {
            self.note_tested(base);
        } else {
            self.note_dereferenced(base);
        }
    }

    /// Notes the `a` of `a.b`, `a()`, `new a()` or `const { b } = a`.
    pub(super) fn note_dereferenced(&mut self, value: &Expr) {
        let span = span_of(value);

        if let Some(member) = self.guards.absent_member(value) {
            self.usage.absent.push(AbsentUse {
                member,
                throws: true,
                span,
                context: self.context.clone(),
            });
        }

        if self.is_top_level_this(value) && !self.is_top_level_this_tested {
            self.usage.top_level_this.push((span, self.context.clone()));
        }

        if let Some((object, key)) = as_named_member(value)
            && self.script.is_top_level(object.ctxt)
        {
            let access = Access {
                root: object.clone(),
                steps: vec![Some(key)],
            };
            self.usage.needed_members.push(self.use_here(access, span));
        }

        // `globalThis.document.title` fails as `document.title` does.
        if let Some(global) = self.guards.absent_global_property(value)
            && self.script.is_global(&global)
        {
            self.record_read(Access::of_name(&global), span);
        }
    }

    /// Notes a value with which the script goes on even if it is `undefined`, as in `${import.meta.dirname}/data`.
    pub(super) fn note_used_as_is(&mut self, value: &Expr) {
        let Some(member) = self.guards.absent_member(value) else {
            return;
        };

        // `undefined` is the right answer to whether a tool was started as a program.
        if matches!(&member, AbsentMember::ImportMeta(key) if key == "main") {
            self.usage.tests_if_main = true;
            return;
        }

        let span = span_of(value);
        if !self.tested_members.contains(&span) {
            self.usage.absent.push(AbsentUse {
                member,
                throws: false,
                span,
                context: self.context.clone(),
            });
        }
    }

    /// Notes a value that the script is prepared to find `undefined`.
    pub(super) fn note_tested(&mut self, value: &Expr) {
        if self.is_top_level_this(value) {
            self.is_top_level_this_tested = true;
        }
        if self.guards.absent_member(value).is_some() {
            self.tested_members.insert(span_of(unwrapped(value)));
        }
    }

    /// Notes the operands that `expr` only tests.
    pub(super) fn note_tested_operands(&mut self, expr: &Expr) {
        match expr {
            Expr::Unary(unary) if matches!(unary.op, UnaryOp::Bang | UnaryOp::TypeOf) => {
                self.note_tested(&unary.arg);
            }
            Expr::Cond(ternary) => self.note_tested(&ternary.test),
            Expr::Bin(binary) if is_equality(binary.op) || binary.op.may_short_circuit() => {
                self.note_tested(&binary.left);
                self.note_tested(&binary.right);
            }
            _ => {}
        }
    }

    fn is_top_level_this(&self, value: &Expr) -> bool {
        unwrapped(value).is_this() && !self.is_this_bound
    }
}

fn is_equality(operator: BinaryOp) -> bool {
    matches!(
        operator,
        BinaryOp::EqEq | BinaryOp::EqEqEq | BinaryOp::NotEq | BinaryOp::NotEqEq
    )
}
