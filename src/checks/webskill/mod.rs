//! Whether the scripts of a WebSkill work as tools in a Worker.

mod inference;
mod results;
mod schema_drift;
mod tool_names;
mod undeclared_input_field;
mod worker;

pub use self::worker::context_files;
use super::Check;

pub const CHECKS: &[Check] = &[
    tool_names::scripts,
    tool_names::mentions,
    inference::inference,
    schema_drift::schema_drift,
    undeclared_input_field::undeclared_input_field,
    results::results,
    worker::worker,
];
