//! A small type checker, which evaluates TypeScript and JSDoc types to the model in `model`.
//!
//! Like the TypeScript compiler's checker, `Types` is one object, and each file adds one kind of
//! operation to it. Start with `evaluate`, which has an arm for each kind of type node, and with
//! `lazy`, which says when a type is evaluated.
//!
//! The words are the compiler's where it has one: source and target, apparent type, weak type,
//! discriminant, homomorphic, candidate, widening. A *note* is a doc comment attached to a type,
//! and a *list* is a tuple or an array.

mod assignable;
mod built_ins;
mod classes;
mod conditional;
pub mod declarations;
mod env;
mod evaluate;
pub mod extension;
mod function_types;
mod identity;
mod inference;
mod interfaces;
mod intersections;
pub mod keys;
mod lazy;
mod libraries;
mod mapped;
pub mod model;
mod notes;
mod objects;
mod references;
pub mod signatures;
mod syntax;
mod templates;
#[cfg(test)]
mod testing;
mod tuples;
mod type_arguments;
mod unions;
pub mod values;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::assignable::RelationCache;
use self::built_ins::is_prelude;
use self::env::Env;
use self::intersections::IntersectionKey;
use self::lazy::{InstanceKey, Slot};
use self::libraries::LibraryTypes;
use self::model::{BASIC_TYPES, Literal, Object, ObjectId, Type, TypeId};
use self::notes::Notes;
use self::unions::UnionCache;
use super::constants::Constants;
use super::problem::{Problem, ProblemKind};
use super::site::{Budget, Exact, Site};
use crate::semantic::program::Program;
use crate::semantic::scope::ScopeId;

/// All the types of one evaluation.
pub struct Types<'a> {
    pub program: Rc<Program<'a>>,
    pub constants: Constants<'a>,
    pub libraries: LibraryTypes<'a>,
    /// The innermost place in the user's code that is being evaluated. Errors point here.
    pub site: Site<'a>,
    /// Doc tags that disagree with the types that they repeat.
    pub warnings: Vec<Problem>,
    /// The declared name of a type, for `$defs` and messages.
    pub names: FxHashMap<TypeId, &'a str>,
    /// The declared types that have no type arguments. A skill has finitely many, so a chain of
    /// them cannot go on for ever.
    pub non_generic_declarations: FxHashSet<TypeId>,

    budget: Budget,
    /// Indexed by `TypeId`.
    slots: Vec<Slot<'a>>,
    /// Indexed by `ObjectId`.
    objects: Vec<Rc<Object<'a>>>,
    notes: Notes<'a>,
    /// Whether an intersection such as `{ kind: 1 } & { kind: 2 }` has been reduced to `never`.
    has_conflicting_discriminants: bool,

    interned: FxHashMap<Type, TypeId>,
    instances: FxHashMap<InstanceKey, TypeId>,
    unions: UnionCache,
    intersections: FxHashMap<IntersectionKey, TypeId>,
    relations: RelationCache,
}

impl<'a> Types<'a> {
    pub fn new(program: Rc<Program<'a>>, site: Site<'a>) -> Self {
        let mut types = Self {
            constants: Constants::new(program.clone()),
            libraries: LibraryTypes::new(Constants::with_libraries(program.clone())),
            program,
            site,
            warnings: Vec::new(),
            names: FxHashMap::default(),
            non_generic_declarations: FxHashSet::default(),
            budget: Budget::default(),
            slots: Vec::new(),
            objects: Vec::new(),
            notes: Notes::default(),
            has_conflicting_discriminants: false,
            interned: FxHashMap::default(),
            instances: FxHashMap::default(),
            unions: UnionCache::default(),
            intersections: FxHashMap::default(),
            relations: RelationCache::default(),
        };

        for kind in BASIC_TYPES {
            types.intern(kind);
        }
        types
    }

    /// The environment of `scope`, with no type parameters bound.
    pub fn env(&self, scope: ScopeId) -> Env<'a> {
        Env::new(scope, self.program.script(scope))
    }

    /// The one `TypeId` for `kind`, so that types can be compared by their ids.
    fn intern(&mut self, kind: Type) -> TypeId {
        *self.interned.entry(kind).or_insert_with_key(|kind| {
            self.slots.push(Slot::Ready(kind.clone()));
            TypeId(self.slots.len() - 1)
        })
    }

    fn literal(&mut self, literal: Literal) -> TypeId {
        self.intern(Type::Literal(literal, None))
    }

    fn string_literal(&mut self, text: &str) -> TypeId {
        self.literal(Literal::String(text.into()))
    }

    fn number_literal(&mut self, value: f64) -> TypeId {
        self.literal(Literal::number(value))
    }

    fn boolean(&mut self) -> TypeId {
        self.intern(Type::Union([TypeId::TRUE, TypeId::FALSE].into()))
    }

    fn opaque(&mut self, name: &'static str, arguments: &[TypeId]) -> TypeId {
        self.intern(Type::Opaque(name, arguments.into()))
    }

    /// A new object type. Two objects with the same members are still two types.
    pub fn new_object(&mut self, object: Object<'a>) -> Exact<TypeId> {
        self.spend(object.members.len())?;

        let id = ObjectId(self.objects.len());
        self.objects.push(Rc::new(object));
        Ok(self.intern(Type::Object(id)))
    }

    pub fn object(&self, id: ObjectId) -> Rc<Object<'a>> {
        self.objects[id.0].clone()
    }

    /// Counts `steps` against the budget.
    pub fn spend(&mut self, steps: usize) -> Exact<()> {
        self.budget.spend(steps, self.site)
    }

    /// Runs one level of a recursion, whose depth the budget limits.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Exact<T>) -> Exact<T> {
        self.budget.descend(self.site)?;
        let result = work(self);
        self.budget.ascend();
        result
    }

    /// Runs `work` with errors pointing at `site`.
    fn at<T>(&mut self, site: Site<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.site;
        // An error inside `Pick` must point at the user's `Pick<…>`, and not into the prelude.
        if !is_prelude(site.script) {
            self.site = site;
        }

        let result = work(self);
        self.site = outer;
        result
    }

    /// The error for a type that has no schema.
    pub fn unsupported(&self, message: String, help: &str) -> Box<Problem> {
        let problem = self.site.problem(ProblemKind::UnsupportedType, message);
        Box::new(problem.help(help))
    }

    /// The error for valid TypeScript that is not evaluated here.
    pub fn cannot_evaluate(&self, reason: &str) -> Box<Problem> {
        let source = self.site.quoted();
        self.unsupported(
            format!("{source} cannot be turned into a schema: {reason}."),
            "Write the resulting type out, or export an `inputSchema`.",
        )
    }
}
