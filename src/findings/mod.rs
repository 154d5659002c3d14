//! What a check reports: findings, and the edits that mend them.

pub mod credentials;
pub mod rules;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::rules::Rule;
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

/// Edits to the file of a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Whether it is sure to keep the author's meaning.
    pub safe: bool,
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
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
    pub fn at_least(self, severity: Severity) -> Self {
        Self {
            severity: self.severity.max(Some(severity)),
            ..self
        }
    }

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

impl Fix {
    pub fn safe(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self {
            safe: true,
            title: title.into(),
            edits: vec![Edit {
                span,
                text: text.into(),
            }],
        }
    }

    pub fn guessed(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::safe(title, span, text).safe_if(false)
    }

    pub fn safe_if(self, sure: bool) -> Self {
        Self {
            safe: self.safe && sure,
            ..self
        }
    }
}

/// `text` with `edits` made. They must be sorted and must not overlap.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

/// Text from a skill, as a message shows it: in backticks and of bounded length.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    // Mask first: a credential that is cut short is no longer recognised.
    let text = credentials::mask_lines(&text[..text.floor_char_boundary(LONGEST * 8)]);
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// `text` without credentials, and without characters that a terminal would obey.
pub fn sanitize(text: &str) -> String {
    crate::base::text::printable(&credentials::mask(text)).into_owned()
}
