//! The files of an OpenTiny extension skill: `meta.ts`, `tools.ts` and `index.ts`.

mod index;
mod meta;
mod tools;

use super::Check;
use crate::base::text::Span;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::Host;
use crate::infer::constants::value::Constant;
use crate::skill::Skill;
use crate::skill::extension::{default_export, is_extension};

pub const CHECKS: &[Check] = &[
    meta::invalid_extension_meta,
    tools::invalid_extension_tools,
    index::invalid_extension_index,
];

fn is_checked_as_extension(skill: &Skill<'_>) -> bool {
    skill.targets.has(Host::opentiny()) && is_extension(skill.tree)
}

/// The value that the file at `path` default-exports, if it is known. A file with no default
/// export is reported under `rule`.
fn require_default_export<'a>(
    skill: &Skill<'a>,
    path: &str,
    rule: Rule,
    findings: &mut Vec<Finding>,
) -> Option<Constant<'a>> {
    if let Some(evaluated) = default_export(&skill.program, path) {
        // The extension compiles these files, so a computed value is no fault.
        return evaluated.ok();
    }

    if skill.modules().get(path)?.is_parsed {
        let message = format!("`{path}` has no default export.");
        findings.push(
            Finding::new(rule, path, Span::default(), message)
                .help("Write `export default` before its value."),
        );
    }
    None
}
