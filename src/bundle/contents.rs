//! What goes into a skill's bundle, and what stays out.

use std::collections::BTreeMap;

use crate::base::paths;
use crate::skill::Skill;
use crate::skill::development::unneeded_entries;
use crate::tree::exclusions::Reason;
use crate::tree::imported::EMPTY_MODULE;
use crate::tree::{Entry, File, Link};

#[derive(Default)]
pub struct Contents {
    /// The author's files. A symlink to one of them is here as a copy.
    pub files: BTreeMap<String, File>,
    /// Of a folder that is left out whole, only the folder is here.
    pub left_out: BTreeMap<String, Reason>,
    /// The other symlinks, each with its target.
    pub broken_links: BTreeMap<String, String>,
    /// Each file that comes from outside the skill.
    pub imported: Vec<ImportedFile>,
}

pub struct ImportedFile {
    pub path: String,
    pub size: usize,
    /// For the file of a package, if that states one.
    pub license: Option<String>,
}

impl Contents {
    pub fn of(skill: &Skill<'_>) -> Self {
        Self::without(skill, &unneeded_entries(skill))
    }

    /// With the tests and compiler settings too.
    pub fn for_development(skill: &Skill<'_>) -> Self {
        Self::without(skill, &BTreeMap::new())
    }

    fn without(skill: &Skill<'_>, unneeded: &BTreeMap<&str, Reason>) -> Self {
        let mut contents = Self::default();
        let mut links = Vec::new();

        for (path, entry) in skill.tree.entries() {
            if contents.reason(path).is_some() {
                continue;
            }

            let reason = skill.exclusions().reason(path, entry);
            if let Some(reason) = reason.or_else(|| unneeded.get(path).cloned()) {
                contents.left_out.insert(path.to_owned(), reason);
            } else if let Entry::File(file) = entry {
                contents.files.insert(path.to_owned(), file.clone());
            } else if let Entry::Link(link) = entry {
                links.push((path, link));
            }
        }

        for (path, link) in links {
            contents.add_link(path, link);
        }

        let imported = skill.tree.imported();
        for (path, file) in imported
            .files
            .iter()
            .filter(|(path, _)| *path != EMPTY_MODULE)
        {
            contents.imported.push(ImportedFile {
                path: path.clone(),
                size: file.text.len(),
                license: imported
                    .package_of(path)
                    .and_then(|package| package.license.clone()),
            });
        }
        contents
    }

    /// Why `path`, or a folder above it, is left out.
    pub fn reason(&self, path: &str) -> Option<&Reason> {
        paths::prefixes(path).find_map(|prefix| self.left_out.get(prefix))
    }

    fn add_link(&mut self, path: &str, link: &Link) {
        if let Link::Inside(target) = link
            && let Some(file) = self.files.get(target)
        {
            self.files.insert(path.to_owned(), file.clone());
            return;
        }

        let (Link::Inside(target) | Link::Outside(target, _) | Link::Dangling(target)) = link;
        self.broken_links.insert(path.to_owned(), target.clone());
    }
}
