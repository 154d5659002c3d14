//! The files that tools read through their `context`, and whether the skill has them.

use super::Worker;
use crate::base::paths;
use crate::checks::references::nearest_sibling;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::Constants;
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::semantic::usage::{Call, Context, FILE_READERS};
use crate::skill::Skill;
use crate::tree::SkillTree;
use crate::tree::exclusions::USER_DATA;

/// A file that a tool reads with a call such as `context.readAsset('rates.csv')`.
pub struct ContextFile<'a> {
    /// The path from the skill's folder.
    pub path: String,
    /// The folder that the call reads from.
    pub folder: &'static str,
    /// The argument of the call.
    pub site: Site<'a>,
    /// When the call runs.
    context: &'a Context,
}

pub(super) fn missing_context_file(worker: &Worker<'_, '_>, findings: &mut Vec<Finding>) {
    let tree = worker.skill.tree;

    for file in context_files(worker.skill) {
        let is_from_earlier_run = paths::below(USER_DATA, &file.path).is_some();
        if is_from_earlier_run || tree.file(&file.path).is_some() {
            continue;
        }

        if worker.reached.runs(file.site.script, file.context) {
            findings.push(report(tree, &file));
        }
    }
}

fn report(tree: &SkillTree, file: &ContextFile<'_>) -> Finding {
    let message = format!(
        "This reads {}, which the skill does not have.",
        quoted(&file.path)
    );
    let help = format!("Add the file. The path is relative to `{}/`.", file.folder);
    let suggestion = nearest_file(tree, file).map(|path| paths::relative(file.folder, &path));

    let finding = file
        .site
        .finding(Rule::MissingContextFile, message)
        .help(help)
        .suggest(suggestion.as_deref());

    if file.context.is_caught {
        finding.severity(Severity::Warning)
    } else {
        finding
    }
}

fn nearest_file(tree: &SkillTree, file: &ContextFile<'_>) -> Option<String> {
    // `readAsset('assets/rates.csv')` repeats the folder.
    if let Some(argument) = paths::below(file.folder, &file.path)
        && paths::below(file.folder, argument).is_some()
        && tree.has(argument)
    {
        return Some(argument.to_owned());
    }
    nearest_sibling(tree, &file.path)
}

/// The files that tools read through their `context` by a constant path.
pub fn context_files<'a>(skill: &Skill<'a>) -> Vec<ContextFile<'a>> {
    let mut constants = Constants::new(skill.program.clone());
    let mut files = Vec::new();

    for script in skill.tool_modules() {
        for call in &script.usage().calls {
            if let Some(file) = file_read_by(call, script, &mut constants) {
                files.push(file);
            }
        }
    }
    files
}

fn file_read_by<'a>(
    call: &'a Call,
    script: &'a Script,
    constants: &mut Constants<'a>,
) -> Option<ContextFile<'a>> {
    let argument = call.file.as_deref()?;

    // The script may have a `readAsset` of its own.
    if script.is_top_level(call.callee.root.ctxt) {
        return None;
    }
    let function = call.callee.last_key().unwrap_or(&call.callee.root.sym);
    let (_, folder) = FILE_READERS
        .into_iter()
        .find(|&(reader, _)| reader == function)?;

    let scope = constants.program.module_scope(script);
    let path = constants.evaluate(argument, scope).ok()?;

    Some(ContextFile {
        path: paths::join(folder, path.as_str()?),
        folder,
        site: Site::of(script, argument),
        context: &call.context,
    })
}
