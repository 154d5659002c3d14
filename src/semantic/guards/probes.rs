//! Evaluates the values that a flag can be given, including functions that probe the platform.

use swc_ecma_ast::{Expr, Function, Stmt, TsType};
use swc_ecma_visit::{Visit, VisitWith};

use super::{Guards, Outcome, without_call};
use crate::parse::script::syntax::Callable;

impl Guards<'_> {
    /// Like `evaluate`, but a function counts as its result, whether it is called at once or later.
    pub(super) fn evaluate_initializer(&self, value: &Expr) -> Outcome {
        match Callable::of(without_call(value)) {
            Some(function) => self.evaluate_result(function),
            None => self.evaluate(value),
        }
    }

    pub(super) fn evaluate_result(&self, function: Callable<'_>) -> Outcome {
        if let Some(result) = sole_result(function) {
            self.evaluate(result)
        } else if self.is_probe(function) {
            Outcome::PlatformDependent
        } else {
            Outcome::Unrelated
        }
    }

    /// Whether a function is like `() => { try { return !!localStorage; } catch { return false; } }`.
    fn is_probe(&self, function: Callable<'_>) -> bool {
        if !function.parameters().is_empty() {
            return false;
        }

        let is_answer = |result: &Expr| result.is_lit() || self.evaluate(result).is_platform_test();
        function.results().into_iter().any(is_answer)
            && self.may_fail_in_worker(function.statements())
    }

    /// Whether the statements use `import()` or something that a Worker lacks. Functions inside them do not count.
    pub(super) fn may_fail_in_worker(&self, statements: &[Stmt]) -> bool {
        let mut search = AbsentSearch {
            guards: self,
            is_found: false,
        };
        statements.visit_with(&mut search);
        search.is_found
    }
}

/// What a function returns, if its body is one statement with one `return`, or an expression.
pub(super) fn sole_result(function: Callable<'_>) -> Option<&Expr> {
    if function.statements().len() > 1 {
        return None;
    }
    match function.results().as_slice() {
        [result] => Some(result),
        _ => None,
    }
}

struct AbsentSearch<'g, 'a> {
    guards: &'g Guards<'a>,
    is_found: bool,
}

impl Visit for AbsentSearch<'_, '_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_import = expr.as_call().is_some_and(|call| call.callee.is_import());
        if is_import || self.guards.is_absent_global(expr) || self.guards.is_absent(expr) {
            self.is_found = true;
        }

        if !self.is_found && Callable::of(expr).is_none() {
            expr.visit_children_with(self);
        }
    }

    fn visit_function(&mut self, _: &Function) {}

    fn visit_ts_type(&mut self, _: &TsType) {}
}
