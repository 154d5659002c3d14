//! Tuples and arrays, which the model calls lists.

use std::rc::Rc;

use swc_ecma_ast::{Pat, TsTupleElement, TsTupleType};

use super::Types;
use super::env::Env;
use super::model::{Arity, Element, Mutability, Ty, Type};
use crate::infer::site::Exact;

impl<'a> Types<'a> {
    /// `[A, B?, ...C[]]`
    pub(super) fn tuple_type(&mut self, tuple: &'a TsTupleType, env: &Env<'a>) -> Exact<Ty> {
        let mut elements = Vec::new();
        for element in &tuple.elem_types {
            let ty = self.defer(&element.ty, env);
            elements.push(Element::new(ty, written_arity(element)));
        }
        self.normalized_tuple(&elements, Mutability::Mutable)
    }

    pub(super) fn array(&mut self, item: Ty, mutability: Mutability) -> Ty {
        self.list([Element::new(item, Arity::Rest)], mutability)
    }

    /// A list of exactly these elements, which must be normalized already.
    pub(super) fn list(
        &mut self,
        elements: impl Into<Rc<[Element]>>,
        mutability: Mutability,
    ) -> Ty {
        self.intern(Type::List {
            elements: elements.into(),
            mutability,
        })
    }

    /// A tuple in which each variadic element is spread.
    ///
    /// Spreading a union gives a union: `[0, ...([1] | [2])]` is `[0, 1] | [0, 2]`.
    pub(super) fn normalized_tuple(
        &mut self,
        elements: &[Element],
        mutability: Mutability,
    ) -> Exact<Ty> {
        let mut tuples = vec![Vec::new()];
        for &element in elements {
            let endings = if element.arity == Arity::Variadic {
                self.spread_alternatives(element.ty)?
            } else {
                vec![vec![element]]
            };
            tuples = self.append_each(tuples, &endings)?;
        }

        let mut members = Vec::new();
        for mut tuple in tuples {
            self.require_elements_before_required(&mut tuple);
            self.merge_elements_after_rest(&mut tuple);
            members.push(self.list(tuple, mutability));
        }
        self.union(members)
    }

    /// The elements that `...T` stands for, for each member of the union `T`.
    fn spread_alternatives(&mut self, ty: Ty) -> Exact<Vec<Vec<Element>>> {
        let mut alternatives = Vec::new();
        for member in self.members(ty)? {
            let elements = match self.shape(member)? {
                Type::List { elements, .. } => elements.to_vec(),
                // `[...infer Rest]`
                Type::Placeholder(_) => vec![Element::new(member, Arity::Variadic)],
                // `(...all: any) => void`
                Type::Any | Type::Unknown => vec![Element::new(member, Arity::Rest)],
                _ => return Err(self.beyond_inference("it spreads something that is no array")),
            };
            alternatives.push(elements);
        }
        Ok(alternatives)
    }

    /// Each of `tuples`, followed by each of `endings`.
    fn append_each(
        &mut self,
        mut tuples: Vec<Vec<Element>>,
        endings: &[Vec<Element>],
    ) -> Exact<Vec<Vec<Element>>> {
        // With one ending, which is usual, the tuples grow in place and are not copied.
        if let [ending] = endings {
            self.spend(tuples.len() * ending.len())?;
            for tuple in &mut tuples {
                tuple.extend(ending);
            }
            return Ok(tuples);
        }

        let size: usize = tuples.iter().map(|tuple| tuple.len() + 1).sum();
        self.spend(size * endings.len())?;

        let mut product = Vec::new();
        for tuple in &tuples {
            for ending in endings {
                product.push([tuple.as_slice(), ending].concat());
            }
        }
        Ok(product)
    }

    /// `[...[A?], B]` becomes `[A | undefined, B]`.
    fn require_elements_before_required(&mut self, elements: &mut [Element]) {
        let Some(last_required) = elements.iter().rposition(Element::is_required) else {
            return;
        };

        for element in &mut elements[..last_required] {
            if element.is_optional() {
                *element = Element::new(self.or_undefined(element.ty), Arity::Required);
            }
        }
    }

    /// `[...A[], ...[B?], ...C[]]` becomes `(A | B | C)[]`.
    fn merge_elements_after_rest(&mut self, elements: &mut Vec<Element>) {
        let first_rest = elements.iter().position(Element::is_rest);
        let last_omissible = elements
            .iter()
            .rposition(|element| element.is_rest() || element.is_optional());

        if let (Some(first), Some(last)) = (first_rest, last_omissible)
            && first < last
        {
            let types = elements[first..=last].iter().map(|element| element.ty);
            let rest = Element::new(self.deferred_union(types.collect()), Arity::Rest);
            elements.splice(first..=last, [rest]);
        }
    }

    /// What reading an element gives, which is `T | undefined` for `[T?]`.
    pub(super) fn element_type(&mut self, element: Element) -> Ty {
        if element.is_optional() {
            self.or_undefined(element.ty)
        } else {
            element.ty
        }
    }

    /// What reading any of these elements gives, as in `Tuple[number]`.
    pub(super) fn union_of_elements(&mut self, elements: &[Element]) -> Ty {
        let types = elements
            .iter()
            .map(|&element| self.element_type(element))
            .collect();
        self.deferred_union(types)
    }
}

/// The element at `index`. A rest element at the end covers all later positions.
pub(super) fn element_at(elements: &[Element], index: usize) -> Option<Element> {
    if let Some(&element) = elements.get(index) {
        return Some(element);
    }
    elements.last().copied().filter(Element::is_rest)
}

fn written_arity(element: &TsTupleElement) -> Arity {
    // `[...T]` or `[...name: T]`
    if element.ty.is_ts_rest_type() || element.label.as_ref().is_some_and(Pat::is_rest) {
        return Arity::Variadic;
    }

    // `[name?: T]` or `[T?]`
    let is_optional = match &element.label {
        Some(label) => label.as_ident().is_some_and(|name| name.optional),
        None => element.ty.is_ts_optional_type(),
    };
    if is_optional {
        Arity::Optional
    } else {
        Arity::Required
    }
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate;

    #[test]
    fn spreading_a_union_gives_a_union() {
        assert_eq!(evaluate("[0, ...([1] | [2, 3])]"), "[0, 1] | [0, 2, 3]");
    }

    #[test]
    fn optional_element_before_a_required_one_is_required() {
        assert_eq!(evaluate("[...[1?], 2]"), "[1 | undefined, 2]");
    }

    #[test]
    fn elements_after_a_rest_are_merged_into_it() {
        assert_eq!(evaluate("[...1[], ...[2?]]"), "[...(1 | 2)[]]");
    }
}
