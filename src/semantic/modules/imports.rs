//! The imports that a script performs when it runs.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{
    ExportSpecifier, ImportDecl, ImportSpecifier, ModuleDecl, ModuleExportName, NamedExport, Str,
};

use crate::base::text::Span;
use crate::parse::script::syntax::string_of;
use crate::parse::script::{Script, span_of};
use crate::semantic::usage::Context;

/// One place where a script loads another when it runs.
pub struct Import {
    pub specifier: Atom,
    /// The span of the specifier.
    pub span: Span,
    /// The exports that must exist.
    pub names: Vec<(Atom, Span)>,
    pub form: Form,
    /// Whether it is a declaration with attributes, such as `with { type: 'json' }`.
    pub has_attributes: bool,
    pub context: Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `import … from` or `export … from`.
    Static,
    /// `import(…)`.
    Dynamic,
    /// `require(…)`.
    Require,
}

/// The imports that remain once TypeScript has dropped those that only bring types.
/// Declarations come first, and calls after them.
pub fn runtime_imports(script: &Script) -> Vec<Import> {
    let used_names = names_used_as_values(script);
    let mut imports: Vec<Import> = script
        .imports_and_exports()
        .filter_map(|declaration| declared_import(script, declaration, &used_names))
        .collect();

    for load in &script.usage().loads {
        imports.push(Import {
            specifier: load.specifier.clone(),
            span: load.span,
            names: Vec::new(),
            form: load.form,
            has_attributes: false,
            context: load.context.clone(),
        });
    }
    imports
}

/// The export that a specifier imports, or `None` for `* as name`.
pub fn imported_name(specifier: &ImportSpecifier) -> Option<Atom> {
    match specifier {
        ImportSpecifier::Named(named) => match &named.imported {
            Some(imported) => Some(imported.atom().into_owned()),
            None => Some(named.local.sym.clone()),
        },
        ImportSpecifier::Default(_) => Some("default".into()),
        ImportSpecifier::Namespace(_) => None,
    }
}

impl Import {
    /// An import at the top level that asks for no particular export.
    fn new(source: &Str, form: Form) -> Self {
        Self {
            specifier: string_of(source),
            span: span_of(source),
            names: Vec::new(),
            form,
            has_attributes: false,
            context: Context::default(),
        }
    }
}

/// The top-level names that the script reads, or exports with `export { name }`.
fn names_used_as_values(script: &Script) -> FxHashSet<&Atom> {
    let mut names = FxHashSet::default();

    for read in &script.usage().reads {
        if script.is_top_level(read.access.root.ctxt) {
            names.insert(&read.access.root.sym);
        }
    }

    for list in script
        .imports_and_exports()
        .filter_map(ModuleDecl::as_export_named)
    {
        if list.src.is_some() || list.type_only {
            continue;
        }
        for specifier in list.specifiers.iter().filter_map(ExportSpecifier::as_named) {
            if !specifier.is_type_only
                && let ModuleExportName::Ident(name) = &specifier.orig
            {
                names.insert(&name.sym);
            }
        }
    }
    names
}

fn declared_import(
    script: &Script,
    declaration: &ModuleDecl,
    used_names: &FxHashSet<&Atom>,
) -> Option<Import> {
    match declaration {
        ModuleDecl::Import(import) if !import.type_only => from_import(script, import, used_names),
        ModuleDecl::ExportNamed(list) if !list.type_only => from_export_list(list),
        ModuleDecl::ExportAll(export) if !export.type_only => Some(Import {
            has_attributes: export.with.is_some(),
            ..Import::new(&export.src, Form::Static)
        }),
        ModuleDecl::TsImportEquals(import) if !import.is_type_only => {
            let module = import.module_ref.as_ts_external_module_ref()?;
            Some(Import::new(&module.expr, Form::Require))
        }
        _ => None,
    }
}

fn from_import(
    script: &Script,
    import: &ImportDecl,
    used_names: &FxHashSet<&Atom>,
) -> Option<Import> {
    let mut kept: Vec<&ImportSpecifier> = import.specifiers.iter().collect();
    if script.is_typescript() {
        kept.retain(|specifier| {
            !specifier.is_type_only() && used_names.contains(&specifier.local().sym)
        });
    }

    let is_for_side_effects = import.specifiers.is_empty();
    if kept.is_empty() && !is_for_side_effects {
        return None;
    }

    let names = kept
        .into_iter()
        .filter_map(|specifier| Some((imported_name(specifier)?, span_of(specifier))))
        .collect();
    Some(Import {
        names,
        has_attributes: import.with.is_some(),
        ..Import::new(&import.src, Form::Static)
    })
}

fn from_export_list(list: &NamedExport) -> Option<Import> {
    let source = list.src.as_ref()?;
    let is_type =
        |specifier: &ExportSpecifier| specifier.as_named().is_some_and(|named| named.is_type_only);
    if list.specifiers.iter().all(is_type) {
        return None;
    }

    let names = list
        .specifiers
        .iter()
        .filter_map(ExportSpecifier::as_named)
        .filter(|named| !named.is_type_only)
        .map(|named| (named.orig.atom().into_owned(), span_of(named)))
        .collect();
    Some(Import {
        names,
        has_attributes: list.with.is_some(),
        ..Import::new(source, Form::Static)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn specifiers(path: &str, text: &str) -> Vec<String> {
        let imports = runtime_imports(&Script::for_test(path, text));
        imports
            .iter()
            .map(|import| import.specifier.to_string())
            .collect()
    }

    #[test]
    fn typescript_drops_imports_that_no_value_uses() {
        let text = "import { a } from 'read'; import { b } from 'unused';
                    import { c } from 'exported'; import 'effect';
                    a(); export { c };";

        assert_eq!(specifiers("a.ts", text), ["read", "exported", "effect"]);
        assert_eq!(
            specifiers("a.js", text),
            ["read", "unused", "exported", "effect"]
        );
    }

    #[test]
    fn a_reexport_of_types_loads_nothing() {
        let text = "export { type A } from 'a'; export type * from 'b'; export * as c from 'c';";

        assert_eq!(specifiers("a.ts", text), ["c"]);
    }

    #[test]
    fn calls_follow_declarations() {
        let script = Script::for_test("a.js", "require('a'); import('b'); import c from 'c';");
        let forms: Vec<Form> = runtime_imports(&script)
            .iter()
            .map(|import| import.form)
            .collect();

        assert_eq!(forms, [Form::Static, Form::Require, Form::Dynamic]);
    }
}
