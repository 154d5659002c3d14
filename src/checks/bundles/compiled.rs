//! Files that the skill's text refers to, and that `pack --compile` takes out of `scripts/`.

use rustc_hash::FxHashSet;

use crate::bundle::tools::is_compiled_script;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::skill::Skill;

pub fn moved_sources(skill: &Skill<'_>, moved: &[String], findings: &mut Vec<Finding>) {
    let mut gone: FxHashSet<&str> = moved.iter().map(String::as_str).collect();
    for tool in &skill.tools {
        // Its compiled form takes its place.
        if is_compiled_script(&tool.script.path) {
            gone.remove(tool.script.path.as_str());
        }
    }

    for page in &skill.pages {
        for reference in &page.references {
            let Some(path) = reference.found().filter(|path| gone.contains(path)) else {
                continue;
            };

            let message = format!(
                "The text refers to {}, which a compiled bundle does not have in `scripts/`.",
                quoted(path)
            );
            let finding = Finding::new(Rule::ExcludedFile, page.path, reference.span, message)
                .help("Name the tool instead of its file, as in `<skill>__<script stem>`.");
            findings.push(finding.severity(Severity::Warning));
        }
    }
}
