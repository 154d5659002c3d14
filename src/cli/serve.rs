//! `skill-lint serve`.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::options::ConfigOptions;
use super::running::RunningOptions;
use super::selection::without_ignored;
use super::{Outcome, output};
use crate::base::parallel;
use crate::base::text::counted;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::findings::sanitize;
use crate::mcp::{self, Catalog};
use crate::packing::ready::ReadySkill;

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, a tree of skills, or a bundle
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    running: RunningOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.config.workspace()?;
    let skills = ready_skills(&workspace, &arguments.paths)?;
    if skills.is_empty() {
        output::note("There is no skill to serve.");
        return Ok(false);
    }

    let tool_count = skills.iter().map(|skill| skill.tools.len()).sum();
    let summary = format!(
        "Serving {} with {}.",
        counted(skills.len(), "skill"),
        counted(tool_count, "tool")
    );
    let catalog = Catalog::new(skills);
    for note in catalog.notes.iter().chain([&summary]) {
        output::note(sanitize(note));
    }

    mcp::serve(catalog, arguments.running.call_options())?;
    Ok(true)
}

/// One skill with errors does not stop the others.
fn ready_skills(workspace: &Workspace, paths: &[PathBuf]) -> anyhow::Result<Vec<ReadySkill>> {
    let with_inner_skills =
        workspace.each_skill(workspace.find(paths)?, Reading::Listing, &|source, _| {
            source.clone()
        });
    let sources = without_ignored(workspace, with_inner_skills, paths);
    let attempts = parallel::map(sources.iter().collect(), |source: &Source| {
        workspace.make_ready(source)
    });

    let mut skills = Vec::new();
    let mut names = FxHashSet::default();
    for (source, attempt) in sources.iter().zip(attempts) {
        let cause = match attempt {
            Ok(skill) if names.insert(skill.name.clone()) => {
                skills.push(skill);
                continue;
            }
            Ok(skill) => format!("another skill is named {}", skill.name),
            Err(results) => {
                output::findings(&workspace.report(results));
                "it has errors".to_owned()
            }
        };
        output::note(sanitize(&format!(
            "{} is not served, since {cause}.",
            workspace.display(source.path())
        )));
    }
    Ok(skills)
}
