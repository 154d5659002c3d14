//! Traces what a function returns back to the expressions that make it.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Decl, Expr, ExprOrSpread, Id, Ident, Stmt, VarDecl, VarDeclKind};

use crate::parse::script::syntax::{
    Callable, as_call, as_member, as_named_member, flattened, unwrapped,
};
use crate::semantic::functions::{Function, resolve_function};
use crate::semantic::program::{Program, expression_steps};
use crate::semantic::scope::ScopeId;
use crate::semantic::usage::Access;

/// How many functions are followed in one skill.
const MAX_FUNCTIONS: usize = 1000;

/// An expression, and the scope that it is written in.
#[derive(Clone, Copy)]
pub struct Traced<'a> {
    pub expr: &'a Expr,
    pub scope: ScopeId,
}

pub struct Tracer<'p, 'a> {
    program: &'p Program<'a>,
    visited_functions: FxHashSet<(ScopeId, swc_common::Span)>,
    /// The `const` variables of those functions.
    constants: FxHashMap<(ScopeId, Id), LocalConstant<'a>>,
}

struct LocalConstant<'a> {
    value: &'a Expr,
    /// The arguments of each statement `name.push(…)`.
    pushes: Vec<&'a [ExprOrSpread]>,
}

impl<'p, 'a> Tracer<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            visited_functions: FxHashSet::default(),
            constants: FxHashMap::default(),
        }
    }

    /// What `function` may return. A second visit gives nothing, which also ends any recursion.
    pub fn return_values(&mut self, function: Function<'a>) -> Vec<Traced<'a>> {
        let Function {
            callable, scope, ..
        } = function;
        if self.visited_functions.len() >= MAX_FUNCTIONS
            || !self.visited_functions.insert((scope, callable.span()))
        {
            return Vec::new();
        }

        self.record_locals(&flattened(callable.statements()), scope);

        let mut values = Vec::new();
        for result in callable.results() {
            values.extend(self.possible_values(result, scope));
        }
        values
    }

    /// What the elements of `list` may be, if it is an array literal, a call of `map`, or a local
    /// constant that holds one of those.
    pub fn elements(&mut self, list: &'a Expr, scope: ScopeId) -> Option<Vec<Traced<'a>>> {
        let mut list = list;
        let mut pushes = Vec::new();
        if let Expr::Ident(name) = list
            && let Some(constant) = self.unshared_constant(name, scope)
        {
            list = constant.value;
            pushes.clone_from(&constant.pushes);
        }

        if let Some(callable) = map_callback(list) {
            return Some(self.return_values(Function {
                callable,
                scope,
                start: 0,
            }));
        }

        let written = list.as_array()?.elems.iter().flatten();
        let pushed = pushes.into_iter().flatten();

        let mut values = Vec::new();
        for element in written.chain(pushed) {
            if element.spread.is_none() {
                values.extend(self.possible_values(&element.expr, scope));
            }
        }
        Some(values)
    }

    /// Follows `expr` through conditions, promises, constants and calls of the skill's functions.
    fn possible_values(&mut self, expr: &'a Expr, scope: ScopeId) -> Vec<Traced<'a>> {
        let expr = unwrapped(expr);

        if let Expr::Cond(conditional) = expr {
            let mut values = self.possible_values(&conditional.cons, scope);
            values.extend(self.possible_values(&conditional.alt, scope));
            return values;
        }
        if let Some(inner) = promised_value(expr) {
            return self.possible_values(inner, scope);
        }
        if let Some(function) = self.called_function(expr, scope) {
            return self.return_values(function);
        }

        if let Expr::Ident(name) = expr
            && let Some(constant) = self.unshared_constant(name, scope)
            && constant.value.is_object()
        {
            return vec![Traced {
                expr: constant.value,
                scope,
            }];
        }
        vec![Traced { expr, scope }]
    }

    /// The top-level function of the skill that `expr` is a call of.
    fn called_function(&self, expr: &'a Expr, scope: ScopeId) -> Option<Function<'a>> {
        let (callee, _) = as_call(expr)?;

        let root = Access::of(callee)?.root;
        if !self.program.script(scope).is_top_level(root.ctxt) {
            return None;
        }

        let steps = expression_steps(callee)?;
        resolve_function(self.program, scope, &steps).function()
    }

    /// The constant that `name` reads, if this is its only use apart from pushes. No other code
    /// can then have changed its value.
    fn unshared_constant(&self, name: &Ident, scope: ScopeId) -> Option<&LocalConstant<'a>> {
        let id = name.to_id();
        let constant = self.constants.get(&(scope, id.clone()))?;

        let reads = &self.program.script(scope).usage().reads;
        let read_count = reads
            .iter()
            .filter(|read| read.access.root.to_id() == id)
            .count();

        (read_count == constant.pushes.len() + 1).then_some(constant)
    }

    /// Records the constants that a function's `statements` declare, and what they push to them.
    fn record_locals(&mut self, statements: &[&'a Stmt], scope: ScopeId) {
        for statement in statements {
            if let Stmt::Decl(Decl::Var(variables)) = statement
                && variables.kind == VarDeclKind::Const
            {
                self.record_constants(variables, scope);
            }
        }

        for statement in statements {
            if let Some((list, arguments)) = as_push(statement)
                && let Some(constant) = self.constants.get_mut(&(scope, list.to_id()))
            {
                constant.pushes.push(arguments);
            }
        }
    }

    fn record_constants(&mut self, variables: &'a VarDecl, scope: ScopeId) {
        for variable in &variables.decls {
            if let Some(name) = variable.name.as_ident()
                && let Some(value) = &variable.init
            {
                let constant = LocalConstant {
                    value: unwrapped(value),
                    pushes: Vec::new(),
                };
                self.constants.insert((scope, name.to_id()), constant);
            }
        }
    }
}

/// The list and the arguments of the statement `list.push(…)`.
fn as_push(statement: &Stmt) -> Option<(&Ident, &[ExprOrSpread])> {
    let (callee, arguments) = as_call(&statement.as_expr()?.expr)?;
    let (list, method) = as_named_member(callee)?;

    (method == "push").then_some((list, arguments))
}

/// The `callback` of `items.map(callback)`.
fn map_callback(expr: &Expr) -> Option<Callable<'_>> {
    let (callee, [callback]) = as_call(expr)? else {
        return None;
    };
    if !as_member(callee)?.prop.is_ident_with("map") {
        return None;
    }
    Callable::of(&callback.expr)
}

/// The `value` of `await value` or `Promise.resolve(value)`.
fn promised_value(expr: &Expr) -> Option<&Expr> {
    if let Expr::Await(awaited) = expr {
        return Some(&awaited.arg);
    }

    let (callee, [argument]) = as_call(expr)? else {
        return None;
    };
    let (object, method) = as_named_member(callee)?;
    (object.sym == "Promise" && method == "resolve").then_some(&argument.expr)
}
