//! Why a tool's schema cannot be worked out exactly, or may not be what its author meant.

use std::fmt;

use crate::base::text::Span;
use crate::findings::{Fix, Severity, quoted};
use crate::tree::imported::is_in_package;

/// Its `Display` is the whole message: the context, then what is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub severity: Severity,
    /// The script, relative to the skill.
    pub path: String,
    pub span: Span,
    pub(super) context: Option<Context>,
    pub(super) message: String,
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

/// What was being worked out when a problem came up. The problem itself may lie far from there.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Context {
    /// The message itself starts with the field that it is about.
    FieldInMessage,
    /// The type of an input field, by its dotted path.
    Field(String),
    /// The value of an export, such as `inputSchema`.
    Export(&'static str),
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
            context: None,
            message: message.into(),
            help: None,
            fix: None,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// A problem in the declarations of a package is shown at this place in the author's code.
    pub(super) fn move_out_of_package(&mut self, path: &str, span: Span) {
        if is_in_package(&self.path) {
            self.message += &format!(" That is in {}.", quoted(&self.path));
            path.clone_into(&mut self.path);
            self.span = span;
            self.fix = None;
        }
    }

    /// Records that the value of `export` could not be read because of this problem.
    pub(super) fn in_export(mut self: Box<Self>, export: &'static str) -> Box<Self> {
        self.context = Some(Context::Export(export));
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.context {
            Some(Context::Field(path)) => write!(formatter, "In {}: ", quoted(path))?,
            Some(Context::Export(name)) => write!(
                formatter,
                "`{name}` cannot be read without running the script: "
            )?,
            Some(Context::FieldInMessage) | None => {}
        }
        formatter.write_str(&self.message)
    }
}
