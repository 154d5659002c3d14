//! `skill-lint schema`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use serde_json::json;

use super::options::SettingsOptions;
use super::{Outcome, output};
use crate::config::Settings;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, shown, to_slash, write};
use crate::engine;
use crate::engine::Report;
use crate::engine::tools::{list_tools, with_tools};
use crate::findings::{Finding, apply_edits};
use crate::parse::script::Grammar;
use crate::report::json_text;
use crate::skill::Skill;
use crate::tree::SkillTree;

#[derive(clap::Args)]
pub struct Arguments {
    /// A script, a skill or a bundle
    path: PathBuf,
    /// Put the inferred schema into each script as a marked `export const inputSchema`
    #[arg(long)]
    write: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = SettingsOptions::default().workspace()?;
    let path = absolute(&workspace.folder, &arguments.path);
    let is_script = path.is_file()
        && Grammar::of(&to_slash(&path)).is_some_and(|grammar| grammar != Grammar::Json);
    let (folder, mut tree) = if is_script {
        workspace.load_script(&path)
    } else {
        whole_skill(&workspace, arguments)?
    };
    let script =
        is_script.then(|| crate::base::paths::relative(&to_slash(&folder), &to_slash(&path)));
    if arguments.write && !write_schemas(&folder, &mut tree, script.as_deref())? {
        return Ok(false);
    }

    let listing = list_tools(&tree, script.as_deref());
    if !listing.issues.is_empty() {
        output::findings(&Report {
            issues: listing.issues,
            ..Report::default()
        });
    }
    let Some(tools) = listing.tools else {
        return Ok(false);
    };

    let result = if is_script {
        let tool = tools
            .first()
            .with_context(|| format!("{}: this is not UTF-8 text", shown(&arguments.path)))?;
        tool["inputSchema"].clone()
    } else {
        json!({ "tools": tools })
    };
    output::result(json_text(&result))?;
    Ok(true)
}

fn whole_skill(
    workspace: &Workspace,
    arguments: &Arguments,
) -> anyhow::Result<(PathBuf, SkillTree)> {
    let name = || shown(&arguments.path);
    let source = workspace.find_one(&arguments.path)?;
    let tree = workspace
        .open(&source, Reading::Checking)
        .map_err(|cause| anyhow!(cause))
        .with_context(name)?;
    match source {
        Source::Archive(_) if arguments.write => {
            bail!(
                "{}: a bundle cannot be changed; write into its sources",
                name()
            )
        }
        Source::Folder(path) | Source::Archive(path) => Ok((path, tree)),
    }
}

/// Prints findings, and says whether there was no error among them.
fn show(skill: &Skill<'_>, findings: Vec<Finding>) -> bool {
    let is_clean = !findings.iter().any(Finding::is_error);
    if !findings.is_empty() {
        output::findings(&Report {
            issues: engine::conclude(skill, findings, &Settings::default()).issues,
            ..Report::default()
        });
    }
    is_clean
}

fn write_schemas(folder: &Path, tree: &mut SkillTree, script: Option<&str>) -> Outcome {
    let changes = with_tools(tree, script, |skill| {
        let (mut changes, mut failures) = (Vec::new(), Vec::new());
        for tool in skill
            .tools
            .iter()
            .filter(|tool| tool.script.errors.is_empty())
        {
            match crate::infer::write::edit(tool) {
                Ok(Some(fix)) => changes.push((
                    tool.script.path.clone(),
                    tool.script.text.clone(),
                    apply_edits(&tool.script.text, &fix.edits),
                )),
                Ok(None)
                    if tool
                        .explicit
                        .as_ref()
                        .is_some_and(|explicit| explicit.generated.is_none()) =>
                {
                    output::note(format_args!(
                        "{} has an `inputSchema` of its own, which is left as it is.",
                        shown(Path::new(&tool.script.path))
                    ));
                }
                Ok(None) => {}
                Err(finding) => failures.push(Finding::from(*finding)),
            }
        }
        show(skill, failures).then_some(changes)
    });
    let Some(changes) = changes else {
        return Ok(false);
    };
    for (path, before, after) in changes {
        write::amend(&folder.join(&path), &before, &after)?;
        output::note(format_args!(
            "Wrote the schema into {}.",
            shown(Path::new(&path))
        ));
        tree.set_text(&path, after);
    }
    Ok(true)
}
