//! One search for a name, which follows imports and re-exports until it reaches declarations.

use rustc_hash::FxHashSet;
use swc_ecma_ast::{Str, TsEnumDecl};

use super::{LookupResult, Program, Symbol, entity_steps};
use crate::base::limits;
use crate::parse::script::{Script, is_declaration_file};
use crate::semantic::scope::{Declaration, Declared, Meaning, ScopeId, enum_member_name};

/// The search recurses for each step, so a longer chain of re-exports could overflow the stack.
const MAX_STEPS: usize = limits::EVALUATION_DEPTH * 4;

pub(super) struct Search<'p, 'a> {
    program: &'p Program<'a>,
    /// No step is taken twice, which ends cycles.
    visited: FxHashSet<Step>,
    /// Two modules that give one name to different values, and that `export *` both passes on.
    pub(super) conflict: Option<[&'a Script; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
enum Step {
    Export(ScopeId, String),
    ImportAlias(ScopeId, String),
}

impl<'p, 'a> Search<'p, 'a> {
    pub(super) fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            visited: FxHashSet::default(),
            conflict: None,
        }
    }

    /// Looks up a dotted name. Its first part may be an ambient global.
    pub(super) fn path(
        &mut self,
        id: ScopeId,
        steps: &[&str],
        meaning: Meaning,
    ) -> LookupResult<'a> {
        let Some((name, qualifier)) = steps.split_last() else {
            return Ok(Vec::new());
        };

        if qualifier.is_empty() {
            let symbol = self.lookup(id, name, meaning)?;
            if symbol.is_empty() {
                return self.program.global(name, meaning);
            }
            return Ok(symbol);
        }

