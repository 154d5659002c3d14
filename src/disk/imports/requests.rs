//! What one file asks of the modules that it imports.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{ExportSpecifier, ImportDecl, ModuleDecl, TsEntityName};

use super::ExportPath;
use super::exports::passes_imports_on;
use crate::parse::script::Script;
use crate::parse::script::syntax::string_of;
use crate::semantic::modules::{
    ImportKind, imported_name, mentioned_specifiers, runtime_imports, static_specifiers,
};
use crate::tree::imported::is_in_package;

#[derive(Default)]
pub struct Requests {
    /// The imports that run.
    pub code: Vec<Request>,
    /// The imports that only types use.
    pub types: Vec<Request>,
    /// The imports whose names the file itself never uses.
    pub unused: Vec<Atom>,
    /// Every module that it names. Empty for the JavaScript of a package.
    pub mentioned: IndexSet<Atom>,
}

pub struct Request {
    pub specifier: Atom,
    pub wanted: Vec<ExportPath>,
}

/// For each top-level name, the chains of members that are read of it. An empty chain is the value itself.
type MembersRead = FxHashMap<Atom, IndexSet<ExportPath>>;

impl Requests {
    pub fn of(script: &Script) -> Self {
        let mut requests = Self::default();
        if script.is_json() {
            return requests;
        }

        let running = runtime_imports(script);
        let running_spans: FxHashSet<_> = running.iter().map(|import| import.span).collect();
        let members = members_read(script);
        for import in script.imports() {
            let runs = running_spans.contains(&script.locate(&*import.src));
            requests.add_import(script, import, runs, &members);
        }

        for import in running {
            if import.form != ImportKind::Static {
                requests.code.push(Request::whole(import.specifier));
            }
        }

        if !passes_imports_on(script) {
            requests.add_other_mentions(script);
        }
        requests
    }

    fn add_import(
        &mut self,
        script: &Script,
        import: &ImportDecl,
        runs: bool,
        members: &MembersRead,
    ) {
        let mut code = Vec::new();
        let mut types = Vec::new();

        for specifier in &import.specifiers {
            let name = ExportPath::from_iter(imported_name(specifier));
            let chains = members.get(&specifier.local().sym);

            if let Some(chains) = chains
                && runs
                && !specifier.is_type_only()
            {
                for chain in chains {
                    code.push([name.as_slice(), chain].concat());
                }
            } else if !runs || script.is_typescript() {
                types.push(name);
            } else if !is_in_package(&script.path) {
                code.push(name);
            }
        }

        let specifier = string_of(&import.src);
        if !types.is_empty() {
            self.types.push(Request {
                specifier: specifier.clone(),
                wanted: types,
            });
        }
        if runs && code.is_empty() && !import.specifiers.is_empty() {
            self.unused.push(specifier);
        } else if runs {
            self.code.push(Request {
                specifier,
                wanted: code,
            });
        }
    }

    /// `import('./a').A` in a type, and the imports in JSDoc.
    fn add_other_mentions(&mut self, script: &Script) {
        self.mentioned = static_specifiers(script).map(string_of).collect();
        for request in &self.code {
            self.mentioned.insert(request.specifier.clone());
        }

        for specifier in mentioned_specifiers(script) {
            if self.mentioned.insert(specifier.clone()) {
                self.types.push(Request::whole(specifier));
            }
        }
    }
}

impl Request {
    fn whole(specifier: Atom) -> Self {
        Self {
            specifier,
            wanted: vec![ExportPath::new()],
        }
    }
}

fn members_read(script: &Script) -> MembersRead {
    let mut members = MembersRead::default();
    let imported: FxHashSet<&Atom> = script
        .imports()
        .flat_map(|import| &import.specifiers)
        .map(|specifier| &specifier.local().sym)
        .collect();

    for read in &script.usage().reads {
        let root = &read.access.root;
        if script.is_top_level(root.ctxt) && imported.contains(&root.sym) {
            let known_steps = read.access.steps.iter().map_while(Clone::clone);
            let chains = members.entry(root.sym.clone()).or_default();
            chains.insert(known_steps.collect());
        }
    }

    if !passes_imports_on(script) {
        for name in script.imports_and_exports().flat_map(names_handed_on) {
            members.entry(name).or_default().insert(ExportPath::new());
        }
    }
    members
}

/// The `a` of `export { a }`, and of TypeScript's `import b = a.b`.
fn names_handed_on(declaration: &ModuleDecl) -> Vec<Atom> {
    match declaration {
        ModuleDecl::ExportNamed(list) if list.src.is_none() && !list.type_only => list
            .specifiers
            .iter()
            .filter_map(ExportSpecifier::as_named)
            .filter(|named| !named.is_type_only)
            .map(|named| named.orig.atom().into_owned())
            .collect(),
        ModuleDecl::TsImportEquals(alias) if !alias.is_type_only => {
            Vec::from_iter(alias.module_ref.as_ts_entity_name().map(first_name))
        }
        _ => Vec::new(),
    }
}

fn first_name(name: &TsEntityName) -> Atom {
    match name {
        TsEntityName::Ident(name) => name.sym.clone(),
        TsEntityName::TsQualifiedName(dotted) => first_name(&dotted.left),
    }
}
