//! The schemas of arrays and tuples.

use super::{Emitted, Emitter, schema_of_kinds, subschema};
use crate::infer::problem::Problem;
use crate::infer::site::Exact;
use crate::infer::types::keys::least_length;
use crate::infer::types::model::{Arity, Element};
use crate::schema::Kinds;

impl Emitter<'_, '_> {
    pub(super) fn list(&mut self, elements: &[Element]) -> Exact<Emitted> {
        let mut prefix = Vec::new();
        let mut rest = None;

        for (index, element) in elements.iter().enumerate() {
            let is_last = index + 1 == elements.len();
            match (element.arity, self.schema(element.ty)?) {
                (Arity::Rest | Arity::Variadic, schema) if is_last => rest = schema,
                (Arity::Rest | Arity::Variadic, _) => return Err(self.elements_after_rest()),
                (Arity::Required, None) => return Ok(None),
                // `[string, never?, number?]` can only have its first element.
                (Arity::Optional, None) => break,
                (Arity::Required | Arity::Optional, schema) => prefix.push(subschema(schema)),
            }
        }

        let prefix_length = prefix.len();
        let required_length = least_length(elements);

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

    fn elements_after_rest(&self) -> Box<Problem> {
        let message = format!(
            "{} has elements after its rest, which JSON Schema cannot express.",
            self.subject()
        );
        let help = "Move the rest element to the end, or use an object.";
        self.types.unsupported(message, help)
    }
}
