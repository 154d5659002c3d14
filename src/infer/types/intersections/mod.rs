//! Intersection types. The model has no node for them: each is distributed over unions, and its
//! parts are merged into one type.

mod lists;
mod objects;

use rustc_hash::FxHashMap;

use super::Types;
use super::lazy::{InstanceKey, Thunk};
use super::model::{Brand, Facet, Mutability, Ty, Type};
use crate::infer::site::Exact;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct IntersectionKey {
    left: Ty,
    right: Ty,
    brand: Brand,
}

impl Types<'_> {
    /// `Left & Right`
    pub fn intersect(&mut self, left: Ty, right: Ty) -> Exact<Ty> {
        self.intersect_as(left, right, Brand::Intended)
    }

    /// `A & B & C`
    pub(super) fn intersect_all(&mut self, parts: &[Ty]) -> Exact<Ty> {
        match parts {
            [] => Ok(Ty::UNKNOWN),
            [only] => self.force(*only),
            // By halves, so that a long intersection does not copy its members once for each part.
            _ => {
                let (first_half, second_half) = parts.split_at(parts.len() / 2);
                let left = self.intersect_all(first_half)?;
                let right = self.intersect_all(second_half)?;
                self.intersect(left, right)
            }
        }
    }

    /// An intersection that is evaluated when it is needed. The user has not written it, so it
    /// brands no primitive.
    pub(super) fn deferred_intersection(&mut self, left: Ty, right: Ty) -> Ty {
        if left == right {
            return left;
        }
        self.instance(InstanceKey::Intersection(left, right), || {
            Thunk::Intersection(left, right)
        })
    }

    /// `Left & Right`, where `brand` says what it means if a primitive meets an object.
    pub(super) fn intersect_as(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Ty> {
        let left = self.force(left)?;
        let right = self.force(right)?;
        if left == right {
            return Ok(left);
        }

        let key = IntersectionKey { left, right, brand };
        if let Some(&known) = self.intersections.get(&key) {
            return Ok(known);
        }

        let lefts = self.members(left)?;
        let rights = self.members(right)?;
        // `(string | A) & B` is meant to give `A & B`, and not to brand the string.
        let brand = if self.has_object(&lefts) && self.has_object(&rights) {
            Brand::Leftover
        } else {
            brand
        };

        let products = self.cross_product(&lefts, &rights, brand)?;
        let intersection = self.union(products)?;
        self.intersections.insert(key, intersection);
        Ok(intersection)
    }

    fn has_object(&self, types: &[Ty]) -> bool {
        types
            .iter()
            .any(|&ty| matches!(self.kind_without_notes(ty), Type::Object(_)))
    }

    /// The intersection of each of `lefts` with each of `rights`.
    ///
    /// Two different literals give `never`. Those pairs are left out, so that two unions of a
    /// thousand literals do not take a million steps.
    fn cross_product(&mut self, lefts: &[Ty], rights: &[Ty], brand: Brand) -> Exact<Vec<Ty>> {
        let mut right_literals: FxHashMap<Ty, Vec<Ty>> = FxHashMap::default();
        let mut right_non_literals = Vec::new();
        for &right in rights {
            match self.as_literal(right) {
                Some(literal) => right_literals.entry(literal).or_default().push(right),
                None => right_non_literals.push(right),
            }
        }

        let mut products = Vec::new();
        for &left in lefts {
            let partners = match self.as_literal(left) {
                Some(literal) => match right_literals.get(&literal) {
                    Some(equal) => &[equal.as_slice(), &right_non_literals].concat(),
                    None => &right_non_literals,
                },
                None => rights,
            };
            for &right in partners {
                products.push(self.nested(|types| types.intersect_members(left, right, brand))?);
            }
        }
        Ok(products)
    }

    /// `ty` without its notes, if it is a literal.
    fn as_literal(&self, ty: Ty) -> Option<Ty> {
        let bare = self.without_notes(ty);
        matches!(self.kind(bare), Type::Literal(..)).then_some(bare)
    }

    /// Intersects two types that are not unions, and keeps their notes.
    fn intersect_members(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Ty> {
        let (left, left_notes) = self.peel(left);
        let (right, right_notes) = self.peel(right);

        let result = if let Some(result) = self.intersect_in_order(left, right, brand)? {
            result
        } else if let Some(result) = self.intersect_in_order(right, left, brand)? {
            result
        } else {
            return Err(self.beyond_inference("these kinds of types are not intersected"));
        };
        if result == Ty::NEVER {
            return Ok(Ty::NEVER);
        }

        // The description of `A` does not describe `A & B`, but its constraints still hold.
        let mut notes = [left_notes, right_notes].concat();
        if result != left && result != right && matches!(self.kind(result), Type::Object(_)) {
            for (_, facet) in &mut notes {
                *facet = Facet::Constraints;
            }
        }
        Ok(self.with_notes(result, &notes))
    }

    /// Each pair of kinds is handled in one order only. `None` asks for the other order.
    fn intersect_in_order(&mut self, left: Ty, right: Ty, brand: Brand) -> Exact<Option<Ty>> {
        if left == right {
            return Ok(Some(left));
        }

        let result = match (self.kind(left), self.kind(right)) {
            (Type::Any, _) | (_, Type::Unknown) => left,
            (_, Type::Any) | (Type::Unknown, _) => right,
            (Type::Placeholder(_), _) => left,
            (Type::Null | Type::Undefined, _) => Ty::NEVER,
            (kind, Type::NonPrimitive) if kind.is_primitive() => Ty::NEVER,
            (_, Type::NonPrimitive) => left,
            (_, Type::Object(id)) => return self.intersect_with_object(left, right, id, brand),
            // `(string & Id) & 'a'` is `'a' & Id`.
            (Type::Branded(base, object, own_brand), _) => match self.intersect(base, right)? {
                Ty::NEVER => Ty::NEVER,
                base => self.intern(Type::Branded(base, object, own_brand)),
            },
            (_, Type::Branded(..)) => return Ok(None),
            (Type::Date | Type::Opaque(..) | Type::Function { .. }, Type::Function { .. }) => left,
            (
                Type::List {
                    elements: first,
                    mutability,
                },
                Type::List {
                    elements: second,
                    mutability: second_mutability,
                },
            ) => {
                // `readonly A[] & B[]` has the methods of both, so it can be changed.
                let mutability = match mutability {
                    Mutability::Mutable => Mutability::Mutable,
                    Mutability::Readonly => second_mutability,
                };
                return Ok(self.intersect_lists(&first, &second, mutability));
            }
            (first, second) if first.is_primitive() && second.is_primitive() => {
                self.intersect_primitives(left, right)?
            }
            // `string & Date`
            (first, Type::List { .. } | Type::Date | Type::Function { .. } | Type::Opaque(..))
                if first.is_primitive() =>
            {
                self.intern(Type::Branded(left, right, Brand::Leftover))
            }
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    /// The narrower of two different primitives, or `never` if neither contains the other.
    fn intersect_primitives(&mut self, left: Ty, right: Ty) -> Exact<Ty> {
        let left_kind = self.kind(left);
        let right_kind = self.kind(right);
        if matches!(
            (&left_kind, &right_kind),
            (Type::Template(_), Type::Template(_))
        ) {
            return Err(self.beyond_inference("it intersects two patterns of strings"));
        }

        // With `enum E { A }`, `number` is assignable to `E.A`, but it is not the narrower one.
        if self.is_assignable(left, right)? && !right_kind.is_unit() {
            return Ok(left);
        }
        if self.is_assignable(right, left)? && !left_kind.is_unit() {
            return Ok(right);
        }
        Ok(Ty::NEVER)
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate;

    #[test]
    fn primitives_give_the_narrower_one_or_never() {
        assert_eq!(evaluate("string & 'a'"), "'a'");
        assert_eq!(evaluate("`a${string}` & 'ab'"), "'ab'");
        assert_eq!(evaluate("string & number"), "never");
        assert_eq!(evaluate("string & object"), "never");
    }

    #[test]
    fn distributes_over_unions() {
        assert_eq!(evaluate("(1 | 2 | 'a') & (2 | 3 | string)"), "2 | 'a'");
        assert_eq!(evaluate("(string | null | undefined) & {}"), "string");
    }

    #[test]
    fn objects_are_merged() {
        assert_eq!(
            evaluate("{ a?: 1 | 2; b?: 1 } & { a: 2 | 3; b?: number; c: 4 }"),
            "{ a: 2; b?: 1; c: 4 }"
        );
    }

    #[test]
    fn conflicting_discriminants_make_the_whole_never() {
        assert_eq!(evaluate("{ kind: 'a' } & { kind: 'b' }"), "never");
        assert_eq!(evaluate("{ a: string } & { a: number }"), "{ a: never }");
    }

    #[test]
    fn object_brands_a_primitive() {
        assert_eq!(
            evaluate("{ brand: 'Id' } & string"),
            "string & { brand: 'Id' }"
        );
    }

    #[test]
    fn lists_are_intersected_by_position() {
        assert_eq!(evaluate("readonly number[] & [1 | 'a', 2?]"), "[1, (2)?]");
        assert_eq!(evaluate("string[] & { length: 2 }"), "[string, string]");
        assert_eq!(evaluate("[1] & [1, 2]"), "never");
    }

    #[test]
    fn two_templates_are_refused() {
        let result = evaluate("`a${string}` & `${string}b`");
        assert!(
            result.ends_with("it intersects two patterns of strings."),
            "{result}"
        );
    }
}
