//! Why a script or a data file does not parse.

use crate::base::limits::{MIB, SCRIPT_BYTES};
use crate::base::text::Span;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// Whether the parse stopped at a limit, so that the file may well be valid.
    pub past_limit: bool,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            past_limit: false,
        }
    }

    pub(super) fn at_limit(offset: usize, message: impl Into<String>) -> Self {
        Self {
            span: Span::at(offset, 0),
            message: message.into(),
            past_limit: true,
        }
    }

    pub(super) fn check_size(script: &str) -> Result<(), Self> {
        if script.len() > SCRIPT_BYTES {
            let message = format!("it is larger than {} MiB", SCRIPT_BYTES as u64 / MIB);
            return Err(Self::at_limit(0, message));
        }
        Ok(())
    }

    pub(super) fn shifted(mut self, by: usize) -> Self {
        self.span = self.span.shifted(by);
        self
    }
}
