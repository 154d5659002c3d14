//! Resolves names to their declarations, across the scopes, imports and exports of a skill's scripts.

mod ambient;
mod dotted_names;
mod search;
mod star_exports;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Str, TsNamespaceBody};

use self::ambient::AmbientScope;
pub use self::dotted_names::{dotted_name_parts, entity_name_parts};
use self::search::Search;
use self::star_exports::StarIndex;
use super::modules::{Modules, Resolution, ResolutionMode};
use super::packages::is_common_js;
use super::scope::{Declared, Scope, ScopeId, SymbolSpace};
use crate::findings::quoted;
use crate::parse::script::Script;
use crate::parse::script::syntax::string_of;
use crate::tree::imported::ImportFailure;

/// The scripts of a skill as a whole. Scopes and indexes are built on first use.
pub struct Program<'a> {
    pub modules: &'a Modules<'a>,
    /// Whether names are followed into the ES modules of packages. Only linking does that.
    enters_packages: bool,
    /// Indexed by `ScopeId`.
    scopes: RefCell<Vec<Rc<Scope<'a>>>>,
    scope_ids: RefCell<FxHashMap<ScopeNode, ScopeId>>,
    ambient_scopes: OnceCell<Vec<AmbientScope<'a>>>,
    star_indexes: RefCell<FxHashMap<(ScopeId, ResolutionMode), Rc<StarIndex<'a>>>>,
    exported_values: RefCell<FxHashMap<ScopeId, Vec<&'a str>>>,
}

/// The syntax that a scope is built from, compared by identity.
#[derive(PartialEq, Eq, Hash)]
enum ScopeNode {
    Module(*const Script),
    Namespace(*const TsNamespaceBody),
}

/// All declarations of one name, which TypeScript merges. Empty if there is none.
pub type Symbol<'a> = Vec<Declared<'a>>;

type LookupResult<'a> = Result<Symbol<'a>, Unresolved>;

/// Why an import cannot be followed. Each variant holds the specifier.
///
/// A message puts the imported name before it: "`a` comes from `./a.js`, which does not exist."
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unresolved {
    #[error("comes from {}, which has a syntax error", quoted(.0))]
    SyntaxError(Atom),
    #[error("comes from {}, which is no script", quoted(.0))]
    NotAScript(Atom),
    #[error("comes from {}, which is not part of the skill", quoted(.0))]
    OutsideSkill(Atom),
    #[error("comes from {}, which does not exist", quoted(.0))]
    Missing(Atom),
    #[error("comes from {}, which {}", quoted(.0), .1)]
    Failed(Atom, ImportFailure),
}

impl<'a> Program<'a> {
    pub fn new(modules: &'a Modules<'a>) -> Self {
        Self {
            modules,
            enters_packages: false,
            scopes: RefCell::default(),
            scope_ids: RefCell::default(),
            ambient_scopes: OnceCell::new(),
            star_indexes: RefCell::default(),
            exported_values: RefCell::default(),
        }
    }

    pub fn with_packages(modules: &'a Modules<'a>) -> Self {
        Self {
            enters_packages: true,
            ..Self::new(modules)
        }
    }

