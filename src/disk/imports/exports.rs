//! What one file exports, and which of those exports come from other files.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, ExportSpecifier, ModuleDecl, NamedExport};

use super::ExportPath;
use crate::parse::script::Script;
use crate::parse::script::syntax::{declared_names, string_of};
use crate::semantic::modules::imported_name;
use crate::semantic::packages::has_exports;
use crate::tree::imported::is_in_package;

#[derive(Default)]
pub struct Exports {
    /// Whether it is an ES module. The exports of any other file are known only when it runs.
    pub is_module: bool,
    /// Whether it is no ES module and exports nothing, as an empty file.
    pub is_plain_script: bool,
    pub own: FxHashSet<Atom>,
    /// By the name that this file gives it.
    pub reexports: IndexMap<Atom, Reexport>,
    /// The specifiers of `export *`.
    pub stars: Vec<Atom>,
    /// The specifier of each `export … from`.
    pub sources: IndexSet<Atom>,
}

#[derive(Clone)]
pub struct Reexport {
    pub specifier: Atom,
    /// Its name in that module. It is empty for the module's namespace.
    pub original: ExportPath,
}

impl Exports {
    pub fn of(script: &Script) -> Self {
        let mut exports = Self::default();
        if script.is_json() {
            return exports;
        }
        exports.is_module = script.has_module_syntax();
        exports.is_plain_script = !exports.is_module && !has_exports(script);

        let imported = names_to_pass_on(script);
        for declaration in script.imports_and_exports() {
            match declaration {
                ModuleDecl::ExportDecl(export) => exports.add_declaration(&export.decl),
                ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                    exports.own.insert("default".into());
                }
                ModuleDecl::ExportAll(export) => {
                    exports.stars.push(string_of(&export.src));
                    exports.sources.insert(string_of(&export.src));
                }
                ModuleDecl::ExportNamed(list) => exports.add_list(list, &imported),
                _ => {}
            }
        }
        exports
    }

    fn add_declaration(&mut self, declaration: &Decl) {
        for name in declared_names(declaration) {
            self.own.insert(name.sym.clone());
        }
        self.own.extend(declared_type(declaration));
    }

    fn add_list(&mut self, list: &NamedExport, imported: &FxHashMap<Atom, Reexport>) {
        let source = list.src.as_deref().map(string_of);
        self.sources.extend(source.clone());

        for specifier in &list.specifiers {
            let (name, original) = match specifier {
                ExportSpecifier::Named(named) => (
                    named.exported.as_ref().unwrap_or(&named.orig),
                    vec![named.orig.atom().into_owned()],
                ),
                ExportSpecifier::Namespace(whole) => (&whole.name, ExportPath::new()),
                ExportSpecifier::Default(_) => continue,
            };
            let name = name.atom().into_owned();

            if let Some(specifier) = source.clone() {
                let reexport = Reexport {
                    specifier,
                    original,
                };
                self.reexports.insert(name, reexport);
            } else if let Some(reexport) = original.first().and_then(|local| imported.get(local)) {
                self.reexports.insert(name, reexport.clone());
            } else {
                self.own.insert(name);
            }
        }
    }
}

/// Whether `import { a } from './a.js'; export { a };` counts as a re-export.
///
/// The author's files are taken whole, and in TypeScript such a name may be a type.
pub fn passes_imports_on(script: &Script) -> bool {
    is_in_package(&script.path) && !script.is_typescript()
}

/// What each imported name would be as a re-export.
fn names_to_pass_on(script: &Script) -> FxHashMap<Atom, Reexport> {
    let mut names = FxHashMap::default();
    if !passes_imports_on(script) {
        return names;
    }

    for import in script.imports() {
        for specifier in &import.specifiers {
            let reexport = Reexport {
                specifier: string_of(&import.src),
                original: ExportPath::from_iter(imported_name(specifier)),
            };
            names.insert(specifier.local().sym.clone(), reexport);
        }
    }
    names
}

fn declared_type(declaration: &Decl) -> Option<Atom> {
    let name = match declaration {
        Decl::TsInterface(interface) => &interface.id,
        Decl::TsTypeAlias(alias) => &alias.id,
        Decl::TsEnum(enumeration) => &enumeration.id,
        Decl::TsModule(namespace) => namespace.id.as_ident()?,
        _ => return None,
    };
    Some(name.sym.clone())
}
