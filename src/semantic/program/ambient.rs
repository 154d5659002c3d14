//! Declarations that apply without an import: global `.d.ts` files, `declare global` and `declare module`.

use swc_ecma_ast::{TsModuleDecl, TsModuleName};

use super::{Program, Symbol};
use crate::parse::script::syntax::declaration_of;
use crate::parse::script::{Script, is_declaration_file};
use crate::semantic::scope::{Declaration, Declared, Meaning, ScopeId};

pub(super) struct AmbientScope<'a> {
    id: ScopeId,
    target: Target<'a>,
}

/// What an ambient scope adds its declarations to.
#[derive(PartialEq, Eq)]
enum Target<'a> {
    Global,
    /// The module at this path.
    Module(&'a str),
}

impl<'a> Program<'a> {
    /// The scopes whose names are visible everywhere.
    pub(super) fn global_scopes(&self) -> impl Iterator<Item = ScopeId> {
        self.ambient_scopes()
            .iter()
            .filter(|ambient| ambient.target == Target::Global)
            .map(|ambient| ambient.id)
    }

    /// The declarations that `declare module` blocks add to the type `name` of `module`.
    pub(super) fn type_augmentations(&self, module: &'a Script, name: &str) -> Symbol<'a> {
        let mut added = Vec::new();
        for ambient in self.ambient_scopes() {
            if ambient.target == Target::Module(&module.path) {
                let scope = self.scope(ambient.id);
                added.extend(
                    scope
                        .declared(name)
                        .filter(|found| found.what.has(Meaning::Type)),
                );
            }
        }
        added
    }

    fn ambient_scopes(&self) -> &[AmbientScope<'a>] {
        self.ambient_scopes.get_or_init(|| {
            self.modules
                .paths()
                .filter(|path| self.may_have_ambient_scope(path))
                .filter_map(|path| self.modules.get(path))
                .flat_map(|script| self.ambient_scopes_in(script))
                .collect()
        })
    }

    /// A quick look at the text, so that not every script has to be parsed.
    fn may_have_ambient_scope(&self, path: &str) -> bool {
        if is_declaration_file(path) {
            return true;
        }
        if !path.ends_with(".ts") {
            return false;
        }

        let text = self.modules.tree.text(path).unwrap_or_default();
        text.contains("declare") && (text.contains("global") || text.contains("module"))
    }

    fn ambient_scopes_in(&self, script: &'a Script) -> Vec<AmbientScope<'a>> {
        let file_scope = self.module_scope(script);
        let items = script.module.body.iter();
        let mut scopes: Vec<AmbientScope<'a>> = items
            .filter_map(|item| declaration_of(item)?.as_ts_module())
            .filter_map(|block| self.ambient_block(block, file_scope))
            .collect();

        // A `.d.ts` file without `import` or `export` is global as a whole.
        if is_declaration_file(&script.path) && !script.has_module_syntax() {
            scopes.push(AmbientScope {
                id: file_scope,
                target: Target::Global,
            });
        }
        scopes
    }

    /// The scope of `declare global { … }`, or of `declare module './a' { … }` for a module of the skill.
    fn ambient_block(
        &self,
        block: &'a TsModuleDecl,
        file_scope: ScopeId,
    ) -> Option<AmbientScope<'a>> {
        let target = match &block.id {
            TsModuleName::Str(source) => {
                let module = self
                    .import(self.script(file_scope), source, Meaning::Type)
                    .ok()?;
                Target::Module(&module.path)
            }
            TsModuleName::Ident(_) if block.global => Target::Global,
            TsModuleName::Ident(_) => return None,
        };

        let body = block.body.as_ref()?;
        let namespace = Declared::unnamed(Declaration::Namespace(body), file_scope);
        Some(AmbientScope {
            id: self.namespace_scope(body, &namespace),
            target,
        })
    }
}
