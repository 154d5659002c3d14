//! The search for skills in a folder that a browser has handed over.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{EntryKind, Folders, Listing, Reached, search};
use crate::base::paths;
use crate::parse::header::Header;
use crate::skill::nesting;
use crate::tree::exclusions::{IgnoreFile, read_ignore_file};
use crate::tree::outside::{FilesInMemory, Outside};
use crate::tree::{Entry, SkillTree};

/// Each skill in a folder that is held in memory, as a tree of its own. Nested ones come last.
pub fn skills_in_memory(tree: &SkillTree) -> Vec<SkillTree> {
    let folders = InMemory {
        tree,
        root: Path::new(tree.place.folder.as_deref().unwrap_or_default()),
    };
    let found = search(&folders, folders.root, Reached::ByName).unwrap_or_default();

    let absolute = nesting::absolute_folder(&tree.place);
    let files = FilesInMemory {
        absolute: absolute.clone(),
        tree: tree.clone(),
    };
    let outside = Outside::new(Arc::new(files)).up_to(Some(absolute));

    let mut skills = Vec::new();
    for path in found.skills {
        let folder = folders.inside(&path);
        let mut skill = nesting::subtree(tree, &folder);
        if !folder.is_empty() {
            skill.place.outside = Some(outside.clone());
        }
        skills.push(skill);
    }

    let nested: Vec<SkillTree> = skills.iter().flat_map(nesting::nested_skills).collect();
    skills.extend(nested);
    skills
}

struct InMemory<'a> {
    tree: &'a SkillTree,
    /// The search starts at the folder's own name, since that may be `skills`.
    root: &'a Path,
}

impl InMemory<'_> {
    fn inside(&self, path: &Path) -> String {
        paths::to_slash(path.strip_prefix(self.root).unwrap_or(path))
    }
}

impl Folders for InMemory<'_> {
    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let folder = self.inside(folder);

        let mut listing = Listing::default();
        for (path, entry) in self.tree.entries_below(&folder) {
            if paths::parent(path) == folder {
                let kind = if matches!(entry, Entry::Folder) {
                    EntryKind::Folder
                } else {
                    EntryKind::File
                };
                listing.add(paths::file_name(path).into(), kind);
            }
        }
        Ok(listing)
    }

    fn has_header(&self, file: &Path) -> bool {
        self.tree
            .text(&self.inside(file))
            .is_some_and(Header::describes_a_skill)
    }

    fn ignore_file(&self, file: &Path) -> Option<Arc<IgnoreFile>> {
        read_ignore_file(self.tree, &self.inside(file)).map(Arc::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::{File, Place};

    #[test]
    fn a_folder_in_memory_is_searched_like_one_on_a_disk() {
        let header = "---\nname: a\n---\n";
        let files = [
            (".gitignore", "build/"),
            ("build/a/SKILL.md", header),
            ("docs/skill.md", "# What a skill is"),
            ("old/meta.ts", ""),
            ("old/prompt.md", ""),
            ("skills/a/SKILL.md", header),
            ("skills/a/inner/SKILL.md", header),
            ("skills/b/skill.md", ""),
        ];
        let mut tree = SkillTree::new(Place {
            root: "all".into(),
            folder: Some("all".into()),
            ..Place::default()
        });
        for (path, text) in files {
            tree.insert(path.to_owned(), Entry::File(File::new(text.into(), None)));
        }

        let roots: Vec<String> = skills_in_memory(&tree)
            .into_iter()
            .map(|skill| skill.place.root)
            .collect();
        assert_eq!(
            roots,
            [
                "all/old",
                "all/skills/a",
                "all/skills/b",
                "all/skills/a/inner"
            ]
        );
    }
}
