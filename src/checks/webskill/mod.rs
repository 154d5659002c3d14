//! Whether the scripts of a WebSkill work as tools in a Worker.

mod inference;
mod results;
mod tool_inputs;
mod tool_names;
mod worker;

pub use self::worker::context_files;
use super::Check;

pub const CHECKS: &[Check] = &[
    tool_names::scripts,
    tool_names::mentions,
    tool_inputs::contract,
    tool_inputs::drift,
    tool_inputs::undeclared_fields,
    results::results,
    worker::worker,
];
