//! Writes the generator function that stands for one module in `runtime.js`.
//!
//! The function takes three arguments: `all` is the namespace of every module, `load` does the
//! work of `import()`, and `publish` takes a getter for each export. It publishes its exports,
//! yields, and then runs the module's own code.

use std::collections::BTreeMap;

use super::packages::require_table;
use super::string_literal;
use crate::base::text;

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
        code: String,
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
    pub code: String,
}

impl Generator {
    pub fn json(source: &str) -> Self {
        Self::Json(string_literal(text::without_bom(source)))
    }

    /// The module's entry in the table. `dependency_positions` tells where in `all` each dependency is.
    pub fn to_fields(&self, dependency_positions: &[usize], may_be_required: bool) -> String {
        match self {
            Self::Json(literal) => {
                let mark = if may_be_required {
                    "isJson: true, "
                } else {
                    ""
                };
                format!(
                    "{mark}body: function* (all, load, publish) {{\nconst data = JSON.parse({literal});\n{JSON_EXPORTS}}}"
                )
            }
            Self::Script(body) => format!("body: {}", body.to_code(dependency_positions)),
            Self::CommonJs { specifiers, code } => format!(
                "requires: {}, factory: function (exports, require, module) {{\n{code}\n}}",
                require_table(specifiers, dependency_positions)
            ),
        }
    }
}

impl ScriptBody {
    fn to_code(&self, dependency_positions: &[usize]) -> String {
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
        code += &self.code;
        code += "}";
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
