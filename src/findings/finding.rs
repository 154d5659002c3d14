//! A problem at a place in a skill, and how much it matters.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::rules::Rule;
use super::{Fix, quoted};
use crate::base::text::Span;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Sourced advice.
    Info,
    /// The skill loads, but almost surely not as its author meant.
    Warning,
    /// On a target, the skill does not load, loads damaged, cannot run, or is unsafe to publish.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A problem at a place in one skill.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    /// Relative to the skill. Empty for the skill's folder itself.
    pub path: String,
    pub span: Option<Span>,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    pub verdict: Verdict,
}

/// How much a finding matters on the targets of its skill.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// `None` where it matters to none of them.
    pub severity: Option<Severity>,
    /// The hosts concerned. Empty where the finding holds on every target.
    pub hosts: Vec<&'static str>,
    /// What happens on those hosts, in sentences.
    pub consequence: String,
}

impl Finding {
    pub fn new(
        rule: Rule,
        path: &str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Self {
        let hosts = rule.target().into_iter().collect();
        let verdict = Verdict {
            severity: Some(rule.severity()),
            hosts,
            consequence: String::new(),
        };
        Self {
            rule,
            path: path.to_owned(),
            span: span.into(),
            message: message.into(),
            help: None,
            fix: None,
            verdict,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests `nearest` in place of the help so far, where there is one.
    pub fn suggest(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => self.help(format!("Did you mean {}?", quoted(name))),
            None => self,
        }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.verdict.severity = Some(severity);
        self
    }

    pub fn verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.verdict.severity == Some(Severity::Error)
    }
}

impl Verdict {
    /// Raises the severity to `severity`, if it is lower.
    pub fn at_least(self, severity: Severity) -> Self {
        Self {
            severity: self.severity.max(Some(severity)),
            ..self
        }
    }

    /// Lowers the severity to `severity`, if it is higher.
    pub fn at_most(self, severity: Severity) -> Self {
        Self {
            severity: self.severity.min(Some(severity)),
            ..self
        }
    }

    /// Drops a finding that would only be info.
    pub fn unless_harmless(self) -> Self {
        Self {
            severity: self.severity.filter(|&severity| severity > Severity::Info),
            ..self
        }
    }
}