    /// Looks up a name in `scope` and the scopes around it, but not among the ambient globals.
    pub fn lookup(&self, scope: ScopeId, name: &str, space: SymbolSpace) -> LookupResult<'a> {
        Search::new(self).lookup(scope, name, space)
    }

    /// Looks up a name that a `.d.ts` file or `declare global` makes visible everywhere.
    pub fn global(&self, name: &str, space: SymbolSpace) -> LookupResult<'a> {
        let mut symbol = Vec::new();
        for scope in self.global_scopes() {
            symbol.extend(Search::new(self).local(scope, name, space)?);
        }
        Ok(symbol)
    }

    /// Looks up a dotted name such as `A.B.C` from `scope`. Its first part may be an ambient global.
    pub fn path(&self, scope: ScopeId, steps: &[&str], space: SymbolSpace) -> LookupResult<'a> {
        Search::new(self).path(scope, steps, space)
    }

    /// Looks up a member of a namespace, module or enum.
    pub fn member(
        &self,
        owner: &[Declared<'a>],
        name: &str,
        space: SymbolSpace,
    ) -> LookupResult<'a> {
        Search::new(self).member(owner, name, space)
    }

    /// Looks up what `script` exports as `name`.
    pub fn export(&self, script: &'a Script, name: &str, space: SymbolSpace) -> LookupResult<'a> {
        Search::new(self).export(self.module_scope(script), name, space)
    }

    /// If `script` lacks the export `name` because two `export *` bring it, the help that says so.
    pub fn clash(&self, script: &'a Script, name: &str) -> Option<String> {
        let mut search = Search::new(self);
        search
            .export(self.module_scope(script), name, SymbolSpace::Runtime)
            .ok()?;

        let [first, second] = search.conflict?.map(|module| quoted(&module.path));
        let name = quoted(name);
        Some(format!(
            "Both {first} and {second} export {name}, so `export *` passes on neither. Export one by name."
        ))
    }

    /// The module that `importer` names with `source`.
    pub fn import(
        &self,
        importer: &Script,
        source: &Str,
        space: SymbolSpace,
    ) -> Result<&'a Script, Unresolved> {
        let specifier = string_of(source);
        let path = match self
            .modules
            .resolve(&importer.path, &specifier, purpose_of(space))
        {
            Resolution::File(path) => path,
            Resolution::Package(path)
                if self.enters_packages && !self.modules.get(path).is_some_and(is_common_js) =>
            {
                path
            }
            Resolution::Failed(failure) => return Err(Unresolved::Failed(specifier, failure)),
            Resolution::Package(_) | Resolution::External | Resolution::Outside => {
                return Err(Unresolved::OutsideSkill(specifier));
            }
            Resolution::Missing => return Err(Unresolved::Missing(specifier)),
        };

        match self.modules.get(path) {
            Some(script) if script.is_parsed => Ok(script),
            Some(_) => Err(Unresolved::SyntaxError(specifier)),
            None => Err(Unresolved::NotAScript(specifier)),
        }
    }

    /// The names of the values that a module exports, sorted as its namespace object lists them.
    pub fn exported_values(&self, script: &'a Script) -> Vec<&'a str> {
        let id = self.module_scope(script);
        if let Some(cached) = self.exported_values.borrow().get(&id) {
            return cached.clone();
        }

        let mut names: Vec<&str> = self.scope(id).exports.keys().copied().collect();
        names.extend(self.star_index(id, SymbolSpace::Runtime).names());
        names.sort_unstable();
        names.dedup();
        names.retain(|name| {
            match self.export(script, name, SymbolSpace::Runtime) {
                Ok(symbol) => !symbol.is_empty(),
                // CommonJS may have any name.
                Err(unresolved) => {
                    self.enters_packages && matches!(unresolved, Unresolved::OutsideSkill(_))
                }
            }
        });

        self.exported_values.borrow_mut().insert(id, names.clone());
        names
    }

    pub fn scope(&self, id: ScopeId) -> Rc<Scope<'a>> {
        Rc::clone(&self.scopes.borrow()[id.0])
    }

    /// The script that holds a scope.
    pub fn script(&self, id: ScopeId) -> &'a Script {
        self.scopes.borrow()[id.0].script
    }

    pub fn module_scope(&self, script: &'a Script) -> ScopeId {
        self.intern_scope(ScopeNode::Module(script), |id| Scope::of_module(id, script))
    }

    fn namespace_scope(&self, body: &'a TsNamespaceBody, namespace: &Declared<'a>) -> ScopeId {
        self.intern_scope(ScopeNode::Namespace(body), |id| {
            Scope::of_namespace(id, self.script(namespace.scope), body, namespace)
        })
    }

    /// The scope of `node`, which `build` makes if it is asked for the first time.
    fn intern_scope(&self, node: ScopeNode, build: impl FnOnce(ScopeId) -> Scope<'a>) -> ScopeId {
        if let Some(&id) = self.scope_ids.borrow().get(&node) {
            return id;
        }

        let id = ScopeId(self.scopes.borrow().len());
        let scope = build(id);
        self.scopes.borrow_mut().push(Rc::new(scope));
        self.scope_ids.borrow_mut().insert(node, id);
        id
    }
}

