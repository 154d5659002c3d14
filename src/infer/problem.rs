//! Why a tool's schema cannot be worked out exactly, or may not be what its author meant.

use crate::base::text::Span;
use crate::findings::{Fix, Severity};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub severity: Severity,
    /// The script, relative to the skill.
    pub path: String,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

/// `checks::webskill` reports each kind under the rule of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    MissingRunExport,
    RunNotFunction,
    MissingInputSchema,
    UnsupportedType,
    DateInput,
    DynamicValue,
    InvalidSchema,
    InvalidDefault,
    LimitExceeded,
}

impl Problem {
    pub fn new(kind: ProblemKind, path: &str, span: Span, message: impl Into<String>) -> Self {
        let severity = match kind {
            ProblemKind::DateInput | ProblemKind::InvalidDefault => Severity::Warning,
            _ => Severity::Error,
        };
        Self {
            kind,
            severity,
            path: path.to_owned(),
            span,
            message: message.into(),
            help: None,
            fix: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
