//! The one walk through a Python file that fills in its `Usage`.

use std::mem;

use ruff_python_ast::name::Name;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    self as ast, Comprehension, ExceptHandler, Expr, ExprContext, Parameters, Pattern, Stmt,
    TypeParams,
};

use super::scopes::{ScopeKind, Scopes};
use super::{Context, Import, Usage, annotations};
use crate::parse::python::span_of;
use crate::parse::python::syntax::{catches, comprehension_parts, last_name, last_two_names};

const IMPORT_ERRORS: [&str; 4] = [
    "ImportError",
    "ModuleNotFoundError",
    "Exception",
    "BaseException",
];

pub fn record(body: &[Stmt]) -> Usage {
    let mut walker = Walker {
        usage: Usage::default(),
        scopes: Scopes::new(),
        context: Context::default(),
        evaluates_annotations: true,
    };
    walker.visit_body(body);

    let mut usage = walker.usage;
    (usage.top_level_names, usage.unbound) = walker.scopes.finish();
    usage
}

struct Walker<'a> {
    usage: Usage,
    scopes: Scopes<'a>,
    context: Context,
    /// `from __future__ import annotations` ends that.
    evaluates_annotations: bool,
}

impl<'a> Visitor<'a> for Walker<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) if with.items.iter().any(suppresses_errors) => {
                self.conditional(|walker| visitor::walk_stmt(walker, statement));
            }
            Stmt::If(_) | Stmt::For(_) | Stmt::While(_) | Stmt::Match(_) => {
                self.conditional(|walker| visitor::walk_stmt(walker, statement));
            }
            Stmt::Global(global) => {
                for name in &global.names {
                    self.scopes.bind_global(name);
                }
            }
            // Python does not evaluate the annotation of a local variable.
            Stmt::AnnAssign(assign) if self.scopes.is_in_function_body() => {
                self.visit_expr(&assign.target);
                if let Some(value) = &assign.value {
                    self.visit_expr(value);
                }
            }
            Stmt::Assign(assign)
                if !self.context.is_in_function && !self.context.is_conditional =>
            {
                self.usage
                    .newer_aliases
                    .extend(annotations::newer_alias(&assign.value));
                visitor::walk_stmt(self, statement);
            }
            // Python evaluates the value of a `type` statement only when it is asked for.
            Stmt::TypeAlias(alias) => self.visit_expr(&alias.name),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        // A condition may be `TYPE_CHECKING`, or a test of the version.
        if self.context.is_annotation && !self.context.is_conditional {
            let feature = annotations::newer_feature(expr);
            self.usage.newer_annotations.extend(feature);
        }

        match expr {
            Expr::Name(name) => self.name(name),
            Expr::Attribute(attribute) => {
                if let Some(("sys" | "_sys", "path") | ("site", "addsitedir")) =
                    last_two_names(expr)
                {
                    self.usage
                        .search_path_change
                        .get_or_insert(span_of(expr).start);
                }
                if let Some(("sys", "modules") | ("enum", "global_enum")) = last_two_names(expr) {
                    self.usage.has_hidden_names = true;
                }
                self.visit_expr(&attribute.value);
            }
            Expr::Named(named) => {
                if let Expr::Name(target) = &*named.target {
                    self.scopes.bind_outside_comprehensions(&target.id);
                }
                self.visit_expr(&named.value);
            }
            Expr::Lambda(lambda) => {
                let parameters = lambda.parameters.as_deref();
                if let Some(parameters) = parameters {
                    self.visit_parameters(parameters);
                }
                self.function_body(parameters, |walker| walker.visit_expr(&lambda.body));
            }
            Expr::If(_) | Expr::BoolOp(_) => {
                self.conditional(|walker| visitor::walk_expr(walker, expr));
            }
            _ => match comprehension_parts(expr) {
                Some((results, clauses)) => self.comprehension(&results, clauses),
                None => visitor::walk_expr(self, expr),
            },
        }
    }

    fn visit_annotation(&mut self, annotation: &'a Expr) {
        if self.evaluates_annotations {
            let context = Context {
                is_annotation: true,
                ..self.context
            };
            self.within(context, |walker| walker.visit_expr(annotation));
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        if let Some(name) = &clause.name {
            self.scopes.bind(name);
        }
        self.conditional(|walker| visitor::walk_except_handler(walker, handler));
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let captured = match pattern {
            Pattern::MatchAs(capture) => &capture.name,
            Pattern::MatchStar(star) => &star.name,
            Pattern::MatchMapping(mapping) => &mapping.rest,
            _ => &None,
        };
        if let Some(name) = captured {
            self.scopes.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }
}

impl<'a> Walker<'a> {
    fn within(&mut self, context: Context, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.context, context);
        walk(self);
        self.context = outer;
    }

    fn conditional(&mut self, walk: impl FnOnce(&mut Self)) {
        let context = Context {
            is_conditional: true,
            ..self.context
        };
        self.within(context, walk);
    }

    fn name(&mut self, name: &'a ast::ExprName) {
        if name.ctx != ExprContext::Load {
            self.scopes.bind(&name.id);
            return;
        }

        match name.id.as_str() {
            "globals" | "locals" | "exec" | "builtins" | "__builtins__" | "gettext"
            | "global_enum" => {
                self.usage.has_hidden_names = true;
            }
            "input" | "getpass" => self.usage.may_prompt = true,
            _ => {}
        }
        self.scopes.use_name(&name.id, span_of(name), self.context);
    }

    fn import(&mut self, import: &'a ast::StmtImport) {
        for alias in &import.names {
            let top_name = alias.name.split('.').next().unwrap_or_default();
            self.scopes
                .bind(alias.asname.as_deref().unwrap_or(top_name));

            self.usage.imports.push(Import {
                module: alias.name.id.clone(),
                level: 0,
                members: Vec::new(),
                span: span_of(&alias.name),
                context: self.context,
            });
        }
    }

    fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let module = import.module.as_deref().unwrap_or_default();

        let mut members = Vec::new();
        for alias in &import.names {
            match (module, alias.name.as_str()) {
                (_, "*") => {
                    self.usage.has_hidden_names = true;
                    continue;
                }
                ("__future__", "annotations") => self.evaluates_annotations = false,
                ("sys", "path") => self.usage.search_path_change = Some(span_of(import).start),
                _ => {}
            }
            self.scopes
                .bind(alias.asname.as_ref().unwrap_or(&alias.name));
            members.push((alias.name.id.clone(), span_of(&alias.name)));
        }

        self.usage.imports.push(Import {
            module: Name::new(module),
            level: import.level as usize,
            members,
            span: import.module.as_ref().map_or(span_of(import), span_of),
            context: self.context,
        });
    }

    fn attempt(&mut self, attempt: &'a ast::StmtTry) {
        let mut context = self.context;
        context.catches_import_error |= catches(&attempt.handlers, &IMPORT_ERRORS)
            && !attempt.handlers.iter().all(only_raises_again);
        context.catches_name_error |= catches(&attempt.handlers, &["NameError"]);
        self.within(context, |walker| walker.visit_body(&attempt.body));

        for handler in &attempt.handlers {
            self.visit_except_handler(handler);
        }
        self.conditional(|walker| walker.visit_body(&attempt.orelse));
        self.visit_body(&attempt.finalbody);
    }

    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        self.scopes.bind(&function.name);
        for decorator in &function.decorator_list {
            self.visit_decorator(decorator);
        }

        self.with_type_parameters(function.type_params.as_deref(), |walker| {
            walker.visit_parameters(&function.parameters);
            if let Some(returns) = &function.returns {
                walker.visit_annotation(returns);
            }
            walker.function_body(Some(&function.parameters), |walker| {
                walker.visit_body(&function.body);
            });
        });
    }

    fn function_body(&mut self, parameters: Option<&'a Parameters>, walk: impl FnOnce(&mut Self)) {
        self.scopes.enter(ScopeKind::Function);
        for parameter in parameters.into_iter().flatten() {
            self.scopes.bind(parameter.name());
        }

        // A `try` around the definition does not cover the call.
        let context = Context {
            is_in_function: true,
            is_conditional: self.context.is_conditional,
            ..Context::default()
        };
        self.within(context, walk);
        self.scopes.leave();
    }

    fn class(&mut self, class: &'a ast::StmtClassDef) {
        self.scopes.bind(&class.name);
        for decorator in &class.decorator_list {
            self.visit_decorator(decorator);
        }

        self.with_type_parameters(class.type_params.as_deref(), |walker| {
            if let Some(bases) = &class.arguments {
                walker.visit_arguments(bases);
            }
            walker.scopes.enter(ScopeKind::Class);
            walker.visit_body(&class.body);
            walker.scopes.leave();
        });
    }

    fn with_type_parameters(
        &mut self,
        names: Option<&'a TypeParams>,
        walk: impl FnOnce(&mut Self),
    ) {
        let Some(names) = names else {
            return walk(self);
        };

        self.scopes.enter(ScopeKind::TypeParameters);
        for parameter in names.iter() {
            self.scopes.bind(parameter.name());
        }
        walk(self);
        self.scopes.leave();
    }

    /// Only what the first `for` goes through belongs to the scope around it.
    fn comprehension(&mut self, results: &[&'a Expr], clauses: &'a [Comprehension]) {
        let Some((first, others)) = clauses.split_first() else {
            return;
        };
        self.visit_expr(&first.iter);

        self.scopes.enter(ScopeKind::Comprehension);
        self.conditional(|walker| {
            walker.visit_expr(&first.target);
            for clause in others {
                walker.visit_comprehension(clause);
            }
            for expr in first.ifs.iter().chain(results.iter().copied()) {
                walker.visit_expr(expr);
            }
        });
        self.scopes.leave();
    }
}

/// `with suppress(ImportError):`
fn suppresses_errors(item: &ast::WithItem) -> bool {
    let call = item.context_expr.as_call_expr();
    call.is_some_and(|call| last_name(&call.func) == Some("suppress"))
}

/// `except ImportError: raise`
fn only_raises_again(ExceptHandler::ExceptHandler(handler): &ExceptHandler) -> bool {
    matches!(handler.body.as_slice(), [Stmt::Raise(raise)] if raise.exc.is_none())
}
