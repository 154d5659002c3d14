//! The one walk of a script's tree that records its usage.

mod absent;
mod addresses;
mod context;
mod page_code;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{
    ArrowExpr, AssignExpr, AssignTarget, AutoAccessor, BinaryOp, Callee, Class, ClassDecl,
    ClassMember, ClassProp, Decl, Decorator, DefaultDecl, Expr, ExprOrSpread, FnDecl, ForHead,
    ForOfStmt, Function, Id, IfStmt, MethodKind, MethodProp, ModuleDecl, ModuleItem, NewExpr, Pat,
    Prop, SimpleAssignTarget, Stmt, SwitchStmt, TryStmt, TsEnumDecl, TsExprWithTypeArgs,
    TsInterfaceDecl, TsType, UnaryOp, UsingDecl, VarDecl, VarDeclarator, WhileStmt,
};
use swc_ecma_visit::{Visit, VisitWith};

use self::addresses::KnownText;
use super::{Access, Alias, Call, Context, FILE_READERS, Usage, Use, declaration_of};
use crate::base::text::Span;
use crate::parse::script::syntax::{
    Callable, as_call, as_member, as_named_member, bindings, key_name, literal_text, member_name,
    unwrapped,
};
use crate::parse::script::{Script, span_of};
use crate::semantic::guards::{Guards, early_exit};

impl Usage {
    pub fn of(script: &Script) -> Self {
        let mut walker = Walker {
            script,
            usage: Self::default(),
            guards: Guards::of(script),
            context: Context::default(),
            declaration: None,
            depth: 0,
            binds_this: false,
            tests_this: false,
            made_text: OnceCell::new(),
            texts: FxHashMap::default(),
            tested: FxHashSet::default(),
        };

        // A function may use a constant that is declared below it.
        for variables in script
            .module
            .body
            .iter()
            .filter_map(declaration_of)
            .filter_map(Decl::as_var)
        {
            walker.note_constants(variables);
        }
        script.module.body.iter().for_each(|item| walker.item(item));

        Self {
            flags: walker.guards.into_flags(),
            ..walker.usage
        }
    }
}

struct Walker<'a> {
    script: &'a Script,
    usage: Usage,
    guards: Guards<'a>,
    context: Context,
    /// The top-level declaration being walked, if loading it runs none of its functions.
    declaration: Option<Atom>,
    /// Functions around the current place.
    depth: usize,
    /// Whether a function or class around the current place gives `this` a value.
    binds_this: bool,
    /// Whether the top-level `this` was tested, as in TypeScript's `(this && this.__awaiter) || …`.
    tests_this: bool,
    made_text: OnceCell<FxHashSet<Id>>,
    /// The constants that hold a string.
    texts: FxHashMap<Id, KnownText>,
    /// The absent members that are only tested, as in `import.meta.env ?? {}`.
    tested: FxHashSet<Span>,
}

