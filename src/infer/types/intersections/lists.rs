//! Intersections of tuples and arrays.

use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Arity, Element, Literal, Mutability, Object, Ty, Type};
use crate::infer::types::tuples::element_at;

impl<'a> Types<'a> {
    /// Intersects two lists position by position. `None` if one is like `[...A[], B]`.
    pub(super) fn intersect_lists(
        &mut self,
        first: &[Element],
        second: &[Element],
        mutability: Mutability,
    ) -> Option<Ty> {
        if has_elements_after_spread(first) || has_elements_after_spread(second) {
            return None;
        }

        let mut elements = Vec::new();
        for index in 0..first.len().max(second.len()) {
            match (element_at(first, index), element_at(second, index)) {
                (Some(left), Some(right)) => {
                    let ty = self.deferred_intersection(left.ty, right.ty);
                    elements.push(Element::new(ty, stricter_arity(left, right)));
                }
                // `[A] & [A, B]` has no possible length.
                (Some(extra), None) | (None, Some(extra)) if extra.is_required() => {
                    return Some(Ty::NEVER);
                }
                // `[A] & [A, B?]` is `[A]`.
                _ => break,
            }
        }
        Some(self.list(elements, mutability))
    }

    /// The list that `{ 0: T }` or `{ length: 2 }` describes. `None` if no list fits the object.
    pub(super) fn object_as_elements(
        &mut self,
        object: &Object<'a>,
    ) -> Exact<Option<Vec<Element>>> {
        let mut elements = Vec::new();
        while let Some(member) = object.members.get(elements.len().to_string().as_str()) {
            let arity = if member.is_optional {
                Arity::Optional
            } else {
                Arity::Required
            };
            elements.push(Element::new(member.ty, arity));
        }

        let length = object.members.get("length");
        let list_member_count = elements.len() + usize::from(length.is_some());
        let has_other_members = object.members.len() > list_member_count;
        if has_other_members || !object.indexes.is_empty() || object.hidden.is_some() {
            return Ok(None);
        }

        let length_type = match length {
            Some(length) => self.shape(length.ty)?,
            None => Type::Number,
        };
        if length_type == Type::Number {
            elements.push(Element::new(Ty::UNKNOWN, Arity::Rest));
            // `{ 0?: A; 1: B }` is no tuple.
            let required_come_first = elements.is_sorted_by_key(|element| !element.is_required());
            return Ok(required_come_first.then_some(elements));
        }

        match whole_number(&length_type) {
            Some(length) if length >= elements.len() => {
                self.with_fixed_length(elements, length).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Exactly `length` required elements, which start with `elements`.
    fn with_fixed_length(
        &mut self,
        mut elements: Vec<Element>,
        length: usize,
    ) -> Exact<Vec<Element>> {
        self.spend(length)?;

        for element in &mut elements {
            element.arity = Arity::Required;
        }
        elements.resize(length, Element::new(Ty::UNKNOWN, Arity::Required));
        Ok(elements)
    }
}

fn has_elements_after_spread(elements: &[Element]) -> bool {
    match elements.split_last() {
        Some((_, earlier)) => !earlier.iter().all(Element::is_fixed),
        None => false,
    }
}

fn stricter_arity(left: Element, right: Element) -> Arity {
    if left.is_required() || right.is_required() {
        Arity::Required
    } else if left.is_optional() || right.is_optional() {
        Arity::Optional
    } else {
        Arity::Rest
    }
}

/// The value of a literal type such as `2`.
fn whole_number(ty: &Type) -> Option<usize> {
    match ty {
        Type::Literal(number @ Literal::Number(_), _) => number.text().parse().ok(),
        _ => None,
    }
}
