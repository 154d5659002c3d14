//! Union types: building them, and taking them apart.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Types;
use super::lazy::{InstanceKey, Thunk};
use super::model::{Literal, Ty, Type};
use crate::base::limits;
use crate::infer::site::{Exact, past_limit};

/// Copying members is cheap, so this many count as one step of the budget.
const MEMBERS_PER_STEP: usize = 8;

/// A union may have thousands of members and be used thousands of times, so each operation on it
/// is done once.
#[derive(Default)]
pub(super) struct UnionCache {
    by_parts: FxHashMap<Vec<Ty>, Ty>,
    member_sets: FxHashMap<Ty, Rc<FxHashSet<Ty>>>,
    non_literal_members: FxHashMap<Ty, Rc<[Ty]>>,
    /// What is left of a union without some of its members.
    remainders: FxHashMap<(Ty, Vec<Ty>), Ty>,
}

impl Types<'_> {
    /// `A | B | C`, flattened and reduced.
    pub fn union(&mut self, parts: impl IntoIterator<Item = Ty>) -> Exact<Ty> {
        let parts: Vec<Ty> = parts
            .into_iter()
            .map(|part| self.force(part))
            .collect::<Exact<_>>()?;
        if let Some(&known) = self.unions.by_parts.get(&parts) {
            return Ok(known);
        }

        let members = self.distinct_members(&parts)?;
        let union = self.reduced_union(members);
        self.unions.by_parts.insert(parts, union);
        Ok(union)
    }

    fn distinct_members(&mut self, parts: &[Ty]) -> Exact<Vec<Ty>> {
        let mut members = Vec::new();
        let mut seen = FxHashSet::default();
        for &part in parts {
            for member in self.members(part)? {
                if seen.insert(member) {
                    members.push(member);
                }
            }
            self.check_union_size(members.len())?;
        }
        Ok(members)
    }

    fn reduced_union(&mut self, mut members: Vec<Ty>) -> Ty {
        // `any | T` is `any`, and otherwise `unknown | T` is `unknown`.
        for top in [Ty::ANY, Ty::UNKNOWN] {
            if let Some(&member) = members
                .iter()
                .find(|&&member| self.without_notes(member) == top)
            {
                return member;
            }
        }

        // `string | 'a'` is `string`. A `string` with a note, such as `@minLength 5`, absorbs
        // nothing.
        let has_string = members.contains(&Ty::STRING);
        let has_number = members.contains(&Ty::NUMBER);
        members.retain(|&member| match self.kind_without_notes(member) {
            Type::Literal(Literal::String(_), _) | Type::Template(_) => !has_string,
            Type::Literal(Literal::Number(_), _) => !has_number,
            _ => true,
        });

        match members[..] {
            [] => Ty::NEVER,
            [only] => only,
            _ => self.intern(Type::Union(members.into())),
        }
    }

    /// Fails if a union may not have `size` members.
    pub(super) fn check_union_size(&self, size: usize) -> Exact<()> {
        if size > limits::UNION_MEMBERS {
            let problem = format!("has more than {} alternatives", limits::UNION_MEMBERS);
            return Err(past_limit(self.site, &problem));
        }
        Ok(())
    }

    /// A union that is evaluated when it is needed.
    pub(super) fn deferred_union(&mut self, members: Vec<Ty>) -> Ty {
        if let [only] = members[..] {
            return only;
        }
        self.instance(InstanceKey::Union(members.clone()), || {
            Thunk::Union(members)
        })
    }

    /// `T | undefined`, deferred.
    pub(super) fn or_undefined(&mut self, ty: Ty) -> Ty {
        self.deferred_union(vec![ty, Ty::UNDEFINED])
    }

    /// The members of a union, each with the union's notes. `never` has none, and any other type
    /// is its own only member.
    pub fn members(&mut self, ty: Ty) -> Exact<Vec<Ty>> {
        let ty = self.force(ty)?;
        let (bare, notes) = self.peel(ty);

        match self.kind(bare) {
            Type::Never => Ok(Vec::new()),
            Type::Union(members) => {
                self.spend(members.len() / MEMBERS_PER_STEP)?;
                Ok(members
                    .iter()
                    .map(|&member| self.with_notes(member, &notes))
                    .collect())
            }
            _ => Ok(vec![ty]),
        }
    }

    /// The members of an evaluated union, without their notes.
    pub(super) fn member_set(&mut self, union: Ty) -> Exact<Rc<FxHashSet<Ty>>> {
        if let Some(known) = self.unions.member_sets.get(&union) {
            return Ok(known.clone());
        }

        let members = self.members(union)?;
        let set = members.into_iter().map(|member| self.without_notes(member));
        let set = Rc::new(set.collect::<FxHashSet<Ty>>());
        self.unions.member_sets.insert(union, set.clone());
        Ok(set)
    }

    /// Those `members` of `union` that are not literals. Members of enums are kept.
    pub(super) fn non_literal_members(&mut self, union: Ty, members: &[Ty]) -> Rc<[Ty]> {
        if let Some(known) = self.unions.non_literal_members.get(&union) {
            return known.clone();
        }

        let others: Rc<[Ty]> = members
            .iter()
            .copied()
            .filter(|&member| !matches!(self.kind_without_notes(member), Type::Literal(_, None)))
            .collect();
        self.unions
            .non_literal_members
            .insert(union, others.clone());
        others
    }

    /// Whether each of these evaluated types has exactly one value.
    pub(super) fn are_unit_types(&self, types: &[Ty]) -> bool {
        types
            .iter()
            .all(|&ty| self.kind_without_notes(ty).is_unit())
    }

    /// The union of what `map` makes of each member of `ty`.
    pub(super) fn map_members(
        &mut self,
        ty: Ty,
        mut map: impl FnMut(&mut Self, Ty) -> Exact<Ty>,
    ) -> Exact<Ty> {
        let mut mapped = Vec::new();
        for member in self.members(ty)? {
            mapped.push(map(self, member)?);
        }
        self.union(mapped)
    }

    /// `ty` without the `unwanted` members.
    pub fn without(&mut self, ty: Ty, unwanted: &[Ty]) -> Exact<Ty> {
        let ty = self.force(ty)?;
        let key = (ty, unwanted.to_vec());
        if let Some(&known) = self.unions.remainders.get(&key) {
            return Ok(known);
        }

        let mut members = self.members(ty)?;
        let count = members.len();
        members.retain(|&member| !unwanted.contains(&self.without_notes(member)));

        // An unchanged union keeps its identity, and so its name.
        let remainder = if members.len() == count {
            ty
        } else {
            self.union(members)?
        };
        self.unions.remainders.insert(key, remainder);
        Ok(remainder)
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::{evaluate, evaluate_with};

    #[test]
    fn members_are_flattened_and_keep_their_order() {
        assert_eq!(evaluate("'b' | ('a' | 1) | 'b'"), "'b' | 'a' | 1");
        assert_eq!(evaluate("true | boolean"), "true | false");
    }

    #[test]
    fn never_is_the_empty_union() {
        assert_eq!(evaluate("never | 1"), "1");
        assert_eq!(evaluate("never | never"), "never");
    }

    #[test]
    fn any_and_unknown_absorb_everything() {
        assert_eq!(evaluate("1 | unknown"), "unknown");
        assert_eq!(evaluate("unknown | any | 1"), "any");
    }

    #[test]
    fn primitive_absorbs_its_literals() {
        assert_eq!(evaluate("'a' | `b${number}` | 1 | string"), "1 | string");
        assert_eq!(evaluate("'a' | 1 | number"), "'a' | number");
    }

    #[test]
    fn constrained_primitive_absorbs_nothing() {
        let long = "/** @minLength 5 */ type Long = string;";
        assert_eq!(evaluate_with(long, "Long | 'a'"), "string | 'a'");
    }

    #[test]
    fn union_cannot_contain_itself() {
        assert_eq!(
            evaluate_with("type A = A | string;", "A"),
            "error: `A` is defined in terms of itself."
        );
    }
}
