//! Which `export *` of a module can bring a name, so that a barrel file is not searched anew for each name.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::ExportAll;

use super::{Program, purpose_of};
use crate::infer::scope::{Meaning, ScopeId};

/// Positions in a module's list of `export *`.
#[derive(Default)]
pub(super) struct StarIndex<'a> {
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The last that leads to a package or a broken file, and so may bring any name.
    unknown: Option<usize>,
}

impl<'a> StarIndex<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }

    fn add(&mut self, name: &'a str, position: usize) {
        let positions = self.by_name.entry(name).or_default();
        if positions.last() != Some(&position) {
            positions.push(position);
        }
    }
}

impl<'a> Program<'a> {
    /// The `export *` of a module that may bring `name`, in the order of the file.
    pub(super) fn stars_to_ask(&self, id: ScopeId, name: &str, meaning: Meaning) -> Vec<&'a ExportAll> {
        let scope = self.scope(id);

        // An index for each link of a long chain would list all the names behind it again.
        if scope.stars.len() <= 2 {
            return scope.stars.iter().copied().filter(|star| passes_on(star, meaning)).collect();
        }

        let index = self.star_index(id, meaning);
        let mut positions = index.by_name.get(name).cloned().unwrap_or_default();
        positions.extend(index.unknown);
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| scope.stars[position]).collect()
    }

    pub(super) fn star_index(&self, id: ScopeId, meaning: Meaning) -> Rc<StarIndex<'a>> {
        let key = (id, purpose_of(meaning));
        if let Some(known) = self.star_indexes.borrow().get(&key) {
            return known.clone();
        }

        let mut index = StarIndex::default();
        for position in 0..self.scope(id).stars.len() {
            self.index_star(&mut index, id, position, meaning);
        }

        let index = Rc::new(index);
        self.star_indexes.borrow_mut().insert(key, index.clone());
        index
    }

    /// Adds the names of every module that one `export *` leads to.
    fn index_star(&self, index: &mut StarIndex<'a>, barrel: ScopeId, position: usize, meaning: Meaning) {
        let mut seen = FxHashSet::from_iter([barrel]);
        let mut pending = vec![(self.script(barrel), self.scope(barrel).stars[position])];

        while let Some((importer, star)) = pending.pop() {
            if !passes_on(star, meaning) {
                continue;
            }
            let Ok(script) = self.import(importer, &star.src, meaning) else {
                index.unknown = Some(position);
                continue;
            };
            let id = self.module_scope(script);
            if !seen.insert(id) {
                continue;
            }

            let scope = self.scope(id);
            for &name in scope.exports.keys() {
                index.add(name, position);
            }
            if meaning != Meaning::Runtime {
                scope.names_in_jsdoc().for_each(|name| index.add(name, position));
            }
            pending.extend(scope.stars.iter().map(|&star| (script, star)));
        }
    }
}

fn passes_on(star: &ExportAll, meaning: Meaning) -> bool {
    !star.type_only || meaning != Meaning::Runtime
}
