//! Errors that stop a module from loading but that swc's parser leaves to later passes.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{
    ClassDecl, ExportSpecifier, FnDecl, Id, Ident, ModuleDecl, ModuleExportName, NamedExport,
    Regex, TsModuleDecl, TsType, VarDecl, VarDeclKind,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::regex::literal_error;
pub use super::regex::{parse_pattern, pattern_error};
use super::syntax::{bound_names, declared_names};
use super::{Script, SyntaxError, span_of};
use crate::base::text::Span;
use crate::findings::quoted;

pub(super) fn find(script: &Script) -> Vec<SyntaxError> {
    let mut checker = Checker {
        script,
        is_module: script.has_module_syntax(),
        declared: FxHashMap::default(),
        exported: FxHashSet::default(),
        errors: Vec::new(),
    };

    // TypeScript lets a type and a value share a name, and exports types that are gone at run time.
    if !script.is_typescript() {
        for declaration in script.imports_and_exports() {
            checker.check_import_or_export(declaration);
        }
    }
    script.module.visit_with(&mut checker);
    checker.errors
}

struct Checker<'a> {
    script: &'a Script,
    is_module: bool,
    /// The latest declaration of each name.
    declared: FxHashMap<Id, BindingKind>,
    exported: FxHashSet<Atom>,
    errors: Vec<SyntaxError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BindingKind {
    /// Allows no other declaration of the name, like `let`, `class` and `import`.
    Lexical,
    /// May be repeated, like `var`.
    Var,
}

impl Checker<'_> {
    fn check_import_or_export(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    self.declare(specifier.local(), BindingKind::Lexical);
                }
            }
            // Two `export const a` are reported as a repeated declaration, not as a repeated export.
            ModuleDecl::ExportDecl(export) => {
                for name in declared_names(&export.decl) {
                    self.exported.insert(name.sym.clone());
                }
            }
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                let keyword = Span::at(span_of(declaration).start, "export".len());
                self.export(&"default".into(), keyword);
            }
            ModuleDecl::ExportNamed(list) => self.check_export_list(list),
            _ => {}
        }
    }

    fn check_export_list(&mut self, list: &NamedExport) {
        let specifiers = || list.specifiers.iter().filter_map(ExportSpecifier::as_named);

        for specifier in specifiers() {
            if list.src.is_none()
                && let ModuleExportName::Ident(local) = &specifier.orig
                && self.script.is_global(local)
            {
                let message = format!("{} is exported but not declared", quoted(&local.sym));
                self.report(span_of(local), message);
            }
        }

        for specifier in specifiers() {
            let name = specifier.exported.as_ref().unwrap_or(&specifier.orig);
            self.export(&name.atom(), span_of(specifier));
        }
    }

    fn export(&mut self, name: &Atom, span: Span) {
        if !self.exported.insert(name.clone()) {
            self.report(span, format!("{} is exported twice", quoted(name)));
        }
    }

    fn declare(&mut self, name: &Ident, kind: BindingKind) {
        let Some(earlier) = self.declared.insert(name.to_id(), kind) else {
            return;
        };
        if earlier == BindingKind::Lexical || kind == BindingKind::Lexical {
            let message = format!("{} is already declared", quoted(&name.sym));
            self.report(span_of(name), message);
        }
    }

    fn report(&mut self, span: Span, message: String) {
        self.errors.push(SyntaxError::new(span, message));
    }
}

impl Visit for Checker<'_> {
    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        let kind = match declaration.kind {
            VarDeclKind::Var => BindingKind::Var,
            VarDeclKind::Let | VarDeclKind::Const => BindingKind::Lexical,
        };

        if !declaration.declare {
            for variable in &declaration.decls {
                for name in bound_names(&variable.name) {
                    self.declare(name, kind);
                }
            }
        }
        declaration.visit_children_with(self);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        if !declaration.declare {
            self.declare(&declaration.ident, BindingKind::Lexical);
        }
        declaration.visit_children_with(self);
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        // Only the top level of a module forbids two functions of one name.
        let kind = if self.is_module {
            BindingKind::Lexical
        } else {
            BindingKind::Var
        };

        let is_signature = declaration.function.body.is_none();
        if !is_signature && self.script.is_top_level(declaration.ident.ctxt) {
            self.declare(&declaration.ident, kind);
        }
        declaration.visit_children_with(self);
    }

    fn visit_regex(&mut self, regex: &Regex) {
        if let Some(error) = literal_error(&regex.exp, &regex.flags) {
            self.report(span_of(regex), error);
        }
    }

    fn visit_ts_module_decl(&mut self, _: &TsModuleDecl) {}

    fn visit_ts_type(&mut self, _: &TsType) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(path: &str, text: &str) -> Vec<String> {
        let errors = Script::for_test(path, text).errors;
        errors.into_iter().map(|error| error.message).collect()
    }

    #[test]
    fn a_lexical_name_is_declared_once_in_its_scope() {
        let repeated = ["`a` is already declared"];

        assert_eq!(errors("a.mjs", "let a; var a;"), repeated);
        assert_eq!(errors("a.mjs", "import a from 'a'; class a {}"), repeated);
        assert_eq!(
            errors("a.mjs", "export function a() {} function a() {}"),
            repeated
        );
        assert!(errors("a.mjs", "var a; var a; { let a; }").is_empty());
        assert!(errors("a.js", "function a() {} function a() {}").is_empty());
    }

    #[test]
    fn an_export_must_be_declared_and_unique() {
        assert_eq!(
            errors("a.mjs", "export { a };"),
            ["`a` is exported but not declared"]
        );
        assert_eq!(
            errors("a.mjs", "export const a = 1; export { a };"),
            ["`a` is exported twice"]
        );
    }

    #[test]
    fn typescript_overloads_are_allowed() {
        let overloads = "export function a(): void; export function a(b?: 1) {}";

        assert!(errors("a.ts", overloads).is_empty());
    }
}