fn purpose_of(space: SymbolSpace) -> ResolutionMode {
    match space {
        SymbolSpace::Runtime => ResolutionMode::Runtime,
        SymbolSpace::Type | SymbolSpace::Namespace | SymbolSpace::Value => ResolutionMode::Types,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::test_tree;

    /// Resolves a dotted name in the first file, and gives each declaration as `path:name`.
    fn resolve(
        files: &[(&str, &str)],
        name: &str,
        space: SymbolSpace,
    ) -> Result<Vec<String>, Unresolved> {
        let tree = test_tree(files);
        let modules = Modules::new(&tree);
        let program = Program::new(&modules);
        let scope = program.module_scope(modules.get(files[0].0).unwrap());

        let symbol = program.path(scope, &Vec::from_iter(name.split('.')), space)?;
        let places = symbol
            .iter()
            .map(|found| format!("{}:{}", program.script(found.scope).path, found.name));
        Ok(places.collect())
    }

    #[test]
    fn a_name_is_followed_through_reexports() {
        let files = [
            ("main.js", "import * as lib from './a.js';"),
            ("a.js", "export * from './b.js';"),
            ("b.js", "export { inner as outer } from './c.js';"),
            ("c.js", "export const inner = 1;"),
        ];

        assert_eq!(
            resolve(&files, "lib.outer", SymbolSpace::Runtime).unwrap(),
            ["c.js:inner"]
        );
        assert!(
            resolve(&files, "lib.inner", SymbolSpace::Runtime)
                .unwrap()
                .is_empty()
        );
    }

    #[test]
    fn a_cycle_resolves_to_nothing() {
        let reexport = [("a.ts", "import { a } from './a'; export { a } from './a';")];
        let alias = [("a.ts", "import A = B; import B = A;")];

        assert!(
            resolve(&reexport, "a", SymbolSpace::Runtime)
                .unwrap()
                .is_empty()
        );
        assert!(resolve(&alias, "A", SymbolSpace::Type).unwrap().is_empty());
    }

    #[test]
    fn an_unresolved_import_says_why() {
        let error = |specifier: &str| {
            let main = format!("import {{ a }} from '{specifier}';");
            let files = [("main.js", &*main), ("broken.js", "("), ("a.txt", "")];
            resolve(&files, "a", SymbolSpace::Runtime).unwrap_err()
        };

        assert_eq!(error("zod"), Unresolved::OutsideSkill("zod".into()));
        assert_eq!(error("./a.txt"), Unresolved::NotAScript("./a.txt".into()));
        assert_eq!(
            error("./broken.js"),
            Unresolved::SyntaxError("./broken.js".into())
        );
        assert_eq!(
            error("./b.js").to_string(),
            "comes from `./b.js`, which does not exist"
        );
    }

    #[test]
    fn ambient_declarations_need_no_import() {
        let files = [
            ("main.ts", "export interface Own {}"),
            ("env.d.ts", "interface Shared {}"),
            (
                "more.ts",
                "export {}; declare module './main' { interface Own {} }",
            ),
        ];

        assert_eq!(
            resolve(&files, "Shared", SymbolSpace::Type).unwrap(),
            ["env.d.ts:Shared"]
        );
        assert_eq!(
            resolve(&files, "Own", SymbolSpace::Type).unwrap(),
            ["main.ts:Own", "more.ts:Own"]
        );
    }

    #[test]
    fn two_star_exports_of_one_name_cancel_out() {
        let tree = test_tree(&[
            ("main.js", "export * from './a.js'; export * from './b.js';"),
            (
                "a.js",
                "export const both = 1, shared = 2; export default 3;",
            ),
            (
                "b.js",
                "export const both = 4; export { shared } from './a.js';",
            ),
        ]);
        let modules = Modules::new(&tree);
        let program = Program::new(&modules);
        let main = modules.get("main.js").unwrap();

        assert_eq!(program.exported_values(main), ["shared"]);
        assert!(
            program
                .clash(main, "both")
                .unwrap()
                .starts_with("Both `a.js` and `b.js`")
        );
        assert_eq!(program.clash(main, "shared"), None);
    }
}
