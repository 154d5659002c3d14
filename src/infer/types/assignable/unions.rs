//! Assignability to unions.

use std::rc::Rc;

use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Object, Ty, Type};

/// TypeScript tries at most this many values of a discriminant.
const MAX_DISCRIMINANT_CASES: usize = 25;

impl<'a> Types<'a> {
    /// Whether `source`, which is not a union, is assignable to the union `target` of `members`.
    pub(super) fn is_assignable_to_union(
        &mut self,
        source: Ty,
        target: Ty,
        members: Rc<[Ty]>,
    ) -> Exact<bool> {
        let member_set = self.member_set(target)?;
        if member_set.contains(&source) {
            return Ok(true);
        }

        // `unknown` is the same as `{} | null | undefined`.
        if source == Ty::UNKNOWN {
            return Ok(member_set.contains(&Ty::NULL)
                && member_set.contains(&Ty::UNDEFINED)
                && member_set
                    .iter()
                    .any(|&member| self.is_empty_object(member)));
        }

        // An equal literal would have been found above, and there may be thousands of others.
        let candidates = match self.kind(source) {
            Type::Literal(_, None) => self.non_literal_members(target, &members),
            _ => members.clone(),
        };
        for &candidate in candidates.iter() {
            if self.is_assignable(source, candidate)? {
                return Ok(true);
            }
        }

        match self.kind(source) {
            Type::Object(id) => {
                self.is_assignable_by_discriminant(&self.object(id), target, &members)
            }
            _ => Ok(false),
        }
    }

    fn is_empty_object(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), Type::Object(id) if self.object(id).is_empty())
    }

    /// `{ kind: 'a' | 'b' }` is assignable to `{ kind: 'a' } | { kind: 'b' }`, since it is for each
    /// value of `kind`.
    fn is_assignable_by_discriminant(
        &mut self,
        source: &Object<'a>,
        target: Ty,
        target_members: &[Ty],
    ) -> Exact<bool> {
        for (name, member) in &source.members {
            if !self.is_discriminant(name, target_members)? {
                continue;
            }
            let cases = self.members(member.ty)?;
            if !(2..=MAX_DISCRIMINANT_CASES).contains(&cases.len()) {
                continue;
            }

            let mut pairs = Vec::new();
            for case in cases {
                let mut narrowed = source.clone();
                narrowed.members[name].ty = case;
                pairs.push((self.new_object(narrowed)?, target));
            }
            return self.are_all_assignable(pairs);
        }
        Ok(false)
    }

    /// Whether the property `name` tells the members of a union apart: its types differ, and one
    /// of them is made of literals.
    fn is_discriminant(&mut self, name: &str, union_members: &[Ty]) -> Exact<bool> {
        let mut property_types = Vec::new();
        for &member in union_members {
            if let Some(object) = self.as_object(member)?
                && let Some(property) = object.members.get(name)
            {
                property_types.push(self.bare(property.ty)?);
            }
        }

        let has_literal = property_types.iter().any(|&ty| match self.kind(ty) {
            Type::Union(members) => self.are_unit_types(&members),
            kind => kind.is_unit(),
        });
        Ok(has_literal && property_types.iter().any(|&ty| ty != property_types[0]))
    }
}
