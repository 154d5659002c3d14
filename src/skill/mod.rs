//! The facts about one skill that rules read.

pub mod cases;
pub mod counterexamples;
pub mod development;
pub mod discovery;
pub mod extension;
mod host_commands;
mod interfaces;
pub mod invocations;
pub mod nesting;
pub mod pages;
pub mod plugin;
pub mod programs;
pub mod python;
pub mod references;
pub mod scripts;
pub mod summary;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::invocations::Invocation;
use self::pages::Page;
use self::references::{Reference, Scales};
use crate::base::paths;
use crate::command_line::model::Interface;
use crate::hosts::Host;
use crate::hosts::targets::{Basis, Targets};
use crate::infer::tool::Tool;
use crate::parse::header::Header;
use crate::parse::script::Script;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::semantic::python::PythonModules;
use crate::tree::SkillTree;
use crate::tree::exclusions::Exclusions;

pub struct Skill<'a> {
    pub tree: &'a SkillTree,
    pub program: Rc<Program<'a>>,
    pub python: PythonModules<'a>,
    /// `SKILL.md`, if it can be read as text.
    pub file: Option<SkillFile<'a>>,
    /// `SKILL.md` first, then every page that it leads to, nearest first.
    pub pages: Vec<Page<'a>>,
    pub targets: Targets,
    /// Empty unless the skill is a WebSkill.
    pub tools: Vec<Tool<'a>>,
    exclusions: OnceCell<Exclusions>,
    inner_skills: OnceCell<FxHashSet<&'a str>>,
    invocations: OnceCell<Vec<Invocation<'a>>>,
    /// By the path of the script.
    interfaces: RefCell<FxHashMap<&'a str, Option<Rc<Interface>>>>,
}

impl<'a> Skill<'a> {
    /// `named_targets` are the hosts that the user asked for. Without any, they are detected.
    pub fn read(modules: &'a Modules<'a>, named_targets: &[&'static Host]) -> Self {
        let tree = modules.tree;
        let file = SkillFile::read(tree);
        let pages = match &file {
            Some(file) => pages::reachable(tree, file),
            None => Vec::new(),
        };

        let mut skill = Self {
            tree,
            program: Rc::new(Program::new(modules)),
            python: PythonModules::new(tree),
            file,
            pages,
            targets: Targets::new(named_targets, &tree.place),
            tools: Vec::new(),
            exclusions: OnceCell::new(),
            inner_skills: OnceCell::new(),
            invocations: OnceCell::new(),
            interfaces: RefCell::default(),
        };

        if skill.targets.basis != Basis::Named {
            skill.detect_target();
        }
        if skill.is_webskill() {
            skill.analyze_tools();
        }
        skill
    }

    /// Recognises an OpenTiny skill or a WebSkill by its files.
    fn detect_target(&mut self) {
        if extension::is_extension(self.tree) {
            let reason = "it has meta.ts and prompt.md but no SKILL.md";
            self.targets.detected(Host::opentiny(), reason);
        } else if let Some(evidence) = scripts::webskill_evidence(self) {
            self.targets
                .detected(Host::webskill(), &evidence.to_string());
        }
    }

    /// Reads the scripts as tools, whatever the skill's targets are.
    pub fn analyze_tools(&mut self) {
        self.tools = scripts::tool_scripts(&self.program)
            .into_iter()
            .map(|script| Tool::analyze(&self.program, script))
            .collect();
    }

    pub fn is_webskill(&self) -> bool {
        self.targets.has(Host::webskill())
    }

    /// The `name` in the header, or else the name of the folder.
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

    pub fn scales<'s>(&'s self, page: &'s Page<'_>) -> Scales<'s> {
        Scales::new(self.tree, self.name(), page.path, page.text, &page.markdown)
    }

    /// The references of all pages.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.pages.iter().flat_map(|page| &page.references)
    }

    /// Whether `pack` would put the entry at `path` into a bundle, or it is in an archive already.
    pub fn publishes(&self, path: &str) -> bool {
        let Some(entry) = self.tree.entry(path) else {
            return false;
        };
        self.tree.place.is_archive || self.exclusions().reason(path, entry).is_none()
    }

    /// Whether the file at `path` is published, and belongs to no other skill inside this one.
    pub fn is_own(&self, path: &str) -> bool {
        let inner_skills = self
            .inner_skills
            .get_or_init(|| FxHashSet::from_iter(nesting::inner_skills(self.tree)));
        self.publishes(path) && !paths::prefixes(path).any(|folder| inner_skills.contains(folder))
    }

    /// The commands on its pages that start its scripts.
    pub fn invocations(&self) -> &[Invocation<'a>] {
        self.invocations.get_or_init(|| invocations::find(self))
    }

    /// The path and text of each Markdown file that `SKILL.md` does not lead to.
    fn unreached_pages(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let reached: FxHashSet<&str> = self.pages.iter().map(|page| page.path).collect();

        self.tree
            .files()
            .filter(move |(path, _)| paths::is_markdown(path) && !reached.contains(path))
            .filter_map(|(path, file)| Some((path, file.text()?)))
    }

    /// Whether the text sends a model to the entry at `path`, or to a file below it.
    pub fn leads_to(&self, path: &str) -> bool {
        if self.pages.iter().any(|page| page.path == path) {
            return true;
        }

        self.references()
            .filter(|reference| reference.origin.is_link() || reference.origin.is_run())
            .filter_map(Reference::found)
            .any(|found| found == path || paths::below(path, found).is_some())
    }

    /// The tools' scripts, and every script that they load.
    pub fn tool_modules(&self) -> Vec<&'a Script> {
        let tool_scripts = self.tools.iter().map(|tool| tool.script);
        self.modules().loaded_from(tool_scripts)
    }
}

/// A skill's `SKILL.md`.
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

/// The `name` in the header of `file`, or else the name of the skill's folder.
pub fn name_of<'s>(tree: &'s SkillTree, file: Option<&'s SkillFile<'_>>) -> &'s str {
    if let Some(file) = file
        && let Some(name) = file.header.text("name")
    {
        return name;
    }
    tree.place.folder.as_deref().unwrap_or(&tree.place.root)
}
