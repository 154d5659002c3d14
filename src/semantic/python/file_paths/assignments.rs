//! The expressions that may give a name its value. Conditions are not looked at.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashMap;

use crate::base::text::Span;
use crate::parse::python::span_of;
use crate::parse::python::syntax::last_name;

/// No real path has more sources than this, and each use of a name looks at all of them.
const MOST_SOURCES: usize = 64;

#[derive(Default)]
pub struct Assignments<'a> {
    variables: FxHashMap<&'a str, Vec<Assignment<'a>>>,
    /// `self.path = …`, by the name of the attribute.
    attributes: FxHashMap<&'a str, Vec<&'a Expr>>,
    /// What each function returns, by its name.
    results: FxHashMap<&'a str, Vec<&'a Expr>>,
    calls: FxHashMap<&'a str, Vec<&'a ast::Arguments>>,
    /// The function that the walk is in.
    function: Option<&'a ast::StmtFunctionDef>,
}

struct Assignment<'a> {
    /// The code that sees it. `None` for the whole file.
    scope: Option<Span>,
    source: Source<'a>,
}

enum Source<'a> {
    Value(&'a Expr),
    /// A parameter of this function.
    Parameter(&'a ast::StmtFunctionDef),
}

impl<'a> Assignments<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let mut assignments = Self::default();
        assignments.visit_body(body);
        assignments
    }

    /// For a name or an attribute.
    pub fn values_of(&self, expr: &Expr) -> Vec<&'a Expr> {
        match expr {
            Expr::Name(name) => self.values_of_variable(&name.id, span_of(name).start),
            Expr::Attribute(attribute) => listed(&self.attributes, &attribute.attr),
            _ => Vec::new(),
        }
    }

    pub fn results_of(&self, function: &str) -> Vec<&'a Expr> {
        listed(&self.results, function)
    }

    fn values_of_variable(&self, name: &str, offset: usize) -> Vec<&'a Expr> {
        let all = self.variables.get(name).map_or(&[][..], Vec::as_slice);
        let innermost = all
            .iter()
            .filter_map(|assignment| assignment.scope)
            .filter(|scope| scope.contains(offset))
            .max_by_key(|scope| scope.start);

        let mut values = Vec::new();
        for assignment in all.iter().filter(|other| other.scope == innermost) {
            match assignment.source {
                Source::Value(value) => values.push(value),
                Source::Parameter(function) => values.extend(self.arguments_for(function, name)),
            }
        }
        values
    }

    /// The default of a parameter, and what each call passes for it.
    fn arguments_for(&self, function: &'a ast::StmtFunctionDef, name: &str) -> Vec<&'a Expr> {
        let parameters = &function.parameters;
        let is_method = parameters.index("self") == Some(0);
        let position = parameters.index(name).unwrap_or(usize::MAX);
        let position = position.saturating_sub(usize::from(is_method));

        let default = parameters.find(name).and_then(|found| found.default());
        let passed = listed(&self.calls, &function.name)
            .into_iter()
            .filter_map(|call| call.find_argument_value(name, position));
        default.into_iter().chain(passed).collect()
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr, scope: Option<Span>) {
        match target {
            Expr::Name(name) => {
                let source = Source::Value(value);
                add(&mut self.variables, &name.id, Assignment { scope, source });
            }
            Expr::Attribute(attribute) => add(&mut self.attributes, &attribute.attr, value),
            _ => {}
        }
    }

    fn visit_function(&mut self, function: &'a ast::StmtFunctionDef) {
        for parameter in &function.parameters {
            let assignment = Assignment {
                scope: Some(span_of(function)),
                source: Source::Parameter(function),
            };
            add(&mut self.variables, parameter.name(), assignment);
        }

        let outer = self.function.replace(function);
        self.visit_body(&function.body);
        self.function = outer;
    }
}

impl<'a> Visitor<'a> for Assignments<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let scope = self.function.map(span_of);

        match statement {
            Stmt::FunctionDef(function) => return self.visit_function(function),
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.assign(target, &assign.value, scope);
                }
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.assign(&assign.target, value, scope);
                }
            }
            // A name such as `f` serves many files, so each counts only in its own block.
            Stmt::With(with) => {
                for item in &with.items {
                    if let Some(target) = &item.optional_vars {
                        self.assign(target, &item.context_expr, Some(span_of(with)));
                    }
                }
            }
            Stmt::For(each) => self.assign(&each.target, &each.iter, Some(span_of(each))),
            Stmt::Return(result) => {
                if let (Some(function), Some(value)) = (self.function, &result.value) {
                    add(&mut self.results, &function.name, &**value);
                }
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Call(call) = expr
            && let Some(function) = last_name(&call.func)
        {
            add(&mut self.calls, function, &call.arguments);
        }
        visitor::walk_expr(self, expr);
    }
}

fn add<'a, T>(lists: &mut FxHashMap<&'a str, Vec<T>>, name: &'a str, item: T) {
    let list = lists.entry(name).or_default();
    if list.len() < MOST_SOURCES {
        list.push(item);
    }
}

fn listed<T: Clone>(lists: &FxHashMap<&str, Vec<T>>, name: &str) -> Vec<T> {
    lists.get(name).cloned().unwrap_or_default()
}
