//! What a name in a scope can stand for.

use swc_ecma_ast::{
    Class, Expr, Function, Str, TsEntityName, TsEnumDecl, TsInterfaceDecl, TsNamespaceBody,
    TsTypeAliasDecl, VarDeclKind, VarDeclarator,
};

use super::ScopeId;
use crate::base::text::Span;
use crate::parse::script::Script;

/// A declaration with its name and its place.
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
pub enum Declaration<'a> {
    Alias(&'a TsTypeAliasDecl),
    Interface(&'a TsInterfaceDecl),
    Class(&'a Class),
    Enum(&'a TsEnumDecl),
    /// The enum, and the index of the member in it.
    EnumMember(&'a TsEnumDecl, usize),
    Namespace(&'a TsNamespaceBody),
    /// The module that `import * as name` resolved to.
    Module(&'a Script),
    Variable(&'a VarDeclarator, VarDeclKind),
    Function(&'a Function),
    /// `export default <expression>`, or the value of a key in a JSON file.
    Expression(&'a Expr),
    /// An import or a re-export that has not been followed yet.
    Import {
        source: &'a Str,
        /// `None` takes the whole module.
        name: Option<&'a str>,
    },
    /// `import A = B.C`.
    ImportAlias(&'a TsEntityName),
    /// The `a` of `export { a }` or `export default a`, which names a declaration of the same scope.
    LocalExport,
}

/// The declaration space in which a name is looked up. In TypeScript, one name can be in several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Type,
    Namespace,
    /// A value as a `typeof` type sees it, which a `.d.ts` file may describe.
    Value,
    /// A value as it is when the script runs.
    Runtime,
}

impl Declaration<'_> {
    /// Whether it is in that declaration space. An import is in none until it has been followed.
    pub fn has(self, meaning: Meaning) -> bool {
        match self {
            Self::Alias(_) | Self::Interface(_) => meaning == Meaning::Type,
            Self::Class(_) | Self::EnumMember(..) => meaning != Meaning::Namespace,
            Self::Enum(_) | Self::Module(_) => true,
            Self::Namespace(_) => meaning != Meaning::Type,
            Self::Variable(..) | Self::Function(_) | Self::Expression(_) => {
                matches!(meaning, Meaning::Value | Meaning::Runtime)
            }
            Self::Import { .. } | Self::ImportAlias(_) | Self::LocalExport => false,
        }
    }
}

impl<'a> Declared<'a> {
    /// Something that has members but no name, such as `declare global { … }` or `import('./a')` in a type.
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

    /// A key that no other declaration has.
    pub fn identity(&self) -> (ScopeId, usize) {
        (self.scope, self.name_span.start)
    }

    /// Whether both exist when the script runs, and are not one binding under two names.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        match (self.what, other.what) {
            (Declaration::Module(left), Declaration::Module(right)) => !std::ptr::eq(left, right),
            _ => self.identity() != other.identity() && !self.is_ambient && !other.is_ambient,
        }
    }
}
