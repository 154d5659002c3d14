//! A skill as the editor has it: the files on the disk, with the unsaved texts laid over them.

use std::path::{Path, PathBuf};

use crate::base::text::{BOM, LineIndex};
use crate::config::Settings;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::engine;
use crate::engine::issue::Issue;
use crate::tree::{Entry, Lookup, SKILL_FILE, SkillTree};

pub struct OpenSkill {
    pub folder: PathBuf,
    pub workspace: Workspace,
    pub tree: SkillTree,
}

impl OpenSkill {
    /// Reads the saved files.
    pub fn load(folder: &Path, workspace_root: PathBuf, settings: Settings) -> Self {
        let mut workspace = Workspace::new(workspace_root, settings);
        // Without a base, the paths of issues are absolute.
        workspace.base.clear();

        // The folder of a new skill need not exist until its first file is saved.
        let mut tree = workspace.load(folder, Reading::Checking);
        if !folder.exists() && matches!(tree.entry(""), Some(Entry::Unreadable(_))) {
            tree.remove("");
        }

        Self {
            folder: folder.to_owned(),
            workspace,
            tree,
        }
    }

    /// Replaces the saved text of a file, or of the file that it links to, with the editor's.
    pub fn overlay(&mut self, path: &str, buffer: &str) {
        let real_path = match self.tree.lookup(path) {
            Lookup::File(real_path, _) => real_path.to_owned(),
            _ => path.to_owned(),
        };

        // Editors keep a byte order mark out of the buffer, and write it back on saving.
        let saved = self.tree.text(&real_path).unwrap_or_default();
        let text = if saved.starts_with(BOM) && !buffer.starts_with(BOM) {
            format!("{BOM}{buffer}")
        } else {
            buffer.to_owned()
        };
        self.tree.set_text(&real_path, text);
    }

    /// Checks the skill, also against the skills beside it and the plugin around it.
    pub fn issues(&self) -> Vec<Issue> {
        let result = engine::check(&self.tree, &self.workspace.settings);
        self.workspace.report_with_layout(vec![result], &[]).issues
    }

    /// The file in which an issue is shown. One about the skill's folder is shown in `SKILL.md`.
    pub fn file_of(&self, issue: &Issue) -> PathBuf {
        if issue.path == issue.root {
            self.folder.join(SKILL_FILE)
        } else {
            PathBuf::from(&issue.path)
        }
    }

    /// Indexes a text in the unit that the client counts columns in.
    pub fn line_index<'t>(&self, text: &'t str) -> LineIndex<'t> {
        LineIndex::new(text, self.workspace.settings.columns)
    }
}
