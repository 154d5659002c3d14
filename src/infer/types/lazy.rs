//! Deferred types, which are evaluated when they are first needed.
//!
//! Deferring lets a type refer to itself, as in `type Tree = { children: Tree[] }`. It also lets
//! a part that no schema needs be unsupported.

use std::rc::Rc;

use swc_ecma_ast::{Expr, Ident, TsType};
use swc_ecma_visit::{Visit, VisitWith};

use super::Types;
use super::env::{Binding, Env};
use super::model::{Brand, NodeId, NoteId, NotePart, Object, Type, TypeId};
use super::signatures::DocumentedFunction;
use super::values::{ValueKey, Widening};
use crate::infer::libraries::model::SchemaId;
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::semantic::program::Symbol;

/// What a `TypeId` stands for at the moment.
pub(super) enum Slot<'a> {
    Ready(Type),
    Deferred(Thunk<'a>),
    InProgress,
    /// It was deferred, and evaluated to this type, which is ready.
    Evaluated(TypeId),
}

/// The work that gives a deferred type.
#[derive(Clone)]
pub(super) enum Thunk<'a> {
    TypeNode(&'a TsType, Env<'a>),
    /// A declared type with its type arguments.
    Declared(Symbol<'a>, Vec<TypeId>),
    /// The type of a declared value.
    Value(Symbol<'a>, Widening),
    Expression(&'a Expr, Env<'a>, Widening),
    /// The parameters of a function, as a tuple.
    Parameters(DocumentedFunction<'a>, Env<'a>),
    Intersection(TypeId, TypeId),
    Union(Vec<TypeId>),
    WithoutUndefined(TypeId),
    Noted(TypeId, NoteId, NotePart),
    /// The input side of a schema of zod or TypeBox.
    Schema(SchemaId),
    Error(Box<Problem>),
}

/// Identifies a deferred type. Equal keys give the same `TypeId`, which is how a recursive type comes
/// back to itself and does not expand for ever.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum InstanceKey {
    /// A type node, with the types of the type parameters that it uses.
    TypeNode {
        node: NodeId,
        arguments: Vec<TypeId>,
    },
    /// An alias, interface or class, with its type arguments.
    Declared {
        declaration: NodeId,
        arguments: Vec<TypeId>,
    },
    Value(ValueKey),
    Schema(SchemaId),
    Intersection(TypeId, TypeId),
    Union(Vec<TypeId>),
    WithoutUndefined(TypeId),
}

impl<'a> Types<'a> {
    /// The type of `node`, deferred.
    pub fn defer(&mut self, node: &'a TsType, env: &Env<'a>) -> TypeId {
        let key = InstanceKey::TypeNode {
            node: NodeId::of(node),
            arguments: used_type_arguments(node, env),
        };
        self.instance(key, || Thunk::TypeNode(node, env.clone()))
    }

    /// The one deferred type for `key`.
    pub(super) fn instance(
        &mut self,
        key: InstanceKey,
        thunk: impl FnOnce() -> Thunk<'a>,
    ) -> TypeId {
        *self.instances.entry(key).or_insert_with(|| {
            self.slots.push(Slot::Deferred(thunk()));
            TypeId(self.slots.len() - 1)
        })
    }

    /// A new deferred type, which is shared with no other.
    pub(super) fn deferred(&mut self, thunk: Thunk<'a>) -> TypeId {
        self.slots.push(Slot::Deferred(thunk));
        TypeId(self.slots.len() - 1)
    }

    /// A type that is an error only if it is needed.
    pub(super) fn deferred_error(&mut self, problem: Box<Problem>) -> TypeId {
        self.deferred(Thunk::Error(problem))
    }

    /// Evaluates `ty`. The result may carry notes.
    pub fn force(&mut self, ty: TypeId) -> Exact<TypeId> {
        let thunk = match &self.slots[ty.0] {
            Slot::Ready(_) => return Ok(ty),
            Slot::Evaluated(result) => return Ok(*result),
            Slot::Deferred(thunk) => thunk.clone(),
            // `type A = A | string`
            Slot::InProgress => {
                return Err(self.unsupported(
                    format!("{} is defined in terms of itself.", self.site.quoted()),
                    "Put the recursion inside an object or an array.",
                ));
            }
        };

        self.slots[ty.0] = Slot::InProgress;
        let result = self.nested(|types| {
            let result = types.run(&thunk)?;
            types.force(result)
        });

        // A failure is not cached. It may come from a cycle that is gone at the next attempt.
        self.slots[ty.0] = match result {
            Ok(evaluated) => Slot::Evaluated(evaluated),
            Err(_) => Slot::Deferred(thunk),
        };
        result
    }

