//! Finds a script's flags and aliases, from the values that its names are given.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{
    AssignExpr, BindingIdent, CallExpr, ClassMethod, ClassProp, Decl, Expr, FnDecl, Function, Id,
    IfStmt, Lit, ObjectLit, Pat, Prop, PropName, TryStmt, TsType, UpdateExpr, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::probes::sole_result;
use super::{Guards, Member, Outcome, operands};
use crate::parse::script::syntax::{
    Binding, Callable, as_call, bindings, declaration_of, key_name, unwrapped, without_default,
};
use crate::semantic::globals::platform_of;
use crate::semantic::usage::Access;

pub(super) fn collect_flags(guards: &mut Guards<'_>) {
    let module = &guards.script.module;
    let mut collector = Collector {
        guards,
        placeholders: FxHashSet::default(),
        declared: FxHashSet::default(),
        reassigned: FxHashSet::default(),
        test_arguments: Vec::new(),
        is_in_platform_branch: false,
    };

    // The top level comes first, because a function may use a flag that is declared below it.
    for declaration in module.body.iter().filter_map(declaration_of) {
        match declaration {
            Decl::Fn(function) => collector.add_function_declaration(function),
            Decl::Var(variables) => {
                for variable in &variables.decls {
                    collector.add_variable(variable);
                }
            }
            _ => {}
        }
    }

    module.visit_with(&mut collector);
    collector.finish();
}

struct Collector<'g, 'a> {
    guards: &'g mut Guards<'a>,
    /// Variables that start as a literal or without a value, like `let inPage = false`, and may become flags later.
    placeholders: FxHashSet<Id>,
    declared: FxHashSet<Id>,
    /// Variables that may not keep their first value.
    reassigned: FxHashSet<Id>,
    /// Each function that is called with a platform test, and the position of that argument.
    test_arguments: Vec<(Id, usize)>,
    /// Whether the platform decides if the code being visited runs.
    is_in_platform_branch: bool,
}

impl Collector<'_, '_> {
    /// Applies what is only known once the whole script has been seen.
    fn finish(self) {
        let guards = self.guards;

        for (function, position) in self.test_arguments {
            if let Some(parameters) = guards.parameters.get(&function)
                && let Some(Some(parameter)) = parameters.get(position)
            {
                guards
                    .flags
                    .insert(parameter.clone(), Outcome::PlatformDependent);
            }
        }

        let keeps_its_value = |name: &Id| !self.reassigned.contains(name);
        guards.always_false.retain(keeps_its_value);
        guards
            .absent_member_aliases
            .retain(|name, _| keeps_its_value(name));
    }

    fn add_variable(&mut self, variable: &VarDeclarator) {
        match (&variable.name, variable.init.as_deref().map(unwrapped)) {
            (Pat::Ident(name), Some(value)) => self.add_initialized(name.to_id(), value),
            (Pat::Ident(name), None) => {
                self.placeholders.insert(name.to_id());
            }
            (pattern, Some(value)) => {
                for binding in bindings(pattern) {
                    self.add_destructured(&binding, value);
                }
            }
            (_, None) => {}
        }
    }

    /// Adds `const name = value`.
    fn add_initialized(&mut self, name: Id, value: &Expr) {
        if let Some(function) = Callable::of(value) {
            self.add_function(name, function);
        } else if self.guards.is_global_object(value) {
            self.guards.global_object_aliases.insert(name);
        } else if let Some(member) = self.guards.absent_member(value) {
            self.guards.absent_member_aliases.insert(name, member);
        } else if let Expr::Object(object) = value {
            self.add_object(&name, object);
        } else if let Expr::Lit(literal) = value {
            if matches!(literal, Lit::Bool(boolean) if !boolean.value) {
                self.guards.always_false.insert(name.clone());
            }
            self.placeholders.insert(name);
        } else {
            self.add_computed(name, value);
        }
    }

