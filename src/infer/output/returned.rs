//! The type of the `structuredContent` in the `return` statements of a function.
//!
//! Only literals and written types count. The compiler would also guess from a value such as `[]`
//! or `null`, which code is free to change.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{
    BinExpr, BinaryOp, Decl, Expr, Id, Ident, Lit, MemberExpr, ObjectLit, Pat, Prop, Stmt, TsType,
    VarDeclKind,
};

use super::{IS_ERROR, STRUCTURED_CONTENT, awaited, declared_result, member};
use crate::base::limits;
use crate::infer::site::Site;
use crate::infer::types::Types;
use crate::infer::types::model::{Member, Object, Type, TypeId};
use crate::parse::script::Script;
use crate::parse::script::syntax::{
    annotation, bindings, flattened, key_name, member_name, unwrapped, without_default,
};
use crate::semantic::functions::{Function, declared_function};
use crate::semantic::scope::{Declaration, Declared, SymbolSpace};

pub fn returned_content<'a>(types: &mut Types<'a>, function: Function<'a>) -> Option<TypeId> {
    let statements = function.callable.statements();
    if function.callable.type_parameters().is_some() || may_return_nothing(statements) {
        return None;
    }

    let mut values = Vec::new();
    for result in function.callable.results() {
        let fields = fields_of(unwrapped(result).as_object()?)?;
        let field = |name: &str| fields.iter().rfind(|(key, _)| key == name);

        let is_error = field(IS_ERROR).is_some_and(|(_, value)| value.is_true());
        if !is_error {
            values.push(field(STRUCTURED_CONTENT)?.1);
        }
    }

    let mut body = Body::new(types, function)?;
    let mut contents = Vec::new();
    for value in values {
        contents.push(body.type_of_field(value)?);
    }
    types.union(contents).ok()
}

pub fn is_annotated_variable(declared: &Declared<'_>) -> bool {
    matches!(declared.what, Declaration::Variable(variable, _) if annotation(&variable.name).is_some())
}

/// The value in `{ name: value }` or in `{ name }`.
#[derive(Clone, Copy)]
enum Field<'a> {
    Value(&'a Expr),
    Shorthand(&'a Ident),
}

impl Field<'_> {
    fn is_true(self) -> bool {
        matches!(self, Self::Value(value) if matches!(unwrapped(value), Expr::Lit(Lit::Bool(flag)) if flag.value))
    }
}

/// `None` if the literal has a spread, a computed key or a method.
fn fields_of(literal: &ObjectLit) -> Option<Vec<(String, Field<'_>)>> {
    let mut fields = Vec::new();
    for property in &literal.props {
        fields.push(match &**property.as_prop()? {
            Prop::KeyValue(pair) => (key_name(&pair.key)?.to_string(), Field::Value(&pair.value)),
            Prop::Shorthand(name) => (name.sym.to_string(), Field::Shorthand(name)),
            _ => return None,
        });
    }
    Some(fields)
}

/// Where a parameter or a local variable gets its type from.
#[derive(Clone, Copy)]
enum Variable<'a> {
    /// The pattern that binds it, and the type that is written for that pattern.
    Annotated(&'a Pat, &'a TsType),
    Constant(&'a Expr),
}

/// Works out the types of expressions in the body of one function.
struct Body<'t, 'a> {
    types: &'t mut Types<'a>,
    function: Function<'a>,
    script: &'a Script,
    variables: FxHashMap<Id, Variable<'a>>,
    depth: usize,
}

