//! Checks the input of a call, in the words of the browser's package.

use serde_json::Value;

use crate::findings::sanitize;
use crate::packing::ready::ReadyTool;
use crate::schema::validate::input_faults;

/// Why the tool may not be called with `input`.
pub fn refusal(tool: &ReadyTool, input: &Value) -> Option<String> {
    let message = match input_faults(tool.input_schema(), input) {
        Ok(faults) if faults.is_empty() => return None,
        Ok(faults) => format!(
            "The input does not fit {}: {}.",
            tool.name,
            faults.join("; ")
        ),
        Err(cause) => format!("The input cannot be checked by the tool's schema: {cause}."),
    };
    Some(sanitize(&message))
}