    /// Adds a name that is a flag if `value` is a platform test, and may otherwise derive from an imported flag.
    fn add_computed(&mut self, name: Id, value: &Expr) {
        let outcome = self.guards.evaluate_initializer(value);
        if outcome.is_platform_test() {
            self.guards.flags.insert(name, outcome);
        } else {
            self.add_derived(name, self.sources_of(value));
        }
    }

    /// Adds one name of `const { document } = globalThis`, `const { env } = import.meta` or `const { inPage } = flags`.
    fn add_destructured(&mut self, binding: &Binding<'_>, object: &Expr) {
        let [Some(key)] = binding.steps.as_slice() else {
            return;
        };
        let name = binding.name.to_id();
        let is_absent_global = self.guards.is_global_object(object) && platform_of(key).is_some();

        if binding.default.is_none()
            && let Some(member) = self.guards.absent_member_of(object, key.clone())
        {
            self.guards.absent_member_aliases.insert(name, member);
        } else if is_absent_global || self.is_member_flag(object, key) {
            self.mark_as_flag(name);
        } else {
            let sources = self.sources_of(object);
            let members = sources.iter().map(|source| source.then(&binding.steps));
            self.add_derived(name, members.collect());
        }
    }

    /// Any object that is not a plain name is taken for `this`.
    fn is_member_flag(&self, object: &Expr, key: &Atom) -> bool {
        let member = match object {
            Expr::Ident(name) => Member::OfVariable(name.to_id(), key.clone()),
            _ => Member::OfThis(key.clone()),
        };
        self.guards.member_flags.contains(&member)
    }

    fn add_function_declaration(&mut self, declaration: &FnDecl) {
        self.add_function(
            declaration.ident.to_id(),
            Callable::Function(&declaration.function),
        );
    }

    fn add_function(&mut self, name: Id, function: Callable<'_>) {
        let parameters = function.parameters();
        let parameter_names = parameters
            .iter()
            .map(|parameter| Some(without_default(parameter).as_ident()?.to_id()))
            .collect();
        self.guards.parameters.insert(name.clone(), parameter_names);

        // `function log(inPage = typeof window !== 'undefined') { … }`
        for parameter in parameters {
            if let Pat::Assign(with_default) = parameter
                && let Pat::Ident(parameter_name) = &*with_default.left
                && self.holds_platform_test(&with_default.right)
            {
                self.mark_as_flag(parameter_name.to_id());
            }
        }

        if let Some(result) = sole_result(function) {
            self.add_computed(name, result);
        } else if self.guards.evaluate_result(function).is_platform_test() {
            self.mark_as_flag(name);
        }
    }

    /// Adds the flags among the properties of `const name = { … }`.
    fn add_object(&mut self, name: &Id, object: &ObjectLit) {
        for property in object
            .props
            .iter()
            .filter_map(|property| property.as_prop())
        {
            if let Some(key) = self.key_of_flag(property) {
                self.guards
                    .member_flags
                    .insert(Member::OfVariable(name.clone(), key));
            }
        }
    }

    /// The key of a property that holds a platform test.
    fn key_of_flag(&self, property: &Prop) -> Option<Atom> {
        match property {
            Prop::KeyValue(pair) if self.holds_platform_test(&pair.value) => key_name(&pair.key),
            Prop::Method(method) if self.returns_platform_test(&method.function) => {
                key_name(&method.key)
            }
            Prop::Shorthand(name) if self.holds_platform_test(&name.clone().into()) => {
                Some(name.sym.clone())
            }
            _ => None,
        }
    }

    /// Adds `name = value`.
    fn add_assignment(&mut self, name: Id, value: &Expr) {
        self.reassigned.insert(name.clone());
        let is_placeholder = self.placeholders.contains(&name);

        // `if (typeof window !== 'undefined') inPage = true;`
        let is_set_by_platform = is_placeholder && self.is_in_platform_branch;
        if is_set_by_platform || self.holds_platform_test(value) {
            self.mark_as_flag(name);
        } else if is_placeholder {
            self.add_derived(name, self.sources_of(value));
        }
    }

