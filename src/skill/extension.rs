//! The layout of the OpenTiny AI Extension: `meta.ts`, `prompt.md`, `index.ts` and `tools.ts`.

use std::rc::Rc;

use crate::infer::constants::Constants;
use crate::infer::constants::value::Constant;
use crate::infer::site::Exact;
use crate::semantic::program::Program;
use crate::semantic::scope::Meaning;
use crate::tree::SkillTree;

pub const META: &str = "meta.ts";
pub const PROMPT: &str = "prompt.md";
pub const INDEX: &str = "index.ts";
pub const TOOLS: &str = "tools.ts";

pub fn is_extension(tree: &SkillTree) -> bool {
    tree.has(META) && tree.has(PROMPT) && tree.skill_file().is_none()
}

/// The value of the default export of the script at `path`, if the script parses and has one.
pub fn default_export<'a>(program: &Rc<Program<'a>>, path: &str) -> Option<Exact<Constant<'a>>> {
    let script = program.modules.get(path)?;
    let symbol = program.export(script, "default", Meaning::Runtime).ok()?;
    if symbol.is_empty() {
        return None;
    }

    Some(Constants::new(program.clone()).declared(&symbol))
}
