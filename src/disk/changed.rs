//! The skills that a change concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::find::{Source, skill_around};
use super::workspace::Workspace;
use super::{absolute, git, real_path};
use crate::base::parallel;
use crate::base::paths::to_slash;
use crate::parse::script::Grammar;

/// Those below `paths` with a file that differs from `revision`. A shared file that a tool imports counts too.
pub fn since(
    workspace: &Workspace,
    paths: &[PathBuf],
    revision: &str,
) -> anyhow::Result<Vec<Source>> {
    let mut changed_by_root = BTreeMap::new();
    for path in paths {
        let root = git::root_of(&absolute(&workspace.folder, path))?;
        if !changed_by_root.contains_key(&root) {
            changed_by_root.insert(root.clone(), git::changed_since(&root, revision)?);
        }
    }
    let changed: BTreeSet<PathBuf> = changed_by_root.into_values().flatten().collect();
    let has_changed_code = changed
        .iter()
        .any(|file| Grammar::of(&to_slash(file)).is_some());

    let is_concerned = |source: &Source| {
        is_touched(source.path(), &changed)
            || (has_changed_code && imports_a_change(workspace, source, &changed))
    };
    let sources = workspace.find(paths)?;
    let verdicts = parallel::map(sources.iter().collect(), is_concerned);

    let concerned = sources
        .into_iter()
        .zip(verdicts)
        .filter(|&(_, is_concerned)| is_concerned);
    Ok(concerned.map(|(source, _)| source).collect())
}

/// Git names only the folder of a submodule that has changed.
fn is_touched(skill: &Path, changed: &BTreeSet<PathBuf>) -> bool {
    let real = real_path(skill);
    let first_below = changed.range(real.clone()..).next();

    first_below.is_some_and(|file| file.starts_with(&real))
        || [skill, &real]
            .iter()
            .flat_map(|path| path.ancestors())
            .any(|folder| changed.contains(folder))
}

fn imports_a_change(workspace: &Workspace, source: &Source, changed: &BTreeSet<PathBuf>) -> bool {
    let shared = workspace.shared_files(source);
    let lacks_a_deleted_one = shared.has_missing && changed.iter().any(|file| !file.exists());
    lacks_a_deleted_one || shared.files.iter().any(|file| changed.contains(file))
}

/// The skills of the `files` that pre-commit names, and of the deleted files, which it does not name.
pub fn for_pre_commit(workspace: &Workspace, files: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    let from = std::env::var("PRE_COMMIT_FROM_REF").ok();
    let to = std::env::var("PRE_COMMIT_TO_REF").ok();
    let mut changed = git::deleted_files(&workspace.folder, from.as_deref().zip(to.as_deref()))?;
    changed.extend(files.iter().map(|file| absolute(&workspace.folder, file)));

    // A file may be a link to a skill's folder.
    let folders: BTreeSet<&Path> = changed
        .iter()
        .filter_map(|file| {
            if file.is_dir() {
                Some(file.as_path())
            } else {
                file.parent()
            }
        })
        .collect();
    let skills: BTreeSet<PathBuf> = folders.into_iter().filter_map(skill_around).collect();
    workspace.find(&Vec::from_iter(skills))
}
