//! Whether the scripts of a WebSkill work as tools in a Worker.

mod inference;
mod invalid_result;
mod invalid_tool_name;
mod tool_inputs;
mod unknown_tool;
mod unsupported_script;
mod worker;

pub use self::worker::context_files;
use super::Check;

pub const CHECKS: &[Check] = &[
    unsupported_script::unsupported_script,
    invalid_tool_name::invalid_tool_name,
    unknown_tool::unknown_tool,
    tool_inputs::contract,
    tool_inputs::drift,
    tool_inputs::undeclared_fields,
    invalid_result::invalid_result,
    worker::running_in_worker,
];
