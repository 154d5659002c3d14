//! Fills a scope from the statements of a module or a namespace block.
//!
//! Throughout, `start` is where the statement starts, with its `export` keyword.

use swc_ecma_ast::{
    Decl, DefaultDecl, ExportSpecifier, Expr, Ident, ImportDecl, ImportSpecifier, ModuleDecl,
    ModuleItem, NamedExport, ObjectLit, Stmt, TsImportEqualsDecl, TsModuleRef, TsNamespaceDecl,
    VarDecl,
};

use super::{Declaration, Declared, Export, Scope, export_name, text_of};
use crate::base::text::Span;
use crate::parse::script::span_of;
use crate::parse::script::syntax::{bound_names, is_ambient_value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    Local,
    Exported,
}

impl<'a> Scope<'a> {
    pub(super) fn add_items(&mut self, items: &'a [ModuleItem]) {
        // An ambient scope exports its declarations even without `export`.
        let visibility = if self.is_ambient {
            Visibility::Exported
        } else {
            Visibility::Local
        };

        for item in items {
            let start = span_of(item).start;
            match item {
                ModuleItem::Stmt(Stmt::Decl(declaration)) => {
                    self.add_declaration(declaration, start, visibility);
                }
                ModuleItem::Stmt(_) => {}
                ModuleItem::ModuleDecl(declaration) => {
                    self.add_import_or_export(declaration, start)
                }
            }
        }
    }

    /// Adds the `B` of `namespace A.B { … }` to the scope of `A`.
    pub(super) fn add_dotted_namespace(&mut self, inner: &'a TsNamespaceDecl) {
        let declared = self.declared_by(Declaration::Namespace(&inner.body), &inner.id, 0);
        self.insert(declared, Visibility::Exported);
    }

    /// TypeScript and bundlers make each key of a JSON file an export.
    pub(super) fn add_json_keys(&mut self, object: &'a ObjectLit) {
        let properties = object.props.iter();
        for pair in properties.filter_map(|property| property.as_prop()?.as_key_value()) {
            let Some(key) = pair.key.as_str() else {
                continue;
            };
            let name = text_of(key);
            if name == "default" {
                continue;
            }

            // Of two equal keys, the last one replaces the first.
            let span = span_of(key);
            let declared =
                self.declared_as(Declaration::Expression(&pair.value), name, span, span.start);
            self.names.insert(name, vec![declared]);
            self.exports.insert(name, Export::of(declared));
        }
    }

    fn add_import_or_export(&mut self, declaration: &'a ModuleDecl, start: usize) {
        match declaration {
            ModuleDecl::Import(import) => self.add_import(import, start),
            ModuleDecl::TsImportEquals(import) => self.add_import_equals(import, start),
            ModuleDecl::ExportDecl(export) => {
                self.add_declaration(&export.decl, start, Visibility::Exported);
            }
            ModuleDecl::ExportNamed(list) => self.add_export_list(list, start),
            ModuleDecl::ExportDefaultDecl(export) => {
                self.add_default_declaration(&export.decl, start)
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                self.add_default_expression(&export.expr, start)
            }
            ModuleDecl::ExportAll(export) => self.star_exports.push(export),
            ModuleDecl::TsExportAssignment(_) | ModuleDecl::TsNamespaceExport(_) => {}
        }
    }

    fn add_import(&mut self, import: &'a ImportDecl, start: usize) {
        for specifier in &import.specifiers {
            let name = match specifier {
                ImportSpecifier::Named(named) => match &named.imported {
                    Some(imported) => Some(export_name(imported)),
                    None => Some(&*named.local.sym),
                },
                ImportSpecifier::Default(_) => Some("default"),
                ImportSpecifier::Namespace(_) => None,
            };

            let source = &import.src;
            let declared = self.declared_by(
                Declaration::Import { source, name },
                specifier.local(),
                start,
            );
            self.insert(declared, Visibility::Local);
        }
    }

    /// Adds `import A = B.C` or `import A = require('a')`.
    fn add_import_equals(&mut self, import: &'a TsImportEqualsDecl, start: usize) {
        let what = match &import.module_ref {
            TsModuleRef::TsEntityName(path) => Declaration::ImportAlias(path),
            TsModuleRef::TsExternalModuleRef(module) => Declaration::Import {
                source: &module.expr,
                name: None,
            },
        };
        let visibility = if import.is_export {
            Visibility::Exported
        } else {
            Visibility::Local
        };
        self.insert(self.declared_by(what, &import.id, start), visibility);
    }