        // In the type `A.B`, the `A` is a namespace.
        let qualifier_meaning = match meaning {
            Meaning::Runtime => Meaning::Runtime,
            Meaning::Type | Meaning::Namespace | Meaning::Value => Meaning::Namespace,
        };
        let owner = self.path(id, qualifier, qualifier_meaning)?;
        self.member(&owner, name, meaning)
    }

    /// Looks up a name in a scope, and then in the scopes around it.
    pub(super) fn lookup(&mut self, id: ScopeId, name: &str, meaning: Meaning) -> LookupResult<'a> {
        let scope = self.program.scope(id);
        let local = self.local(id, name, meaning)?;
        let Some(namespace) = scope.owner else {
            return Ok(local);
        };
        if !local.is_empty() && !scope.exports.contains_key(name) {
            return Ok(local);
        }

        // The blocks of one namespace see, and merge with, one another's exports.
        let outer = self.program.scope(namespace.scope);
        let blocks: Vec<Declared<'a>> = outer
            .declared(namespace.name)
            .filter(|block| matches!(block.what, Declaration::Namespace(_)))
            .collect();
        let merged = self.member(&blocks, name, meaning)?;

        if !merged.is_empty() {
            Ok(merged)
        } else if !local.is_empty() {
            Ok(local)
        } else {
            self.lookup(namespace.scope, name, meaning)
        }
    }

    /// Looks up a name in just this scope.
    pub(super) fn local(&mut self, id: ScopeId, name: &str, meaning: Meaning) -> LookupResult<'a> {
        let scope = self.program.scope(id);
        let mut symbol = Vec::new();

        for declared in scope.declared(name) {
            if let Declaration::ImportAlias(target) = declared.what {
                if self.visited.insert(Step::ImportAlias(id, name.to_owned())) {
                    symbol.extend(self.path(id, &entity_steps(target), meaning)?);
                }
            } else {
                symbol.extend(self.follow(declared, meaning)?);
            }
        }

        // JSDoc and `declare module` add only to the top level of a module.
        if scope.owner.is_some() {
            return Ok(symbol);
        }
        if symbol.is_empty() && meaning != Meaning::Runtime {
            for declared in scope.declared_in_jsdoc(name) {
                symbol.extend(self.follow(declared, meaning)?);
            }
        }
        if !symbol.is_empty() && meaning == Meaning::Type {
            symbol.extend(self.program.type_augmentations(scope.script, name));
        }
        Ok(symbol)
    }

    /// What an import leads to. Any other declaration stands for itself, if it has this meaning.
    fn follow(&mut self, declared: Declared<'a>, meaning: Meaning) -> LookupResult<'a> {
        match declared.what {
            Declaration::Import { source, name } => self.import(declared, source, name, meaning),
            what if what.has(meaning) => Ok(vec![declared]),
            _ => Ok(Vec::new()),
        }
    }

    /// Follows `binding` to the export `name` of `source`, or to the whole module if there is no name.
    fn import(
        &mut self,
        binding: Declared<'a>,
        source: &Str,
        name: Option<&str>,
        meaning: Meaning,
    ) -> LookupResult<'a> {
        let importer = self.program.script(binding.scope);
        let module = self.program.import(importer, source, meaning)?;
        let Some(name) = name else {
            return Ok(vec![Declared {
                what: Declaration::Module(module),
                ..binding
            }]);
        };

        let symbol = self.export(self.program.module_scope(module), name, meaning)?;

        // `typeof` may name a constant of a `.js` file that its `.d.ts` file leaves out.
        if symbol.is_empty() && meaning == Meaning::Value && is_declaration_file(&module.path) {
            return self.import(binding, source, Some(name), Meaning::Runtime);
        }
        Ok(symbol)
    }

    /// Looks up what a module or namespace exports as `name`.
    pub(super) fn export(&mut self, id: ScopeId, name: &str, meaning: Meaning) -> LookupResult<'a> {
        if self.visited.len() > MAX_STEPS || !self.visited.insert(Step::Export(id, name.to_owned()))
        {
            return Ok(Vec::new());
        }

        let scope = self.program.scope(id);
        if let Some(export) = scope.exports.get(name) {
            if export.is_type_only && meaning == Meaning::Runtime {
                return Ok(Vec::new());
            }
            return match export.declared.what {
                Declaration::Import { .. } => self.follow(export.declared, meaning),
                _ => self.local(id, export.declared.name, meaning),
            };
        }

        // `export *` never passes on a default export.
        if name == "default" {
            return Ok(Vec::new());
        }

        // A `@typedef` is exported without saying so.
        if meaning == Meaning::Type
            && scope
                .declared_in_jsdoc(name)
                .any(|declared| declared.what.has(meaning))
        {
            return self.local(id, name, meaning);
        }
        self.star_export(id, name, meaning)
    }

    /// Looks up a name through `export *`.
    /// TypeScript takes the first of two types; JavaScript takes neither of two values.
    fn star_export(&mut self, id: ScopeId, name: &str, meaning: Meaning) -> LookupResult<'a> {
        let index = self.program.star_index(id, meaning);
        let mut failure = index.unresolved.clone();
        let mut first: Option<(&Script, Symbol<'a>)> = None;

        for &module in index.modules_to_search(name) {
            match self.export(self.program.module_scope(module), name, meaning) {
                Err(unresolved) => failure = Some(unresolved),
                Ok(symbol) if symbol.is_empty() => {}
                Ok(symbol) => {
                    if meaning != Meaning::Runtime {
                        return Ok(symbol);
                    }
                    match &first {
                        None => first = Some((module, symbol)),
                        Some((first_module, known)) if symbol[0].conflicts_with(&known[0]) => {
                            self.conflict = Some([first_module, module]);
                        }
                        Some(_) => {}
                    }
                }
            }

            // The conflict may also have been found further down.
            if self.conflict.is_some() {
                return Ok(Vec::new());
            }
        }

        match (first, failure) {
            (Some((_, symbol)), _) => Ok(symbol),
            (None, Some(unresolved)) => Err(unresolved),
            (None, None) => Ok(Vec::new()),
        }
    }

    /// Looks up a member in each module, namespace and enum among the declarations of `owner`.
    pub(super) fn member(
        &mut self,
        owner: &[Declared<'a>],
        name: &str,
        meaning: Meaning,
    ) -> LookupResult<'a> {
        let mut symbol = Vec::new();

        for declared in owner {
            match declared.what {
                Declaration::Module(script) => {
                    let scope = self.program.module_scope(script);
                    symbol.extend(self.export(scope, name, meaning)?);
                }
                Declaration::Namespace(body) => {
                    let scope = self.program.namespace_scope(body, declared);
                    symbol.extend(self.export(scope, name, meaning)?);
                }
                Declaration::Enum(enumeration) => {
                    if let Some(what) = enum_member(enumeration, name) {
                        symbol.push(Declared { what, ..*declared });
                    }
                }
                _ => {}
            }
        }
        Ok(symbol)
    }
}

fn enum_member<'a>(enumeration: &'a TsEnumDecl, name: &str) -> Option<Declaration<'a>> {
    let mut members = enumeration.members.iter();
    let index = members.position(|member| enum_member_name(member) == name)?;
    Some(Declaration::EnumMember(enumeration, index))
}