impl<'t, 'a> Body<'t, 'a> {
    /// `None` if the body declares types of its own, which no scope lists.
    fn new(types: &'t mut Types<'a>, function: Function<'a>) -> Option<Self> {
        let mut body = Self {
            script: types.program.script(function.scope),
            types,
            function,
            variables: FxHashMap::default(),
            depth: 0,
        };
        for parameter in function.callable.parameters() {
            body.declare(parameter, None);
        }

        for statement in flattened(function.callable.statements()) {
            match statement.as_decl() {
                Some(Decl::Var(declaration)) => {
                    let is_constant = declaration.kind == VarDeclKind::Const;
                    for variable in &declaration.decls {
                        let value = if is_constant { &variable.init } else { &None };
                        body.declare(&variable.name, value.as_deref());
                    }
                }
                Some(Decl::Fn(_) | Decl::Using(_)) | None => {}
                Some(_) => return None,
            }
        }
        Some(body)
    }

    fn declare(&mut self, pattern: &'a Pat, constant: Option<&'a Expr>) {
        if let Some(written) = annotation(pattern) {
            for binding in bindings(without_default(pattern)) {
                let variable = Variable::Annotated(pattern, written);
                self.variables.insert(binding.name.to_id(), variable);
            }
            return;
        }

        // In JavaScript, nothing keeps code from giving a member of the constant a value of another type.
        if let (Pat::Ident(name), Some(value)) = (pattern, constant)
            && self.script.is_typescript()
        {
            self.variables
                .insert(name.to_id(), Variable::Constant(value));
        }
    }

    fn type_of_field(&mut self, field: Field<'a>) -> Option<TypeId> {
        match field {
            Field::Value(value) => self.type_of(value),
            Field::Shorthand(name) => self.type_of_variable(name),
        }
    }

    fn type_of(&mut self, expr: &'a Expr) -> Option<TypeId> {
        self.types.spend(1).ok()?;
        if self.depth >= limits::EVALUATION_DEPTH {
            return None;
        }

        self.depth += 1;
        let ty = self.type_by_form(expr);
        self.depth -= 1;
        ty
    }

