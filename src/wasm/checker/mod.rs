//! The large module, which holds the whole engine. It checks and packs skills.

mod check;
mod prepare;
mod preview;

use serde::{Deserialize, Serialize};

use self::preview::Preview;
use super::buffers::Buffers;
use super::failure::Failure;
use super::options::{Options, ParsedOptions};
use super::ready::Installation;
use super::report::JsonReport;
use super::source::{Opened, Source};
use crate::packing::inspect::as_collection;

#[derive(Deserialize)]
pub struct Request {
    job: Job,
    source: Source,
    options: Options,
    /// The folder to report on, or to prepare. The skills outside it are only there as dependencies.
    only: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    /// Reports on every skill of the source.
    Check,
    /// Prepares the source's one skill for an install.
    Prepare,
    /// As `Prepare`, but a skill that is refused is still shown.
    Preview,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Report(JsonReport),
    Installation(Box<Installation>),
    Preview(Box<Preview>),
}

pub fn answer(request: Request, buffers: &mut Buffers) -> Result<Answer, Failure> {
    let ParsedOptions { settings, pins } = request.options.parse()?;
    let only = request.only.as_deref();
    let opened = match request.source.open(buffers) {
        Opened::Archive(archive) => {
            as_collection(&archive).map_or(Opened::Archive(archive), Opened::Folder)
        }
        other => other,
    };

    match request.job {
        Job::Check => {
            let report = check::check_source(opened, only, &settings)?;
            Ok(Answer::Report(report.into()))
        }
        Job::Prepare => {
            let skill = prepare::single_skill(opened, only)?;
            let ready = prepare::prepare(&skill, &settings, &pins)?.ready;
            Ok(Answer::Installation(Box::new(
                ready.into_installation(buffers),
            )))
        }
        Job::Preview => {
            let preview = preview::preview(opened, only, &settings, &pins, buffers)?;
            Ok(Answer::Preview(Box::new(preview)))
        }
    }
}
