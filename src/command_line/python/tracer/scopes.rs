//! The variables of a traced script.

use std::mem;

use rustc_hash::FxHashMap;

use super::value::{Names, Value};
use super::{Region, Traced, Tracer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScopeId(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
}

#[derive(Default)]
pub struct Scopes<'a> {
    scopes: Vec<Scope<'a>>,
}

struct Scope<'a> {
    kind: ScopeKind,
    path: &'a str,
    parent: Option<ScopeId>,
    region: Region,
    variables: Names<'a>,
    /// The names that `global` or `nonlocal` gives to another scope.
    redirected: FxHashMap<&'a str, ScopeId>,
}

impl<'a> Scopes<'a> {
    pub fn add_module(&mut self, path: &'a str, name: &str, region: Region) -> ScopeId {
        let id = self.add(ScopeKind::Module, path, None, region);
        self.scopes[id.0]
            .variables
            .insert("__name__", Value::text(name));
        id
    }

    pub fn add_inside(&mut self, outer: ScopeId, kind: ScopeKind, region: Region) -> ScopeId {
        // The functions of a class do not see its names.
        let parent = self
            .outwards(outer)
            .find(|&id| self.scopes[id.0].kind != ScopeKind::Class);
        self.add(kind, self.path_of(outer), parent, region)
    }

    fn add(
        &mut self,
        kind: ScopeKind,
        path: &'a str,
        parent: Option<ScopeId>,
        region: Region,
    ) -> ScopeId {
        self.scopes.push(Scope {
            kind,
            path,
            parent,
            region,
            variables: Names::default(),
            redirected: FxHashMap::default(),
        });
        ScopeId(self.scopes.len() - 1)
    }

    fn outwards(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |id| self.scopes[id.0].parent)
    }

    pub fn path_of(&self, id: ScopeId) -> &'a str {
        self.scopes[id.0].path
    }

    pub fn variables(&self, id: ScopeId) -> &Names<'a> {
        &self.scopes[id.0].variables
    }

    pub fn lookup(&self, from: ScopeId, name: &str) -> Option<&Value<'a>> {
        self.outwards(from)
            .find_map(|id| self.variables(id).get(name))
    }

    pub fn declare_global(&mut self, id: ScopeId, name: &'a str) {
        let module = self.outwards(id).last().unwrap_or(id);
        self.scopes[id.0].redirected.insert(name, module);
    }

    pub fn declare_nonlocal(&mut self, id: ScopeId, name: &'a str) {
        let holder = self
            .outwards(id)
            .find(|&outer| self.variables(outer).contains_key(name));
        if let Some(holder) = holder {
            self.scopes[id.0].redirected.insert(name, holder);
        }
    }

    pub fn move_to_region(&mut self, id: ScopeId, from: Region, to: Region) {
        let scope = &mut self.scopes[id.0];
        if scope.region == from {
            scope.region = to;
        }
    }
}

impl<'a> Tracer<'a, '_> {
    /// A name that the script does not bind is taken for a built-in.
    pub(super) fn variable(&self, name: &str) -> Value<'a> {
        match self.scopes.lookup(self.scope, name) {
            Some(value) => value.clone(),
            None => Value::External(name.into()),
        }
    }

    pub(super) fn bind(&mut self, name: &'a str, value: Value<'a>) -> Traced {
        let redirected = self.scopes.scopes[self.scope.0].redirected.get(name);
        self.bind_in(redirected.copied().unwrap_or(self.scope), name, value)
    }

    pub(super) fn bind_in(&mut self, id: ScopeId, name: &'a str, mut value: Value<'a>) -> Traced {
        let scope = &self.scopes.scopes[id.0];
        if scope.region != self.region()
            && let Some(old) = scope.variables.get(name).cloned()
        {
            value = self.either(value, &old)?;
        }

        self.scopes.scopes[id.0].variables.insert(name, value);
        Ok(())
    }

    pub fn in_scope<T>(&mut self, scope: ScopeId, trace: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.scope, scope);
        let result = trace(self);
        self.scope = outer;
        result
    }

    pub(super) fn new_scope(&mut self, outer: ScopeId, kind: ScopeKind) -> ScopeId {
        self.scopes.add_inside(outer, kind, self.region())
    }
}
