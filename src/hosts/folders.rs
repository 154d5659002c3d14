//! The folders in which hosts look for skills.

use super::HOSTS;
use crate::base::paths;
use crate::tree::Place;

/// The folder of skills that a skill lies in, such as `.claude/skills` or a plain `skills`.
#[derive(Clone, Copy, Debug)]
pub struct SkillsRoot<'a> {
    pub absolute: &'a str,
    /// As hosts list it, where any does.
    pub known_as: Option<&'static str>,
    /// 1 for a skill directly inside it.
    pub depth: usize,
}

impl<'a> SkillsRoot<'a> {
    pub fn of(place: &'a Place) -> Option<Self> {
        let path = place.absolute.as_deref()?;
        let nearest = paths::prefixes(paths::parent(path))
            .rfind(|folder| folder.ends_with("/skills") || known_folder(folder).is_some())?;

        // In `.claude/skills/skills/pdf`, the inner `skills` is one more subfolder.
        let absolute = match known_folder(paths::parent(nearest)) {
            Some(_) => paths::parent(nearest),
            None => nearest,
        };
        Some(Self {
            absolute,
            known_as: known_folder(absolute),
            depth: path[absolute.len()..].matches('/').count(),
        })
    }

    /// The folder that holds `.claude/skills`, or the plain `skills`.
    pub fn project(self) -> &'a str {
        let own_steps = self.known_as.unwrap_or("skills").len();
        &self.absolute[..self.absolute.len() - own_steps - 1]
    }
}

/// The folder of some host, such as `.claude/skills`, that `path` ends in.
pub fn known_folder(path: &str) -> Option<&'static str> {
    if !paths::file_name(path).starts_with("skill") {
        return None;
    }

    let is_end_of_path = |folder: &&str| {
        path.strip_suffix(folder)
            .is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    let mut folders = HOSTS.iter().flat_map(|host| host.reads).copied();
    folders.find(is_end_of_path)
}

/// Each folder that one host owns.
pub fn owned_folders() -> impl Iterator<Item = &'static str> {
    HOSTS.iter().flat_map(|host| host.owns).copied()
}
