//! Finds the names that hold a test of the platform, by the values that they are given.

use rustc_hash::FxHashSet;
use swc_ecma_ast::{
    AssignExpr, BindingIdent, CallExpr, ClassMethod, ClassProp, Decl, Expr, FnDecl, Function, Id,
    IfStmt, Lit, ObjectLit, Pat, Prop, Stmt, TryStmt, TsType, UpdateExpr, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::{Guards, Test, member_place};
use crate::parse::script::syntax::{
    Callable, as_call, bindings, key_name, unwrapped, without_default,
};
use crate::semantic::globals::platform_of;
use crate::semantic::usage::{Access, declaration_of};

pub(super) fn collect(guards: &mut Guards<'_>) {
    let module = &guards.script.module;
    let mut collector = Collector {
        guards,
        unset: FxHashSet::default(),
        declared: FxHashSet::default(),
        assigned: FxHashSet::default(),
        arguments: Vec::new(),
        depends_on_platform: false,
    };

    // A function may use what is declared below it.
    for declaration in module.body.iter().filter_map(declaration_of) {
        match declaration {
            Decl::Fn(function) => collector.function(
                function.ident.to_id(),
                Callable::Function(&function.function),
            ),
            Decl::Var(variables) => variables
                .decls
                .iter()
                .for_each(|variable| collector.variable(variable)),
            _ => {}
        }
    }
    module.visit_with(&mut collector);
    collector.finish();
}

struct Collector<'g, 'a> {
    guards: &'g mut Guards<'a>,
    /// Variables that start as a literal or without a value, as in `let inPage = false`.
    unset: FxHashSet<Id>,
    declared: FxHashSet<Id>,
    /// Variables that may not keep their first value.
    assigned: FxHashSet<Id>,
    /// Each function that is called with a test of the platform, and the position of that argument.
    arguments: Vec<(Id, usize)>,
    /// Whether the platform decides if the current place runs.
    depends_on_platform: bool,
}

impl Collector<'_, '_> {
    fn finish(self) {
        let guards = self.guards;
        for (function, position) in self.arguments {
            if let Some(Some(parameter)) = guards
                .functions
                .get(&function)
                .and_then(|names| names.get(position))
            {
                guards.named.insert(parameter.clone(), Test::Guard);
            }
        }
        guards
            .switched_off
            .retain(|name| !self.assigned.contains(name));
        guards
            .absent
            .retain(|name, _| !self.assigned.contains(name));
    }

    fn variable(&mut self, variable: &VarDeclarator) {
        let value = variable.init.as_deref().map(unwrapped);
        match (&variable.name, value) {
            (Pat::Ident(name), Some(value)) => self.value(name.to_id(), value),
            (Pat::Ident(name), None) => drop(self.unset.insert(name.to_id())),
            (pattern, Some(value)) => self.destructured(pattern, value),
            (_, None) => {}
        }
    }

    fn value(&mut self, name: Id, value: &Expr) {
        if let Some(function) = Callable::of(value) {
            self.function(name, function);
        } else if self.guards.is_global_object(value) {
            self.guards.roots.insert(name);
        } else if let Some(member) = self.guards.absent_member(value) {
            self.guards.absent.insert(name, member);
        } else if let Expr::Object(object) = value {
            self.object(&name, object);
        } else if let Expr::Lit(literal) = value {
            self.literal(name, literal);
        } else {
            self.bind(name, value);
        }
    }

    fn literal(&mut self, name: Id, literal: &Lit) {
        if matches!(literal, Lit::Bool(value) if !value.value) {
            self.guards.switched_off.insert(name.clone());
        }
        self.unset.insert(name);
    }

    fn bind(&mut self, name: Id, value: &Expr) {
        let test = self.test_of(value);
        if test != Test::Unrelated {
            self.guards.named.insert(name, test);
            return;
        }

        let sources = self.sources_of(value);
        if !sources.is_empty() {
            self.guards.sources.insert(name, sources);
        }
    }

    fn function(&mut self, name: Id, function: Callable<'_>) {
        let parameters = function.parameters();
        let names = parameters.iter().map(|parameter| {
            without_default(parameter)
                .as_ident()
                .map(|name| name.to_id())
        });
        self.guards.functions.insert(name.clone(), names.collect());

        for parameter in parameters {
            if let Pat::Assign(default) = parameter
                && let Pat::Ident(parameter) = &*default.left
                && self.test_of(&default.right) != Test::Unrelated
            {
                self.guards.named.insert(parameter.to_id(), Test::Guard);
            }
        }

        if let Some(result) = only_result(function) {
            self.bind(name, result);
        } else if self.result_of(function) != Test::Unrelated {
            self.guards.named.insert(name, Test::Guard);
        }
    }

    /// `const { document } = globalThis`, `const { env } = import.meta` or `const { inPage } = platform`.
    fn destructured(&mut self, pattern: &Pat, value: &Expr) {
        for binding in bindings(pattern) {
            let (name, [Some(key)]) = (binding.name.to_id(), binding.steps.as_slice()) else {
                continue;
            };
            let place = (value.as_ident().map(|object| object.to_id()), key.clone());
            let is_absent_global =
                self.guards.is_global_object(value) && platform_of(key).is_some();

            if let Some(member) = self.guards.absent_member_of(value, key.clone())
                && binding.default.is_none()
            {
                self.guards.absent.insert(name, member);
            } else if is_absent_global || self.guards.members.contains(&place) {
                self.guards.named.insert(name, Test::Guard);
            } else {
                let sources: Vec<Access> = self
                    .sources_of(value)
                    .iter()
                    .map(|source| source.then(&binding.steps))
                    .collect();
                if !sources.is_empty() {
                    self.guards.sources.insert(name, sources);
                }
            }
        }
    }

    fn object(&mut self, name: &Id, object: &ObjectLit) {
        for property in object
            .props
            .iter()
            .filter_map(|property| property.as_prop())
        {
            let (key, test) = match &**property {
                Prop::KeyValue(pair) => (key_name(&pair.key), self.test_of(&pair.value)),
                Prop::Method(method) => (
                    key_name(&method.key),
                    self.result_of(Callable::Function(&method.function)),
                ),
                Prop::Shorthand(value) => {
                    (Some(value.sym.clone()), self.test_of(&value.clone().into()))
                }
                _ => continue,
            };
            if let Some(key) = key
                && test != Test::Unrelated
            {
                self.guards.members.insert((Some(name.clone()), key));
            }
        }
    }

    fn sources_of(&self, value: &Expr) -> Vec<Access> {
        // What `parse(text)` gives depends on the text, even if `parse` also looks at the platform.
        let has_arguments = |(operand, _): &(&Expr, _)| {
            as_call(operand).is_some_and(|(_, given)| !given.is_empty())
        };
        if super::operands(value, None).iter().any(has_arguments) {
            return Vec::new();
        }
        self.guards
            .open_questions(value, None)
            .into_iter()
            .map(|question| question.access)
            .collect()
    }

    /// What a value is in a Worker. A function counts as what it returns, whether it is called at once or later.
    fn test_of(&self, value: &Expr) -> Test {
        let callee = as_call(value).map_or(value, |(callee, _)| callee);
        match Callable::of(callee) {
            Some(function) => self.result_of(function),
            None => self.guards.test(value),
        }
    }

    fn result_of(&self, function: Callable<'_>) -> Test {
        if let Some(result) = only_result(function) {
            return self.guards.test(result);
        }

        // `try { return !!localStorage; } catch { return false; }`
        let answers =
            |result: &&Expr| result.is_lit() || self.guards.test(result) != Test::Unrelated;
        let is_probe = function.parameters().is_empty()
            && function.results().iter().any(answers)
            && self.mentions_platform(function.statements());
        if is_probe {
            Test::Guard
        } else {
            Test::Unrelated
        }
    }

    fn mentions_platform(&self, statements: &[Stmt]) -> bool {
        let mut search = PlatformSearch {
            guards: self.guards,
            is_found: false,
        };
        statements.visit_with(&mut search);
        search.is_found
    }

    fn within(&mut self, depends_on_platform: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.depends_on_platform;
        self.depends_on_platform |= depends_on_platform;
        walk(self);
        self.depends_on_platform = outer;
    }
}

impl Visit for Collector<'_, '_> {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        self.variable(variable);
        variable.init.visit_with(self);

        // `var` may declare one name twice.
        if let Pat::Ident(name) = &variable.name
            && !self.declared.insert(name.to_id())
        {
            self.assigned.insert(name.to_id());
        }
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.function(
            function.ident.to_id(),
            Callable::Function(&function.function),
        );
        function.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        assignment.visit_children_with(self);
        let Some(target) = assignment.left.as_simple() else {
            return;
        };
        let target: Box<Expr> = target.clone().into();
        let is_test = self.test_of(&assignment.right) != Test::Unrelated;

        if let Some(name) = unwrapped(&target).as_ident().map(|name| name.to_id()) {
            self.assigned.insert(name.clone());

            // `if (typeof window !== 'undefined') inPage = true;`
            if is_test || self.depends_on_platform && self.unset.contains(&name) {
                self.guards.named.insert(name, Test::Guard);
            } else if self.unset.contains(&name) {
                self.bind(name, &assignment.right);
            }
        } else if is_test {
            self.guards.members.extend(member_place(&target));
        }
    }

    /// Declarations are not walked into, so each name here is a parameter or the target of an assignment.
    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.assigned.insert(name.to_id());
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        self.assigned
            .extend(update.arg.as_ident().map(|name| name.to_id()));
        update.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let Some(callee) = call.callee.as_expr().and_then(|callee| callee.as_ident()) else {
            return;
        };

        for (position, argument) in call.args.iter().enumerate() {
            if self.guards.test(&argument.expr) != Test::Unrelated {
                self.arguments.push((callee.to_id(), position));
            }
        }
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        if field
            .value
            .as_deref()
            .is_some_and(|value| self.test_of(value) != Test::Unrelated)
        {
            self.guards
                .members
                .extend(key_name(&field.key).map(|key| (None, key)));
        }
        field.visit_children_with(self);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        if self.result_of(Callable::Function(&method.function)) != Test::Unrelated {
            self.guards
                .members
                .extend(key_name(&method.key).map(|key| (None, key)));
        }
        method.visit_children_with(self);
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        let is_guard = self.guards.test(&branch.test) != Test::Unrelated;
        self.within(is_guard, |collector| branch.visit_children_with(collector));
    }

    fn visit_try_stmt(&mut self, attempt: &TryStmt) {
        let is_probe = attempt.handler.is_some() && self.mentions_platform(&attempt.block.stmts);
        self.within(is_probe, |collector| attempt.visit_children_with(collector));
    }

    fn visit_ts_type(&mut self, _: &TsType) {}
}

/// What a function returns, if it does nothing else.
fn only_result(function: Callable<'_>) -> Option<&Expr> {
    if function.statements().len() > 1 {
        return None;
    }
    match function.results().as_slice() {
        [result] => Some(result),
        _ => None,
    }
}

/// Looks for something that a Worker lacks, but not inside further functions.
struct PlatformSearch<'g, 'a> {
    guards: &'g Guards<'a>,
    is_found: bool,
}

impl Visit for PlatformSearch<'_, '_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_import = expr.as_call().is_some_and(|call| call.callee.is_import());
        self.is_found |=
            is_import || self.guards.is_absent_global(expr) || self.guards.is_absent(expr);
        if !self.is_found && Callable::of(expr).is_none() {
            expr.visit_children_with(self);
        }
    }

    fn visit_function(&mut self, _: &Function) {}

    fn visit_ts_type(&mut self, _: &TsType) {}
}