    fn add_derived(&mut self, name: Id, sources: Vec<Access>) {
        if !sources.is_empty() {
            self.guards.derived_from.insert(name, sources);
        }
    }

    /// The top-level names that decide `value`.
    fn sources_of(&self, value: &Expr) -> Vec<Access> {
        // The result of `parse(text)` depends on the text, even if `parse` also looks at the platform.
        let passes_arguments = operands(value, None)
            .iter()
            .filter_map(|operand| as_call(operand.expr))
            .any(|(_, arguments)| !arguments.is_empty());
        if passes_arguments {
            return Vec::new();
        }

        let conditions = self.guards.undecided_conditions(value, None);
        conditions
            .into_iter()
            .map(|condition| condition.access)
            .collect()
    }

    fn mark_as_flag(&mut self, name: Id) {
        self.guards.flags.insert(name, Outcome::PlatformDependent);
    }

    fn mark_class_member_as_flag(&mut self, key: &PropName) {
        if let Some(key) = key_name(key) {
            self.guards.member_flags.insert(Member::OfThis(key));
        }
    }

    fn holds_platform_test(&self, value: &Expr) -> bool {
        self.guards.evaluate_initializer(value).is_platform_test()
    }

    fn returns_platform_test(&self, function: &Function) -> bool {
        self.guards
            .evaluate_result(Callable::Function(function))
            .is_platform_test()
    }

    fn visit_platform_branches(&mut self, statement: &impl VisitWith<Self>) {
        let outer = std::mem::replace(&mut self.is_in_platform_branch, true);
        statement.visit_children_with(self);
        self.is_in_platform_branch = outer;
    }
}

impl Visit for Collector<'_, '_> {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        self.add_variable(variable);
        variable.init.visit_with(self);

        // `var` may declare one name twice.
        if let Pat::Ident(name) = &variable.name
            && !self.declared.insert(name.to_id())
        {
            self.reassigned.insert(name.to_id());
        }
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.add_function_declaration(function);
        function.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        assignment.visit_children_with(self);
        let Some(target) = assignment.left.as_simple() else {
            return;
        };

        let target: Box<Expr> = target.clone().into();
        if let Expr::Ident(name) = unwrapped(&target) {
            self.add_assignment(name.to_id(), &assignment.right);
        } else if let Some(member) = Member::of(&target)
            && self.holds_platform_test(&assignment.right)
        {
            self.guards.member_flags.insert(member);
        }
    }

    /// The patterns of declarations are not visited, so this is a parameter or the target of an assignment.
    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.reassigned.insert(name.to_id());
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        if let Some(name) = update.arg.as_ident() {
            self.reassigned.insert(name.to_id());
        }
        update.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let Some(callee) = call.callee.as_expr().and_then(|callee| callee.as_ident()) else {
            return;
        };

        for (position, argument) in call.args.iter().enumerate() {
            if self.guards.evaluate(&argument.expr).is_platform_test() {
                self.test_arguments.push((callee.to_id(), position));
            }
        }
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        if let Some(value) = &field.value
            && self.holds_platform_test(value)
        {
            self.mark_class_member_as_flag(&field.key);
        }
        field.visit_children_with(self);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        if self.returns_platform_test(&method.function) {
            self.mark_class_member_as_flag(&method.key);
        }
        method.visit_children_with(self);
    }

    fn visit_if_stmt(&mut self, statement: &IfStmt) {
        if self.guards.evaluate(&statement.test).is_platform_test() {
            self.visit_platform_branches(statement);
        } else {
            statement.visit_children_with(self);
        }
    }

    /// `try { window.name; inPage = true; } catch {}` branches on the platform too.
    fn visit_try_stmt(&mut self, statement: &TryStmt) {
        if statement.handler.is_some() && self.guards.may_fail_in_worker(&statement.block.stmts) {
            self.visit_platform_branches(statement);
        } else {
            statement.visit_children_with(self);
        }
    }

    fn visit_ts_type(&mut self, _: &TsType) {}
}