    fn run(&mut self, thunk: &Thunk<'a>) -> Exact<TypeId> {
        match thunk {
            Thunk::TypeNode(node, env) => self.evaluate(node, env),
            Thunk::Declared(symbol, arguments) => self.declared_type(symbol, arguments),
            Thunk::Value(symbol, widening) => self.symbol_type(symbol, *widening),
            Thunk::Expression(expr, env, widening) => self.expression_type(expr, env, *widening),
            Thunk::Parameters(function, env) => self.parameters_type(*function, env),
            Thunk::Intersection(left, right) => self.intersect_as(*left, *right, Brand::Leftover),
            Thunk::Union(members) => self.union(members.iter().copied()),
            Thunk::WithoutUndefined(ty) => self.without(*ty, &[TypeId::UNDEFINED]),
            Thunk::Noted(ty, note, facet) => {
                let ty = self.force(*ty)?;
                Ok(self.intern(Type::Noted(ty, *note, *facet)))
            }
            Thunk::Schema(id) => self.schema_type(*id),
            Thunk::Error(problem) => Err(problem.clone()),
        }
    }

    /// Evaluates `ty` and drops its notes, so that equal types compare equal.
    pub fn force_without_notes(&mut self, ty: TypeId) -> Exact<TypeId> {
        let ty = self.force(ty)?;
        Ok(self.without_notes(ty))
    }

    /// Evaluates `ty`, and gives what it is under its notes.
    pub fn force_kind(&mut self, ty: TypeId) -> Exact<Type> {
        let ty = self.force_without_notes(ty)?;
        Ok(self.kind(ty))
    }

    /// Evaluates `ty`, and gives its members if it is an object type.
    pub(super) fn as_object(&mut self, ty: TypeId) -> Exact<Option<Rc<Object<'a>>>> {
        match self.force_kind(ty)? {
            Type::Object(id) => Ok(Some(self.object(id))),
            _ => Ok(None),
        }
    }

    /// What `ty` is, without evaluating it. A type that is still deferred counts as `unknown`.
    pub fn kind(&self, ty: TypeId) -> Type {
        match &self.slots[ty.0] {
            Slot::Ready(kind) => kind.clone(),
            Slot::Evaluated(result) => self.kind(*result),
            Slot::Deferred(_) | Slot::InProgress => Type::Unknown,
        }
    }
}

/// The types of those type parameters that `node` may depend on, in the order of their names.
///
/// In `type Box<T> = { size: { width: number } }`, `size` has one type for every `T`. Counting a
/// parameter that is not used only makes two instances of one, so shadowing is not looked at.
fn used_type_arguments(node: &TsType, env: &Env<'_>) -> Vec<TypeId> {
    if env.bindings.is_empty() {
        return Vec::new();
    }

    let mut finder = UsedBindings {
        env,
        used: Vec::new(),
    };
    node.visit_with(&mut finder);
    let mut used = finder.used;

    // With `K extends keyof T`, `{ [P in K]: 1 }` takes its modifiers from `T` without naming it.
    let has_keyof_constraint = used
        .iter()
        .any(|binding| matches!(binding.constraint, Some(TsType::TsTypeOperator(_))));
    if has_keyof_constraint {
        used = env.bindings.iter().collect();
    }

    used.sort_by_key(|binding| binding.name);
    used.iter().map(|binding| binding.ty).collect()
}

/// Collects the bindings of `env` that a type names, each once.
struct UsedBindings<'e, 'a> {
    env: &'e Env<'a>,
    used: Vec<&'e Binding<'a>>,
}

impl Visit for UsedBindings<'_, '_> {
    fn visit_ident(&mut self, ident: &Ident) {
        let name = ident.sym.as_str();
        if self.used.iter().any(|binding| binding.name == name) {
            return;
        }

        for binding in self.env.bindings.iter() {
            if binding.name == name {
                self.used.push(binding);
            }
        }
    }
}
