//! An index of the names that a module's `export *` bring, so that a barrel file is not searched anew for each name.
//!
//! If `barrel.js` has `export * from './a.js'` and `a.js` has `export * from './b.js'`, then for a name
//! that `b.js` exports, `a.js` is the *direct* module and `b.js` is the *origin*.

use std::ptr;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Program, Unresolved, purpose_of};
use crate::parse::script::Script;
use crate::semantic::scope::{Meaning, ScopeId};

#[derive(Default)]
pub(super) struct StarIndex<'a> {
    by_name: FxHashMap<&'a str, Sources<'a>>,
    /// An `export *` that leads to a package or a broken file, and so may bring any name.
    pub(super) unresolved: Option<Unresolved>,
}

/// Where one name comes from.
struct Sources<'a> {
    /// `None` if there are several origins.
    only_origin: Option<&'a Script>,
    /// In the order of the barrel file.
    direct_modules: Vec<&'a Script>,
}

impl<'a> StarIndex<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }

    pub(super) fn modules_to_search(&self, name: &str) -> &[&'a Script] {
        let Some(sources) = self.by_name.get(name) else {
            return &[];
        };
        match &sources.only_origin {
            Some(origin) => std::slice::from_ref(origin),
            // One origin may shadow another or conflict with it, so no module in between is skipped.
            None => &sources.direct_modules,
        }
    }

    fn add(&mut self, name: &'a str, origin: &'a Script, direct: &'a Script) {
        let sources = self.by_name.entry(name).or_insert(Sources {
            only_origin: Some(origin),
            direct_modules: Vec::new(),
        });

        if sources
            .only_origin
            .is_some_and(|known| !ptr::eq(known, origin))
        {
            sources.only_origin = None;
        }

        let last_direct = sources.direct_modules.last();
        if last_direct.is_none_or(|&last| !ptr::eq(last, direct)) {
            sources.direct_modules.push(direct);
        }
    }
}

impl<'a> Program<'a> {
    pub(super) fn star_index(&self, barrel: ScopeId, meaning: Meaning) -> Rc<StarIndex<'a>> {
        let key = (barrel, purpose_of(meaning));
        if let Some(cached) = self.star_indexes.borrow().get(&key) {
            return Rc::clone(cached);
        }

        let mut index = StarIndex::default();
        for direct in self.star_exported_modules(barrel, meaning, &mut index) {
            self.index_names_from(direct, barrel, meaning, &mut index);
        }

        let index = Rc::new(index);
        self.star_indexes
            .borrow_mut()
            .insert(key, Rc::clone(&index));
        index
    }

    /// Adds the names of `direct`, and of every module that its own `export *` lead to.
    fn index_names_from(
        &self,
        direct: &'a Script,
        barrel: ScopeId,
        meaning: Meaning,
        index: &mut StarIndex<'a>,
    ) {
        let mut seen = FxHashSet::from_iter([barrel]);
        let mut pending = vec![direct];

        while let Some(origin) = pending.pop() {
            let id = self.module_scope(origin);
            if !seen.insert(id) {
                continue;
            }

            let scope = self.scope(id);
            for &name in scope.exports.keys() {
                index.add(name, origin, direct);
            }
            if meaning != Meaning::Runtime {
                for name in scope.names_in_jsdoc() {
                    index.add(name, origin, direct);
                }
            }
            pending.extend(self.star_exported_modules(id, meaning, index));
        }
    }

    /// The modules that a module's `export *` name. One that cannot be resolved is noted in `index`.
    fn star_exported_modules(
        &self,
        id: ScopeId,
        meaning: Meaning,
        index: &mut StarIndex<'a>,
    ) -> Vec<&'a Script> {
        let scope = self.scope(id);
        let mut modules = Vec::new();

        for export in &scope.star_exports {
            if export.type_only && meaning == Meaning::Runtime {
                continue;
            }
            match self.import(scope.script, &export.src, meaning) {
                Ok(module) => modules.push(module),
                Err(unresolved) => index.unresolved = Some(unresolved),
            }
        }
        modules
    }
}
