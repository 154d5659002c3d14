//! Writes the generator function that stands for one module in `runtime.js`.
//!
//! The function takes three arguments: `all` is the namespace of every module, `load` does the
//! work of `import()`, and `publish` takes a getter for each export. It publishes its exports,
//! yields, and then runs the module's own code.

use std::collections::BTreeMap;

use super::packages::require_table;
use super::source_lines::{Code, ModuleText};
use super::string_literal;
use crate::base::text;
use crate::tree::imported::{is_in_package, is_shared};

/// Exports `data` as the default, and each of its keys by name, as bundlers do.
const JSON_EXPORTS: &str = r#"const keys = typeof data === "object" && !Array.isArray(data) ? Object.keys(data ?? {}) : [];
publish([...new Set(["default", ...keys])].sort().map((key) => [key, () => (key === "default" ? data : data[key])]));
yield;
"#;

pub enum Generator {
    /// A JSON file, with its text as a string literal.
    Json(String),
    Script(ScriptBody),
    /// With the specifier of each dependency.
    CommonJs {
        specifiers: Vec<String>,
        code: Code,
    },
}

/// A script whose imports and exports have been rewritten.
#[derive(Default)]
pub struct ScriptBody {
    /// Starts each variable that the linker adds. The script's own text does not contain it.
    pub prefix: String,
    /// The expression that each export evaluates to.
    pub exports: BTreeMap<String, String>,
    pub has_top_level_await: bool,
    /// Whether the script has `export default function () {}`.
    pub has_anonymous_default_function: bool,
    pub code: Code,
}

impl Generator {
    pub fn json(source: &str) -> Self {
        Self::Json(string_literal(text::without_bom(source)))
    }

    /// Writes the fields of the module's entry in the table. `dependency_positions` tells where in `all` each dependency is.
    pub fn write_fields(&self, path: &str, dependency_positions: &[usize], out: &mut ModuleText) {
        let code = match self {
            Self::Json(literal) => {
                // Only a file outside the skill may be required.
                if is_in_package(path) || is_shared(path) {
                    out.push("isJson: true, ");
                }
                out.push(&format!(
                    "body: function* (all, load, publish) {{\nconst data = JSON.parse({literal});\n{JSON_EXPORTS}}}"
                ));
                return;
            }
            Self::Script(body) => {
                out.push(&format!("body: {}", body.opening(dependency_positions)));
                &body.code
            }
            Self::CommonJs { specifiers, code } => {
                let requires = require_table(specifiers, dependency_positions);
                out.push(&format!(
                    "requires: {requires}, factory: function (exports, require, module) {{\n"
                ));
                code
            }
        };

        if is_in_package(path) {
            out.push(&code.text);
        } else {
            out.push_source(path, code);
        }
        out.push("\n}");
    }
}

impl ScriptBody {
    /// The function up to the script's own code.
    fn opening(&self, dependency_positions: &[usize]) -> String {
        let prefix = &self.prefix;
        let keyword = if self.has_top_level_await {
            "async function*"
        } else {
            "function*"
        };
        let mut code = format!("{keyword} ({prefix}all, {prefix}load, {prefix}publish) {{\n");

        // Each dependency has a variable for its namespace, and one for its position.
        for (index, position) in dependency_positions.iter().enumerate() {
            code += &format!("const {prefix}{index} = {prefix}all[{position}], ");
            code += &format!("{prefix}at{index} = {position};\n");
        }

        // The function was given a name so that it stays hoisted, but its `name` must be "default".
        // `({}).constructor` is `Object`, even where the script has an `Object` of its own.
        if self.has_anonymous_default_function {
            code += &format!(
                "({{}}).constructor.defineProperty({prefix}default, \"name\", {{ value: \"default\" }});\n"
            );
        }

        code += &format!("{prefix}publish([{}]);\nyield;\n", self.export_getters());
        code
    }

    /// `["name", () => value]` for each export.
    fn export_getters(&self) -> String {
        let getters: Vec<String> = self
            .exports
            .iter()
            .map(|(name, value)| format!("[{}, () => {value}]", string_literal(name)))
            .collect();
        getters.join(", ")
    }
}
