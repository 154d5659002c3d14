//! Intersections with an object type.

use crate::infer::site::{Exact, attempt};
use crate::infer::types::Types;
use crate::infer::types::libraries::UNTYPED_SCHEMA;
use crate::infer::types::model::{Brand, Member, Object, ObjectId, Type, TypeId};

impl<'a> Types<'a> {
    /// `Left & Right`, where `right` is the object type `right_id`. `None` if that is not handled
    /// in this order.
    pub(super) fn intersect_with_object(
        &mut self,
        left: TypeId,
        right: TypeId,
        right_id: ObjectId,
        brand: Brand,
    ) -> Exact<Option<TypeId>> {
        let object = self.object(right_id);
        // `string & {}` is `string`.
        if object.is_empty() {
            return Ok(Some(left));
        }

        let result = match self.kind(left) {
            Type::Object(id) if self.object(id).is_empty() => right,
            Type::Object(id) => {
                let keys = [self.key_of(left)?, self.key_of(right)?];
                let keys = self.union(keys)?;
                self.merge_objects(&self.object(id), &object, keys)?
            }
            kind if kind.is_primitive() => self.branded_primitive(left, right, &object, brand)?,
            Type::List {
                elements,
                mutability,
            } => {
                let Some(wanted) = self.object_as_elements(&object)? else {
                    return Ok(None);
                };
                return Ok(self.intersect_lists(&elements, &wanted, mutability));
            }
            Type::Opaque(UNTYPED_SCHEMA, _) => return Err(self.untyped_schema()),
            Type::Date | Type::Opaque(..) | Type::Function { .. } => left,
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    /// `Primitive & Tag`, where `object` has the members of `tag`.
    fn branded_primitive(
        &mut self,
        primitive: TypeId,
        tag: TypeId,
        object: &Object<'a>,
        mut brand: Brand,
    ) -> Exact<TypeId> {
        // Every string fits `{ __brand?: 'Id' }`, so such a brand always has values.
        if object.is_all_optional() && object.hidden.is_none() {
            brand = Brand::Intended;
        }

        match self.kind(primitive) {
            // `(string & A) & B` is `string & (A & B)`.
            Type::Branded(base, earlier_tag, earlier_brand) => {
                let tags = self.deferred_intersection(earlier_tag, tag);
                if earlier_brand == Brand::Leftover {
                    brand = Brand::Leftover;
                }
                Ok(self.intern(Type::Branded(base, tags, brand)))
            }
            // `string & { length: 2 }`
            kind if kind.is_string_like() && object.members.contains_key("length") => Err(self
                .unsupported(
                    "A string's length cannot be fixed by an intersection.".to_owned(),
                    "Use the tags `@minLength` and `@maxLength`.",
                )),
            _ => Ok(self.intern(Type::Branded(primitive, tag, brand))),
        }
    }

    /// One object with the members and index signatures of both, whose `keyof` is `keys`.
    fn merge_objects(
        &mut self,
        first: &Object<'a>,
        second: &Object<'a>,
        keys: TypeId,
    ) -> Exact<TypeId> {
        let mut merged = Object {
            keys: Some(keys),
            is_declared: first.is_declared || second.is_declared,
            hidden: first.hidden.or(second.hidden),
            ..first.clone()
        };
        merged.overlaps.extend_from_slice(&second.overlaps);

        for (name, member) in &second.members {
            let Some(earlier) = first.members.get(name) else {
                merged.members.insert(name.clone(), *member);
                continue;
            };
            let Some(combined) = self.merge_members(earlier, member)? else {
                self.has_conflicting_discriminants = true;
                return Ok(TypeId::NEVER);
            };
            merged.members.insert(name.clone(), combined);
            merged
                .overlaps
                .push((name.clone(), [earlier.ty, member.ty]));
        }

        for index in &second.indexes {
            match merged.index_for_mut(index.key) {
                Some(shared) => {
                    shared.value = self.deferred_intersection(shared.value, index.value)
                }
                None => merged.indexes.push(*index),
            }
        }
        self.new_object(merged)
    }

    /// Merges two members of one name. `None` if they are conflicting discriminants, which reduce
    /// the whole intersection to `never`, as in `{ kind: 'a' } & { kind: 'b' }`.
    fn merge_members(
        &mut self,
        first: &Member<'a>,
        second: &Member<'a>,
    ) -> Exact<Option<Member<'a>>> {
        let is_optional = first.is_optional && second.is_optional;
        let ty = if is_optional {
            self.deferred_intersection(first.ty, second.ty)
        } else {
            let left = self.read_type(first);
            let right = self.read_type(second);
            if attempt(self.are_conflicting_discriminants(left, right))? == Some(true) {
                return Ok(None);
            }
            self.deferred_intersection(left, right)
        };

        Ok(Some(Member {
            ty,
            is_optional,
            note: second.note.or(first.note),
            ..*first
        }))
    }

    /// Whether one of the types is made of literals, and they share no value though each has some.
    fn are_conflicting_discriminants(&mut self, left: TypeId, right: TypeId) -> Exact<bool> {
        let lefts = self.members(left)?;
        let rights = self.members(right)?;
        if lefts.is_empty() || rights.is_empty() {
            return Ok(false);
        }
        if !self.are_unit_types(&lefts) && !self.are_unit_types(&rights) {
            return Ok(false);
        }

        let intersection = self.deferred_intersection(left, right);
        Ok(self.force_without_notes(intersection)? == TypeId::NEVER)
    }
}
