//! Finds the functions that a script only turns into text. They are code for some page, and do not run here.

use rustc_hash::FxHashSet;
use swc_ecma_ast::{BinaryOp, Expr, FnDecl, Id, Prop, TsType, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::Script;
use crate::parse::script::syntax::{Callable, as_call, as_member, unwrapped};

/// The names that are turned into text, and that no code which runs here uses in another way.
pub(super) fn only_made_text(script: &Script) -> FxHashSet<Id> {
    let none = FxHashSet::default();
    let made_text = Uses::of(script, &none).as_text;

    // One function for a page may call another, so the second walk passes over them.
    let used_otherwise = Uses::of(script, &made_text).otherwise;
    made_text.difference(&used_otherwise).cloned().collect()
}

/// The values that `expr` turns into text, as `${a}`, `'' + a`, `String(a)` and `a.toString()` do.
pub(super) fn text_operands<'e>(script: &Script, expr: &'e Expr) -> Option<Vec<&'e Expr>> {
    match expr {
        Expr::Tpl(template) => Some(template.exprs.iter().map(|hole| &**hole).collect()),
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

struct Uses<'a> {
    script: &'a Script,
    skipped: &'a FxHashSet<Id>,
    as_text: FxHashSet<Id>,
    otherwise: FxHashSet<Id>,
}

impl<'a> Uses<'a> {
    fn of(script: &'a Script, skipped: &'a FxHashSet<Id>) -> Self {
        let mut uses = Self {
            script,
            skipped,
            as_text: FxHashSet::default(),
            otherwise: FxHashSet::default(),
        };
        script.module.visit_with(&mut uses);
        uses
    }

    fn text(&mut self, value: &Expr) {
        match unwrapped(value) {
            Expr::Ident(name) => drop(self.as_text.insert(name.to_id())),
            Expr::Fn(_) | Expr::Arrow(_) => {}
            other => other.visit_with(self),
        }
    }
}

impl Visit for Uses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Some(operands) = text_operands(self.script, expr) {
            return operands.into_iter().for_each(|operand| self.text(operand));
        }

        match (expr, as_member(expr)) {
            (Expr::Ident(name), _) => drop(self.otherwise.insert(name.to_id())),
            (_, Some(member)) if member.prop.is_ident_with("toString") => self.text(&member.obj),
            (_, Some(member)) if member.prop.is_ident_with("name") && member.obj.is_ident() => {}
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        self.otherwise
            .extend(property.as_shorthand().map(|name| name.to_id()));
        property.visit_children_with(self);
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        if !self.skipped.contains(&function.ident.to_id()) {
            function.visit_children_with(self);
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let is_function = variable.init.as_deref().and_then(Callable::of).is_some();
        let is_skipped = variable
            .name
            .as_ident()
            .is_some_and(|name| self.skipped.contains(&name.to_id()));
        if !(is_function && is_skipped) {
            variable.visit_children_with(self);
        }
    }

    fn visit_ts_type(&mut self, _: &TsType) {}
}
