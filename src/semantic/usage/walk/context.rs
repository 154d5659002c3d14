//! Keeps the context of the place that the walk is at: what guards it, catches its failure, or must be called first.

use swc_ecma_ast::{CatchClause, Expr, ExprOrSpread, Id, Ident, PropName, Stmt};
use swc_ecma_visit::{Visit, VisitWith};

use super::{Walker, page_code};
use crate::parse::script::syntax::{Callable, bound_names, unwrapped};
use crate::semantic::usage::{Context, Method};

impl Walker<'_> {
    pub(super) fn within(
        &mut self,
        change: impl FnOnce(&mut Context),
        walk: impl FnOnce(&mut Self),
    ) {
        let outer = self.context.clone();
        change(&mut self.context);
        walk(self);
        self.context = outer;
    }

    pub(super) fn branch(&mut self, is_shielded: bool, node: &impl VisitWith<Self>) {
        self.within(
            |context| context.is_guarded |= is_shielded,
            |walker| node.visit_with(walker),
        );
    }

    /// Walks what runs only if `test` comes out as `outcome`.
    pub(super) fn when(&mut self, test: &Expr, outcome: bool, node: &impl VisitWith<Self>) {
        self.under(test, outcome, |walker| node.visit_with(walker));
    }

    pub(super) fn under(&mut self, test: &Expr, outcome: bool, walk: impl FnOnce(&mut Self)) {
        let is_shielded = self.guards.shields(test, outcome);
        let outer = self.context.conditions.len();
        self.note_conditions(test, outcome);
        self.within(|context| context.is_guarded |= is_shielded, walk);
        self.context.conditions.truncate(outer);
    }

    pub(super) fn note_conditions(&mut self, test: &Expr, outcome: bool) {
        // Each use keeps a copy of them.
        const MOST_CONDITIONS: usize = 12;
        let room = MOST_CONDITIONS.saturating_sub(self.context.conditions.len());
        self.context.conditions.extend(
            self.guards
                .open_questions(test, Some(outcome))
                .into_iter()
                .take(room),
        );
    }

    /// Walks a value that is turned into text. A function is then code for some page, and does not run here.
    pub(super) fn as_text(&mut self, value: &Expr) {
        if unwrapped(value).is_ident() {
            self.within(
                |context| context.is_made_text = true,
                |walker| value.visit_with(walker),
            );
        } else {
            self.branch(Callable::of(value).is_some(), value);
        }
    }

    /// Walks `promise.catch(…)`, which handles a failed import or a missing file, but no missing global.
    pub(super) fn with_catch(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        let (loads, calls, lookups) = (
            self.usage.loads.len(),
            self.usage.calls.len(),
            self.usage.lookups.len(),
        );
        callee.visit_with(self);
        self.usage.loads[loads..]
            .iter_mut()
            .for_each(|load| load.context.is_caught = true);
        self.usage.lookups[lookups..]
            .iter_mut()
            .for_each(|lookup| lookup.context.is_caught = true);
        self.usage.calls[calls..]
            .iter_mut()
            .for_each(|call| call.context.is_caught = true);
        arguments
            .iter()
            .for_each(|argument| argument.visit_with(self));
    }

    pub(super) fn with_own_this(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.binds_this, true);
        walk(self);
        self.binds_this = outer;
    }

    pub(super) fn deferred(&mut self, walk: impl FnOnce(&mut Self)) {
        let owner = self.declaration.clone();
        self.depth += 1;
        self.within(|context| context.owner = owner, walk);
        self.depth -= 1;
    }

    /// Walks a method. Only those of a top-level class or object are told apart, and not those that the language calls.
    pub(super) fn method(
        &mut self,
        key: &PropName,
        is_of_a_class: bool,
        node: &impl VisitWith<Self>,
    ) {
        const IMPLICIT: [&str; 9] = [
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
        let name = key.as_ident().filter(|key| {
            self.depth == 0 && self.declaration.is_some() && !IMPLICIT.contains(&&*key.sym)
        });
        let own = name.map(|name| Method {
            name: name.sym.clone(),
            is_of_a_class,
        });
        self.within(
            |context| context.method = own.or(context.method.take()),
            |walker| node.visit_children_with(walker),
        );
    }

    /// Whether a function inside another is only turned into text. For one at the top level, all scripts decide.
    pub(super) fn is_page_code(&self, name: &Ident) -> bool {
        self.depth > 0
            && self
                .made_text
                .get_or_init(|| page_code::only_made_text(self.script))
                .contains(&name.to_id())
    }
}

/// Whether a `catch` offers a way on, instead of throwing again or returning the error.
pub(super) fn recovers(handler: &CatchClause) -> bool {
    match handler.body.stmts.last() {
        Some(Stmt::Throw(_)) => false,
        Some(last @ Stmt::Return(_)) => {
            let names = handler
                .param
                .iter()
                .flat_map(bound_names)
                .map(Ident::to_id)
                .collect();
            let mut search = NameSearch {
                names,
                is_found: false,
            };
            last.visit_with(&mut search);
            !search.is_found
        }
        _ => true,
    }
}

struct NameSearch {
    names: Vec<Id>,
    is_found: bool,
}

impl Visit for NameSearch {
    fn visit_ident(&mut self, name: &Ident) {
        self.is_found |= self.names.contains(&name.to_id());
    }
}
