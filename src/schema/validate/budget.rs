//! Bounds the work that is handed to the library. The costs are rough estimates, in steps.

use serde_json::Value;

use super::NoVerdict;
use crate::base::limits;

pub const COMPILE_VALIDATOR: usize = 1_000;
pub const COMPILE_SUBSCHEMA: usize = 100;
pub const APPLY_SUBSCHEMA: usize = 10;

/// Bytes of a string, or entries of an `enum`, that can be scanned in one step.
pub const SCANNED_PER_STEP: usize = 16;

/// The steps that a validator has left.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(limits::VALIDATION_STEPS)
    }
}

impl Budget {
    /// Work that is refused costs nothing, so one huge pattern does not end the checks of other fields.
    pub fn spend(&mut self, steps: usize) -> Result<(), NoVerdict> {
        self.0 = self.0.checked_sub(steps).ok_or(NoVerdict::TooManySteps)?;
        Ok(())
    }

    /// Pays for work that is already done. If that takes all that is left, every later check is refused at once.
    pub fn settle(&mut self, steps: usize) -> Result<(), NoVerdict> {
        self.0 = self.0.saturating_sub(steps);
        self.spend(1)
    }
}

/// The steps to read all of a value once.
pub fn size(value: &Value) -> usize {
    let contents = match value {
        Value::String(text) => text.len() / SCANNED_PER_STEP,
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| key.len() / SCANNED_PER_STEP + size(member))
            .sum(),
        _ => 0,
    };
    1 + contents
}
