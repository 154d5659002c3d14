//! The tags that describe a field without restricting it, such as `@default`, `@title` and `@example`.

use serde_json::{Map, Value};

use super::Annotator;
use super::written_default::WrittenDefault;
use crate::findings::quoted;
use crate::infer::problem::ProblemKind;
use crate::parse::jsdoc::doc::Tag;

impl Annotator<'_, '_> {
    pub(super) fn add_metadata(
        &mut self,
        schema: &mut Map<String, Value>,
        tag: &Tag,
        description: &str,
    ) {
        let text = tag.text.as_str();

        match tag.name.as_str() {
            "title" | "contentEncoding" | "contentMediaType" if !text.is_empty() => {
                schema.insert(tag.name.clone(), text.into());
            }
            "deprecated" | "readOnly" | "writeOnly" => {
                schema.insert(tag.name.clone(), Value::Bool(text != "false"));
            }
            "default" => self.add_default(schema, tag, description),
            "example" => self.add_example(schema, text),
            "examples" => {
                if let Some(examples) = self.example_list(text) {
                    schema.insert("examples".to_owned(), examples);
                }
            }
            _ => {}
        }
    }

    fn add_default(&mut self, schema: &mut Map<String, Value>, tag: &Tag, description: &str) {
        match self.written_default(schema, tag, description) {
            WrittenDefault::Absent => {}
            WrittenDefault::Unclear => self.warn_of_unclear_default(tag),
            WrittenDefault::Value(value) => {
                self.remarks.defaults.push((value.clone(), self.site(tag)));
                schema.insert("default".to_owned(), value);
            }
        }
    }

    fn warn_of_unclear_default(&mut self, tag: &Tag) {
        let written = quoted(tag.text.lines().next().unwrap_or_default());
        let message = format!("{written} is not one clear value, so the schema has no default.");
        let help = "Write the value alone: a string in quotes, or a number in the field's own unit. \
                    Words about it go in the description.";

        let warning = self.site(tag).problem(ProblemKind::InvalidDefault, message);
        self.remarks.warnings.push(warning.help(help));
    }

    /// An example that is code or prose is no value, and is left out.
    fn add_example(&mut self, schema: &mut Map<String, Value>, text: &str) {
        // In `@example description`, the word may only happen to be the name of a constant.
        if text.chars().all(char::is_lowercase) && self.is_declared(text) {
            return;
        }
        let Some(example) = self.value_of(text) else {
            return;
        };

        if let Some(Value::Array(examples)) = schema.get_mut("examples") {
            examples.push(example);
        } else {
            schema.insert("examples".to_owned(), vec![example].into());
        }
    }

    /// The array in `@examples [1, 2]` or `@examples 1, 2`.
    fn example_list(&mut self, text: &str) -> Option<Value> {
        if text.is_empty() {
            return None;
        }
        match self.value_of(text) {
            Some(list) if list.is_array() => Some(list),
            _ => self.value_of(&format!("[{text}]")),
        }
    }
}
