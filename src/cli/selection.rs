//! Which skills `pack` and `serve` take from the paths that they are given.

use std::path::PathBuf;

use anyhow::{bail, ensure};

use crate::base::parallel;
use crate::cli::output;
use crate::disk::find::Source;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path};
use crate::findings::sanitize;

pub fn skill_folders(workspace: &Workspace, paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for source in without_ignored(workspace, workspace.find(paths)?, paths) {
        match source {
            Source::Folder(folder) => folders.push(folder),
            Source::Archive(file) => {
                bail!(
                    "{}: this is already an archive; `pack` takes a skill's folder",
                    printable_path(&file)
                )
            }
        }
    }
    ensure!(!folders.is_empty(), "the paths name no skill");
    Ok(folders)
}

/// A private skill that lies among public ones must not be published with them.
///
/// It is taken only if the user meant it: by a path below which no skill is public, such as its own folder,
/// or a `.claude/skills` that git ignores whole.
pub fn without_ignored(
    workspace: &Workspace,
    sources: Vec<Source>,
    paths: &[PathBuf],
) -> Vec<Source> {
    if sources.len() == 1 {
        return sources;
    }
    let given: Vec<PathBuf> = paths
        .iter()
        .map(|path| absolute(&workspace.folder, path))
        .collect();
    let reasons = parallel::map(sources.iter().collect(), |source| match source {
        Source::Folder(folder) => workspace.reason_to_ignore(folder),
        Source::Archive(_) => None,
    });

    let has_public_skill = |path: &PathBuf| {
        let mut skills = sources.iter().zip(&reasons);
        skills.any(|(source, reason)| reason.is_none() && source.path().starts_with(path))
    };
    let mixed_trees: Vec<&PathBuf> = given.iter().filter(|path| has_public_skill(path)).collect();

    let mut kept = Vec::new();
    for (source, reason) in sources.iter().zip(&reasons) {
        let folder = source.path();
        let is_meant = given.iter().any(|path| {
            // A file of the skill names it too.
            let leads_to_it = folder.starts_with(path) || path.starts_with(folder);
            leads_to_it && !mixed_trees.contains(&path)
        });

        match reason {
            Some(reason) if !is_meant => {
                output::note(sanitize(&format!(
                    "{} is left out ({reason}).",
                    workspace.display(folder)
                )));
            }
            _ => kept.push(source.clone()),
        }
    }
    kept
}
