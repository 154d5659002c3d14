//! The kinds of JSON value that a type takes, and the values that two types have in common.

use super::{Direction, Emitter, literal_json};
use crate::infer::site::{Exact, attempt};
use crate::infer::types::model::{Brand, Type, TypeId};
use crate::schema::Kinds;

impl Emitter<'_, '_> {
    pub(super) fn kinds(&mut self, ty: TypeId) -> Exact<Kinds> {
        let ty = self.types.force_without_notes(ty)?;

        Ok(match self.types.kind(ty) {
            _ if self.is_vague_output(ty) => Kinds::ALL,
            Type::Any | Type::Unknown | Type::Placeholder(_) => Kinds::ALL,
            Type::Never | Type::Undefined | Type::Branded(.., Brand::Leftover) => Kinds::NONE,
            Type::Null => Kinds::NULL,
            Type::String | Type::Template(_) | Type::Date => Kinds::STRING,
            Type::Number => Kinds::NUMBER,
            Type::Literal(literal, _) => Kinds::of(&literal_json(&literal)),
            Type::List { .. } => Kinds::ARRAY,
            Type::Branded(inner, ..) | Type::Noted(inner, ..) => self.kinds(inner)?,
            Type::Union(members) => self.kinds_of_union(ty, &members)?,
            Type::NonPrimitive | Type::Object(_) | Type::Function { .. } | Type::Opaque(..) => {
                Kinds::OBJECT
            }
        })
    }

    /// Whether `ty` is `object` or `{}` in an output, where the value may as well be an array or a `Date`.
    pub(super) fn is_vague_output(&self, ty: TypeId) -> bool {
        if self.direction == Direction::Input {
            return false;
        }
        match self.types.kind(ty) {
            Type::NonPrimitive => true,
            Type::Object(id) => self.types.object(id).is_empty(),
            _ => false,
        }
    }

    pub(super) fn may_be_undefined(&mut self, ty: TypeId) -> Exact<bool> {
        for member in self.types.members(ty)? {
            let member = self.types.force_without_notes(member)?;
            if matches!(member, TypeId::UNDEFINED | TypeId::ANY | TypeId::UNKNOWN) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The type of the JSON values that fit both `ty` and `bound`.
    ///
    /// This is not `ty & bound`: `any & string` is `any` and `string & { a: 1 }` is a branded
    /// string, while here they are `string` and `never`.
    pub(super) fn narrowed(&mut self, ty: TypeId, bound: TypeId) -> Exact<TypeId> {
        let defined = self.types.without(ty, &[TypeId::UNDEFINED])?;
        if self.types.force_without_notes(defined)? == TypeId::ANY
            && self.types.force_without_notes(bound)? != TypeId::ANY
        {
            return Ok(bound);
        }
        if attempt(self.types.is_assignable(defined, bound))? == Some(true) {
            return Ok(ty);
        }

        let mut common = Vec::new();
        for kind in self.kinds(defined)?.split() {
            let own = self.members_of_kind(defined, kind)?;
            let allowed = self.members_of_kind(bound, kind)?;
            common.push(self.types.intersect(own, allowed)?);
        }
        self.types.union(common)
    }

    fn kinds_of_union(&mut self, union: TypeId, members: &[TypeId]) -> Exact<Kinds> {
        if let Some(&known) = self.union_kinds.get(&union) {
            return Ok(known);
        }

        let mut kinds = Kinds::NONE;
        for &member in members {
            kinds = kinds | self.kinds(member)?;
        }
        self.union_kinds.insert(union, kinds);
        Ok(kinds)
    }

    /// The union of those members of `ty` that take values of this kind.
    fn members_of_kind(&mut self, ty: TypeId, kind: Kinds) -> Exact<TypeId> {
        let mut matching = Vec::new();
        for member in self.types.members(ty)? {
            if self.kinds(member)?.overlaps(kind) {
                matching.push(member);
            }
        }
        self.types.union(matching)
    }
}
