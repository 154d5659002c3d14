//! Why a request is turned down. `web/src/errors.ts` lists the codes.

use std::{fmt, io};

use serde::{Serialize, Serializer};

use super::report::JsonReport;
use super::source::OpenError;
use crate::base::text::counted;
use crate::bundle::manifest::ManifestError;
use crate::bundle::signature::KeyError;
use crate::bundle::verify::{
    FileStatus, InvalidDigest, Problem, ProblemCode, Status, Verification,
};
use crate::engine::Report;
use crate::findings::rules::UnknownRule;
use crate::findings::{Severity, quoted, sanitize};
use crate::hosts::UnknownTarget;

pub enum Failure {
    UnreadableRequest(serde_json::Error),
    UnknownTarget(UnknownTarget),
    UnknownRule(UnknownRule),
    MalformedDigest(InvalidDigest),
    MalformedKey(KeyError),

    NoSkill { folder: String },
    SeveralSkills { folder: String },

    RefusedArchive(OpenError),
    RefusedBundle(ManifestError),
    RefusedInstalledCopy(ManifestError),
    ForeignTools,
    UnwritableZip(io::Error),

    DamagedFile { skill: String, file: FileStatus },
    Unverified { skill: String, problem: Problem },

    SkillHasErrors(JsonReport),
    ToolsHaveErrors,
}

/// The `code` of the `SkillError` that the page throws.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Code {
    InvalidArgument,
    NoSkill,
    SeveralSkills,
    InvalidBundle,
    InvalidSkill,
    #[serde(untagged)]
    Verification(ProblemCode),
}

impl Failure {
    /// The first fault that a verification found, if any.
    pub fn first_in(verification: &Verification) -> Option<Self> {
        let skill = verification.manifest.name.clone();
        if let Some(file) = verification
            .files
            .iter()
            .find(|file| file.status != Status::Verified)
        {
            let file = FileStatus {
                path: file.path.clone(),
                status: file.status,
            };
            return Some(Self::DamagedFile { skill, file });
        }

        let problem = verification.problems.first()?;
        let problem = Problem {
            code: problem.code,
            message: problem.message.clone(),
        };
        Some(Self::Unverified { skill, problem })
    }

    pub fn report(&self) -> Option<&JsonReport> {
        match self {
            Self::SkillHasErrors(report) => Some(report),
            _ => None,
        }
    }

    fn code(&self) -> Code {
        match self {
            Self::UnreadableRequest(_)
            | Self::UnknownTarget(_)
            | Self::UnknownRule(_)
            | Self::MalformedDigest(_)
            | Self::MalformedKey(_) => Code::InvalidArgument,
            Self::NoSkill { .. } => Code::NoSkill,
            Self::SeveralSkills { .. } => Code::SeveralSkills,
            Self::RefusedArchive(_)
            | Self::RefusedBundle(_)
            | Self::RefusedInstalledCopy(_)
            | Self::ForeignTools
            | Self::UnwritableZip(_) => Code::InvalidBundle,
            Self::DamagedFile { .. } => Code::Verification(ProblemCode::Integrity),
            Self::Unverified { problem, .. } => Code::Verification(problem.code),
            Self::SkillHasErrors(_) | Self::ToolsHaveErrors => Code::InvalidSkill,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnreadableRequest(cause) => write!(f, "The request cannot be read: {cause}."),
            Self::UnknownTarget(cause) => write!(f, "`targets`: {cause}"),
            Self::UnknownRule(cause) => write!(f, "`ignore`: {cause}"),
            Self::MalformedDigest(cause) => write!(f, "`digest`: {cause}."),
            Self::MalformedKey(cause) => write!(f, "`publicKey`: {cause}."),

            Self::NoSkill { folder } => write!(f, "There is no skill in {}.", quoted(folder)),
            Self::SeveralSkills { folder } => write!(
                f,
                "{} holds several skills. Choose one of them.",
                quoted(folder)
            ),

            Self::RefusedArchive(cause) => write!(f, "The archive is refused: {cause}."),
            Self::RefusedBundle(cause) => write!(f, "The bundle is refused: {cause}."),
            Self::RefusedInstalledCopy(cause) => {
                write!(f, "The installed copy is refused: {cause}.")
            }
            Self::ForeignTools => f.write_str(
                "The bundle is refused: its `tools.json` does not list this skill's own modules.",
            ),
            Self::UnwritableZip(cause) => write!(f, "The bundle is refused: {cause}."),

            Self::DamagedFile { skill, file } => {
                let status = file.status.name();
                write!(
                    f,
                    "{} failed verification. {} is {status}.",
                    quoted(skill),
                    quoted(&file.path)
                )
            }
            Self::Unverified { skill, problem } => {
                write!(
                    f,
                    "{} failed verification. {}",
                    quoted(skill),
                    problem.message
                )
            }

            Self::SkillHasErrors(report) => summarize_errors(report, f),
            Self::ToolsHaveErrors => f.write_str(
                "The skill's tools cannot be made from its sources, since its scripts have errors.",
            ),
        }
    }
}

/// Counts the errors, and shows the first.
fn summarize_errors(report: &Report, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(
        f,
        "The skill has {}.",
        counted(report.count(Severity::Error), "error")
    )?;

    if let Some(first) = report
        .issues
        .iter()
        .find(|issue| issue.severity == Severity::Error)
    {
        write!(f, " {}: {}", first.place(), first.message)?;
    }
    Ok(())
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            code: Code,
            message: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            report: Option<&'a JsonReport>,
        }

        Fields {
            code: self.code(),
            message: sanitize(&self.to_string()),
            report: self.report(),
        }
        .serialize(serializer)
    }
}
