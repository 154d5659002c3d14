//! Resolves the names in types: `Name<T>`, `import('./file').Name` and `typeof value`.

use swc_ecma_ast::{TsImportType, TsTypeQuery, TsTypeQueryExpr, TsTypeRef};

use super::Types;
use super::env::Env;
use super::model::TypeId;
use super::values::Widening;
use crate::findings::quoted;
use crate::infer::libraries::imports::Import;
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::semantic::program::{Symbol, Unresolved, entity_name_parts};
use crate::semantic::scope::{Declaration, Declared, SymbolSpace};

/// The language in which a name is written. JSDoc knows a few more names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    TypeScript,
    JsDoc,
}

impl<'a> Types<'a> {
    /// `Name` or `Namespace.Name<T>`.
    pub(super) fn type_reference(&mut self, node: &'a TsTypeRef, env: &Env<'a>) -> Exact<TypeId> {
        let dialect = if env.script.is_from_jsdoc(node) {
            Dialect::JsDoc
        } else {
            Dialect::TypeScript
        };

        let arguments = self.type_arguments(node.type_params.as_deref(), env)?;
        self.resolve_type_name(&entity_name_parts(&node.type_name), arguments, env, dialect)
    }

    /// The type that a dotted name refers to, instantiated with `arguments`.
    pub(super) fn resolve_type_name(
        &mut self,
        path: &[&'a str],
        arguments: Vec<TypeId>,
        env: &Env<'a>,
        dialect: Dialect,
    ) -> Exact<TypeId> {
        if let [name] = path
            && let Some(binding) = env.binding(name)
        {
            return Ok(binding.ty);
        }
        if let Some(import) = Import::named(&self.program, env.scope, path, SymbolSpace::Type) {
            return self.library_type(&import, &arguments);
        }
        if let [name] = path
            && !self.shadows_built_in(name, env)
            && let Some(built_in) = self.built_in_type(name, &arguments, dialect)?
        {
            return Ok(built_in);
        }

        let symbol = self
            .program
            .path(env.scope, path, SymbolSpace::Type)
            .map_err(|reason| self.unresolved(&path.join("."), &reason))?;
        if !symbol.is_empty() {
            return Ok(self.instantiate(symbol, arguments));
        }

        if dialect == Dialect::JsDoc
            && let Some(ty) = self.jsdoc_enum(path, env)?
        {
            return Ok(ty);
        }
        Err(self.undeclared(&path.join(".")))
    }

    /// Whether the script declares or imports `name` itself, as in `interface File { … }`.
    fn shadows_built_in(&self, name: &str, env: &Env<'a>) -> bool {
        let found = self.program.lookup(env.scope, name, SymbolSpace::Type);
        if !found.is_ok_and(|symbol| symbol.is_empty()) {
            return true;
        }

        // The import may be of a value, which the lookup of a type does not find.
        self.program
            .scope(env.scope)
            .declared(name)
            .any(|declared| matches!(declared.what, Declaration::Import { .. }))
    }

    /// After `/** @enum */ const Unit = { Metric: 'c' }`, the type `Unit` is the union of its
    /// values.
    fn jsdoc_enum(&mut self, path: &[&'a str], env: &Env<'a>) -> Exact<Option<TypeId>> {
        let symbol = self
            .program
            .path(env.scope, path, SymbolSpace::Value)
            .unwrap_or_default();
        let Some(declared) = symbol.first() else {
            return Ok(None);
        };
        let doc = self
            .program
            .script(declared.scope)
            .doc_before(declared.start);
        if doc.is_none_or(|doc| doc.tag(&["enum"]).is_none()) {
            return Ok(None);
        }

        let object = self.symbol_type(&symbol, Widening::Const)?;
        let keys = self.key_of(object)?;
        self.indexed_access(object, keys).map(Some)
    }

    /// `typeof value.member` or `typeof import('./file').value`.
    pub(super) fn type_query(&mut self, query: &'a TsTypeQuery, env: &Env<'a>) -> Exact<TypeId> {
        // `typeof identity<string>`
        if query.type_args.is_some() {
            return Err(self.cannot_evaluate("it instantiates a generic value"));
        }

        match &query.expr_name {
            TsTypeQueryExpr::TsEntityName(name) => {
                let path = entity_name_parts(name);
                match self.library_member_type(&path, env)? {
                    Some(ty) => Ok(ty),
                    None => self.type_of_path(&path, env, Widening::Declared),
                }
            }
            TsTypeQueryExpr::Import(import) => {
                let module = self.imported_module(import, SymbolSpace::Value, env)?;
                self.type_of_member_path(module, &qualifier(import), Widening::Declared)
            }
        }
    }

    /// `import('./file').Namespace.Name<T>`
    pub(super) fn import_type(&mut self, import: &'a TsImportType, env: &Env<'a>) -> Exact<TypeId> {
        let name = imported_name(import);
        let path = qualifier(import);
        if let Some(library) = Import::from_module(&self.program, env.script, &import.arg, &path) {
            let arguments = self.type_arguments(import.type_args.as_deref(), env)?;
            return self.library_type(&library, &arguments);
        }

        let mut symbol = self.imported_module(import, SymbolSpace::Type, env)?;
        for (index, step) in path.iter().enumerate() {
            let is_last = index + 1 == path.len();
            let meaning = if is_last {
                SymbolSpace::Type
            } else {
                SymbolSpace::Namespace
            };
            symbol = self
                .program
                .member(&symbol, step, meaning)
                .map_err(|reason| self.unresolved(name, &reason))?;
        }
        if symbol.is_empty() {
            return Err(self.undeclared(name));
        }

        let arguments = self.type_arguments(import.type_args.as_deref(), env)?;
        Ok(self.instantiate(symbol, arguments))
    }

    fn imported_module(
        &self,
        import: &'a TsImportType,
        meaning: SymbolSpace,
        env: &Env<'a>,
    ) -> Exact<Symbol<'a>> {
        let script = self
            .program
            .import(env.script, &import.arg, meaning)
            .map_err(|reason| self.unresolved(imported_name(import), &reason))?;

        let scope = self.program.module_scope(script);
        Ok(vec![Declared::unnamed(Declaration::Module(script), scope)])
    }

    /// The error for a name whose import leads to no declaration.
    pub(super) fn unresolved(&self, name: &str, reason: &Unresolved) -> Box<Problem> {
        self.unsupported(
            format!("{} {reason}.", quoted(name)),
            "Declare it in a file of the skill, or export an `inputSchema`.",
        )
    }

    /// The error for a name that nothing declares.
    pub(super) fn undeclared(&self, name: &str) -> Box<Problem> {
        let help = match name.to_ascii_lowercase().as_str() {
            "int" | "integer" => "Write `number`, and add the tag `@integer`.",
            "float" | "double" => "Write `number`.",
            "bool" => "Write `boolean`.",
            "str" => "Write `string`.",
            "array" | "list" => "Name the type of its items, as in `string[]`.",
            _ => "Declare or import it, or export an `inputSchema`.",
        };

        let message = format!(
            "{} is not declared in the skill, and is no built-in type that a schema can express.",
            quoted(name)
        );
        self.unsupported(message, help)
    }
}

/// The `A.B` of `import('./file').A.B`.
fn qualifier(import: &TsImportType) -> Vec<&str> {
    match &import.qualifier {
        Some(name) => entity_name_parts(name),
        None => Vec::new(),
    }
}

/// What messages call `import('./file').A.B`, which is `B`.
fn imported_name(import: &TsImportType) -> &str {
    qualifier(import).pop().unwrap_or("import")
}
