//! Assignability to tuples and arrays.

use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::keys::least_length;
use crate::infer::types::model::{Element, Mutability, Type};

impl Types<'_> {
    pub(super) fn is_assignable_to_list(
        &mut self,
        source: &Type,
        target: &[Element],
        target_mutability: Mutability,
    ) -> Exact<bool> {
        let Type::List {
            elements: source,
            mutability,
        } = source
        else {
            return Ok(false);
        };
        if *mutability == Mutability::Readonly && target_mutability == Mutability::Mutable {
            return Ok(false);
        }
        if !allows_all_lengths(target, source) {
            return Ok(false);
        }

        let target_rest = target.iter().position(Element::is_rest);
        let mut pairs = Vec::new();
        for (index, &element) in source.iter().enumerate() {
            let target_index = match target_rest {
                // In `[A, ...B[], C]`, what comes after `A` is matched from the end.
                Some(rest) if index >= rest => {
                    let distance_to_end = source.len() - index;
                    target.len().saturating_sub(distance_to_end).max(rest)
                }
                _ => index,
            };

            let wanted = target[target_index];
            if wanted.is_required() && !element.is_required() {
                return Ok(false);
            }
            pairs.push((self.element_type(element), self.element_type(wanted)));
        }
        self.are_all_assignable(pairs)
    }
}

/// Whether `target` allows every length that `source` can have.
fn allows_all_lengths(target: &[Element], source: &[Element]) -> bool {
    if least_length(source) < least_length(target) {
        return false;
    }
    if target.iter().any(Element::is_rest) {
        return true;
    }
    source.len() <= target.len() && !source.iter().any(Element::is_rest)
}
