//! The facts about one skill that rules read.

pub mod discovery;
pub mod extension;
mod intent;
mod mentions;
pub mod nesting;
pub mod pages;
pub mod references;
pub mod scripts;

use std::cell::OnceCell;
use std::rc::Rc;

use self::pages::Page;
use crate::hosts::Host;
use crate::hosts::targets::{Basis, Targets};
use crate::infer::tool::Tool;
use crate::parse::header::Header;
use crate::parse::script::Script;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::tree::SkillTree;
use crate::tree::exclusions::Exclusions;

pub struct Skill<'a> {
    pub tree: &'a SkillTree,
    pub program: Rc<Program<'a>>,
    /// `SKILL.md`, if it can be read as text.
    pub file: Option<SkillFile<'a>>,
    /// `SKILL.md` first, then every page that it leads to, nearest first.
    pub pages: Vec<Page<'a>>,
    pub targets: Targets,
    /// Empty unless it is a WebSkill.
    pub tools: Vec<Tool<'a>>,
    exclusions: OnceCell<Exclusions>,
}

pub struct SkillFile<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub header: Header,
}

impl<'a> SkillFile<'a> {
    pub fn read(tree: &'a SkillTree) -> Option<Self> {
        let path = tree.skill_file()?;
        let text = tree.text(path)?;
        Some(Self {
            path,
            text,
            header: Header::parse(text),
        })
    }
}

impl<'a> Skill<'a> {
    pub fn read(modules: &'a Modules<'a>, named_targets: &[&'static Host]) -> Self {
        let tree = modules.tree;
        let file = SkillFile::read(tree);
        let program = Rc::new(Program::new(modules));
        let pages = file
            .as_ref()
            .map(|file| pages::reachable(tree, file))
            .unwrap_or_default();
        let mut targets = Targets::new(named_targets, &tree.place);
        if extension::is_extension(tree) {
            if targets.basis != Basis::Named {
                targets.detected(
                    Host::opentiny(),
                    "it has meta.ts and prompt.md but no SKILL.md",
                );
            }
        } else if targets.basis != Basis::Named
            && let Some(reason) = scripts::webskill_evidence(&program, &pages)
        {
            targets.detected(Host::webskill(), &reason);
        }
        let mut skill = Self {
            tree,
            program,
            file,
            pages,
            targets,
            tools: Vec::new(),
            exclusions: OnceCell::new(),
        };
        if skill.targets.has(Host::webskill()) {
            skill.analyze_tools();
        }
        skill
    }

    /// Reads its scripts as tools, whatever its targets.
    pub fn analyze_tools(&mut self) {
        self.tools = scripts::tool_scripts(&self.program)
            .into_iter()
            .map(|script| Tool::analyze(&self.program, script))
            .collect();
    }

    /// The `name` of its header, or else that of its folder.
    pub fn name(&self) -> &str {
        name_of(self.tree, self.file.as_ref())
    }

    pub fn header(&self) -> Option<&Header> {
        self.file.as_ref().map(|file| &file.header)
    }

    pub fn modules(&self) -> &'a Modules<'a> {
        self.program.modules
    }

    pub fn exclusions(&self) -> &Exclusions {
        self.exclusions.get_or_init(|| Exclusions::new(self.tree))
    }

    /// Whether `pack` would put the entry at `path` into a bundle, or it is in an archive already.
    pub fn publishes(&self, path: &str) -> bool {
        self.tree.entry(path).is_some_and(|entry| {
            self.tree.place.is_archive || self.exclusions().reason(path, entry).is_none()
        })
    }

    /// Whether the text sends a model to the entry at `path`, or into it.
    pub fn leads_to(&self, path: &str) -> bool {
        let used = self
            .pages
            .iter()
            .flat_map(|page| &page.references)
            .filter(|reference| reference.origin.is_link() || reference.origin.is_run());
        self.pages.iter().any(|page| page.path == path)
            || used
                .filter_map(|reference| reference.found())
                .any(|found| found == path || crate::base::paths::below(path, found).is_some())
    }

    /// The tools' scripts, and all that they load.
    pub fn tool_modules(&self) -> Vec<&'a Script> {
        self.modules()
            .loaded_from(self.tools.iter().map(|tool| tool.script))
    }
}

pub fn name_of<'s>(tree: &'s SkillTree, file: Option<&'s SkillFile<'_>>) -> &'s str {
    file.and_then(|file| file.header.text("name"))
        .or(tree.place.folder.as_deref())
        .unwrap_or(&tree.place.root)
}
