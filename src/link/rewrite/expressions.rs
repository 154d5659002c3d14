//! Rewrites the uses of imported names, and each `import()` of a script of the skill.

use swc_common::DUMMY_SP;
use swc_common::util::take::Take;
use swc_ecma_ast::{
    CallExpr, Callee, CondExpr, Expr, Ident, KeyValueProp, OptCall, Prop, PropName, SeqExpr, Str,
    TaggedTpl,
};
use swc_ecma_utils::ExprFactory;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Rewriter;
use crate::parse::script::span_of;
use crate::parse::script::syntax::unwrapped;

impl VisitMut for Rewriter<'_, '_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        if let Expr::Call(call) = expr
            && let Some(replacement) = self.rewrite_dynamic_import(call)
        {
            *expr = replacement;
        }

        if let Expr::Ident(name) = expr
            && let Some(value) = self.imported_value(name)
        {
            *expr = value;
        } else {
            expr.visit_mut_children_with(self);
        }
    }

    /// `{ count }` becomes `{ count: $link0["count"] }`.
    fn visit_mut_prop(&mut self, property: &mut Prop) {
        if let Prop::Shorthand(name) = property
            && let Some(value) = self.imported_value(name)
        {
            *property = Prop::KeyValue(KeyValueProp {
                key: PropName::Ident(name.sym.clone().into()),
                value: Box::new(value),
            });
        } else {
            property.visit_mut_children_with(self);
        }
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        if let Callee::Expr(callee) = &mut call.callee {
            self.call_without_this(callee);
        }
        call.visit_mut_children_with(self);
    }

    fn visit_mut_opt_call(&mut self, call: &mut OptCall) {
        self.call_without_this(&mut call.callee);
        call.visit_mut_children_with(self);
    }

    fn visit_mut_tagged_tpl(&mut self, template: &mut TaggedTpl) {
        self.call_without_this(&mut template.tag);
        template.visit_mut_children_with(self);
    }
}

impl Rewriter<'_, '_> {
    fn imported_value(&self, name: &Ident) -> Option<Expr> {
        let binding = self.bindings.get(&name.to_id())?;
        Some(binding.to_expr())
    }

    /// Turns an imported callee `add` into `(0, add)`. Otherwise `$link0["add"]()` would get the
    /// namespace as its `this`.
    fn call_without_this(&self, callee: &mut Expr) {
        if let Expr::Ident(name) = unwrapped(callee)
            && self.bindings.contains_key(&name.to_id())
        {
            *callee = Expr::Seq(SeqExpr {
                span: DUMMY_SP,
                exprs: vec![0.into(), Box::new(callee.take())],
            });
        }
    }

    /// Turns `import('./a.js')` into a call of `load` in `runtime.js`. `None` for any other call.
    fn rewrite_dynamic_import(&mut self, call: &CallExpr) -> Option<Expr> {
        if !call.callee.is_import() {
            return None;
        }

        let path = unwrapped(&call.args.first()?.expr);
        if let Expr::Cond(conditional) = path {
            return Some(import_in_each_branch(call, conditional));
        }

        let specifier = self.dynamic_specifiers.get(&span_of(path))?.clone();
        let index = self.add_dependency(&Str::from(specifier))?;

        let has_attributes = call.args.len() > 1;
        let is_json_module = has_attributes && self.dependencies.scripts[index].is_json();
        // The generator declares `$linkat0` as the place of dependency 0 among all modules of the tool.
        let position = self.linker_variable(format_args!("at{index}"));

        let arguments = vec![position.as_arg(), is_json_module.as_arg()];
        Some(self.linker_variable("load").as_call(DUMMY_SP, arguments))
    }
}

/// `import(a ? b : c)` becomes `a ? import(b) : import(c)`.
fn import_in_each_branch(call: &CallExpr, conditional: &CondExpr) -> Expr {
    Expr::Cond(CondExpr {
        span: conditional.span,
        test: conditional.test.clone(),
        cons: with_first_argument(call, &conditional.cons),
        alt: with_first_argument(call, &conditional.alt),
    })
}

fn with_first_argument(call: &CallExpr, argument: &Expr) -> Box<Expr> {
    let mut call = call.clone();
    call.args[0] = argument.clone().as_arg();
    Box::new(Expr::Call(call))
}
