//! The symlinks in a project's host folders, such as `.claude/skills -> ../skills`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::real_path;
use crate::hosts::folders::owned_folders;
use crate::tree::outside::HostLink;

#[derive(Default)]
pub struct HostLinks {
    /// By the real folder that a link leads to. The depth is that of this folder.
    by_target: FxHashMap<PathBuf, Vec<HostLink>>,
}

impl HostLinks {
    /// `project` is a real path.
    pub fn of(project: &Path) -> Self {
        let mut links = Self::default();

        for folder in owned_folders() {
            let path = project.join(folder);
            let Ok(entries) = path.read_dir() else {
                continue;
            };

            let real = real_path(&path);
            if real != path {
                links.add(real, HostLink { folder, depth: 0 });
            }
            for entry in entries.flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                    links.add(real_path(&entry.path()), HostLink { folder, depth: 1 });
                }
            }
        }
        links
    }

    fn add(&mut self, target: PathBuf, link: HostLink) {
        self.by_target.entry(target).or_default().push(link);
    }

    /// The nearest link of each host folder that leads to the real folder `skill`, or to one above it.
    pub fn leading_to(&self, skill: &Path) -> Vec<HostLink> {
        let mut found: Vec<HostLink> = Vec::new();
        if self.by_target.is_empty() {
            return found;
        }

        for (steps_up, target) in skill.ancestors().enumerate() {
            for link in self.by_target.get(target).into_iter().flatten() {
                if !found.iter().any(|nearer| nearer.folder == link.folder) {
                    let depth = link.depth + steps_up;
                    found.push(HostLink { depth, ..*link });
                }
            }
        }
        found
    }
}
