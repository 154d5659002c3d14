//! Calls the functions of a script that only compute a value, such as `const page = (item) => z.array(item)`.

use std::rc::Rc;

use swc_ecma_ast::{ArrowFunctionBody, Decl, Id, Ident, Pat, Stmt, VarDeclKind};

use super::Constants;
use super::error::NotConstant;
use super::value::{Constant, Value};
use crate::infer::site::{Exact, Site};
use crate::parse::script::syntax::{Callable, bindings, without_default};
use crate::semantic::scope::ScopeId;

/// A function, with the local variables that it can see.
pub struct Closure<'a> {
    pub(super) body: Body<'a>,
    pub(super) scope: ScopeId,
    pub(super) locals: Locals<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Function(Callable<'a>),
    Getter(&'a [Stmt]),
}

/// The parameters and constants of the functions being called.
pub(super) type Locals<'a> = Rc<rustc_hash::FxHashMap<Id, Constant<'a>>>;

impl<'a> Constants<'a> {
    pub(super) fn closure(&self, body: Body<'a>, scope: ScopeId) -> Rc<Closure<'a>> {
        Rc::new(Closure {
            body,
            scope,
            locals: self.locals.clone(),
        })
    }

    pub(super) fn local(&self, name: &Ident) -> Option<&Constant<'a>> {
        self.locals.get(&name.to_id())
    }

    pub fn call_closure(
        &mut self,
        closure: &Closure<'a>,
        arguments: Vec<Constant<'a>>,
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        self.budget.descend(site)?;
        let outer_locals = std::mem::replace(&mut self.locals, closure.locals.clone());
        // A function may use a constant that is declared below it.
        let was_loading = std::mem::replace(&mut self.is_loading, false);

        let result = self.run(closure, &arguments, site);

        self.is_loading = was_loading;
        self.locals = outer_locals;
        self.budget.ascend();
        result
    }

    fn run(
        &mut self,
        closure: &Closure<'a>,
        arguments: &[Constant<'a>],
        site: Site<'a>,
    ) -> Exact<Constant<'a>> {
        let scope = closure.scope;
        let statements = match closure.body {
            Body::Getter(statements) => statements,
            Body::Function(Callable::Function(function))
                if function.is_generator || function.body.is_none() =>
            {
                return Err(NotConstant::NeedsRunning.at(site));
            }
            Body::Function(callable) if callable.is_async() => {
                return Err(NotConstant::NeedsRunning.at(site));
            }
            Body::Function(callable) => {
                self.bind_parameters(callable, arguments, scope, site)?;
                if let Callable::Arrow(arrow) = callable
                    && let ArrowFunctionBody::Expr(result) = &*arrow.body
                {
                    return self.evaluate(result, scope);
                }
                callable.statements()
            }
        };

        let result = self.statements(statements, scope)?;
        Ok(result.unwrap_or(Value::Undefined.at(site)))
    }

    fn bind_parameters(
        &mut self,
        callable: Callable<'a>,
        arguments: &[Constant<'a>],
        scope: ScopeId,
        site: Site<'a>,
    ) -> Exact<()> {
        for (index, parameter) in callable.parameters().into_iter().enumerate() {
            if let Pat::Rest(rest) = parameter {
                let others = arguments.get(index..).unwrap_or_default().to_vec();
                return self.bind(&rest.arg, Value::Array(Rc::new(others)).at(site), scope);
            }

            let mut argument = arguments
                .get(index)
                .cloned()
                .unwrap_or(Value::Undefined.at(site));
            if let (Pat::Assign(default), Value::Undefined) = (parameter, &argument.value) {
                argument = self.evaluate_part(&default.right, scope)?;
            }
            self.bind(without_default(parameter), argument, scope)?;
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &'a Pat, whole: Constant<'a>, scope: ScopeId) -> Exact<()> {
        let site = Site::of(self.program.script(scope), pattern);

        for binding in bindings(pattern) {
            let mut value = whole.clone();
            for step in &binding.steps {
                let key = step
                    .as_ref()
                    .ok_or_else(|| NotConstant::NeedsRunning.at(site))?;
                value = self.property(&value.known()?, key, site)?;
            }
            if let (Some(default), Value::Undefined) = (binding.default, &value.value) {
                value = self.evaluate_part(default, scope)?;
            }

            // A closure that shares the variables makes this copy them.
            self.budget.spend(self.locals.len(), site)?;
            Rc::make_mut(&mut self.locals).insert(binding.name.to_id(), value);
        }
        Ok(())
    }

    /// What the statements return, if they do. Only `const`, `if` and `return` are sure to change nothing.
    fn statements(
        &mut self,
        statements: &'a [Stmt],
        scope: ScopeId,
    ) -> Exact<Option<Constant<'a>>> {
        for statement in statements {
            if let Some(result) = self.statement(statement, scope)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, statement: &'a Stmt, scope: ScopeId) -> Exact<Option<Constant<'a>>> {
        let site = Site::of(self.program.script(scope), statement);

        match statement {
            Stmt::Return(exit) => match &exit.arg {
                Some(result) => self.evaluate(result, scope).map(Some),
                None => Ok(Some(Value::Undefined.at(site))),
            },
            Stmt::Block(block) => self.statements(&block.stmts, scope),
            Stmt::If(branch) => {
                if self.evaluate(&branch.test, scope)?.value.is_truthy() {
                    return self.statement(&branch.cons, scope);
                }
                match &branch.alt {
                    Some(otherwise) => self.statement(otherwise, scope),
                    None => Ok(None),
                }
            }
            Stmt::Decl(Decl::Var(variables)) if variables.kind != VarDeclKind::Var => {
                for variable in &variables.decls {
                    let initializer = variable
                        .init
                        .as_ref()
                        .ok_or_else(|| NotConstant::NoInitializer.at(site))?;
                    let value = self.evaluate(initializer, scope)?;
                    self.bind(&variable.name, value, scope)?;
                }
                Ok(None)
            }
            Stmt::Empty(_) | Stmt::Decl(Decl::TsTypeAlias(_) | Decl::TsInterface(_)) => Ok(None),
            _ => Err(NotConstant::NeedsRunning.at(site)),
        }
    }
}
