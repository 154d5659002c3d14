//! Keeps the setting of the place that the walk is at: what guards it, catches its failure, or must be called first.

use swc_atoms::Atom;
use swc_ecma_ast::{CatchClause, Expr, ExprOrSpread, Pat, PropName, Stmt};
use swc_ecma_visit::VisitWith;

use super::Walker;
use crate::parse::syntax::Callable;
use crate::parse::usage::{Method, Setting};
use crate::text::word_offsets;

impl Walker<'_> {
    pub(super) fn within(&mut self, change: impl FnOnce(&mut Setting), walk: impl FnOnce(&mut Self)) {
        let outer = self.setting.clone();
        change(&mut self.setting);
        walk(self);
        self.setting = outer;
    }

    pub(super) fn branch(&mut self, is_shielded: bool, node: &impl VisitWith<Self>) {
        self.within(|setting| setting.is_guarded |= is_shielded, |walker| node.visit_with(walker));
    }

    /// Walks what runs only if `test` comes out as `outcome`.
    pub(super) fn when(&mut self, test: &Expr, outcome: bool, node: &impl VisitWith<Self>) {
        let verdict = self.guards.test(test);
        let outer = self.setting.conditions.len();
        self.note_conditions(test);
        self.branch(verdict.shields(outcome), node);
        self.setting.conditions.truncate(outer);
    }

    pub(super) fn note_conditions(&mut self, test: &Expr) {
        // Each use keeps a copy of them.
        const MOST_CONDITIONS: usize = 12;
        let room = MOST_CONDITIONS.saturating_sub(self.setting.conditions.len());
        self.setting.conditions.extend(self.guards.open_questions(test).into_iter().take(room));
    }

    /// Walks a value that is turned into text. A function is then code for some page, and does not run here.
    pub(super) fn as_text(&mut self, value: &Expr) {
        let may_be_function =
            Callable::of(value).is_some() || value.as_ident().is_some_and(|name| !self.script.is_global(name));
        self.branch(may_be_function, value);
    }

    /// Walks `promise.catch(…)`, which handles a failed import or a missing file, but no missing global.
    pub(super) fn with_catch(&mut self, callee: &Expr, arguments: &[ExprOrSpread]) {
        let (loads, calls, lookups) = (self.usage.loads.len(), self.usage.calls.len(), self.usage.lookups.len());
        callee.visit_with(self);
        self.usage.loads[loads..].iter_mut().for_each(|load| load.setting.is_caught = true);
        self.usage.lookups[lookups..].iter_mut().for_each(|(_, setting)| setting.is_caught = true);
        self.usage.calls[calls..].iter_mut().for_each(|call| call.setting.is_caught = true);
        arguments.iter().for_each(|argument| argument.visit_with(self));
    }

    /// Whether a `catch` offers a way on, instead of throwing again or returning the error.
    pub(super) fn recovers(&self, handler: &CatchClause) -> bool {
        let error = handler.param.as_ref().and_then(Pat::as_ident);
        match handler.body.stmts.last() {
            Some(Stmt::Throw(_)) => false,
            Some(last @ Stmt::Return(_)) => {
                error.is_none_or(|error| word_offsets(self.script.source(last), &error.sym).next().is_none())
            }
            _ => true,
        }
    }

    pub(super) fn deferred(&mut self, walk: impl FnOnce(&mut Self)) {
        let owner = self.declaration.clone();
        self.depth += 1;
        self.within(|setting| setting.owner = owner, walk);
        self.depth -= 1;
    }

    /// Walks a method. Only those of a top-level class or object are told apart, and not those that the language calls.
    pub(super) fn method(&mut self, key: &PropName, is_of_a_class: bool, node: &impl VisitWith<Self>) {
        const IMPLICIT: [&str; 9] =
            ["toJSON", "toString", "valueOf", "then", "next", "start", "pull", "transform", "flush"];
        let name = key
            .as_ident()
            .filter(|key| self.depth == 0 && self.declaration.is_some() && !IMPLICIT.contains(&&*key.sym));
        let own = name.map(|name| Method { name: name.sym.clone(), is_of_a_class });
        self.within(
            |setting| setting.method = own.or(setting.method.take()),
            |walker| node.visit_children_with(walker),
        );
    }

    /// Whether the text has `name.toString()` or `${name}`, so that a local function is code for some page.
    pub(super) fn is_made_text(&self, name: &str) -> bool {
        let text = self.script.text.as_str();
        let is_of_a_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
        let names = || {
            let before = text
                .match_indices(".toString()")
                .filter_map(|(at, _)| text[..at].rsplit(|each| !is_of_a_name(each)).next());
            let inside = text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            before.chain(inside).map(Atom::from).collect()
        };
        self.depth > 0 && self.made_text.get_or_init(names).contains(&Atom::from(name))
    }
}
