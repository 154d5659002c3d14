//! Whether the scripts of a WebSkill work as tools in a Worker.

mod inference;
mod invalid_case;
mod invalid_result;
mod invalid_tool_name;
mod refused_tool;
mod schema_drift;
mod undeclared_input_field;
mod unknown_tool;
mod unserved_tools;
mod unsupported_script;
mod worker;

pub use self::worker::context_files;
use super::Check;

pub const CHECKS: &[Check] = &[
    unsupported_script::unsupported_script,
    invalid_tool_name::invalid_tool_name,
    unknown_tool::unknown_tool,
    inference::inference,
    refused_tool::refused_tool,
    schema_drift::schema_drift,
    undeclared_input_field::undeclared_input_field,
    invalid_result::invalid_result,
    worker::running_in_worker,
    invalid_case::invalid_case,
    unserved_tools::unserved_tools,
];