impl Walker<'_> {
    fn item(&mut self, item: &ModuleItem) {
        self.declaration = None;
        match (declaration_of(item), item) {
            (Some(Decl::Class(ClassDecl { declare: true, .. })), _) => return,
            (Some(Decl::TsModule(block)), _) if block.declare => return,
            (Some(Decl::TsEnum(enumeration)), _) if enumeration.declare => return,
            (Some(Decl::Var(variables)), _) => {
                for variable in &variables.decls {
                    let is_inert = matches!(
                        variable.init.as_deref().map(unwrapped),
                        Some(Expr::Fn(_) | Expr::Arrow(_) | Expr::Object(_) | Expr::Class(_))
                    );
                    self.declaration = variable
                        .name
                        .as_ident()
                        .filter(|_| is_inert)
                        .map(|name| name.sym.clone());
                    variable.visit_with(self);

                    // What other files do with `export const env = import.meta.env` is not followed.
                    if let (ModuleItem::ModuleDecl(_), Some(value)) = (item, &variable.init) {
                        self.tested.remove(&span_of(unwrapped(value)));
                        self.taken(value);
                    }
                }
                return;
            }
            (Some(Decl::Fn(function)), _) => self.declaration = Some(function.ident.sym.clone()),
            (Some(Decl::Class(class)), _) => self.declaration = Some(class.ident.sym.clone()),
            (_, ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)))
                if let DefaultDecl::Fn(function) = &export.decl =>
            {
                self.declaration = Some(
                    function
                        .ident
                        .as_ref()
                        .map_or_else(|| "default".into(), |name| name.sym.clone()),
                );
            }
            _ => {}
        }
        item.visit_with(self);
    }

    fn read(&mut self, access: Access, span: Span) {
        // swc takes a function's `arguments` for a global.
        if self.binds_this && access.root.sym == "arguments" {
            return;
        }
        self.usage.reads.push(Use {
            access,
            span,
            context: self.context.clone(),
        });
    }

    fn write(&mut self, access: Option<Access>, span: Span) {
        let Some(access) = access else { return };
        if access.steps.is_empty() {
            self.usage.reassigned.insert(access.root.sym.clone());
        }
        self.usage.writes.push(Use {
            access,
            span,
            context: self.context.clone(),
        });
    }

    fn alias(&mut self, pattern: &Pat, value: Option<Access>, is_declaration: bool) {
        let Some(value) = value else { return };
        let named = bindings(pattern)
            .into_iter()
            .filter(|binding| !binding.is_rest);
        self.usage.aliases.extend(named.map(|binding| Alias {
            name: binding.name.to_id(),
            value: value.then(&binding.steps),
            span: span_of(binding.name),
            is_declaration,
        }));
    }

    /// Binds `pattern` to each element of `list`.
    fn alias_elements(&mut self, pattern: &Pat, list: &Expr) {
        let listed = as_call(list).and_then(|(callee, arguments)| {
            Some((self.object_method(callee)?, &*arguments.first()?.expr))
        });
        let (pattern, list) = match (listed, pattern) {
            (Some((method, object)), _) if method == "values" => (Some(pattern), object),
            (Some((method, object)), Pat::Array(pair)) if method == "entries" => {
                (pair.elems.get(1).and_then(Option::as_ref), object)
            }
            _ => (Some(pattern), list),
        };
        pattern.into_iter().for_each(|pattern| {
            self.alias(
                pattern,
                Access::of(list).map(|access| access.then(&[None])),
                false,
            )
        });
    }

    /// The `name` of `Object.name` or `Reflect.name`.
    fn object_method(&self, callee: &Expr) -> Option<Atom> {
        as_named_member(callee)
            .filter(|(object, _)| {
                self.script.is_global(object) && matches!(&*object.sym, "Object" | "Reflect")
            })
            .map(|(_, name)| name)
    }

    fn call(&mut self, call: &Expr) {
        let (Some((callee, arguments)), span) = (as_call(call), span_of(call)) else {
            return;
        };
        const MUTATORS: [&str; 9] = [
            "push",
            "pop",
            "shift",
            "unshift",
            "splice",
            "sort",
            "reverse",
            "fill",
            "copyWithin",
        ];
        const STATIC_MUTATORS: [&str; 6] = [
            "assign",
            "defineProperty",
            "defineProperties",
            "setPrototypeOf",
            "set",
            "deleteProperty",
        ];
        let first = arguments.first().map(|argument| &*argument.expr);
        if let Some(method) = self
            .object_method(callee)
            .filter(|method| STATIC_MUTATORS.contains(&&**method))
        {
            for key in written_keys(&method, arguments.get(1..).unwrap_or_default()) {
                self.write(
                    first.and_then(Access::of).map(|access| access.then(&[key])),
                    span,
                );
            }
        } else if let Some(member) = as_member(callee) {
            self.usage.calls_computed_keys |= member_name(&member.prop).is_none();
            if member_name(&member.prop).is_some_and(|method| MUTATORS.contains(&&*method)) {
                self.write(
                    Access::of(&member.obj).map(|access| access.then(&[None])),
                    span,
                );
            } else if let Some(element) = first
                .and_then(Callable::of)
                .and_then(|callback| callback.parameters().first().copied())
            {
                self.alias_elements(element, &member.obj);
            }
        }

        self.address(span, callee, arguments);
        if is_optional(call) {
            self.note_tested(callee);
        } else {
            self.needed(callee);
        }

        let Some(callee) = Access::of(callee) else {
            return;
        };
        if callee.steps.is_empty()
            && callee.root.sym == "require"
            && self.script.is_global(&callee.root)
        {
            self.load(first, true);
        }
        let reads_file = FILE_READERS
            .iter()
            .any(|(reader, _)| callee.last_key().unwrap_or(&callee.root.sym) == *reader)
            && !self.guards.is_own_function(&callee.root);
        let file = first
            .filter(|_| reads_file)
            .map(|argument| Box::new(argument.clone()));
        let arguments = arguments
            .iter()
            .map(|argument| Access::of(&argument.expr).filter(|_| argument.spread.is_none()))
            .collect();
        self.usage.calls.push(Call {
            callee,
            arguments,
            file,
            context: self.context.clone(),
        });
    }

    /// Walks `a.b[c].d` as one read, with the expressions in its brackets.
    fn member_chain(&mut self, expr: &Expr) {
        self.taken(expr);

        let mut object = expr;
        while let Some(member) = as_member(object) {
            member.prop.visit_with(self);
            self.usage.keys.extend(member_name(&member.prop));
            if is_optional(object) {
                self.note_tested(&member.obj);
            } else {
                self.needed(&member.obj);
            }
            object = &member.obj;
        }
        match Access::of(expr) {
            Some(access) => self.read(access, span_of(expr)),
            None if as_member(expr).is_some_and(|member| member.prop.is_ident_with("toString")) => {
                self.as_text(object)
            }
            None => object.visit_with(self),
        }
    }
}

