//! From an OpenTiny extension skill to an Agent Skill.

mod definition;
mod header;
mod imports;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::definition::Definition;
use self::header::Header;
use crate::bundle::contents::Contents;
use crate::checks::bundles::before_packing;
use crate::checks::{syntax_errors, unreadable_entries};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::parse::script::Script;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::skill::extension::{INDEX, META, PROMPT, TOOLS};
use crate::tree::exclusions::Reason;
use crate::tree::{File, SKILL_FILE};

/// The scripts that define an extension skill. The new `SKILL.md` takes their place.
const DEFINING_SCRIPTS: [&str; 3] = [INDEX, META, TOOLS];

/// The new skill.
pub struct Converted {
    pub name: String,
    pub files: BTreeMap<String, File>,
}

/// The new skill, unless an error stops it, and findings for what could not be carried over.
///
/// Every file must have been read.
pub fn convert(skill: &Skill<'_>) -> (Option<Converted>, Vec<Finding>) {
    let contents = Contents::for_development(skill);

    let mut findings = before_packing(skill, &contents);
    findings.extend(uncopied_files(&contents.left_out));
    unreadable_entries(skill, &mut findings);
    for script in defining_scripts(skill.modules()) {
        findings.extend(syntax_errors(script));
    }

    let scripts = imports::as_modules(skill, &contents.files);
    let modules = Modules::new(&scripts);
    let program = Rc::new(Program::new(&modules));
    let converted = match Definition::read(&program, skill.tree) {
        Ok(definition) => assemble(definition, contents.files, &mut findings),
        Err(cause) => {
            findings.push(*cause);
            None
        }
    };

    for finding in &mut findings {
        imports::point_at_source(finding, skill.tree);
    }
    if findings.iter().any(Finding::is_error) {
        return (None, findings);
    }
    (converted, findings)
}

fn defining_scripts<'a>(modules: &'a Modules<'a>) -> Vec<&'a Script> {
    DEFINING_SCRIPTS
        .into_iter()
        .filter_map(|path| modules.get(path))
        .collect()
}

/// Ignored and secret files stay behind, since the new skill may lie where nothing ignores them.
fn uncopied_files(left_out: &BTreeMap<String, Reason>) -> Vec<Finding> {
    let mut warnings = Vec::new();

    for (path, reason) in left_out {
        // Nobody misses `.DS_Store` or `node_modules`.
        if matches!(reason, Reason::Litter | Reason::Dependencies) {
            continue;
        }

        let message = format!("This is not copied ({reason}).");
        let warning = Finding::new(Rule::ExcludedFile, path, None, message)
            .help("If the new skill needs it, copy it by hand.")
            .severity(Severity::Warning);
        warnings.push(warning);
    }
    warnings
}

/// Replaces the files that define the extension skill with a `SKILL.md`.
fn assemble(
    definition: Definition<'_>,
    mut files: BTreeMap<String, File>,
    findings: &mut Vec<Finding>,
) -> Option<Converted> {
    findings.extend(definition.left_out);
    let Header { name, yaml } = Header::new(&definition.meta, definition.tools, findings)?;
    let prompt = definition.prompt;

    for path in DEFINING_SCRIPTS {
        files.remove(path);
    }
    // If `index.ts` has chosen another prompt, `prompt.md` is copied like any other file.
    if let Some(text) = files.get(PROMPT).and_then(File::utf8)
        && prompt.contains(text.trim())
    {
        files.remove(PROMPT);
    }

    let text = format!("---\n{yaml}---\n{prompt}");
    files.insert(
        SKILL_FILE.to_owned(),
        File::new(text.into_bytes(), Some(false)),
    );
    Some(Converted { name, files })
}
