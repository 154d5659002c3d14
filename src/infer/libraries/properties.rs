//! The parts of a schema that a script can read, such as `shape` and `options`.

use std::rc::Rc;

use super::Call;
use super::model::{Kind, SchemaId};
use crate::infer::constants::value::{Constant, Value};
use crate::infer::site::Exact;

impl<'a> Call<'_, 'a> {
    /// The property of `owner` that this call names.
    pub(super) fn property(&mut self, owner: SchemaId) -> Exact<Value<'a>> {
        let owner = self.constants.target(owner)?;
        let site = self.site;
        let schema = |id: &SchemaId| Value::Schema(*id).at(site);

        let value = match (self.constants.kind(owner)?, self.name) {
            (Kind::Object(fields, _), "shape" | "properties") => {
                let fields = fields
                    .iter()
                    .map(|(key, id)| (key.clone(), (site, schema(id))));
                Value::object(fields.collect())
            }
            (Kind::Array(item), "element" | "items") => Value::Schema(item),
            (Kind::Record(key, _), "keyType" | "keySchema") => Value::Schema(key),
            (Kind::Record(_, value), "valueType" | "valueSchema") => Value::Schema(value),
            (Kind::Combined(_, parts), "options" | "anyOf") => {
                Value::Array(Rc::new(parts.iter().map(schema).collect()))
            }
            (Kind::Values(values), "options") => {
                let values = values
                    .values()
                    .map(|value| Constant::from_json(value, site));
                Value::Array(Rc::new(values.collect()))
            }
            (Kind::Values(values), "enum" | "Enum" | "Values") if !self.library.is_typebox() => {
                let members = values
                    .iter()
                    .map(|(name, value)| (name.clone(), (site, Constant::from_json(value, site))));
                Value::object(members.collect())
            }
            (Kind::Values(values), "value" | "const") if values.len() == 1 => {
                Constant::from_json(&values[0], site).value
            }
            (_, "description")
                if let Some(text) = self.node(owner).annotations.get("description") =>
            {
                Constant::from_json(text, site).value
            }
            _ => return Err(self.unknown()),
        };

        let size = value.clone().at(site).children().len();
        self.constants.budget.spend(size, site)?;
        Ok(value)
    }
}
