//! Why a request was turned down. `web/src/errors.ts` lists the codes.

use serde::Serialize;
use serde_json::Value;

use crate::base::text::counted;
use crate::bundle::verify::{Status, Verification};
use crate::engine::Report;
use crate::findings::sanitize;
use crate::findings::{Severity, quoted};

#[derive(Serialize)]
pub struct Failure {
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Box<Value>>,
}

impl Failure {
    pub fn new(code: &'static str, message: String) -> Self {
        Self {
            code,
            message: sanitize(&message),
            report: None,
        }
    }

    pub fn report(&self) -> Option<&Value> {
        self.report.as_deref()
    }

    pub fn argument(message: String) -> Self {
        Self::new("invalid-argument", message)
    }

    pub fn refused(subject: &str, cause: &str) -> Self {
        Self::new("invalid-bundle", format!("{subject} is refused: {cause}."))
    }

    pub fn no_skill(folder: &str) -> Self {
        Self::new(
            "no-skill",
            format!("There is no skill in {}.", quoted(folder)),
        )
    }

    /// The first fault of a verification that failed.
    pub fn unverified(verification: &Verification) -> Self {
        let damaged = verification
            .files
            .iter()
            .find(|file| file.status != Status::Verified);
        let (code, cause) = match (damaged, verification.problems.first()) {
            (Some(file), _) => (
                "integrity",
                format!("{} is {}.", quoted(&file.path), file.status.name()),
            ),
            (None, Some(problem)) => (problem.code, problem.message.clone()),
            (None, None) => ("integrity", String::new()),
        };
        Self::new(
            code,
            format!(
                "{} failed verification. {cause}",
                quoted(&verification.manifest.name)
            ),
        )
    }

    pub fn faulty(report: &Report) -> Self {
        let first = report
            .issues
            .iter()
            .find(|issue| issue.severity == Severity::Error);
        let first = first
            .map(|issue| format!(" {}: {}", issue.place(), issue.message))
            .unwrap_or_default();
        let message = format!(
            "The skill has {}.{first}",
            counted(report.count(Severity::Error), "error")
        );
        Self {
            report: Some(Box::new(super::report_json(report))),
            ..Self::new("invalid-skill", message)
        }
    }
}
