//! What `run`, `test`, `serve` and `diff --run-cases` share.

use std::time::Duration;

use anyhow::{Context, ensure};
use url::Url;

use super::output;
use crate::disk::find::Source;
use crate::disk::workspace::Workspace;
use crate::engine::SkillResult;
use crate::packing::ready::ReadySkill;
use crate::running::CallOptions;

#[derive(clap::Args)]
pub struct RunningOptions {
    /// Stop a tool after this time
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
    /// Let tools connect to this origin, such as https://api.example.com
    #[arg(long = "allow-origin", value_name = "ORIGIN", value_parser = parse_origin)]
    allow_origins: Vec<String>,
}

impl RunningOptions {
    pub fn call_options(&self) -> CallOptions {
        CallOptions {
            timeout: self.timeout,
            allow_origins: self.allow_origins.clone(),
        }
    }
}

/// The skill, ready to run. If it has errors, they are shown instead.
pub fn ready_or_report(workspace: &Workspace, source: &Source) -> Option<ReadySkill> {
    let results: Vec<SkillResult> = match workspace.make_ready(source) {
        Ok(skill) => return Some(skill),
        Err(results) => results,
    };
    output::findings(&workspace.report(results));
    None
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    let duration = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!duration.is_zero(), "the time must be above 0");
    Ok(duration)
}

fn parse_origin(text: &str) -> anyhow::Result<String> {
    let advice = "write only a scheme, a host and perhaps a port, as in https://api.example.com";
    let url = Url::parse(text).ok().context(advice)?;

    let origin = url.origin().ascii_serialization();
    let is_only_origin = url.as_str().trim_end_matches('/') == origin && !origin.contains('*');
    ensure!(
        is_only_origin && matches!(url.scheme(), "http" | "https" | "ws" | "wss"),
        advice
    );
    Ok(origin)
}
