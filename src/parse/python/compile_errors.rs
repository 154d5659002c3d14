//! What parses but does not compile, such as a `return` outside a function.
//!
//! Ruff's checker finds these. It asks where each node stands, which this file tracks.

use std::cell::OnceCell;
use std::mem;

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, Parameters, PythonVersion, Stmt};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
    SemanticSyntaxErrorKind,
};
use ruff_text_size::TextRange;
use rustc_hash::FxHashMap;

use super::span_of;
use super::syntax::comprehension_parts;
use crate::parse::SyntaxError;

pub fn check(body: &[Stmt], text: &str) -> Result<(), SyntaxError> {
    let mut walker = Walker {
        checker: SemanticSyntaxChecker::new(),
        position: Position {
            text,
            scope: Scope::default(),
            first_error: OnceCell::new(),
        },
    };
    walker.visit_body(body);

    match walker.position.first_error.into_inner() {
        Some(error) => Err(SyntaxError::new(span_of(&error.range), error.to_string())),
        None => Ok(()),
    }
}

struct Walker<'a> {
    checker: SemanticSyntaxChecker,
    position: Position<'a>,
}

struct Position<'a> {
    text: &'a str,
    scope: Scope<'a>,
    first_error: OnceCell<SemanticSyntaxError>,
}

#[derive(Default)]
struct Scope<'a> {
    kind: ScopeKind,
    /// Whether `await` is allowed.
    is_async: bool,
    is_in_loop: bool,
    parameters: Option<&'a Parameters>,
    globals: Globals<'a>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ScopeKind {
    #[default]
    Module,
    Class,
    Function,
    Comprehension,
    Generator,
}

impl<'a> Walker<'a> {
    fn inside(&mut self, scope: Scope<'a>, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.position.scope, scope);
        walk(self);
        self.position.scope = outer;
    }

    fn visit_loop(&mut self, body: &'a [Stmt], orelse: &'a [Stmt]) {
        let was_in_loop = mem::replace(&mut self.position.scope.is_in_loop, true);
        self.visit_body(body);
        self.position.scope.is_in_loop = was_in_loop;
        self.visit_body(orelse);
    }

    /// Only what the first `for` goes through belongs to the scope around it.
    fn visit_clauses(
        &mut self,
        kind: ScopeKind,
        results: &[&'a Expr],
        clauses: &'a [Comprehension],
    ) {
        let Some((first, others)) = clauses.split_first() else {
            return;
        };
        self.visit_expr(&first.iter);

        let scope = Scope {
            kind,
            is_async: kind == ScopeKind::Generator || self.position.scope.is_async,
            ..Scope::default()
        };
        self.inside(scope, |walker| {
            for clause in others {
                walker.visit_comprehension(clause);
            }
            for expr in first.ifs.iter().chain(results.iter().copied()) {
                walker.visit_expr(expr);
            }
        });
    }
}

impl<'a> Visitor<'a> for Walker<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.checker.visit_stmt(statement, &self.position);

        match statement {
            Stmt::FunctionDef(function) => {
                let mut globals = Globals::default();
                globals.visit_body(&function.body);

                let scope = Scope {
                    kind: ScopeKind::Function,
                    is_async: function.is_async,
                    is_in_loop: false,
                    parameters: Some(&function.parameters),
                    globals,
                };
                self.inside(scope, |walker| walker.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                let scope = Scope {
                    kind: ScopeKind::Class,
                    ..Scope::default()
                };
                self.inside(scope, |walker| walker.visit_body(&class.body));
            }
            Stmt::For(for_loop) => {
                self.visit_expr(&for_loop.target);
                self.visit_expr(&for_loop.iter);
                self.visit_loop(&for_loop.body, &for_loop.orelse);
            }
            Stmt::While(while_loop) => {
                self.visit_expr(&while_loop.test);
                self.visit_loop(&while_loop.body, &while_loop.orelse);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.checker.visit_expr(expr, &self.position);

        if let Expr::Lambda(lambda) = expr {
            let scope = Scope {
                kind: ScopeKind::Function,
                ..Scope::default()
            };
            self.inside(scope, |walker| walker.visit_expr(&lambda.body));
        } else if let Some((results, clauses)) = comprehension_parts(expr) {
            let kind = if expr.is_generator_expr() {
                ScopeKind::Generator
            } else {
                ScopeKind::Comprehension
            };
            self.visit_clauses(kind, &results, clauses);
        } else {
            visitor::walk_expr(self, expr);
        }
    }
}

/// The first `global` statement for each name in one function.
#[derive(Default)]
struct Globals<'a>(FxHashMap<&'a str, TextRange>);

impl<'a> StatementVisitor<'a> for Globals<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Global(global) => {
                for name in &global.names {
                    self.0.entry(name).or_insert(name.range);
                }
            }
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}

impl SemanticSyntaxContext for Position<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        // Whether `yield` or `:=` may stand in an annotation depends on the version.
        if !matches!(error.kind, SemanticSyntaxErrorKind::InvalidExpression(..)) {
            self.first_error.get_or_init(|| error);
        }
    }

    fn source(&self) -> &str {
        self.text
    }

    fn python_version(&self) -> PythonVersion {
        PythonVersion::latest()
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scope.globals.0.get(name).copied()
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        let parameters = self.scope.parameters;
        parameters.is_some_and(|parameters| parameters.includes(name))
    }

    fn in_module_scope(&self) -> bool {
        self.scope.kind == ScopeKind::Module
    }

    fn in_function_scope(&self) -> bool {
        self.scope.kind == ScopeKind::Function
    }

    fn in_generator_context(&self) -> bool {
        self.scope.kind == ScopeKind::Generator
    }

    fn in_async_context(&self) -> bool {
        self.scope.is_async
    }

    fn in_await_allowed_context(&self) -> bool {
        self.scope.is_async || self.in_function_scope()
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_loop_context(&self) -> bool {
        self.scope.is_in_loop
    }

    // The rest is not tracked. Each answer is the one that leads to no error.

    fn has_nonlocal_binding(&self, _name: &str) -> bool {
        true
    }

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_class_body_comprehension(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }
}
