//! The names that one module or namespace block declares and exports.

mod build;
mod declaration;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use swc_ecma_ast::{
    ExportAll, Expr, ModuleExportName, Str, TsEnumMember, TsEnumMemberId, TsNamespaceBody,
};

pub use self::declaration::{Declaration, Declared, SymbolSpace};
use crate::parse::script::{Script, is_declaration_file};

/// The index of a scope in its `Program`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub usize);

pub struct Scope<'a> {
    id: ScopeId,
    pub script: &'a Script,
    /// The namespace that this is a block of. A module's scope has none.
    pub owner: Option<Declared<'a>>,
    /// Whether everything in it only describes, as in a `.d.ts` file or a `declare namespace`.
    is_ambient: bool,
    names: FxHashMap<&'a str, Vec<Declared<'a>>>,
    pub exports: FxHashMap<&'a str, Export<'a>>,
    /// Each `export * from '…'`.
    pub star_exports: Vec<&'a ExportAll>,
    /// What `@typedef`, `@callback` and `@import` declare. It is built on first use.
    jsdoc: OnceCell<Box<Scope<'a>>>,
}

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub declared: Declared<'a>,
    /// Whether it is written `export type { … }`.
    pub is_type_only: bool,
}

impl<'a> Scope<'a> {
    pub fn of_module(id: ScopeId, script: &'a Script) -> Self {
        let mut scope = Self::empty(id, script);
        scope.is_ambient = is_declaration_file(&script.path);

        scope.add_items(&script.module.body);
        if let Some(Expr::Object(object)) = script.json_value() {
            scope.add_json_keys(object);
        }
        scope
    }

    pub(super) fn of_namespace(
        id: ScopeId,
        script: &'a Script,
        body: &'a TsNamespaceBody,
        namespace: &Declared<'a>,
    ) -> Self {
        let mut scope = Self::empty(id, script);
        scope.owner = Some(*namespace);
        scope.is_ambient = namespace.is_ambient;

        match body {
            TsNamespaceBody::TsModuleBlock(block) => scope.add_items(&block.body),
            TsNamespaceBody::TsNamespaceDecl(inner) => scope.add_dotted_namespace(inner),
        }
        scope
    }

    fn empty(id: ScopeId, script: &'a Script) -> Self {
        Self {
            id,
            script,
            owner: None,
            is_ambient: false,
            names: FxHashMap::default(),
            exports: FxHashMap::default(),
            star_exports: Vec::new(),
            jsdoc: OnceCell::new(),
        }
    }

    /// The declarations of `name` in the code of this scope. Imports are not followed.
    pub fn declared(&self, name: &str) -> impl Iterator<Item = Declared<'a>> {
        self.names.get(name).into_iter().flatten().copied()
    }

    pub fn declared_in_jsdoc(&self, name: &str) -> impl Iterator<Item = Declared<'a>> {
        self.jsdoc().declared(name)
    }

    pub(super) fn names_in_jsdoc(&self) -> impl Iterator<Item = &'a str> {
        self.jsdoc().names.keys().copied()
    }

    fn jsdoc(&self) -> &Self {
        self.jsdoc.get_or_init(|| {
            let mut scope = Self::empty(self.id, self.script);
            scope.add_items(&self.script.jsdoc().declarations);
            Box::new(scope)
        })
    }
}

pub fn enum_member_name(member: &TsEnumMember) -> &str {
    match &member.id {
        TsEnumMemberId::Ident(name) => &name.sym,
        TsEnumMemberId::Str(literal) => text_of(literal),
    }
}

fn export_name(name: &ModuleExportName) -> &str {
    match name {
        ModuleExportName::Ident(name) => &name.sym,
        ModuleExportName::Str(literal) => text_of(literal),
    }
}

/// Empty if the string is not valid Unicode, like `'\ud800'`.
fn text_of(literal: &Str) -> &str {
    literal.value.as_atom().map_or("", |text| text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported_names<'a>(scope: &Scope<'a>) -> Vec<&'a str> {
        let mut names: Vec<&str> = scope.exports.keys().copied().collect();
        names.sort_unstable();
        names
    }

    #[test]
    fn every_form_of_export_is_listed() {
        let script = Script::for_test(
            "a.ts",
            "const hidden = 1;
             export const { a, b } = hidden;
             export { hidden as c };
             export type { D } from './d';
             export * as e from './e';
             export * from './f';
             export default function () {}",
        );
        let scope = Scope::of_module(ScopeId(0), &script);

        assert_eq!(exported_names(&scope), ["D", "a", "b", "c", "default", "e"]);
        assert_eq!(scope.exports["c"].declared.name, "hidden");
        assert!(scope.exports["D"].is_type_only);
        assert_eq!(scope.star_exports.len(), 1);
    }

    #[test]
    fn a_type_and_a_value_share_a_name() {
        let script = Script::for_test("a.ts", "type A = 1; declare const A: 1;");
        let scope = Scope::of_module(ScopeId(0), &script);
        let declared: Vec<_> = scope.declared("A").collect();

        assert!(declared[0].what.has(SymbolSpace::Type) && !declared[0].is_ambient);
        assert!(declared[1].what.has(SymbolSpace::Value) && declared[1].is_ambient);
        assert_eq!(&script.text[declared[1].name_span.range()], "A");
    }

    #[test]
    fn a_json_file_exports_the_last_value_of_each_key() {
        let script = Script::for_test("a.json", r#"{ "a": 1, "b": 2, "a": 3 }"#);
        let scope = Scope::of_module(ScopeId(0), &script);
        let Declaration::Expression(value) = scope.exports["a"].declared.what else {
            panic!("expected an expression");
        };

        assert_eq!(exported_names(&scope), ["a", "b", "default"]);
        assert_eq!(script.source(value), "3");
    }

    #[test]
    fn jsdoc_types_are_kept_apart() {
        let script = Script::for_test("a.js", "/** @typedef {string} Name */");
        let scope = Scope::of_module(ScopeId(0), &script);

        assert_eq!(scope.declared("Name").count(), 0);
        assert_eq!(scope.declared_in_jsdoc("Name").count(), 1);
    }
}
