//! Unions.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::model::{Literal, Member, Ty, Type};
use super::{Thunk, Types};
use crate::base::limits;
use crate::infer::site::{Exact, past_limit};

impl<'a> Types<'a> {
    /// The members of a union, each with the union's notes. `never` has none, and any other type is its own.
    pub fn members(&mut self, ty: Ty) -> Exact<Vec<Ty>> {
        let ty = self.force(ty)?;
        let (bare, notes) = self.peel(ty);
        Ok(match self.kind(bare) {
            Type::Never => Vec::new(),
            Type::Union(members) => {
                self.spend(members.len() / 8)?;
                members
                    .iter()
                    .map(|&member| self.with_notes(member, &notes))
                    .collect()
            }
            _ => vec![ty],
        })
    }

    /// The members of an evaluated union without their notes.
    pub fn member_set(&mut self, ty: Ty) -> Exact<Rc<FxHashSet<Ty>>> {
        if let Some(set) = self.member_sets.get(&ty) {
            return Ok(set.clone());
        }
        let set: Rc<FxHashSet<Ty>> = Rc::new(
            self.members(ty)?
                .into_iter()
                .map(|member| self.peel(member).0)
                .collect(),
        );
        self.member_sets.insert(ty, set.clone());
        Ok(set)
    }

    pub fn union(&mut self, parts: impl IntoIterator<Item = Ty>) -> Exact<Ty> {
        let parts = parts
            .into_iter()
            .map(|part| self.force(part))
            .collect::<Exact<Vec<_>>>()?;
        // Many members may each be `Long | null`, which is then worked out once.
        if let Some(&known) = self.unions.get(&parts) {
            return Ok(known);
        }
        let result = self.flattened(&parts)?;
        self.unions.insert(parts, result);
        Ok(result)
    }

    fn flattened(&mut self, parts: &[Ty]) -> Exact<Ty> {
        let mut members: Vec<Ty> = Vec::new();
        let mut seen = FxHashSet::default();
        for &part in parts {
            for member in self.members(part)? {
                if seen.insert(member) {
                    members.push(member);
                }
            }
            if members.len() > limits::UNION_MEMBERS {
                return Err(past_limit(
                    self.site,
                    &format!("has more than {} alternatives", limits::UNION_MEMBERS),
                ));
            }
        }
        if let Some(top) = [Ty::ANY, Ty::UNKNOWN]
            .into_iter()
            .find_map(|top| members.iter().find(|&&member| self.peel(member).0 == top))
        {
            return Ok(*top);
        }
        // Only a primitive without constraints takes in its literals.
        let (has_string, has_number) = (seen.contains(&Ty::STRING), seen.contains(&Ty::NUMBER));
        members.retain(|&member| match self.kind(self.peel(member).0) {
            Type::Literal(Literal::String(_), _) | Type::Template(_) => !has_string,
            Type::Literal(Literal::Number(_), _) => !has_number,
            _ => true,
        });
        Ok(match members.as_slice() {
            [] => Ty::NEVER,
            [only] => *only,
            _ => self.intern(Type::Union(members.into())),
        })
    }

    /// The union of what `change` makes of each member.
    pub fn map_members(
        &mut self,
        ty: Ty,
        mut change: impl FnMut(&mut Self, Ty) -> Exact<Ty>,
    ) -> Exact<Ty> {
        let changed = self
            .members(ty)?
            .into_iter()
            .map(|member| change(self, member))
            .collect::<Exact<Vec<_>>>()?;
        self.union(changed)
    }

    /// A union that is evaluated when it is needed.
    pub fn either(&mut self, members: Vec<Ty>) -> Ty {
        match members.as_slice() {
            [only] => *only,
            _ => self.instance((0, members.clone()), || Thunk::Either(members)),
        }
    }

    pub fn or_undefined(&mut self, ty: Ty) -> Ty {
        self.either(vec![ty, Ty::UNDEFINED])
    }

    pub fn without(&mut self, ty: Ty, unwanted: &[Ty]) -> Exact<Ty> {
        let ty = self.force(ty)?;
        let key = (ty, unwanted.to_vec());
        if let Some(&known) = self.remainders.get(&key) {
            return Ok(known);
        }
        let mut members = self.members(ty)?;
        let count = members.len();
        members.retain(|&member| !unwanted.contains(&self.peel(member).0));
        let rest = if members.len() == count {
            ty
        } else {
            self.union(members)?
        };
        self.remainders.insert(key, rest);
        Ok(rest)
    }

    /// What reading a member gives.
    pub fn read_type(&mut self, member: &Member<'a>) -> Ty {
        if member.is_optional {
            self.or_undefined(member.ty)
        } else {
            member.ty
        }
    }
}
