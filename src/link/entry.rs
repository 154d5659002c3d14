//! The exports of a tool's module, such that `run` gets the input that its schema promises on any host.
//!
//! `entry.js` fills in the schema's defaults, or applies the parse of a zod schema.

use serde_json::Value;

use super::{plain_exports, string_literal};
use crate::infer::tool::Tool;
use crate::infer::write::javascript_literal;
use crate::schema;

const RUNTIME: &str = include_str!("entry.js");

/// Whether the tool's own `run` would not get the input that its schema promises.
pub fn needs_entry(tool: &Tool<'_>) -> bool {
    may_parse(tool) || tool.schema.as_ref().is_some_and(schema::has_defaults)
}

/// Whether the exported `inputSchema` may be an object of a library, with a parse of its own.
fn may_parse(tool: &Tool<'_>) -> bool {
    tool.explicit.is_some() && !tool.exports_json_schema()
}

/// `names` are what the tool's own script exports.
pub fn entry_exports(tool: &Tool<'_>, mut names: Vec<&str>) -> String {
    let mut code = String::new();

    for (name, value) in literal_exports(tool) {
        code += &format!("export const {name} = {};\n", javascript_literal(&value));
        names.retain(|&own| own != name);
    }
    names.retain(|&own| own != "run");

    code + &run_export(tool) + &plain_exports(&names)
}

fn literal_exports(tool: &Tool<'_>) -> Vec<(&'static str, Value)> {
    let mut exports = Vec::new();
    if let Some(description) = &tool.description {
        exports.push(("description", description.as_str().into()));
    }
    if let Some(schema) = tool.published_schema() {
        exports.push(("inputSchema", schema.into_owned()));
    }
    exports.extend(tool.metadata.entries());
    exports
}

fn run_export(tool: &Tool<'_>) -> String {
    let mut callee = "$entry.run".to_owned();

    if needs_entry(tool) {
        let defaults = match &tool.schema {
            Some(schema) if schema::has_defaults(schema) => {
                let json = schema::normalized(schema).to_string();
                format!("JSON.parse({})", string_literal(&json))
            }
            _ => "null".to_owned(),
        };
        callee = format!("(\n{RUNTIME})({callee}, {defaults}, $entry.inputSchema)");
    }

    format!(
        "const $run = {callee};\nexport function run(input, context) {{\n  return $run(input, context);\n}}\n"
    )
}