    fn type_by_form(&mut self, expr: &'a Expr) -> Option<TypeId> {
        match expr {
            Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) => Some(TypeId::STRING),
            Expr::Lit(Lit::Num(_)) => Some(TypeId::NUMBER),
            Expr::Lit(Lit::Bool(_)) => self.boolean(),
            Expr::Object(literal) => self.type_of_object(literal),
            Expr::Bin(binary) => self.type_of_binary(binary),

            Expr::Paren(inner) => self.type_of(&inner.expr),
            Expr::TsConstAssertion(inner) => self.type_of(&inner.expr),
            Expr::TsAs(cast) => Some(self.written(&cast.type_ann)),
            Expr::TsSatisfies(check) => Some(self.written(&check.type_ann)),

            Expr::Ident(name) => self.type_of_variable(name),
            Expr::Member(access) => self.type_of_access(access),
            Expr::Call(call) => self.result_of(call.callee.as_expr()?.as_ident()?),
            Expr::Await(wait) => {
                let promise = self.type_of(&wait.arg)?;
                let values = awaited(self.types, promise)?;
                self.types.union(values).ok()
            }
            _ => None,
        }
    }

    fn type_of_object(&mut self, literal: &'a ObjectLit) -> Option<TypeId> {
        let mut object = Object::default();
        for (name, field) in fields_of(literal)? {
            let member = Member {
                ty: self.type_of_field(field)?,
                is_optional: false,
                is_numeric: false,
                note: None,
                site: Site::of(self.script, literal),
            };
            object.members.insert(name.into(), member);
        }
        self.types.new_object(object).ok()
    }

    fn type_of_binary(&mut self, binary: &'a BinExpr) -> Option<TypeId> {
        use BinaryOp::{
            Add, Div, EqEq, EqEqEq, Exp, Gt, GtEq, Lt, LtEq, Mod, Mul, NotEq, NotEqEq, Sub,
        };

        if matches!(
            binary.op,
            EqEq | EqEqEq | NotEq | NotEqEq | Lt | LtEq | Gt | GtEq
        ) {
            return self.boolean();
        }

        let operands = [&binary.left, &binary.right].map(|operand| {
            let ty = self.type_of(operand)?;
            self.types.force_without_notes(ty).ok()
        });
        let number = Some(TypeId::NUMBER);
        match binary.op {
            Add if operands.contains(&Some(TypeId::STRING)) => Some(TypeId::STRING),
            Add if operands == [number, number] => number,
            Sub | Mul | Div | Mod | Exp if operands.contains(&number) => number,
            _ => None,
        }
    }

    fn type_of_variable(&mut self, name: &Ident) -> Option<TypeId> {
        let (pattern, written) = match *self.variables.get(&name.to_id())? {
            Variable::Constant(value) => return self.type_of(value),
            Variable::Annotated(pattern, written) => (pattern, written),
        };
        if pattern.as_ident().is_some_and(|name| name.optional) {
            return None;
        }

        let all = bindings(without_default(pattern));
        let binding = all.iter().find(|each| each.name.to_id() == name.to_id())?;
        let mut ty = self.written(written);
        for step in &binding.steps {
            ty = self.type_of_member(ty, step.as_deref()?)?;
        }

        let Some(default) = binding.default else {
            return Some(ty);
        };
        let present = self.types.without(ty, &[TypeId::UNDEFINED]).ok()?;
        // `{ note = null }` adds to the written type.
        unwrapped(default)
            .as_lit()
            .filter(|literal| !matches!(literal, Lit::Null(_)))?;
        Some(present)
    }

    fn type_of_access(&mut self, access: &'a MemberExpr) -> Option<TypeId> {
        let object = self.type_of(&access.obj)?;
        self.type_of_member(object, &member_name(&access.prop)?)
    }

    fn type_of_member(&mut self, object: TypeId, name: &str) -> Option<TypeId> {
        if let Type::String | Type::List { .. } = self.types.force_kind(object).ok()? {
            return (name == "length").then_some(TypeId::NUMBER);
        }

        let member = member(self.types, object, name)?;
        if member.is_optional {
            return self.types.union([member.ty, TypeId::UNDEFINED]).ok();
        }
        Some(member.ty)
    }

    /// What a function of the module returns, by its written type.
    fn result_of(&mut self, callee: &Ident) -> Option<TypeId> {
        if !self.script.is_top_level(callee.ctxt) {
            return None;
        }

        let program = self.types.program.clone();
        let symbol = program.lookup(self.function.scope, &callee.sym, SymbolSpace::Runtime);
        let symbol = symbol.ok().filter(|symbol| !symbol.is_empty())?;
        let function = declared_function(&program, &symbol).function()?;
        declared_result(self.types, &symbol, function)
    }

    fn written(&mut self, node: &'a TsType) -> TypeId {
        let env = self.types.env(self.function.scope);
        self.types.defer(node, &env)
    }

    fn boolean(&mut self) -> Option<TypeId> {
        self.types.union([TypeId::TRUE, TypeId::FALSE]).ok()
    }
}

/// Whether a body has a bare `return`, or may run off its end. `() => value` has no statements.
fn may_return_nothing(body: &[Stmt]) -> bool {
    let is_bare_return =
        |statement: &&Stmt| matches!(statement, Stmt::Return(exit) if exit.arg.is_none());
    flattened(body).iter().any(is_bare_return) || (!body.is_empty() && !ends_in_exit(body))
}

fn ends_in_exit(statements: &[Stmt]) -> bool {
    let exits = |statement: &Stmt| ends_in_exit(std::slice::from_ref(statement));

    match statements.last() {
        Some(Stmt::Return(_) | Stmt::Throw(_)) => true,
        Some(Stmt::Block(block)) => ends_in_exit(&block.stmts),
        Some(Stmt::If(branch)) => exits(&branch.cons) && branch.alt.as_deref().is_some_and(exits),
        Some(Stmt::Try(attempt)) => {
            let handler = attempt.handler.as_ref();
            ends_in_exit(&attempt.block.stmts)
                && handler.is_none_or(|handler| ends_in_exit(&handler.body.stmts))
        }
        _ => false,
    }
}
