//! Which skills `pack` takes from the paths that it is given.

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
    for source in workspace.find(paths)? {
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

    if folders.len() == 1 {
        return Ok(folders);
    }
    let given: Vec<PathBuf> = paths
        .iter()
        .map(|path| absolute(&workspace.folder, path))
        .collect();
    Ok(without_ignored(workspace, folders, &given))
}

/// A private skill that lies among public ones must not be published with them.
///
/// It is packed only if the user meant it: by a path below which no skill is public, such as its own folder,
/// or a `.claude/skills` that git ignores whole.
fn without_ignored(
    workspace: &Workspace,
    folders: Vec<PathBuf>,
    given: &[PathBuf],
) -> Vec<PathBuf> {
    let reasons = parallel::map(folders.iter().collect(), |folder| {
        workspace.reason_to_ignore(folder)
    });

    let has_public_skill = |path: &PathBuf| {
        let mut skills = folders.iter().zip(&reasons);
        skills.any(|(folder, reason)| reason.is_none() && folder.starts_with(path))
    };
    let mixed_trees: Vec<&PathBuf> = given.iter().filter(|path| has_public_skill(path)).collect();

    let mut kept = Vec::new();
    for (folder, reason) in folders.iter().zip(&reasons) {
        let is_meant = given.iter().any(|path| {
            // A file of the skill names it too.
            let leads_to_it = folder.starts_with(path) || path.starts_with(folder);
            leads_to_it && !mixed_trees.contains(&path)
        });

        match reason {
            Some(reason) if !is_meant => {
                output::note(sanitize(&format!(
                    "{} is not packed ({reason}).",
                    workspace.display(folder)
                )));
            }
            _ => kept.push(folder.clone()),
        }
    }
    kept
}
