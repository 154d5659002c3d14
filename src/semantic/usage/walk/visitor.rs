//! What the walk does at each kind of statement, declaration and class member.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{
    ArrowExpr, AssignExpr, AssignTarget, AutoAccessor, Class, ClassMember, Decorator, Expr, FnDecl,
    ForHead, ForOfStmt, Function, IfStmt, MethodKind, NewExpr, Pat, Prop, SimpleAssignTarget, Stmt,
    SwitchStmt, TryStmt, TsEnumDecl, TsExprWithTypeArgs, TsInterfaceDecl, TsType, UsingDecl,
    VarDecl, VarDeclarator, WhileStmt,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::Walker;
use super::aliases::{AliasKind, without_fallback};
use super::control_flow::{early_exit, recovers};
use crate::parse::script::span_of;
use crate::parse::script::syntax::{Callable, bindings, bound_names};
use crate::semantic::usage::{Access, MethodOwner};

impl Visit for Walker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.walk_expression(expr);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.note_dereferenced(&new.callee);
        self.record_address(
            span_of(new),
            &new.callee,
            new.args.as_deref().unwrap_or_default(),
        );
        new.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let span = span_of(assignment);

        match &assignment.left {
            AssignTarget::Simple(target) => {
                let target_expr: Box<Expr> = target.clone().into();
                self.record_write_to(&target_expr, span);
                target_expr.visit_with(self);

                if let SimpleAssignTarget::Ident(name) = target
                    && let Some(value) = Access::of(&assignment.right)
                {
                    self.record_aliases(&Pat::Ident(name.clone()), &value, AliasKind::Assignment);
                }
            }
            AssignTarget::Pat(pattern) => {
                pattern.visit_with(self);
                for name in bound_names(&pattern.clone().into()) {
                    self.record_write(Access::of_name(name), span);
                }
            }
        }
        assignment.right.visit_with(self);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            // The `a.b` of `[a.b] = list`.
            Pat::Expr(target) => self.record_write_to(target, span_of(target)),
            Pat::Object(_) => {
                for binding in bindings(pattern) {
                    if let Some(Some(key)) = binding.steps.into_iter().next() {
                        self.usage.keys.insert(key);
                    }
                }
            }
            _ => {}
        }
        pattern.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(name) => self.record_read(Access::of_name(name), span_of(name)),
            Prop::Method(method) => self.walk_method(&method.key, MethodOwner::Object, property),
            Prop::KeyValue(pair) if Callable::of(&pair.value).is_some() => {
                self.walk_method(&pair.key, MethodOwner::Object, property);
            }
            Prop::Getter(_) | Prop::Setter(_) => {
                self.with_this_bound(|walker| property.visit_children_with(walker));
            }
            _ => property.visit_children_with(self),
        }
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        self.note_constants(variables);
        variables.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, using: &UsingDecl) {
        if using.is_await {
            self.note_await();
        }
        using.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let Some(initializer) = &variable.init else {
            variable.visit_children_with(self);
            return;
        };

        if variable.name.is_ident() {
            // `const env = import.meta.env` cannot fail. The uses of `env` are judged instead.
            self.note_tested(initializer);
        } else {
            self.note_dereferenced(initializer);
        }

        let value = without_fallback(initializer);
        if let Some(access) = Access::of(value) {
            self.record_aliases(&variable.name, &access, AliasKind::Declaration);
        }

        if let Pat::Ident(name) = &variable.name
            && Callable::of(value).is_some()
            && self.is_stringified_inner_function(name)
        {
            self.guarded(|walker| variable.visit_children_with(walker));
        } else {
            variable.visit_children_with(self);
        }
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        if self.is_stringified_inner_function(&declaration.ident) {
            self.guarded(|walker| declaration.function.visit_with(walker));
        } else {
            declaration.function.visit_with(self);
        }
    }

    fn visit_function(&mut self, function: &Function) {
        self.with_this_bound(|walker| {
            walker.in_function(|walker| function.visit_children_with(walker));
        });
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.in_function(|walker| arrow.visit_children_with(walker));
    }

    fn visit_class(&mut self, class: &Class) {
        class.decorators.visit_with(self);
        class.super_class.visit_with(self);
        self.with_this_bound(|walker| class.body.visit_with(walker));
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        match member {
            ClassMember::ClassProp(field) if field.declare => {}
            // These two run when the class is defined.
            ClassMember::ClassProp(field) if field.is_static => member.visit_children_with(self),
            ClassMember::StaticBlock(_) => member.visit_children_with(self),
            ClassMember::Method(method) if method.kind == MethodKind::Method => {
                self.walk_method(&method.key, MethodOwner::Class, member);
            }
            _ => self.in_function(|walker| member.visit_children_with(walker)),
        }
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.usage
            .proposals
            .push((span_of(decorator), "decorators"));
        decorator.visit_children_with(self);
    }

    fn visit_auto_accessor(&mut self, field: &AutoAccessor) {
        if !field.is_abstract {
            self.usage
                .proposals
                .push((span_of(field), "`accessor` fields"));
        }
        field.visit_children_with(self);
    }

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        self.with_nested_context(|walker| {
            for statement in statements {
                statement.visit_with(walker);

                // After `if (test) return;`, the rest of the block runs only if `test` is false.
                if let Some(exit) = early_exit(statement) {
                    walker.assume(exit.condition, !exit.exits_when);
                }
            }
        });
    }

    fn visit_if_stmt(&mut self, statement: &IfStmt) {
        self.note_tested(&statement.test);
        statement.test.visit_with(self);
        self.walk_branch(&statement.test, true, &statement.cons);
        self.walk_branch(&statement.test, false, &statement.alt);
    }

    fn visit_while_stmt(&mut self, statement: &WhileStmt) {
        statement.test.visit_with(self);
        self.walk_branch(&statement.test, true, &statement.body);
    }

    fn visit_switch_stmt(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        if self.guards.is_typeof_absent(&switch.discriminant) {
            self.guarded(|walker| switch.cases.visit_with(walker));
        } else {
            switch.cases.visit_with(self);
        }
    }

    fn visit_try_stmt(&mut self, statement: &TryStmt) {
        self.with_nested_context(|walker| {
            walker.context.is_caught |= statement.handler.as_ref().is_some_and(recovers);
            statement.block.visit_with(walker);
        });
        statement.handler.visit_with(self);
        statement.finalizer.visit_with(self);
    }

    fn visit_for_of_stmt(&mut self, statement: &ForOfStmt) {
        if statement.is_await {
            self.note_await();
        }
        if let ForHead::VarDecl(variables) = &statement.left {
            for variable in &variables.decls {
                self.record_element_aliases(&variable.name, &statement.right);
            }
        }
        statement.visit_children_with(self);
    }

    /// `for (item of list)` declares nothing, so `item` must exist already.
    fn visit_for_head(&mut self, head: &ForHead) {
        if let Some(name) = head.as_pat().and_then(|pattern| pattern.as_ident()) {
            self.record_read(Access::of_name(name), span_of(&name.id));
        }
        head.visit_children_with(self);
    }

    /// swc takes the second `A` of `enum E { A, B = A }` for a global.
    /// Such reads are marked as guarded, so that no rule reports them.
    fn visit_ts_enum_decl(&mut self, enumeration: &TsEnumDecl) {
        let members: FxHashSet<&Atom> = enumeration
            .members
            .iter()
            .filter_map(|member| Some(&member.id.as_ident()?.sym))
            .collect();

        let first_read = self.usage.reads.len();
        enumeration.visit_children_with(self);

        for read in &mut self.usage.reads[first_read..] {
            let name = &read.access.root;
            // A bare name may also be a member of another block of the same enum.
            let may_be_member = members.contains(&name.sym) || read.access.steps.is_empty();
            if may_be_member && self.script.is_global(name) {
                read.context.is_guarded = true;
            }
        }
    }

    // Types are gone when the script runs.

    fn visit_ts_expr_with_type_args(&mut self, _: &TsExprWithTypeArgs) {}

    fn visit_ts_type(&mut self, _: &TsType) {}

    fn visit_ts_interface_decl(&mut self, _: &TsInterfaceDecl) {}
}
