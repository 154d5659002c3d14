//! The schemas of arrays and tuples.

use super::{Direction, Emitted, Emitter, schema_of_kinds, subschema};
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::infer::types::keys::min_length;
use crate::infer::types::model::{Element, ElementKind, TypeId};
use crate::schema::Kinds;

impl Emitter<'_, '_> {
    pub(super) fn list(&mut self, elements: &[Element]) -> Exact<Emitted> {
        let mut prefix = Vec::new();
        let mut rest = None;

        for (index, element) in elements.iter().enumerate() {
            let is_last = index + 1 == elements.len();
            let ty = self.element_type(element)?;
            match (element.arity, self.schema(ty)?) {
                (ElementKind::Rest | ElementKind::Variadic, schema) if is_last => rest = schema,
                (ElementKind::Rest | ElementKind::Variadic, _) => {
                    return Err(self.elements_after_rest());
                }
                (ElementKind::Required, None) => return Ok(None),
                // `[string, never?, number?]` can only have its first element.
                (ElementKind::Optional, None) => break,
                (ElementKind::Required | ElementKind::Optional, schema) => {
                    prefix.push(subschema(schema))
                }
            }
        }

        let prefix_length = prefix.len();
        let required_length = min_length(elements);

        let mut schema = schema_of_kinds(Kinds::ARRAY);
        if prefix_length > 0 {
            schema.insert("prefixItems".to_owned(), prefix.into());
        }
        if required_length > 0 {
            schema.insert("minItems".to_owned(), required_length.into());
        }
        if let Some(rest) = rest {
            schema.insert("items".to_owned(), rest.into());
        } else {
            schema.insert("maxItems".to_owned(), prefix_length.into());
        }
        Ok(Some(schema))
    }

    /// `JSON.stringify` writes an `undefined` element as `null`.
    fn element_type(&mut self, element: &Element) -> Exact<TypeId> {
        if self.direction == Direction::Output
            && (element.arity == ElementKind::Optional || self.may_be_undefined(element.ty)?)
        {
            return self.types.union([element.ty, TypeId::NULL]);
        }
        Ok(element.ty)
    }

    fn elements_after_rest(&self) -> Box<Problem> {
        self.unsupported_field(
            "has elements after its rest, which JSON Schema cannot express",
            "Move the rest element to the end, or use an object.",
        )
    }
}
