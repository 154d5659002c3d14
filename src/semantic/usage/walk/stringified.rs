//! Finds the functions that a script only converts to strings, as in `<script>(${draw})()</script>`.
//!
//! They are code for some page, and do not run in the Worker.

use rustc_hash::FxHashSet;
use swc_ecma_ast::{BinaryOp, Expr, FnDecl, Id, Pat, Prop, TsType, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::Script;
use crate::parse::script::syntax::{Callable, as_call, as_member, unwrapped};

/// The names that are converted to strings, and that no code which runs here uses in another way.
pub(super) fn only_stringified(script: &Script) -> FxHashSet<Id> {
    let stringified = NameUses::of(script, &FxHashSet::default()).stringified;

    // One function for a page may call another, so the second walk skips their bodies.
    let used_otherwise = NameUses::of(script, &stringified).used_otherwise;
    &stringified - &used_otherwise
}

/// The values that `expr` converts to strings, if it is like `${a}`, `'' + a` or `String(a)`.
pub(super) fn stringified_operands<'e>(script: &Script, expr: &'e Expr) -> Option<Vec<&'e Expr>> {
    match expr {
        Expr::Tpl(template) => Some(template.exprs.iter().map(Box::as_ref).collect()),
        Expr::Bin(sum) if sum.op == BinaryOp::Add => Some(vec![&sum.left, &sum.right]),
        Expr::Call(_) => match as_call(expr)? {
            (callee, [argument]) if script.is_global_named(callee, "String") => {
                Some(vec![&argument.expr])
            }
            _ => None,
        },
        _ => None,
    }
}

/// Sorts the names of a script by how they are used.
struct NameUses<'a> {
    script: &'a Script,
    /// The functions whose bodies are not visited.
    skipped: &'a FxHashSet<Id>,
    stringified: FxHashSet<Id>,
    used_otherwise: FxHashSet<Id>,
}

impl<'a> NameUses<'a> {
    fn of(script: &'a Script, skipped: &'a FxHashSet<Id>) -> Self {
        let mut uses = Self {
            script,
            skipped,
            stringified: FxHashSet::default(),
            used_otherwise: FxHashSet::default(),
        };
        script.module.visit_with(&mut uses);
        uses
    }

    fn visit_stringified(&mut self, value: &Expr) {
        match unwrapped(value) {
            Expr::Ident(name) => {
                self.stringified.insert(name.to_id());
            }
            Expr::Fn(_) | Expr::Arrow(_) => {}
            other => other.visit_with(self),
        }
    }
}

impl Visit for NameUses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Some(operands) = stringified_operands(self.script, expr) {
            for operand in operands {
                self.visit_stringified(operand);
            }
            return;
        }
        if let Expr::Ident(name) = expr {
            self.used_otherwise.insert(name.to_id());
            return;
        }

        match as_member(expr) {
            Some(member) if member.prop.is_ident_with("toString") => {
                self.visit_stringified(&member.obj)
            }
            // `draw.name` does not run `draw`.
            Some(member) if member.prop.is_ident_with("name") && member.obj.is_ident() => {}
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        if let Prop::Shorthand(name) = property {
            self.used_otherwise.insert(name.to_id());
        }
        property.visit_children_with(self);
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        if !self.skipped.contains(&function.ident.to_id()) {
            function.visit_children_with(self);
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let is_function = variable.init.as_deref().and_then(Callable::of).is_some();
        if is_function
            && let Pat::Ident(name) = &variable.name
            && self.skipped.contains(&name.to_id())
        {
            return;
        }
        variable.visit_children_with(self);
    }

    fn visit_ts_type(&mut self, _: &TsType) {}
}
