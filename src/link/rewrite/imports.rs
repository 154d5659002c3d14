//! Records a script's dependencies, and what each imported name stands for.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Id, Ident, ImportDecl, Stmt, Str, VarDeclKind};
use swc_ecma_utils::ExprFactory;

use super::{Cycles, Rewriter, short_hash};
use crate::link::string_literal;
use crate::parse::script::syntax::string_of;
use crate::semantic::modules::imported_name;
use crate::semantic::packages::is_common_js;
use crate::semantic::scope::{Declaration, Declared, SymbolSpace};

/// An export of another module, as in `$link0["add"]`, or that whole module.
pub struct ImportBinding {
    /// The variable that holds the module's namespace.
    pub namespace: Ident,
    /// `None` for `* as name`.
    pub export: Option<Atom>,
}

impl ImportBinding {
    pub fn to_expr(&self) -> Expr {
        let namespace = self.namespace.clone();
        match &self.export {
            Some(export) => namespace.computed_member(export.clone()).into(),
            None => namespace.into(),
        }
    }

    pub fn to_code(&self) -> String {
        let namespace = &self.namespace.sym;
        match &self.export {
            Some(export) => format!("{namespace}[{}]", string_literal(export)),
            None => namespace.to_string(),
        }
    }
}

impl Rewriter<'_, '_> {
    pub(super) fn record_import(&mut self, import: &ImportDecl) {
        let namespace = self.import_namespace(&import.src);

        for specifier in &import.specifiers {
            let binding = ImportBinding {
                namespace: namespace.clone(),
                export: imported_name(specifier).map(|name| self.export_key(&import.src, name)),
            };
            self.bindings.insert(specifier.local().to_id(), binding);
        }
    }

    /// In Node's style, the default export of CommonJS is all of `module.exports`. `commonjs.js` has both.
    pub(super) fn export_key(&self, source: &Str, name: Atom) -> Atom {
        let modules = self.program.modules;
        let is_node_style = name == "default"
            && modules
                .tree
                .imported()
                .node_style_importers
                .contains(&self.script.path)
            && modules
                .linked(self.script, &string_of(source))
                .is_some_and(is_common_js);

        if is_node_style {
            Atom::from("module.exports")
        } else {
            name
        }
    }

    /// Imports `source` statically, and returns the variable that holds its namespace.
    pub(super) fn import_namespace(&mut self, source: &Str) -> Ident {
        if let Some(index) = self.add_static_dependency(source) {
            return self.linker_variable(index);
        }

        // The name is a hash, so that all scripts that import this module share one statement.
        let specifier = string_of(source);
        let namespace = self.linker_variable(short_hash(&specifier, 8));

        let statement = format!(
            "import * as {} from {};\n",
            namespace.sym,
            string_literal(&specifier)
        );
        self.dependencies.external_imports.push(statement);
        namespace
    }

    /// Like `add_dependency`, for a script that must run before this one.
    pub(super) fn add_static_dependency(&mut self, source: &Str) -> Option<usize> {
        let index = self.add_dependency(source)?;

        let script = self.dependencies.scripts[index];
        self.dependencies.static_imports.push(script);
        Some(index)
    }

    /// Returns the index among the dependencies, or `None` if `source` is no script of the skill.
    pub(super) fn add_dependency(&mut self, source: &Str) -> Option<usize> {
        let script = self
            .program
            .modules
            .linked(self.script, &string_of(source))?;
        if let Some(&index) = self.dependency_indices.get(script.path.as_str()) {
            return Some(index);
        }

        let index = self.dependencies.scripts.len();
        self.dependencies.scripts.push(script);
        self.dependency_indices.insert(&script.path, index);
        Some(index)
    }

    /// Declares `const add = $link0["add"]` for each import that never changes.
    ///
    /// Its uses then need no rewriting, so a function's `toString()` reads as it was written.
    pub(super) fn declare_constant_imports(&mut self) -> Vec<Stmt> {
        // In a cycle, an export may have no value yet when this script starts.
        if self.cycles == Cycles::Possible {
            return Vec::new();
        }

        // For TypeScript, the tree that is rewritten is a second parse, whose ids differ from the script's own.
        let ids_by_name: FxHashMap<Atom, Id> = self
            .bindings
            .keys()
            .map(|id @ (name, _)| (name.clone(), id.clone()))
            .collect();

        let mut declarations = Vec::new();
        for specifier in self.script.imports().flat_map(|import| &import.specifiers) {
            let name = &specifier.local().sym;

            if let Some(id) = ids_by_name.get(name)
                && self.is_constant_import(name)
                && let Some(binding) = self.bindings.remove(id)
            {
                let variable = Ident::from(id.clone());
                let declaration = binding
                    .to_expr()
                    .into_var_decl(VarDeclKind::Const, variable.into());
                declarations.push(declaration.into());
            }
        }
        declarations
    }

    fn is_constant_import(&self, name: &str) -> bool {
        let scope = self.program.module_scope(self.script);
        let Ok(symbol) = self.program.lookup(scope, name, SymbolSpace::Runtime) else {
            return false;
        };
        !symbol.is_empty() && symbol.iter().all(|declared| self.never_changes(declared))
    }

    fn never_changes(&self, declared: &Declared<'_>) -> bool {
        if let Declaration::Variable(_, kind) = declared.what {
            return kind == VarDeclKind::Const;
        }

        // A function or a class can be assigned too.
        let usage = self.program.script(declared.scope).usage();
        !usage.reassigned.contains(&Atom::from(declared.name))
    }
}
