//! Finds the names that a TypeScript file describes with `declare` but does not create.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, Module};

use super::syntax::{declaration_of, declared_names, is_ambient_value};

pub(super) fn ambient_names(module: &Module) -> FxHashSet<Atom> {
    let mut described = FxHashSet::default();
    let mut created = FxHashSet::default();

    for declaration in module.body.iter().filter_map(declaration_of) {
        let names = declared_names(declaration).into_iter();
        let names = names.map(|name| name.sym.clone());
        if only_describes(declaration) {
            described.extend(names);
        } else {
            created.extend(names);
        }
    }

    // `declare namespace Shape` may add types to a `class Shape`.
    &described - &created
}

fn only_describes(declaration: &Decl) -> bool {
    // The members of a `const enum` are written into the code that uses them.
    let is_inlined = matches!(declaration, Decl::TsEnum(enumeration) if enumeration.is_const);
    is_ambient_value(declaration) && !is_inlined
}
