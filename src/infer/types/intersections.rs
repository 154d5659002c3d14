//! Intersections, which are multiplied out over unions and merged into one type.

use rustc_hash::FxHashMap;

use super::evaluate::arity;
use super::model::{Arity, Brand, Element, Literal, Member, Object, ObjectId, Ty, Type};
use super::{Thunk, Types};
use crate::infer::site::{Exact, attempt};

impl<'a> Types<'a> {
    /// An intersection that is evaluated when it is needed.
    pub fn both(&mut self, left: Ty, right: Ty) -> Ty {
        if left == right {
            left
        } else {
            self.instance((1, vec![left, right]), || Thunk::Both(left, right))
        }
    }

    pub fn intersect_all(&mut self, parts: &[Ty]) -> Exact<Ty> {
        // By halves, so that a long intersection does not copy its members once for each part.
        match parts {
            [] => Ok(Ty::UNKNOWN),
            [only] => self.force(*only),
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                let (left, right) = (self.intersect_all(left)?, self.intersect_all(right)?);
                self.intersect(left, right)
            }
        }
    }

    pub fn intersect(&mut self, left: Ty, right: Ty) -> Exact<Ty> {
        self.intersect_as(left, right, Brand::Meant)
    }

    /// `brand` is what a primitive and an object come to. Only a written `&` between them is meant as a brand.
    pub fn intersect_as(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Ty> {
        let (left, right) = (self.force(left)?, self.force(right)?);
        if left == right {
            return Ok(left);
        }
        let key = (left, right, brand);
        if let Some(&known) = self.intersections.get(&key) {
            return Ok(known);
        }
        let (lefts, rights) = (self.members(left)?, self.members(right)?);
        let is_object = |member: &Ty| matches!(self.kind(self.peel(*member).0), Type::Object(_));
        let brand = if lefts.iter().any(is_object) && rights.iter().any(is_object) {
            Brand::Leftover
        } else {
            brand
        };
        // Two long lists of literals meet by lookup, not pair by pair.
        let literal = |types: &Self, member: Ty| {
            Some(types.peel(member).0).filter(|&bare| matches!(types.kind(bare), Type::Literal(..)))
        };
        let mut by_literal: FxHashMap<Option<Ty>, Vec<Ty>> = FxHashMap::default();
        for &right in &rights {
            by_literal
                .entry(literal(self, right))
                .or_default()
                .push(right);
        }
        let mut products = Vec::new();
        for left in lefts {
            let partners = match literal(self, left) {
                None => rights.clone(),
                own => [own, None]
                    .iter()
                    .filter_map(|key| by_literal.get(key))
                    .flatten()
                    .copied()
                    .collect(),
            };
            for right in partners {
                products.push(self.nested(|types| types.intersect_members(left, right, brand))?);
            }
        }
        let result = self.union(products)?;
        self.intersections.insert(key, result);
        Ok(result)
    }

    fn intersect_members(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Ty> {
        let ((left, left_notes), (right, right_notes)) = (self.peel(left), self.peel(right));
        let result = match self.intersect_ordered(left, right, brand)? {
            Some(result) => result,
            None => match self.intersect_ordered(right, left, brand)? {
                Some(result) => result,
                None => {
                    return Err(self.beyond_inference("these kinds of types are not intersected"));
                }
            },
        };
        if result != left
            && result != right
            && matches!(self.kind(result), Type::Object(_) | Type::Never)
        {
            // The description of one part does not describe the whole.
            let constraints: Vec<_> = left_notes
                .iter()
                .chain(&right_notes)
                .map(|&(note, _)| (note, super::model::Facet::Constraints))
                .collect();
            return Ok(if result == Ty::NEVER {
                result
            } else {
                self.with_notes(result, &constraints)
            });
        }
        Ok(self.with_notes(result, &[left_notes, right_notes].concat()))
    }

    /// `None` if the pair is only handled the other way round.
    fn intersect_ordered(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Option<Ty>> {
        Ok(Some(match (self.kind(left), self.kind(right)) {
            _ if left == right => left,
            (Type::Any, _) | (_, Type::Unknown) => left,
            (_, Type::Any) | (Type::Unknown, _) => right,
            (Type::Placeholder(_), _) => left,
            (Type::Object(first), Type::Object(second)) => {
                match (self.object(first), self.object(second)) {
                    (_, second) if second.is_empty() => left,
                    (first, _) if first.is_empty() => right,
                    (first, second) => {
                        let keys = [self.key_of(left)?, self.key_of(right)?];
                        let keys = self.union(keys)?;
                        self.merge(&first, &second, keys)?
                    }
                }
            }
            (Type::Null | Type::Undefined, _) => Ty::NEVER,
            (kind, Type::NonPrimitive) => {
                if kind.is_primitive() {
                    Ty::NEVER
                } else {
                    left
                }
            }
            (_, Type::Object(id)) if self.object(id).is_empty() => left,
            (Type::Branded(base, mark, own), Type::Object(id)) => {
                let mark = self.both(mark, right);
                let brand = if own == Brand::Meant {
                    self.brand_of(id, brand)
                } else {
                    own
                };
                self.intern(Type::Branded(base, mark, brand))
            }
            (Type::Branded(base, mark, own), _) => match self.intersect(base, right)? {
                Ty::NEVER => Ty::NEVER,
                base => self.intern(Type::Branded(base, mark, own)),
            },
            (kind, Type::Object(id)) if kind.is_primitive() => {
                if kind.is_string() && self.object(id).members.contains_key("length") {
                    return Err(self.unsupported(
                        "A string's length cannot be fixed by an intersection.".to_owned(),
                        "Use the tags `@minLength` and `@maxLength`.",
                    ));
                }
                self.intern(Type::Branded(left, right, self.brand_of(id, brand)))
            }
            (
                Type::List {
                    elements,
                    is_readonly,
                },
                Type::Object(id),
            ) => {
                let Some(wanted) = self.as_elements(&self.object(id))? else {
                    return Ok(None);
                };
                return self.intersect_lists(&elements, &wanted, is_readonly);
            }
            (
                Type::Date | Type::Opaque(..) | Type::Function { .. },
                Type::Object(_) | Type::Function { .. },
            ) => left,
            (
                Type::List {
                    elements: first,
                    is_readonly,
                },
                Type::List {
                    elements: second,
                    is_readonly: also_readonly,
                },
            ) => {
                return self.intersect_lists(&first, &second, is_readonly && also_readonly);
            }
            (Type::Template(_), Type::Template(_)) => {
                return Err(self.beyond_inference("it intersects two patterns of strings"));
            }
            (_, Type::Branded(..)) => return Ok(None),
            (first, second) if first.is_primitive() && second.is_primitive() => match () {
                () if self.is_assignable(left, right)? && !second.is_unit() => left,
                () if self.is_assignable(right, left)? && !first.is_unit() => right,
                () => Ty::NEVER,
            },
            (first, Type::List { .. } | Type::Date | Type::Function { .. } | Type::Opaque(..))
                if first.is_primitive() =>
            {
                self.intern(Type::Branded(left, right, Brand::Leftover))
            }
            _ => return Ok(None),
        }))
    }

    /// A primitive has all that an object type without required members asks for.
    fn brand_of(&self, mark: ObjectId, otherwise: Brand) -> Brand {
        let mark = self.object(mark);
        let asks_nothing =
            mark.indexes.is_empty() && mark.members.values().all(|member| member.is_optional);
        if asks_nothing && mark.hidden.is_none() {
            Brand::Meant
        } else {
            otherwise
        }
    }

    /// The list that `{ 0: T }` or `{ length: 2 }` asks for. `None` if the object asks for more than a list has.
    fn as_elements(&mut self, object: &Object<'a>) -> Exact<Option<Vec<Element>>> {
        let any = |arity| Element {
            ty: Ty::UNKNOWN,
            arity,
        };
        let positions =
            (0..).map_while(|index: usize| object.members.get(index.to_string().as_str()));
        let mut elements: Vec<Element> = positions
            .map(|member| Element {
                ty: member.ty,
                arity: arity(false, member.is_optional),
            })
            .collect();
        let length = object.members.get("length");
        let is_all = elements.len() + usize::from(length.is_some()) == object.members.len();
        if !is_all || !object.indexes.is_empty() || object.hidden.is_some() {
            return Ok(None);
        }
        match length.map(|length| self.shape(length.ty)).transpose()? {
            None | Some(Type::Number) => elements.push(any(Arity::Rest)),
            Some(Type::Literal(length @ Literal::Number(_), _))
                if let Some(length) = length
                    .text()
                    .parse()
                    .ok()
                    .filter(|&length| length >= elements.len()) =>
            {
                self.spend(length)?;
                elements.resize(length, any(Arity::Required));
                elements
                    .iter_mut()
                    .for_each(|element| element.arity = Arity::Required);
            }
            Some(_) => return Ok(None),
        }
        let is_ordered = elements.is_sorted_by_key(|element| element.arity != Arity::Required);
        Ok(is_ordered.then_some(elements))
    }

    /// Handles lists whose rest, if any, comes last.
    fn intersect_lists(
        &mut self,
        first: &[Element],
        second: &[Element],
        is_readonly: bool,
    ) -> Exact<Option<Ty>> {
        let has_suffix = |list: &[Element]| {
            list.iter()
                .rev()
                .skip(1)
                .any(|element| matches!(element.arity, Arity::Rest | Arity::Variadic))
        };
        if has_suffix(first) || has_suffix(second) {
            return Ok(None);
        }
        let at = |list: &[Element], index: usize| {
            list.get(index)
                .or_else(|| list.last().filter(|last| last.arity == Arity::Rest))
                .copied()
        };
        let mut elements = Vec::new();
        for index in 0..first.len().max(second.len()) {
            let pair = [at(first, index), at(second, index)];
            let has = |arity: Arity| pair.iter().flatten().any(|element| element.arity == arity);
            let arity = [Arity::Required, Arity::Optional]
                .into_iter()
                .find(|&arity| has(arity))
                .unwrap_or(Arity::Rest);
            match pair {
                [Some(left), Some(right)] => elements.push(Element {
                    ty: self.both(left.ty, right.ty),
                    arity,
                }),
                _ if arity == Arity::Required => return Ok(Some(Ty::NEVER)),
                _ => break,
            }
        }
        Ok(Some(self.intern(Type::List {
            elements: elements.into(),
            is_readonly,
        })))
    }

    fn merge(&mut self, first: &Object<'a>, second: &Object<'a>, keys: Ty) -> Exact<Ty> {
        let mut merged = Object {
            keys: Some(keys),
            is_declared: first.is_declared || second.is_declared,
            hidden: first.hidden.or(second.hidden),
            ..first.clone()
        };
        merged.overlaps.extend_from_slice(&second.overlaps);
        for (name, member) in &second.members {
            let Some(other) = first.members.get(name) else {
                merged.members.insert(name.clone(), *member);
                continue;
            };
            let is_optional = member.is_optional && other.is_optional;
            let (left, right) = (self.read_type(other), self.read_type(member));
            let ty = if is_optional {
                self.both(other.ty, member.ty)
            } else {
                self.both(left, right)
            };
            if !is_optional && attempt(self.tags_conflict(left, right, ty))? == Some(true) {
                self.has_conflicting_tags = true;
                return Ok(Ty::NEVER);
            }
            merged.overlaps.push((name.clone(), [other.ty, member.ty]));
            merged.members.insert(
                name.clone(),
                Member {
                    ty,
                    is_optional,
                    note: member.note.or(other.note),
                    ..*other
                },
            );
        }
        for index in &second.indexes {
            match merged.indexes.iter().position(|own| own.key == index.key) {
                Some(shared) => {
                    merged.indexes[shared].value =
                        self.both(merged.indexes[shared].value, index.value)
                }
                None => merged.indexes.push(*index),
            }
        }
        self.new_object(merged)
    }

    /// TypeScript reduces `{ kind: 'a' } & { kind: 'b' }` to `never` as a whole.
    fn tags_conflict(&mut self, left: Ty, right: Ty, both: Ty) -> Exact<bool> {
        let (left, right) = (self.members(left)?, self.members(right)?);
        let is_tag = |members: &[Ty]| {
            members
                .iter()
                .all(|&member| self.kind(self.peel(member).0).is_unit())
        };
        Ok(!left.is_empty()
            && !right.is_empty()
            && (is_tag(&left) || is_tag(&right))
            && self.bare(both)? == Ty::NEVER)
    }
}
