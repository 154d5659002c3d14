//! Commands that the host itself runs: those of hooks, and inline ones. They start in the user's project.

use super::Skill;
use super::references::Resolver;
use crate::base::paths;
use crate::hosts::folders::SkillsRoot;
use crate::parse::shell::SimpleCommand;
use crate::tree::SKILL_FILE;

impl Skill<'_> {
    /// The first word of `command` that names a file of the skill as if the command started in its folder.
    pub fn own_file_by_relative_path<'c>(&self, command: &'c SimpleCommand) -> Option<&'c str> {
        let resolver = Resolver::new(self.tree, self.name());

        for word in &command.words {
            let path = word.trim_matches(['"', '\'']);
            let is_plain = !path.contains(['$', '~']) && !path.contains("skills/");
            if is_plain
                && path.contains('/')
                && let Some(own) = resolver.find(SKILL_FILE, path)
                && self.tree.file(&own).is_some()
                && !self.project_has(path)
            {
                return Some(path);
            }
        }
        None
    }

    /// The text of a file in the project whose host folder holds the skill.
    pub fn project_file(&self, path: &str) -> Option<String> {
        let files = &self.tree.place.outside.as_ref()?.files;
        files.text(self.project()?, path)
    }

    fn project_has(&self, path: &str) -> bool {
        match (&self.tree.place.outside, self.project()) {
            (Some(outside), Some(project)) => outside.files.has(&paths::resolve(project, path)),
            _ => false,
        }
    }

    fn project(&self) -> Option<&str> {
        let root = SkillsRoot::of(&self.tree.place).filter(|root| root.known_as.is_some())?;
        Some(root.project())
    }
}
