//! Helpers for statements and declarations.

use swc_ecma_ast::{Decl, Ident, ModuleDecl, ModuleItem, Stmt, TsModuleName};

use super::bound_names;

/// The declaration in a top-level item, whether it is exported or not.
pub fn declaration_of(item: &ModuleItem) -> Option<&Decl> {
    match item {
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some(&export.decl),
        ModuleItem::Stmt(Stmt::Decl(declaration)) => Some(declaration),
        _ => None,
    }
}

/// The names of the variables, or of the function, class, enum or namespace, in a declaration.
pub fn declared_names(declaration: &Decl) -> Vec<&Ident> {
    match declaration {
        Decl::Var(variables) => variables
            .decls
            .iter()
            .flat_map(|variable| bound_names(&variable.name))
            .collect(),
        Decl::Fn(function) => vec![&function.ident],
        Decl::Class(class) => vec![&class.ident],
        Decl::TsEnum(enumeration) => vec![&enumeration.id],
        Decl::TsModule(namespace) => match &namespace.id {
            TsModuleName::Ident(name) if !namespace.global => vec![name],
            _ => Vec::new(),
        },
        Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::Using(_) => Vec::new(),
    }
}

/// Whether `declare` stands before something that would otherwise exist at run time.
pub fn is_ambient_value(declaration: &Decl) -> bool {
    match declaration {
        Decl::Var(variables) => variables.declare,
        Decl::Class(class) => class.declare,
        Decl::Fn(function) => function.declare,
        Decl::TsEnum(enumeration) => enumeration.declare,
        Decl::TsModule(namespace) => namespace.declare,
        Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::Using(_) => false,
    }
}

/// The statements at any depth of a body, outermost first, without those of the functions inside it.
pub fn flattened(body: &[Stmt]) -> Vec<&Stmt> {
    let mut statements: Vec<&Stmt> = body.iter().collect();
    let mut next = 0;

    while let Some(&statement) = statements.get(next) {
        push_children(statement, &mut statements);
        next += 1;
    }
    statements
}

fn push_children<'a>(statement: &'a Stmt, statements: &mut Vec<&'a Stmt>) {
    match statement {
        Stmt::Block(block) => statements.extend(&block.stmts),
        Stmt::If(if_statement) => {
            statements.push(&if_statement.cons);
            if let Some(otherwise) = &if_statement.alt {
                statements.push(otherwise);
            }
        }
        Stmt::Switch(switch) => statements.extend(switch.cases.iter().flat_map(|case| &case.cons)),
        Stmt::Try(try_statement) => {
            statements.extend(&try_statement.block.stmts);
            if let Some(handler) = &try_statement.handler {
                statements.extend(&handler.body.stmts);
            }
            if let Some(finalizer) = &try_statement.finalizer {
                statements.extend(&finalizer.stmts);
            }
        }
        Stmt::Labeled(labeled) => statements.push(&labeled.body),
        Stmt::While(while_loop) => statements.push(&while_loop.body),
        Stmt::DoWhile(while_loop) => statements.push(&while_loop.body),
        Stmt::For(for_loop) => statements.push(&for_loop.body),
        Stmt::ForIn(for_loop) => statements.push(&for_loop.body),
        Stmt::ForOf(for_loop) => statements.push(&for_loop.body),
        _ => {}
    }
}
