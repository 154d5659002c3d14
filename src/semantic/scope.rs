//! The names that one module or namespace block declares and exports.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use swc_common::Spanned;
use swc_ecma_ast::{
    Class, Decl, DefaultDecl, ExportAll, ExportSpecifier, Expr, Function, Ident, ImportSpecifier,
    ModuleDecl, ModuleExportName, ModuleItem, ObjectLit, Stmt, Str, TsEntityName, TsEnumDecl,
    TsEnumMember, TsEnumMemberId, TsInterfaceDecl, TsModuleName, TsModuleRef, TsNamespaceBody,
    TsTypeAliasDecl, VarDeclKind, VarDeclarator,
};

use crate::base::text::Span;
use crate::parse::script::syntax::bound_names;
use crate::parse::script::{Script, is_declaration_file, span_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub usize);

/// TypeScript keeps a type, a value and a namespace of one name apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Type,
    Namespace,
    /// A value as `typeof` sees it, which a `.d.ts` file may describe.
    Value,
    /// A value as it is when the script runs.
    Runtime,
}

#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Alias(&'a TsTypeAliasDecl),
    Interface(&'a TsInterfaceDecl),
    Class(&'a Class),
    Enum(&'a TsEnumDecl),
    EnumMember(&'a TsEnumDecl, usize),
    Namespace(&'a TsNamespaceBody),
    Module(&'a Script),
    Variable(&'a VarDeclarator, VarDeclKind),
    Function(&'a Function),
    /// `export default <expression>`.
    Expression(&'a Expr),
    /// Without a name, the whole module.
    Import {
        source: &'a Str,
        name: Option<&'a str>,
    },
    /// `import A = B.C`.
    Path(&'a TsEntityName),
    /// An entry of an export list, which names a declaration of the same scope.
    Listed,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub what: Declaration<'a>,
    pub scope: ScopeId,
    pub name: &'a str,
    pub name_span: Span,
    /// Where its statement starts, which is where a doc comment attaches.
    pub start: usize,
    /// Whether it only describes something, as `declare` does.
    pub is_ambient: bool,
}

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub declared: Declared<'a>,
    pub is_type_only: bool,
}

pub struct Scope<'a> {
    id: ScopeId,
    pub script: &'a Script,
    /// The namespace that this is a block of.
    pub owner: Option<Declared<'a>>,
    is_ambient: bool,
    names: FxHashMap<&'a str, Vec<Declared<'a>>>,
    pub exports: FxHashMap<&'a str, Export<'a>>,
    pub stars: Vec<&'a ExportAll>,
    jsdoc: OnceCell<Box<Scope<'a>>>,
}

impl Declaration<'_> {
    pub fn has(self, meaning: Meaning) -> bool {
        match self {
            Self::Alias(_) | Self::Interface(_) => meaning == Meaning::Type,
            Self::Class(_) | Self::EnumMember(..) => meaning != Meaning::Namespace,
            Self::Enum(_) | Self::Module(_) => true,
            Self::Namespace(_) => meaning != Meaning::Type,
            Self::Variable(..) | Self::Function(_) | Self::Expression(_) => {
                matches!(meaning, Meaning::Value | Meaning::Runtime)
            }
            Self::Import { .. } | Self::Path(_) | Self::Listed => false,
        }
    }
}

impl<'a> Declared<'a> {
    pub fn unnamed(what: Declaration<'a>, scope: ScopeId) -> Self {
        Self {
            what,
            scope,
            name: "",
            name_span: Span::default(),
            start: 0,
            is_ambient: true,
        }
    }

    /// Tells this declaration from every other.
    pub fn identity(&self) -> (ScopeId, usize) {
        (self.scope, self.name_span.start)
    }

    /// Whether both exist when the script runs, and are not one binding under two names.
    pub fn is_another_value_than(&self, other: &Self) -> bool {
        match (self.what, other.what) {
            (Declaration::Module(own), Declaration::Module(others)) => !std::ptr::eq(own, others),
            _ => self.identity() != other.identity() && !self.is_ambient && !other.is_ambient,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn of_module(id: ScopeId, script: &'a Script) -> Self {
        let mut scope = Self::new(id, script, None, is_declaration_file(&script.path))
            .with_items(&script.module.body);
        if let Some(Expr::Object(object)) = script.json_value() {
            scope.export_keys(object);
        }
        scope
    }

    /// TypeScript and bundlers make each key of a JSON file an export.
    fn export_keys(&mut self, object: &'a ObjectLit) {
        for property in &object.props {
            let Some(pair) = property
                .as_prop()
                .and_then(|property| property.as_key_value())
            else {
                continue;
            };
            let Some(key) = pair.key.as_str().filter(|key| text_of(key) != "default") else {
                continue;
            };
            let declared = self.located(
                Declaration::Expression(&pair.value),
                text_of(key),
                key,
                span_of(key).start,
            );

            // Of two equal keys, the last counts.
            self.names.insert(declared.name, vec![declared]);
            self.exports.insert(
                declared.name,
                Export {
                    declared,
                    is_type_only: false,
                },
            );
        }
    }

    pub fn of_namespace(
        id: ScopeId,
        script: &'a Script,
        body: &'a TsNamespaceBody,
        owner: &Declared<'a>,
    ) -> Self {
        let mut scope = Self::new(id, script, Some(*owner), owner.is_ambient);
        match body {
            TsNamespaceBody::TsModuleBlock(block) => return scope.with_items(&block.body),
            TsNamespaceBody::TsNamespaceDecl(inner) => scope.declare(
                scope.named(Declaration::Namespace(&inner.body), &inner.id, 0),
                true,
            ),
        }
        scope
    }

    fn new(id: ScopeId, script: &'a Script, owner: Option<Declared<'a>>, is_ambient: bool) -> Self {
        Self {
            id,
            script,
            owner,
            is_ambient,
            names: FxHashMap::default(),
            exports: FxHashMap::default(),
            stars: Vec::new(),
            jsdoc: OnceCell::new(),
        }
    }

    pub fn declared(&self, name: &str) -> impl Iterator<Item = Declared<'a>> {
        self.names.get(name).into_iter().flatten().copied()
    }

    /// From `@typedef`, `@callback` and `@import`.
    pub fn declared_in_jsdoc(&self, name: &str) -> impl Iterator<Item = Declared<'a>> {
        self.jsdoc().declared(name)
    }

    pub fn names_in_jsdoc(&self) -> impl Iterator<Item = &'a str> {
        self.jsdoc().names.keys().copied()
    }

    fn jsdoc(&self) -> &Self {
        let translate = || {
            Box::new(
                Self::new(self.id, self.script, None, false)
                    .with_items(&self.script.jsdoc().declarations),
            )
        };
        self.jsdoc.get_or_init(translate)
    }

    fn with_items(mut self, items: &'a [ModuleItem]) -> Self {
        for item in items {
            let start = span_of(item).start;
            match item {
                ModuleItem::Stmt(Stmt::Decl(declaration)) => {
                    self.declaration(declaration, start, self.is_ambient)
                }
                ModuleItem::Stmt(_) => {}
                ModuleItem::ModuleDecl(declaration) => self.module_declaration(declaration, start),
            }
        }
        self
    }

    fn module_declaration(&mut self, declaration: &'a ModuleDecl, start: usize) {
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let name = match specifier {
                        ImportSpecifier::Named(named) => Some(
                            named
                                .imported
                                .as_ref()
                                .map_or(&*named.local.sym, export_name),
                        ),
                        ImportSpecifier::Default(_) => Some("default"),
                        ImportSpecifier::Namespace(_) => None,
                    };
                    self.declare(
                        self.named(
                            Declaration::Import {
                                source: &import.src,
                                name,
                            },
                            specifier.local(),
                            start,
                        ),
                        false,
                    );
                }
            }
            ModuleDecl::ExportDecl(export) => self.declaration(&export.decl, start, true),
            ModuleDecl::ExportNamed(export) => {
                for specifier in &export.specifiers {
                    let (local, exported, is_type_only) = match specifier {
                        ExportSpecifier::Named(named) => (
                            Some(export_name(&named.orig)),
                            named.exported.as_ref().unwrap_or(&named.orig),
                            named.is_type_only,
                        ),
                        ExportSpecifier::Namespace(namespace) => (None, &namespace.name, false),
                        ExportSpecifier::Default(_) => continue,
                    };
                    let what = export.src.as_deref().map_or(Declaration::Listed, |source| {
                        Declaration::Import {
                            source,
                            name: local,
                        }
                    });
                    let declared = self.located(what, local.unwrap_or_default(), exported, start);
                    self.exports.insert(
                        export_name(exported),
                        Export {
                            declared,
                            is_type_only: is_type_only || export.type_only,
                        },
                    );
                }
            }
            ModuleDecl::ExportDefaultDecl(export) => {
                let (what, name) = match &export.decl {
                    DefaultDecl::Class(class) => {
                        (Declaration::Class(&class.class), class.ident.as_ref())
                    }
                    DefaultDecl::Fn(function) => (
                        Declaration::Function(&function.function),
                        function.ident.as_ref(),
                    ),
                    DefaultDecl::TsInterfaceDecl(interface) => {
                        (Declaration::Interface(interface), Some(&interface.id))
                    }
                };
                self.export_default(name.map_or(self.anonymous(what, start), |name| {
                    self.named(what, name, start)
                }));
            }
            ModuleDecl::ExportDefaultExpr(export) => match &*export.expr {
                Expr::Ident(name) => {
                    self.export_default(self.named(Declaration::Listed, name, start))
                }
                expr => self.export_default(self.anonymous(Declaration::Expression(expr), start)),
            },
            ModuleDecl::ExportAll(export) => self.stars.push(export),
            ModuleDecl::TsImportEquals(alias) => {
                let what = match &alias.module_ref {
                    TsModuleRef::TsEntityName(path) => Declaration::Path(path),
                    TsModuleRef::TsExternalModuleRef(module) => Declaration::Import {
                        source: &module.expr,
                        name: None,
                    },
                };
                self.declare(self.named(what, &alias.id, start), alias.is_export);
            }
            ModuleDecl::TsExportAssignment(_) | ModuleDecl::TsNamespaceExport(_) => {}
        }
    }

    fn declaration(&mut self, declaration: &'a Decl, start: usize, is_exported: bool) {
        let (what, name, is_declared) = match declaration {
            Decl::Class(class) => (
                Declaration::Class(&class.class),
                &class.ident,
                class.declare,
            ),
            Decl::Fn(function) => (
                Declaration::Function(&function.function),
                &function.ident,
                function.declare,
            ),
            Decl::TsInterface(interface) => {
                (Declaration::Interface(interface), &interface.id, false)
            }
            Decl::TsTypeAlias(alias) => (Declaration::Alias(alias), &alias.id, false),
            Decl::TsEnum(enumeration) => (
                Declaration::Enum(enumeration),
                &enumeration.id,
                enumeration.declare,
            ),
            Decl::TsModule(block)
                if let (TsModuleName::Ident(name), Some(body), false) =
                    (&block.id, &block.body, block.global) =>
            {
                (Declaration::Namespace(body), name, block.declare)
            }
            Decl::Var(variables) => {
                for (index, variable) in variables.decls.iter().enumerate() {
                    for name in bound_names(&variable.name) {
                        let declared = self.named(
                            Declaration::Variable(variable, variables.kind),
                            name,
                            if index == 0 {
                                start
                            } else {
                                span_of(variable).start
                            },
                        );
                        self.declare(
                            Declared {
                                is_ambient: declared.is_ambient || variables.declare,
                                ..declared
                            },
                            is_exported,
                        );
                    }
                }
                return;
            }
            Decl::TsModule(_) | Decl::Using(_) => return,
        };
        let declared = self.named(what, name, start);
        self.declare(
            Declared {
                is_ambient: declared.is_ambient || is_declared,
                ..declared
            },
            is_exported,
        );
    }

    fn declare(&mut self, declared: Declared<'a>, is_exported: bool) {
        self.names.entry(declared.name).or_default().push(declared);
        if is_exported {
            self.exports.entry(declared.name).or_insert(Export {
                declared,
                is_type_only: false,
            });
        }
    }

    fn export_default(&mut self, declared: Declared<'a>) {
        if !matches!(declared.what, Declaration::Listed) {
            self.declare(declared, false);
        }
        self.exports.insert(
            "default",
            Export {
                declared,
                is_type_only: false,
            },
        );
    }

    fn named(&self, what: Declaration<'a>, name: &'a Ident, start: usize) -> Declared<'a> {
        // The span of a parameter or variable takes in its annotation.
        Declared {
            name_span: Span::at(span_of(name).start, name.sym.len()),
            ..self.located(what, &name.sym, name, start)
        }
    }

    fn anonymous(&self, what: Declaration<'a>, start: usize) -> Declared<'a> {
        let keyword = self
            .script
            .text
            .get(start..)
            .is_some_and(|rest| rest.starts_with("export"));
        Declared {
            name: "default",
            name_span: Span::at(start, if keyword { "export".len() } else { 0 }),
            start,
            is_ambient: self.is_ambient,
            what,
            scope: self.id,
        }
    }

    fn located(
        &self,
        what: Declaration<'a>,
        name: &'a str,
        node: &impl Spanned,
        start: usize,
    ) -> Declared<'a> {
        Declared {
            what,
            scope: self.id,
            name,
            name_span: span_of(node),
            start,
            is_ambient: self.is_ambient,
        }
    }
}

fn text_of(literal: &Str) -> &str {
    literal.value.as_atom().map_or("", |text| text)
}

fn export_name(name: &ModuleExportName) -> &str {
    match name {
        ModuleExportName::Ident(name) => &name.sym,
        ModuleExportName::Str(literal) => text_of(literal),
    }
}

pub fn enum_member_name(member: &TsEnumMember) -> &str {
    match &member.id {
        TsEnumMemberId::Ident(name) => &name.sym,
        TsEnumMemberId::Str(literal) => text_of(literal),
    }
}
