//! The modules that a script mentions, whether or not it loads them when it runs.

use swc_atoms::Atom;
use swc_ecma_ast::{ImportDecl, ModuleDecl, Str, TsExternalModuleRef, TsImportType};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;
use crate::parse::script::syntax::string_of;

/// The specifier of every module that a script names, even only for types in TypeScript or JSDoc. Some are repeated.
pub fn named_modules(script: &Script) -> Vec<Atom> {
    let mut collector = SpecifierCollector {
        specifiers: static_sources(script).map(string_of).collect(),
    };
    script.module.visit_with(&mut collector);
    script.jsdoc().declarations.visit_with(&mut collector);

    // `/** @type {import('./a').A} */` is not one of the JSDoc declarations.
    for &comment in &script.comments {
        if !Doc::is_doc_comment(&script.text[comment.range()]) {
            continue;
        }
        let doc = Doc::parse(&script.text, comment);
        if let Some(annotation) = script.jsdoc().annotation(&doc) {
            annotation.visit_with(&mut collector);
        }
    }

    let mut specifiers = collector.specifiers;
    specifiers.extend(
        script
            .usage()
            .loads
            .iter()
            .map(|load| load.specifier.clone()),
    );
    specifiers
}

/// The specifier of each `import` and `export … from`, whether it brings values or types.
pub fn static_sources(script: &Script) -> impl Iterator<Item = &Str> {
    script
        .imports_and_exports()
        .filter_map(|declaration| match declaration {
            ModuleDecl::Import(import) => Some(&*import.src),
            ModuleDecl::ExportNamed(export) => export.src.as_deref(),
            ModuleDecl::ExportAll(export) => Some(&*export.src),
            _ => None,
        })
}

/// Every relative path in quotes, even in a comment. This quick scan tells which files are worth parsing.
pub fn relative_specifiers(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), "./").filter_map(|dot| quoted_path_at(text, dot))
}

/// The quoted path that starts with the `./` at `dot`, or with a `../` that ends in it.
fn quoted_path_at(text: &str, dot: usize) -> Option<&str> {
    let start = if text[..dot].ends_with('.') {
        dot - 1
    } else {
        dot
    };
    if !text[..start].ends_with(['"', '\'', '`']) {
        return None;
    }
    text[start..].split(['"', '\'', '`', '\n']).next()
}

struct SpecifierCollector {
    specifiers: Vec<Atom>,
}

impl Visit for SpecifierCollector {
    fn visit_import_decl(&mut self, import: &ImportDecl) {
        self.specifiers.push(string_of(&import.src));
    }

    fn visit_ts_import_type(&mut self, import: &TsImportType) {
        self.specifiers.push(string_of(&import.arg));
        import.visit_children_with(self);
    }

    fn visit_ts_external_module_ref(&mut self, module: &TsExternalModuleRef) {
        self.specifiers.push(string_of(&module.expr));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scan_finds_only_quoted_paths() {
        let text = "import './a.js'; // see ./b.js or `../../c.js`";

        assert_eq!(
            Vec::from_iter(relative_specifiers(text)),
            ["./a.js", "../../c.js"]
        );
    }
}
