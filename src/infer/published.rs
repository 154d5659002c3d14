//! A tool as hosts get it.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::tool::Tool;
use crate::schema::portable;

impl Tool<'_> {
    /// The entry of this tool in a list of tools, in the shape of MCP.
    pub fn listing(&self, skill: &str) -> Option<Value> {
        let mut listing = json!({
            "name": format!("{skill}__{}", self.stem()),
            "description": self.description.as_deref().unwrap_or_default(),
            "inputSchema": self.published_schema()?,
        });

        for (key, value) in self.metadata.entries() {
            listing[key] = value;
        }
        Some(listing)
    }

    /// The input schema as its author wrote it, or else in the spelling that every model API takes.
    pub fn published_schema(&self) -> Option<Cow<'_, Value>> {
        let schema = self.schema.as_ref()?;
        if self.exports_json_schema() {
            return Some(Cow::Borrowed(schema));
        }
        Some(Cow::Owned(portable(schema)))
    }

    /// Whether the exported `inputSchema` is itself the JSON Schema, and no object of a library that stands for one.
    pub fn exports_json_schema(&self) -> bool {
        let explicit = self.explicit.as_ref();
        explicit.is_some_and(|explicit| explicit.value.is_some())
    }
}
