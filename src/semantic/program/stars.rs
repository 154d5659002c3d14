//! Where the `export *` of a module find each name, so that a barrel file is not searched anew for every name.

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

struct Sources<'a> {
    /// The module that lists the name, unless several do.
    only_home: Option<&'a Script>,
    /// The modules that the barrel itself names and that lead to the name, in the order of the file.
    entries: Vec<&'a Script>,
}

impl<'a> StarIndex<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }

    pub(super) fn modules_to_ask(&self, name: &str) -> &[&'a Script] {
        match self.by_name.get(name) {
            Some(Sources {
                only_home: Some(home),
                ..
            }) => std::slice::from_ref(home),
            // One home may hide or clash with another on the way, so the way is walked.
            Some(sources) => &sources.entries,
            None => &[],
        }
    }

    fn add(&mut self, name: &'a str, home: &'a Script, entry: &'a Script) {
        let sources = self.by_name.entry(name).or_insert(Sources {
            only_home: Some(home),
            entries: Vec::new(),
        });
        if sources
            .only_home
            .is_some_and(|known| !std::ptr::eq(known, home))
        {
            sources.only_home = None;
        }
        if sources
            .entries
            .last()
            .is_none_or(|&last| !std::ptr::eq(last, entry))
        {
            sources.entries.push(entry);
        }
    }
}

impl<'a> Program<'a> {
    pub(super) fn star_index(&self, barrel: ScopeId, meaning: Meaning) -> Rc<StarIndex<'a>> {
        let key = (barrel, purpose_of(meaning));
        if let Some(known) = self.star_indexes.borrow().get(&key) {
            return known.clone();
        }

        let mut index = StarIndex::default();
        for entry in self.starred_modules(barrel, meaning, &mut index) {
            self.index_entry(&mut index, barrel, entry, meaning);
        }

        let index = Rc::new(index);
        self.star_indexes.borrow_mut().insert(key, index.clone());
        index
    }

    /// Adds the names of `entry`, and of every module that its own `export *` lead to.
    fn index_entry(
        &self,
        index: &mut StarIndex<'a>,
        barrel: ScopeId,
        entry: &'a Script,
        meaning: Meaning,
    ) {
        let mut seen = FxHashSet::from_iter([barrel]);
        let mut pending = vec![entry];

        while let Some(home) = pending.pop() {
            let id = self.module_scope(home);
            if !seen.insert(id) {
                continue;
            }

            let scope = self.scope(id);
            for &name in scope.exports.keys() {
                index.add(name, home, entry);
            }
            if meaning != Meaning::Runtime {
                for name in scope.names_in_jsdoc() {
                    index.add(name, home, entry);
                }
            }
            pending.extend(self.starred_modules(id, meaning, index));
        }
    }

    /// The modules that a module's `export *` name. One that cannot be read is noted in `index`.
    fn starred_modules(
        &self,
        id: ScopeId,
        meaning: Meaning,
        index: &mut StarIndex<'a>,
    ) -> Vec<&'a Script> {
        let scope = self.scope(id);
        let mut modules = Vec::new();

        for star in &scope.stars {
            if star.type_only && meaning == Meaning::Runtime {
                continue;
            }
            match self.import(scope.script, &star.src, meaning) {
                Ok(module) => modules.push(module),
                Err(unresolved) => index.unresolved = Some(unresolved),
            }
        }
        modules
    }
}
