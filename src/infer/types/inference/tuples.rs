//! Inference to the elements of a tuple, as in `[infer First, ...infer Middle, infer Last]`.

use super::InferenceContext;
use crate::infer::site::Exact;
use crate::infer::types::Types;
use crate::infer::types::model::{Arity, Element, Mutability, Ty};

impl Types<'_> {
    /// Pairs the fixed elements at both ends, and then matches what is left in the middle.
    pub(super) fn infer_from_elements(
        &mut self,
        mut sources: &[Element],
        mut targets: &[Element],
        context: &mut InferenceContext,
    ) -> Exact<()> {
        while let ([source, later_sources @ ..], [target, later_targets @ ..]) = (sources, targets)
            && source.is_fixed()
            && target.is_fixed()
        {
            self.infer_from_element(*source, *target, context)?;
            sources = later_sources;
            targets = later_targets;
        }

        // Only elements after a `...` are counted from the end.
        let has_spread = !targets.iter().all(Element::is_fixed);
        while has_spread
            && let ([earlier_sources @ .., source], [earlier_targets @ .., target]) =
                (sources, targets)
            && source.is_fixed()
            && target.is_fixed()
        {
            self.infer_from_element(*source, *target, context)?;
            sources = earlier_sources;
            targets = earlier_targets;
        }

        self.infer_from_middle(sources, targets, context)
    }

    fn infer_from_element(
        &mut self,
        source: Element,
        target: Element,
        context: &mut InferenceContext,
    ) -> Exact<()> {
        // In `[(infer U)?]`, the `?` takes the `undefined`.
        let ty = if target.is_optional() {
            source.ty
        } else {
            self.element_type(source)
        };
        self.infer_from_types(ty, target.ty, context)
    }

    fn infer_from_middle(
        &mut self,
        sources: &[Element],
        targets: &[Element],
        context: &mut InferenceContext,
    ) -> Exact<()> {
        // `[1, 2] extends [...infer A, ...infer B]` could be split anywhere, so TypeScript does
        // not try.
        let is_array = matches!(sources, [only] if only.is_rest());
        let is_ambiguous = targets.len() > 1 && !is_array;

        for target in targets {
            let candidate = if target.arity == Arity::Variadic {
                if is_ambiguous {
                    self.array(Ty::UNKNOWN, Mutability::Mutable)
                } else {
                    self.list(sources, Mutability::Mutable)
                }
            } else if is_ambiguous || (sources.is_empty() && target.is_fixed()) {
                continue;
            } else {
                self.union_of_elements(sources)
            };
            self.infer_from_types(candidate, target.ty, context)?;
        }
        Ok(())
    }
}