impl Visit for Walker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.note_tested_operands(expr);
        if let Some(operands) = page_code::text_operands(self.script, expr) {
            return operands
                .into_iter()
                .for_each(|operand| self.as_text(operand));
        }

        match expr {
            Expr::Ident(_) | Expr::Member(_) => return self.member_chain(expr),
            Expr::OptChain(chain) if chain.base.is_member() => return self.member_chain(expr),
            // `typeof` of a bare name never throws.
            Expr::Unary(unary)
                if unary.op == UnaryOp::TypeOf
                    && let Some(name) = unwrapped(&unary.arg).as_ident() =>
            {
                if self.script.is_global(name) {
                    self.usage.tested_globals.insert(name.sym.clone());
                }
                return self.branch(true, &unary.arg);
            }
            Expr::Unary(unary) if unary.op == UnaryOp::Delete => {
                self.write(Access::of(&unary.arg), span_of(expr))
            }
            Expr::Update(update) => self.write(Access::of(&update.arg), span_of(expr)),
            Expr::Await(_) => self.usage.has_top_level_await |= self.depth == 0,
            Expr::Bin(binary)
                if matches!(
                    binary.op,
                    BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing
                ) =>
            {
                binary.left.visit_with(self);
                return self.when(
                    &binary.left,
                    binary.op == BinaryOp::LogicalAnd,
                    &binary.right,
                );
            }
            Expr::Cond(choice) => {
                choice.test.visit_with(self);
                self.when(&choice.test, true, &choice.cons);
                return self.when(&choice.test, false, &choice.alt);
            }
            Expr::Call(_)
                if let Some((callee, arguments)) = as_call(expr)
                    && as_member(callee)
                        .is_some_and(|member| member.prop.is_ident_with("catch")) =>
            {
                return self.with_catch(callee, arguments);
            }
            Expr::Call(call) if matches!(call.callee, Callee::Import(_)) => {
                self.load(call.args.first().map(|argument| &*argument.expr), false)
            }
            Expr::Call(_) | Expr::OptChain(_) => self.call(expr),
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let span = span_of(assignment);
        match &assignment.left {
            AssignTarget::Simple(target) => {
                let target_expr: Box<Expr> = target.clone().into();
                self.write(Access::of(&target_expr), span);
                target_expr.visit_with(self);
                if let SimpleAssignTarget::Ident(name) = target {
                    self.alias(
                        &Pat::Ident(name.clone()),
                        Access::of(&assignment.right),
                        false,
                    );
                }
            }
            AssignTarget::Pat(pattern) => {
                pattern.visit_with(self);
                for binding in bindings(&pattern.clone().into()) {
                    self.write(
                        Some(Access {
                            root: binding.name.clone(),
                            steps: Vec::new(),
                        }),
                        span,
                    );
                }
            }
        }
        assignment.right.visit_with(self);
    }

    fn visit_var_decl(&mut self, variables: &VarDecl) {
        self.note_constants(variables);
        variables.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, using: &UsingDecl) {
        self.usage.has_top_level_await |= using.is_await && self.depth == 0;
        using.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        match (&variable.name, &variable.init) {
            // The uses of the variable are judged instead.
            (Pat::Ident(_), Some(value)) => self.note_tested(value),
            (_, Some(value)) => self.needed(value),
            (_, None) => {}
        }

        // `const { a } = input ?? {}` reads `input` all the same.
        let value = variable
            .init
            .as_deref()
            .map(|value| match unwrapped(value) {
                Expr::Bin(binary)
                    if matches!(binary.op, BinaryOp::NullishCoalescing | BinaryOp::LogicalOr) =>
                {
                    &*binary.left
                }
                other => other,
            });
        self.alias(&variable.name, value.and_then(Access::of), true);
        let name = variable
            .name
            .as_ident()
            .filter(|_| value.and_then(Callable::of).is_some());
        let is_text = name.is_some_and(|name| self.is_page_code(name));
        self.within(
            |context| context.is_guarded |= is_text,
            |walker| variable.visit_children_with(walker),
        );
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.branch(self.is_page_code(&function.ident), &function.function);
    }

    fn visit_for_of_stmt(&mut self, repeat: &ForOfStmt) {
        self.usage.has_top_level_await |= repeat.is_await && self.depth == 0;
        if let ForHead::VarDecl(variables) = &repeat.left {
            variables
                .decls
                .iter()
                .for_each(|variable| self.alias_elements(&variable.name, &repeat.right));
        }
        repeat.visit_children_with(self);
    }

    fn visit_for_head(&mut self, head: &ForHead) {
        if let Some(name) = head.as_pat().and_then(|pattern| pattern.as_ident()) {
            self.read(
                Access {
                    root: name.id.clone(),
                    steps: Vec::new(),
                },
                span_of(&name.id),
            );
        }
        head.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(name) => self.read(
                Access {
                    root: name.clone(),
                    steps: Vec::new(),
                },
                span_of(name),
            ),
            Prop::Method(MethodProp { key, .. }) => self.method(key, false, property),
            Prop::KeyValue(pair) if Callable::of(&pair.value).is_some() => {
                self.method(&pair.key, false, property)
            }
            Prop::Getter(_) | Prop::Setter(_) => {
                self.with_own_this(|walker| property.visit_children_with(walker))
            }
            _ => property.visit_children_with(self),
        }
    }

    fn visit_if_stmt(&mut self, branch: &IfStmt) {
        self.note_tested(&branch.test);
        branch.test.visit_with(self);
        self.when(&branch.test, true, &branch.cons);
        self.when(&branch.test, false, &branch.alt);
    }

    fn visit_while_stmt(&mut self, repeat: &WhileStmt) {
        repeat.test.visit_with(self);
        self.when(&repeat.test, true, &repeat.body);
    }

    fn visit_switch_stmt(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        self.branch(
            self.guards.is_type_of_absent(&switch.discriminant),
            &switch.cases,
        );
    }

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        let outer = self.context.clone();
        for statement in statements {
            statement.visit_with(self);
            if let Some((test, outcome)) = early_exit(statement) {
                self.context.is_guarded |= self.guards.shields(test, !outcome);
                self.note_conditions(test, !outcome);
            }
        }
        self.context = outer;
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => self.write(Access::of(target), span_of(target)),
            Pat::Object(_) => self.usage.keys.extend(
                bindings(pattern)
                    .into_iter()
                    .filter_map(|binding| binding.steps.into_iter().next()?),
            ),
            _ => {}
        }
        pattern.visit_children_with(self);
    }

    fn visit_try_stmt(&mut self, attempt: &TryStmt) {
        let is_caught = attempt.handler.as_ref().is_some_and(context::recovers);
        self.within(
            |context| context.is_caught |= is_caught,
            |walker| attempt.block.visit_with(walker),
        );
        attempt.handler.visit_with(self);
        attempt.finalizer.visit_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.with_own_this(|walker| walker.deferred(|walker| function.visit_children_with(walker)));
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.deferred(|walker| arrow.visit_children_with(walker));
    }

    fn visit_class(&mut self, class: &Class) {
        class.decorators.visit_with(self);
        class.super_class.visit_with(self);
        let outer = std::mem::replace(&mut self.binds_this, true);
        for member in &class.body {
            match member {
                ClassMember::ClassProp(ClassProp { declare: true, .. }) => {}
                ClassMember::StaticBlock(_)
                | ClassMember::ClassProp(ClassProp {
                    is_static: true, ..
                }) => member.visit_with(self),
                ClassMember::Method(method) if method.kind == MethodKind::Method => {
                    self.method(&method.key, true, member)
                }
                _ => self.deferred(|walker| member.visit_with(walker)),
            }
        }
        self.binds_this = outer;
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

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.needed(&new.callee);
        self.address(
            span_of(new),
            &new.callee,
            new.args.as_deref().unwrap_or_default(),
        );
        new.visit_children_with(self);
    }

    /// A member may name the others, which swc takes for globals.
    fn visit_ts_enum_decl(&mut self, enumeration: &TsEnumDecl) {
        let members: FxHashSet<&Atom> = enumeration
            .members
            .iter()
            .filter_map(|member| Some(&member.id.as_ident()?.sym))
            .collect();

        let earlier = self.usage.reads.len();
        enumeration.visit_children_with(self);
        for read in &mut self.usage.reads[earlier..] {
            let name = &read.access.root;
            // A bare name may also be a member of another block of the same enum.
            let is_member = members.contains(&name.sym) || read.access.steps.is_empty();
            read.context.is_guarded |= is_member && self.script.is_global(name);
        }
    }

    fn visit_ts_expr_with_type_args(&mut self, _: &TsExprWithTypeArgs) {}

    fn visit_ts_type(&mut self, _: &TsType) {}

    fn visit_ts_interface_decl(&mut self, _: &TsInterfaceDecl) {}
}

/// Whether a member access or call has `?.` of its own, as `a?.b` has and the last step of `a?.b.c` has not.
fn is_optional(expr: &Expr) -> bool {
    unwrapped(expr)
        .as_opt_chain()
        .is_some_and(|chain| chain.optional)
}

/// The keys that `Object.assign` or its kin write, given the arguments after the target. `None` is any key.
fn written_keys(method: &str, arguments: &[ExprOrSpread]) -> Vec<Option<Atom>> {
    if matches!(method, "defineProperty" | "set") {
        return vec![arguments.first().and_then(|key| literal_text(&key.expr))];
    }
    if !matches!(method, "assign" | "defineProperties") {
        return vec![None];
    }

    let mut keys = Vec::new();
    for source in arguments {
        let Some(object) = unwrapped(&source.expr).as_object() else {
            return vec![None];
        };
        for property in &object.props {
            keys.push(match property.as_prop().map(|property| &**property) {
                Some(Prop::Shorthand(name)) => Some(name.sym.clone()),
                Some(Prop::KeyValue(pair)) => key_name(&pair.key),
                Some(Prop::Method(method)) => key_name(&method.key),
                _ => None,
            });
        }
    }
    keys
}
