//! Finds the calls of `parseArgs` in a script, and the other places that read its arguments.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{
    AssignPat, CallExpr, Expr, Id, Ident, ImportDecl, Lit, MemberExpr, MemberProp, Prop,
    VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::syntax::{
    as_call, as_member, as_named_member, bindings, key_name, literal_text, member_name, string_of,
    unwrapped,
};
use crate::semantic::modules::imported_name;

pub const PARSE_ARGS: &str = "parseArgs";

#[derive(Default)]
pub struct Search {
    /// The names that stand for `parseArgs`.
    functions: Vec<Id>,
    /// The names that stand for the module `util`.
    modules: Vec<Id>,
    /// Each call of something with the name `parseArgs`, or with one of `functions`.
    calls: Vec<CallExpr>,
    /// The variables that start as an object or as the command line, with that value.
    variables: FxHashMap<Id, Expr>,
    /// How often each name stands in the script, its declaration included.
    mentions: FxHashMap<Id, usize>,
    pub argv_reads: usize,
    /// Whether it takes `argv` out of `process`, and so reads it under a name of its own.
    pub has_other_reader: bool,
}

impl Search {
    pub fn only_call(&self) -> Option<&CallExpr> {
        let mut calls = self.calls.iter().filter(|call| {
            let callee = call.callee.as_expr();
            callee.is_some_and(|callee| self.is_parse_args(callee))
        });
        let first = calls.next()?;
        calls.next().is_none().then_some(first)
    }

    fn is_parse_args(&self, callee: &Expr) -> bool {
        if let Some(member) = as_member(callee) {
            return self.is_util(&member.obj);
        }
        let name = unwrapped(callee).as_ident();
        name.is_some_and(|name| self.functions.contains(&name.to_id()))
    }

    fn is_util(&self, expr: &Expr) -> bool {
        if let Some(name) = unwrapped(expr).as_ident() {
            return self.modules.contains(&name.to_id());
        }
        let Some((callee, [argument])) = as_call(expr) else {
            return false;
        };
        callee.is_ident_ref_to("require")
            && literal_text(&argument.expr).is_some_and(|specifier| is_util_module(&specifier))
    }

    /// Looks through a variable that is used only here, since nothing can have changed it.
    pub fn value_of<'s>(&'s self, expr: &'s Expr) -> &'s Expr {
        let expr = unwrapped(expr);
        if let Some(name) = expr.as_ident()
            && self.mentions.get(&name.to_id()) == Some(&2)
            && let Some(value) = self.variables.get(&name.to_id())
        {
            return value;
        }
        expr
    }

    /// The expression for `key` in an object literal.
    pub fn setting(&self, settings: &Expr, key: &str) -> Option<Expr> {
        let properties = settings.as_object()?.props.iter();

        let written = properties
            .rev()
            .find_map(|property| match &**property.as_prop()? {
                Prop::Shorthand(name) if name.sym == key => Some(Expr::Ident(name.clone())),
                Prop::KeyValue(pair) if key_name(&pair.key)? == key => Some((*pair.value).clone()),
                _ => None,
            })?;
        Some(self.value_of(&written).clone())
    }
}

impl Visit for Search {
    fn visit_import_decl(&mut self, import: &ImportDecl) {
        let mut names = import.specifiers.iter().filter_map(imported_name);
        self.has_other_reader |= names.any(|name| name == "argv");

        if !is_util_module(&string_of(&import.src)) {
            return;
        }
        for specifier in &import.specifiers {
            let local = specifier.local().to_id();
            match imported_name(specifier).as_deref() {
                Some(PARSE_ARGS) => self.functions.push(local),
                None | Some("default") => self.modules.push(local),
                Some(_) => {}
            }
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        variable.visit_children_with(self);
        let Some(value) = variable.init.as_deref().map(unwrapped) else {
            return;
        };

        for binding in bindings(&variable.name) {
            let name = binding.name.to_id();
            match binding.steps.as_slice() {
                [] if self.is_util(value) => self.modules.push(name),
                [] if value.is_object() || is_command_line(value) => {
                    self.variables.insert(name, value.clone());
                }
                [Some(key)] if key == PARSE_ARGS && self.is_util(value) => {
                    self.functions.push(name)
                }
                [Some(key), ..] if key == "argv" => self.has_other_reader = true,
                _ => {}
            }
        }
    }

    /// `function main(argv = process.argv.slice(2))`
    fn visit_assign_pat(&mut self, pattern: &AssignPat) {
        pattern.visit_children_with(self);

        if let Some(name) = pattern.left.as_ident()
            && is_command_line(&pattern.right)
        {
            self.variables
                .insert(name.to_id(), (*pattern.right).clone());
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let Some(callee) = call.callee.as_expr() else {
            return;
        };

        let may_be_parse_args = match (as_member(callee), callee.as_ident()) {
            (Some(member), _) => member_name(&member.prop).is_some_and(|name| name == PARSE_ARGS),
            (_, Some(name)) => self.functions.contains(&name.to_id()),
            _ => false,
        };
        if may_be_parse_args {
            self.calls.push(call.clone());
        }
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        // `process.argv[1]` is the script's own path.
        if is_argv(&member.obj) && is_index_below_two(&member.prop) {
            return;
        }
        member.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.argv_reads += usize::from(expr.is_member() && is_argv(expr));
        expr.visit_children_with(self);
    }

    fn visit_ident(&mut self, name: &Ident) {
        *self.mentions.entry(name.to_id()).or_default() += 1;
    }
}

fn is_util_module(specifier: &str) -> bool {
    matches!(specifier, "util" | "node:util")
}

fn is_argv(expr: &Expr) -> bool {
    as_named_member(expr)
        .is_some_and(|(object, key)| key == "argv" && matches!(&*object.sym, "process" | "Bun"))
}

fn is_index_below_two(property: &MemberProp) -> bool {
    let index = property.as_computed().and_then(|key| number(&key.expr));
    index.is_some_and(|index| index < 2.0)
}

/// `process.argv.slice(2)`
pub fn is_command_line(expr: &Expr) -> bool {
    let Some((callee, [start])) = as_call(expr) else {
        return false;
    };
    let Some(method) = as_member(callee) else {
        return false;
    };

    is_argv(&method.obj)
        && member_name(&method.prop).is_some_and(|name| name == "slice")
        && number(&start.expr) == Some(2.0)
}

fn number(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Lit(Lit::Num(number)) => Some(number.value),
        _ => None,
    }
}
