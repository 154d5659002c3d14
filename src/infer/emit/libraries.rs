//! The parts of a type that come from a schema of zod or TypeBox.

use serde_json::Value;

use super::{Emitter, Schema};
use crate::infer::annotations::add_keyword;
use crate::infer::libraries::emit::Writer;
use crate::infer::site::Exact;
use crate::infer::types::model::TypeId;

impl Emitter<'_, '_> {
    /// The schema that `ty` was made from, if the type is still all of it.
    pub(super) fn library_schema(&mut self, ty: TypeId) -> Exact<Option<Schema>> {
        let Some(&id) = self.types.libraries.origins.get(&ty) else {
            return Ok(None);
        };

        let mut writer = Writer {
            constants: &mut self.types.libraries.constants,
            definitions: &mut self.definitions,
            written: &mut self.written,
        };
        writer.schema(id).map(Some)
    }
}

/// Adds the keywords of a library's schema to the schema of its type.
pub(super) fn add_keywords(schema: &mut Schema, keywords: &Schema) {
    for (keyword, value) in keywords {
        if keyword == "type" {
            narrow_to_integers(schema);
        } else {
            add_keyword(schema, keyword, value.clone());
        }
    }
}

/// The type may have been joined with `null` since it was made.
fn narrow_to_integers(schema: &mut Schema) {
    let names = match schema.get_mut("type") {
        Some(Value::Array(names)) => names.as_mut_slice(),
        Some(name) => std::slice::from_mut(name),
        None => &mut [],
    };
    for name in names {
        if name == "number" {
            *name = "integer".into();
        }
    }

    if let Some(Value::Array(branches)) = schema.get_mut("anyOf") {
        branches
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .for_each(narrow_to_integers);
    }
}
