//! The skills that a change concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::find::{Source, skill_around};
use super::outside::FilesOnDisk;
use super::workspace::Workspace;
use super::{absolute, git, real_path};
use crate::base::parallel;
use crate::base::paths::to_slash;
use crate::config::CONFIG_FILE;
use crate::parse::script::Grammar;
use crate::tree::SKILL_FILE;
use crate::tree::manifests::{Declared, Manifest};

const PACKAGE_FILES: [&str; 4] = [
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
];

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
    let configured_anew: Vec<PathBuf> = changed
        .iter()
        .filter_map(|file| folder_governed_by(file))
        .collect();

    let is_configured_anew = |source: &Source| {
        configured_anew
            .iter()
            .any(|folder| source.path().starts_with(folder))
    };
    let (mut touched, others): (Vec<Source>, Vec<Source>) = workspace
        .find(paths)?
        .into_iter()
        .partition(|source| is_touched(source.path(), &changed) || is_configured_anew(source));

    touched.extend(importers_of(workspace, others, &changed));
    Ok(touched)
}

/// The folder on whose skills a config, a plugin's manifest or a deleted skill bears.
fn folder_governed_by(file: &Path) -> Option<PathBuf> {
    if file.ends_with(CONFIG_FILE) {
        return file.parent().map(Path::to_owned);
    }
    let manifest = manifest_concerned_by(file)?;
    Manifest::root_of(&to_slash(&manifest)).map(PathBuf::from)
}

/// `file` if it is a manifest. For a deleted skill, the nearest manifest that may still list it.
fn manifest_concerned_by(file: &Path) -> Option<PathBuf> {
    if Manifest::root_of(&to_slash(file)).is_some() {
        return Some(file.to_owned());
    }
    if !file.ends_with(SKILL_FILE) || file.exists() {
        return None;
    }

    for folder in file.ancestors() {
        if Declared::read(&FilesOnDisk, &to_slash(folder)).lists_skills {
            let manifests = Manifest::ALL.map(|manifest| folder.join(manifest.path()));
            return manifests.into_iter().find(|manifest| manifest.exists());
        }
        if git::is_repository(folder) {
            break;
        }
    }
    None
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

/// Those of `sources` whose tools import a changed file, or whose imports may now lead elsewhere.
fn importers_of(
    workspace: &Workspace,
    sources: Vec<Source>,
    changed: &BTreeSet<PathBuf>,
) -> Vec<Source> {
    if !changed.iter().any(|file| may_be_imported(file)) {
        return Vec::new();
    }
    let has_deletion = changed.iter().any(|file| !file.exists());
    let has_new_settings = changed.iter().any(|file| decides_imports(file));

    let is_importer = |source: &Source| {
        let shared = workspace.shared_files(source);
        (shared.has_imports && has_new_settings)
            || (shared.has_missing && has_deletion)
            || shared.files.iter().any(|file| is_touched(file, changed))
    };
    let verdicts = parallel::map(sources.iter().collect(), is_importer);

    let importers = sources
        .into_iter()
        .zip(verdicts)
        .filter(|&(_, is_importer)| is_importer);
    importers.map(|(source, _)| source).collect()
}

/// A folder is a submodule.
fn may_be_imported(file: &Path) -> bool {
    Grammar::of(&to_slash(file)).is_some() || decides_imports(file) || file.is_dir()
}

fn decides_imports(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("tsconfig.") || PACKAGE_FILES.contains(&&*name)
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
    let manifests = changed
        .iter()
        .filter_map(|file| manifest_concerned_by(file));
    let mut named = Vec::from_iter(skills);
    named.extend(manifests.filter(|manifest| manifest.exists()));
    let mut sources = workspace.find(&named)?;

    // Only a change of code is worth a search of the repository.
    if changed.iter().any(|file| may_be_imported(file)) {
        let mut others = workspace.find_any(std::slice::from_ref(&workspace.folder))?;
        others.retain(|other| !sources.contains(other));
        sources.extend(importers_of(
            workspace,
            others,
            &BTreeSet::from_iter(changed),
        ));
    }
    Ok(sources)
}
