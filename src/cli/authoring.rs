//! `skill-lint new` and `skill-lint convert`.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::options::SettingsOptions;
use super::{Outcome, output};
use crate::authoring::convert::{self, Converted};
use crate::authoring::templates::{self, Template};
use crate::config::Settings;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path, write};
use crate::engine::issue::Issue;
use crate::engine::{self, Report, SkillResult};
use crate::skill::extension::is_extension;
use crate::tree::{Entry, Place, SkillTree};

#[derive(clap::Args)]
pub struct NewArguments {
    /// The skill's name, or the path of its folder
    name: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    template: Template,
}

#[derive(clap::Args)]
pub struct ConvertArguments {
    /// An extension skill, or a folder of them
    path: PathBuf,
    /// The folder that gets <name>/SKILL.md
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
}

pub fn new(arguments: &NewArguments) -> Outcome {
    let folder = &arguments.name;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();

    let files = templates::files(&name, arguments.template)?;
    write::create_folder(folder, &files)?;

    output::result(format!("{}\n", printable_path(folder)))?;
    if files.contains_key("package.json") {
        output::note("First, run `npm install` in that folder.");
    }
    output::note("Next, describe your skill in its SKILL.md and run `skill-lint check` on it.");
    Ok(true)
}

/// A new skill that has passed its checks, and where it goes.
struct ReadySkill {
    folder: PathBuf,
    converted: Converted,
}

/// Converts and checks every skill before it writes any, so that a clash of names writes nothing.
pub fn convert(arguments: &ConvertArguments) -> Outcome {
    let workspace = SettingsOptions::default().workspace()?;
    let trees = load_extension_skills(&workspace, &arguments.path)?;

    let mut issues = Vec::new();
    let mut ready = Vec::new();
    for tree in &trees {
        let Some(converted) = convert_tree(tree, &mut issues) else {
            continue;
        };

        let folder = arguments.out.join(&converted.name);
        ensure_unused(&folder, &converted.name, &ready)?;

        let result = check_converted(&workspace, &folder, &converted);
        if !result.has_errors() {
            ready.push(ReadySkill { folder, converted });
        }
        issues.extend(result.issues);
    }

    output::findings(&Report {
        issues,
        ..Report::default()
    });
    for skill in &ready {
        write::create_folder(&skill.folder, &skill.converted.files)?;
        output::result(format!("{}\n", printable_path(&skill.folder)))?;
    }
    Ok(ready.len() == trees.len())
}

fn load_extension_skills(workspace: &Workspace, path: &Path) -> anyhow::Result<Vec<SkillTree>> {
    let mut trees = Vec::new();
    for source in workspace.find(&[path.to_owned()])? {
        if let Source::Folder(folder) = source {
            let tree = workspace.load(&folder, Reading::Packing);
            if is_extension(&tree) {
                trees.push(tree);
            }
        }
    }

    ensure!(
        !trees.is_empty(),
        "{}: no extension skill found; one is a folder with meta.ts and prompt.md, and no SKILL.md",
        printable_path(path)
    );
    Ok(trees)
}

/// Adds to `issues` what could not be carried over, or what stops the conversion.
fn convert_tree(tree: &SkillTree, issues: &mut Vec<Issue>) -> Option<Converted> {
    let settings = Settings::default();

    engine::with_skill(tree, &settings, |skill| {
        let (converted, findings) = convert::convert(skill);
        issues.extend(engine::report_findings(skill, findings, &settings).issues);
        converted
    })
}

fn ensure_unused(folder: &Path, name: &str, ready: &[ReadySkill]) -> anyhow::Result<()> {
    // Unlike `exists`, this also sees a link that leads nowhere.
    ensure!(
        std::fs::symlink_metadata(folder).is_err(),
        "{} already exists; nothing was written",
        printable_path(folder)
    );
    ensure!(
        ready.iter().all(|skill| skill.folder != folder),
        "two skills are named {name}; nothing was written"
    );
    Ok(())
}

/// Checks the new skill in memory, as if it lay in `folder`.
fn check_converted(workspace: &Workspace, folder: &Path, converted: &Converted) -> SkillResult {
    let mut tree = SkillTree::new(Place {
        root: workspace.display(&absolute(&workspace.folder, folder)),
        folder: Some(converted.name.clone()),
        ..Place::default()
    });
    for (path, file) in &converted.files {
        tree.insert(path.clone(), Entry::File(file.clone()));
    }

    engine::check(&tree, &Settings::default())
}
