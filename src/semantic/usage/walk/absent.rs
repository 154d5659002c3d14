//! Records the uses of values that may be `undefined` in a Worker, such as `import.meta.env`.

use swc_ecma_ast::{BinaryOp, Expr, UnaryOp};

use super::Walker;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{as_named_member, unwrapped};
use crate::semantic::guards::AbsentMember;
use crate::semantic::usage::{AbsentUse, Access, Use};

impl Walker<'_> {
    /// Notes a value that throws if it is `undefined`: the `a` of `a.b`, `a()`, `new a()` or `const { b } = a`.
    pub(super) fn needed(&mut self, value: &Expr) {
        if let Some(member) = self.guards.absent_member(value) {
            self.absent_use(member, value, true);
        }

        if self.is_top_level_this(value) && !self.tests_this {
            self.usage
                .top_level_this
                .push((span_of(value), self.context.clone()));
        }

        if let Some((root, key)) = as_named_member(value)
            && self.script.is_top_level(root.ctxt)
        {
            let access = Access {
                root: root.clone(),
                steps: vec![Some(key)],
            };
            self.usage.needed_members.push(Use {
                access,
                span: span_of(value),
                context: self.context.clone(),
            });
        }

        // `globalThis.document.title` fails as `document.title` does.
        if let Some(global) = self.guards.absent_property(value)
            && self.script.is_global(&global)
        {
            self.read(
                Access {
                    root: global,
                    steps: Vec::new(),
                },
                span_of(value),
            );
        }
    }

    /// Notes a value that the script takes as it comes, as in `${import.meta.dirname}/data`.
    pub(super) fn taken(&mut self, value: &Expr) {
        let Some(member) = self.guards.absent_member(value) else {
            return;
        };

        // `undefined` is the right answer to whether the tool was started as a program.
        let is_main = matches!(&member, AbsentMember::ImportMeta(key) if key == "main");
        self.usage.tests_if_main |= is_main;
        if !is_main && !self.tested.contains(&span_of(value)) {
            self.absent_use(member, value, false);
        }
    }

    /// Notes a value that the script is prepared to find `undefined`.
    pub(super) fn note_tested(&mut self, value: &Expr) {
        self.tests_this |= self.is_top_level_this(value);
        if self.guards.absent_member(value).is_some() {
            self.tested.insert(span_of(unwrapped(value)));
        }
    }

    /// Notes the operands that `expr` only tests.
    pub(super) fn note_tested_operands(&mut self, expr: &Expr) {
        use BinaryOp::{EqEq, EqEqEq, LogicalAnd, LogicalOr, NotEq, NotEqEq, NullishCoalescing};

        match expr {
            Expr::Unary(unary) if matches!(unary.op, UnaryOp::Bang | UnaryOp::TypeOf) => {
                self.note_tested(&unary.arg)
            }
            Expr::Cond(choice) => self.note_tested(&choice.test),
            Expr::Bin(binary) => {
                if matches!(
                    binary.op,
                    EqEq | EqEqEq | NotEq | NotEqEq | LogicalAnd | LogicalOr | NullishCoalescing
                ) {
                    self.note_tested(&binary.left);
                    self.note_tested(&binary.right);
                }
            }
            _ => {}
        }
    }

    fn is_top_level_this(&self, value: &Expr) -> bool {
        unwrapped(value).is_this() && !self.binds_this
    }

    fn absent_use(&mut self, member: AbsentMember, value: &Expr, throws: bool) {
        self.usage.absent.push(AbsentUse {
            member,
            throws,
            span: span_of(value),
            context: self.context.clone(),
        });
    }
}
