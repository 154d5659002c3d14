//! The skills that were not checked, but that a checked one may depend on or clash with.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::find::siblings;
use super::folder_path;
use super::load::Reading;
use super::workspace::Workspace;
use crate::base::parallel;
use crate::base::paths::to_slash;
use crate::engine::{self, SkillResult};
use crate::skill::summary::Summary;
use crate::tree::SKILL_FILE;

/// Follows dependencies from skill to skill, so that a cycle through unchecked ones is seen.
pub fn find(workspace: &Workspace, results: &[SkillResult]) -> Vec<Summary> {
    let mut known = FxHashSet::default();
    let mut pending = Vec::new();
    for SkillResult { summary, .. } in results {
        if let Some(folder) = &summary.place.absolute {
            known.insert(folder.clone());
        }
        if summary.depends_on_neighbours() && !summary.place.is_archive {
            pending.push(summary.clone());
        }
    }

    let mut neighbours = Vec::new();
    let mut wholly_read: FxHashSet<PathBuf> = FxHashSet::default();
    while let Some(skill) = pending.pop() {
        let Some(parent) = skill.parent().map(folder_path) else {
            continue;
        };
        if wholly_read.contains(&parent) {
            continue;
        }

        let mut folders = dependency_folders(&skill, &parent).unwrap_or_else(|| {
            wholly_read.insert(parent.clone());
            siblings(&parent)
        });
        folders.retain(|folder| known.insert(to_slash(folder)));

        let found = parallel::map(folders, |folder| summarize(workspace, &folder));
        pending.extend(found.iter().cloned());
        neighbours.extend(found);
    }

    neighbours.sort_by(|first, second| first.place.root.cmp(&second.place.root));
    neighbours
}

/// A dependency is usually in the folder of its name. `None` means that every sibling must be read instead.
fn dependency_folders(skill: &Summary, parent: &Path) -> Option<Vec<PathBuf>> {
    let is_named_after_folder = skill.place.folder.as_deref() == Some(&skill.name);
    if !is_named_after_folder || !skill.aliases.is_empty() {
        return None;
    }

    let mut folders = Vec::new();
    for dependency in &skill.dependencies {
        // A name such as `../x` must not lead the search elsewhere.
        let folder = parent.join(&dependency.text);
        if dependency.text.contains(['/', '\\', '.']) || !folder.join(SKILL_FILE).is_file() {
            return None;
        }
        folders.push(folder);
    }
    Some(folders)
}

fn summarize(workspace: &Workspace, folder: &Path) -> Summary {
    let tree = workspace.load(folder, Reading::Identifying);
    let settings = &workspace.settings;

    engine::with_skill(&tree, settings, |skill| Summary::of(skill, settings))
}
