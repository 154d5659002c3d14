//! Records each form of `export`, and keeps the declaration that it holds.

use swc_atoms::Atom;
use swc_common::DUMMY_SP;
use swc_ecma_ast::{
    ClassDecl, ClassExpr, Decl, DefaultDecl, ExportSpecifier, Expr, FnDecl, FnExpr, Ident,
    IdentName, KeyValueProp, ModuleExportName, NamedExport, ObjectLit, Prop, Stmt, Str,
    VarDeclKind,
};
use swc_ecma_utils::ExprFactory;

use super::Rewriter;
use super::imports::ImportBinding;
use crate::parse::script::syntax::bound_names;

impl Rewriter<'_, '_> {
    /// `export function a() {}`, `export class A {}` or `export const { a, b } = c`.
    pub(super) fn export_declaration(&mut self, declaration: Decl) -> Stmt {
        match &declaration {
            Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }) => {
                self.export_local(&ident.sym, ident);
            }
            Decl::Var(variables) => {
                for variable in &variables.decls {
                    for name in bound_names(&variable.name) {
                        self.export_local(&name.sym, name);
                    }
                }
            }
            _ => {}
        }
        declaration.into()
    }

    /// `export { a, b as c }`, with or without `from`.
    pub(super) fn export_list(&mut self, list: &NamedExport) {
        if let Some(source) = &list.src {
            self.reexport_list(&list.specifiers, source);
            return;
        }

        for specifier in &list.specifiers {
            if let ExportSpecifier::Named(named) = specifier
                && let ModuleExportName::Ident(local) = &named.orig
            {
                let name = named.exported.as_ref().unwrap_or(&named.orig);
                self.export_local(&name.atom(), local);
            }
        }
    }

    /// `export { a as b } from './a.js'` or `export * as a from './a.js'`.
    fn reexport_list(&mut self, specifiers: &[ExportSpecifier], source: &Str) {
        let namespace = self.import_namespace(source);

        for specifier in specifiers {
            let (name, original) = match specifier {
                ExportSpecifier::Named(named) => (
                    named.exported.as_ref().unwrap_or(&named.orig),
                    Some(&named.orig),
                ),
                ExportSpecifier::Namespace(whole) => (&whole.name, None),
                ExportSpecifier::Default(_) => continue,
            };

            let binding = ImportBinding {
                namespace: namespace.clone(),
                export: original
                    .map(|original| self.export_key(source, original.atom().into_owned())),
            };
            self.body
                .exports
                .insert(name.atom().to_string(), binding.to_code());
        }
    }

    /// `export * from './a.js'`, which leaves out `default` and the script's own exports.
    pub(super) fn export_all(&mut self, source: &Str) {
        let Some(index) = self.add_static_dependency(source) else {
            return;
        };
        let namespace = self.linker_variable(index);
        let own_scope = self.program.scope(self.program.module_scope(self.script));

        for name in self
            .program
            .exported_values(self.dependencies.scripts[index])
        {
            if name == "default" || own_scope.exports.contains_key(name) {
                continue;
            }

            let binding = ImportBinding {
                namespace: namespace.clone(),
                export: Some(Atom::from(name)),
            };
            self.body
                .exports
                .entry(name.to_owned())
                .or_insert(binding.to_code());
        }
    }

    /// `export default` before a function, a class or an interface.
    pub(super) fn export_default_declaration(&mut self, declaration: DefaultDecl) -> Option<Stmt> {
        match declaration {
            DefaultDecl::Fn(function) => Some(self.export_default_function(function)),
            DefaultDecl::Class(class) => Some(self.export_default_class(class)),
            DefaultDecl::TsInterfaceDecl(_) => None,
        }
    }

    /// The function stays a declaration, so that it is hoisted. That needs a name.
    fn export_default_function(&mut self, expr: FnExpr) -> Stmt {
        self.body.has_anonymous_default_function = expr.ident.is_none();
        let ident = expr
            .ident
            .unwrap_or_else(|| self.linker_variable("default"));
        self.export_local("default", &ident);

        Stmt::from(FnDecl {
            ident,
            declare: false,
            function: expr.function,
        })
    }

    fn export_default_class(&mut self, expr: ClassExpr) -> Stmt {
        let Some(ident) = expr.ident else {
            return self.export_default_value(expr.into());
        };
        self.export_local("default", &ident);

        Stmt::from(ClassDecl {
            ident,
            declare: false,
            class: expr.class,
        })
    }

    /// `export default value` becomes `const $linkdefault = { default: value }.default`.
    ///
    /// The property gives an anonymous function the name "default", as the export would.
    pub(super) fn export_default_value(&mut self, value: Expr) -> Stmt {
        let variable = self.linker_variable("default");
        self.body
            .exports
            .insert("default".to_owned(), variable.sym.to_string());

        let key = IdentName::from("default");
        let property = Prop::KeyValue(KeyValueProp {
            key: key.clone().into(),
            value: Box::new(value),
        });
        let object = ObjectLit {
            span: DUMMY_SP,
            props: vec![property.into()],
        };

        let member = object.make_member(key);
        member
            .into_var_decl(VarDeclKind::Const, variable.into())
            .into()
    }

    fn export_local(&mut self, name: &str, local: &Ident) {
        self.local_exports.push((name.to_owned(), local.clone()));
    }

    /// Completes the exports. This comes last, since `export { a }` may stand above `import { a }`.
    pub(super) fn finish_exports(&mut self) {
        for (name, local) in self.local_exports.drain(..) {
            let value = match self.bindings.get(&local.to_id()) {
                Some(binding) => binding.to_code(),
                None => local.sym.to_string(),
            };
            self.body.exports.insert(name, value);
        }

        // In TypeScript, `export { A } from './a.js'` may name a type.
        let values = self.program.exported_values(self.script);
        self.body
            .exports
            .retain(|name, _| values.binary_search(&name.as_str()).is_ok());
    }
}
