//! `skill-lint new` and `skill-lint convert`.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::options::SettingsOptions;
use super::{Outcome, output};
use crate::authoring::convert::Converted;
use crate::authoring::templates;
use crate::authoring::templates::Template;
use crate::config::Settings;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, shown, write};
use crate::engine;
use crate::engine::{Report, SkillResult};
use crate::skill::extension::is_extension;
use crate::tree::{Entry, File, Place, SkillTree};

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
    let name = arguments
        .name
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let files = templates::files(&name, arguments.template).map_err(|cause| anyhow!(cause))?;
    let files = files
        .into_iter()
        .map(|(path, text)| (path.to_owned(), File::new(text.into_bytes(), None)))
        .collect();
    write::create_folder(&arguments.name, &files)?;
    output::result(format!("{}\n", shown(&arguments.name)))?;
    output::note("Next, describe your skill in its SKILL.md and run `skill-lint check` on it.");
    Ok(true)
}

pub fn convert(arguments: &ConvertArguments) -> Outcome {
    let workspace = SettingsOptions::default().workspace()?;
    let folders = workspace
        .find(std::slice::from_ref(&arguments.path))?
        .into_iter()
        .filter_map(|source| {
            if let Source::Folder(folder) = source {
                Some(folder)
            } else {
                None
            }
        });
    let trees: Vec<SkillTree> = folders
        .map(|folder| workspace.load(&folder, Reading::Packing))
        .filter(is_extension)
        .collect();
    ensure!(
        !trees.is_empty(),
        "{}: no extension skill found; one is a folder with meta.ts and prompt.md, and no SKILL.md",
        shown(&arguments.path)
    );
    let (mut issues, mut ready) = (Vec::new(), Vec::<(PathBuf, Converted)>::new());
    for tree in &trees {
        let (converted, source) = engine::with_skill(tree, &Settings::default(), |skill| {
            let (converted, findings) = crate::authoring::convert::convert(skill);
            (
                converted,
                engine::conclude(skill, findings, &Settings::default()),
            )
        });
        issues.extend(source.issues);
        let Some(converted) = converted else { continue };
        let target = arguments.out.join(&converted.name);
        ensure!(
            std::fs::symlink_metadata(&target).is_err(),
            "{} already exists; nothing was written",
            shown(&target)
        );
        ensure!(
            ready.iter().all(|(other, _)| *other != target),
            "two skills are named {}; nothing was written",
            converted.name
        );
        let result = check_result(&workspace, &target, &converted);
        ready.extend((!result.has_errors()).then_some((target, converted)));
        issues.extend(result.issues);
    }
    output::findings(&Report {
        issues,
        ..Report::default()
    });
    for (target, converted) in &ready {
        write::create_folder(target, &converted.files)?;
        output::result(format!("{}\n", shown(target)))?;
    }
    Ok(ready.len() == trees.len())
}

fn check_result(workspace: &Workspace, target: &Path, converted: &Converted) -> SkillResult {
    let mut tree = SkillTree::new(Place {
        root: workspace.display(&absolute(&workspace.folder, target)),
        folder: Some(converted.name.clone()),
        ..Place::default()
    });
    converted
        .files
        .iter()
        .for_each(|(path, file)| tree.insert(path.clone(), Entry::File(file.clone())));
    engine::check(&tree, &Settings::default())
}
