//! The Markdown body of `SKILL.md`.

mod shell_json;
mod structure;
mod substitutions;

use super::Check;

pub const CHECKS: &[Check] = &[
    structure::budget,
    structure::unclosed_fences,
    shell_json::json_arguments,
    substitutions::inline_commands,
    substitutions::argument_placeholders,
    substitutions::path_variables,
];