    /// Adds `export { a as b }`, with or without `from`, or `export * as b from '…'`.
    fn add_export_list(&mut self, list: &'a NamedExport, start: usize) {
        for specifier in &list.specifiers {
            let (original, exported) = match specifier {
                ExportSpecifier::Named(named) => {
                    let exported = named.exported.as_ref().unwrap_or(&named.orig);
                    (Some(export_name(&named.orig)), exported)
                }
                ExportSpecifier::Namespace(namespace) => (None, &namespace.name),
                ExportSpecifier::Default(_) => continue,
            };
            let what = match &list.src {
                Some(source) => Declaration::Import {
                    source,
                    name: original,
                },
                None => Declaration::LocalExport,
            };

            let has_type_keyword = specifier.as_named().is_some_and(|named| named.is_type_only);
            let export = Export {
                declared: self.declared_as(
                    what,
                    original.unwrap_or_default(),
                    span_of(exported),
                    start,
                ),
                is_type_only: list.type_only || has_type_keyword,
            };
            self.exports.insert(export_name(exported), export);
        }
    }

    fn add_default_declaration(&mut self, declaration: &'a DefaultDecl, start: usize) {
        let (what, name) = match declaration {
            DefaultDecl::Class(class) => (Declaration::Class(&class.class), class.ident.as_ref()),
            DefaultDecl::Fn(function) => (
                Declaration::Function(&function.function),
                function.ident.as_ref(),
            ),
            DefaultDecl::TsInterfaceDecl(interface) => {
                (Declaration::Interface(interface), Some(&interface.id))
            }
        };
        let declared = match name {
            Some(name) => self.declared_by(what, name, start),
            None => self.anonymous_default(what, start),
        };

        self.insert(declared, Visibility::Local);
        self.exports.insert("default", Export::of(declared));
    }

    fn add_default_expression(&mut self, expr: &'a Expr, start: usize) {
        if let Expr::Ident(name) = expr {
            let reference = self.declared_by(Declaration::LocalExport, name, start);
            self.exports.insert("default", Export::of(reference));
            return;
        }

        let declared = self.anonymous_default(Declaration::Expression(expr), start);
        self.insert(declared, Visibility::Local);
        self.exports.insert("default", Export::of(declared));
    }

    fn add_declaration(&mut self, declaration: &'a Decl, start: usize, visibility: Visibility) {
        let (what, name) = match declaration {
            Decl::Var(variables) => return self.add_variables(variables, start, visibility),
            Decl::Class(class) => (Declaration::Class(&class.class), &class.ident),
            Decl::Fn(function) => (Declaration::Function(&function.function), &function.ident),
            Decl::TsInterface(interface) => (Declaration::Interface(interface), &interface.id),
            Decl::TsTypeAlias(alias) => (Declaration::Alias(alias), &alias.id),
            Decl::TsEnum(enumeration) => (Declaration::Enum(enumeration), &enumeration.id),
            Decl::TsModule(namespace) => match (namespace.id.as_ident(), &namespace.body) {
                (Some(name), Some(body)) if !namespace.global => {
                    (Declaration::Namespace(body), name)
                }
                // `declare global` and `declare module 'a'` add nothing to this scope.
                _ => return,
            },
            Decl::Using(_) => return,
        };

        let mut declared = self.declared_by(what, name, start);
        declared.is_ambient |= is_ambient_value(declaration);
        self.insert(declared, visibility);
    }

    fn add_variables(&mut self, variables: &'a VarDecl, start: usize, visibility: Visibility) {
        for (index, variable) in variables.decls.iter().enumerate() {
            // In `/** Doc. */ const a = 1, b = 2`, the comment is about `a` alone.
            let start = if index == 0 {
                start
            } else {
                span_of(variable).start
            };
            let what = Declaration::Variable(variable, variables.kind);

            for name in bound_names(&variable.name) {
                let mut declared = self.declared_by(what, name, start);
                declared.is_ambient |= variables.declare;
                self.insert(declared, visibility);
            }
        }
    }

    fn insert(&mut self, declared: Declared<'a>, visibility: Visibility) {
        self.names.entry(declared.name).or_default().push(declared);
        if visibility == Visibility::Exported {
            self.exports
                .entry(declared.name)
                .or_insert(Export::of(declared));
        }
    }

    /// The declaration `what`, named by an identifier.
    fn declared_by(&self, what: Declaration<'a>, name: &'a Ident, start: usize) -> Declared<'a> {
        // swc's span of a variable's name includes its type annotation.
        let name_span = Span::at(span_of(name).start, name.sym.len());
        self.declared_as(what, &name.sym, name_span, start)
    }

    /// A default export without a name is reported at its `export` keyword. A JSON file has no such keyword.
    fn anonymous_default(&self, what: Declaration<'a>, start: usize) -> Declared<'a> {
        let statement = self.script.text.get(start..).unwrap_or_default();
        let keyword_length = if statement.starts_with("export") {
            "export".len()
        } else {
            0
        };
        self.declared_as(what, "default", Span::at(start, keyword_length), start)
    }

    fn declared_as(
        &self,
        what: Declaration<'a>,
        name: &'a str,
        name_span: Span,
        start: usize,
    ) -> Declared<'a> {
        Declared {
            what,
            scope: self.id,
            name,
            name_span,
            start,
            is_ambient: self.is_ambient,
        }
    }
}

impl<'a> Export<'a> {
    fn of(declared: Declared<'a>) -> Self {
        Self {
            declared,
            is_type_only: false,
        }
    }
}
