//! Checks the input and the result of a call by the tool's schemas.

use serde_json::Value;

use super::ToolResult;
use crate::findings::sanitize;
use crate::packing::ready::ReadyTool;
use crate::schema::validate::input_faults;

/// Why the tool may not be called with `input`, in the words of the browser's package.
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

/// Why an MCP client would refuse `result`. A browser does not check this.
pub fn broken_promise(tool: &ReadyTool, result: &ToolResult) -> Option<String> {
    if result.is_error {
        return None;
    }

    let schema = tool.listing.get("outputSchema")?;
    let Some(structured) = &result.structured_content else {
        return Some(
            "The tool has an `outputSchema`, but its result has no `structuredContent`.".to_owned(),
        );
    };

    let faults = input_faults(schema, structured)
        .ok()
        .filter(|faults| !faults.is_empty())?;
    Some(sanitize(&format!(
        "The result does not fit the tool's `outputSchema`: {}.",
        faults.join("; ")
    )))
}
