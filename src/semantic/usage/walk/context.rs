//! Keeps the context up to date as the walk enters and leaves branches, functions and methods.

use std::mem;

use swc_ecma_ast::{Expr, ExprOrSpread, Ident, PropName};
use swc_ecma_visit::VisitWith;

use super::{Walker, stringified};
use crate::semantic::usage::{Method, MethodOwner};

/// Each record keeps a copy of its conditions, so deep nesting would otherwise take quadratic memory.
const MAX_CONDITIONS: usize = 12;

/// The language, or a stream, calls these methods without the script naming them.
const IMPLICITLY_CALLED: [&str; 9] = [
    "toJSON",
    "toString",
    "valueOf",
    "then",
    "next",
    "start",
    "pull",
    "transform",
    "flush",
];

impl Walker<'_> {
    /// Runs `walk`, and then undoes its changes to the context.
    pub(super) fn with_nested_context(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        walk(self);
        self.context = outer;
    }

    /// Walks code that does not run in a Worker, or cannot fail there.
    pub(super) fn guarded(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.context.is_guarded, true);
        walk(self);
        self.context.is_guarded = outer;
    }

    /// Walks code that runs only if `condition` has the value `branch`.
    pub(super) fn walk_branch(
        &mut self,
        condition: &Expr,
        branch: bool,
        code: &impl VisitWith<Self>,
    ) {
        self.with_nested_context(|walker| {
            walker.assume(condition, branch);
            code.visit_with(walker);
        });
    }

    /// Notes that the code from here on runs only if `condition` has the value `branch`.
    pub(super) fn assume(&mut self, condition: &Expr, branch: bool) {
        self.context.is_guarded |= self.guards.is_guarded(condition, branch);

        let undecided = self.guards.undecided_conditions(condition, Some(branch));
        self.context.conditions.extend(undecided);
        self.context.conditions.truncate(MAX_CONDITIONS);
    }

    /// Walks `promise.catch(…)`, which handles a failed import or a missing file, but not a missing global.
    pub(super) fn walk_promise_catch(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        let first_load = self.usage.loads.len();
        let first_lookup = self.usage.lookups.len();
        let first_call = self.usage.calls.len();
        callee.visit_with(self);

        for load in &mut self.usage.loads[first_load..] {
            load.context.is_caught = true;
        }
        for lookup in &mut self.usage.lookups[first_lookup..] {
            lookup.context.is_caught = true;
        }
        for call in &mut self.usage.calls[first_call..] {
            call.context.is_caught = true;
        }

        for argument in arguments {
            argument.visit_with(self);
        }
    }

    pub(super) fn with_this_bound(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.is_this_bound, true);
        walk(self);
        self.is_this_bound = outer;
    }

    /// Walks code that runs later than the code around it: a function's body, or an instance field.
    pub(super) fn in_function(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.context.owner, self.top_level_owner.clone());
        self.function_depth += 1;
        walk(self);
        self.function_depth -= 1;
        self.context.owner = outer;
    }

    /// Walks a method. Only the methods of a top-level class or object are noted in the context.
    pub(super) fn walk_method(
        &mut self,
        key: &PropName,
        owner: MethodOwner,
        method: &impl VisitWith<Self>,
    ) {
        let is_top_level = self.function_depth == 0 && self.top_level_owner.is_some();

        self.with_nested_context(|walker| {
            if is_top_level
                && let PropName::Ident(key) = key
                && !IMPLICITLY_CALLED.contains(&key.sym.as_str())
            {
                let name = key.sym.clone();
                walker.context.method = Some(Method { name, owner });
            }
            method.visit_children_with(walker);
        });
    }

    /// Whether the function `name` lies inside another and is only converted to a string.
    /// Other scripts may call a top-level function, so `reachability` decides about those.
    pub(super) fn is_stringified_inner_function(&self, name: &Ident) -> bool {
        if self.function_depth == 0 {
            return false;
        }
        let names = self
            .only_stringified
            .get_or_init(|| stringified::only_stringified(self.script));
        names.contains(&name.to_id())
    }
}
