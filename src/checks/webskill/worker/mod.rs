//! Whether a tool can run in a Worker: its globals, its imports, and the files that it reads.

mod globals;
mod lookups;
mod names;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::base::text::Span;
use crate::checks::references::targets::nearest_sibling;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::constants::Constants;
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::semantic::modules::{Form, Purpose, Resolution, runtime_imports};
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::reachability::Reached;
use crate::semantic::usage::{Context, FILE_READERS};
use crate::skill::Skill;

/// A file that a tool reads through its `context`.
pub struct ContextFile<'a> {
    /// Inside the skill.
    pub path: String,
    pub folder: &'static str,
    pub site: Site<'a>,
    context: &'a Context,
}

pub fn worker(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let scripts = skill.tool_modules();
    let tools: Vec<&Script> = skill.tools.iter().map(|tool| tool.script).collect();
    let reached = Reached::of(&skill.program, &tools, &scripts);
    let provided = ProvidedGlobals::of(&scripts);

    out.extend(lookups::dead_ends(skill, &scripts, &reached, &provided));
    for &script in &scripts {
        out.extend(names::undefined(skill, script, &reached, &provided));
        out.extend(globals::unavailable(script, &reached, &provided));
        out.extend(unavailable_imports(skill, script, &reached));

        let proposal = script.usage().proposals.first().map(|&(span, name)| {
            Finding::new(
                Rule::SyntaxError,
                &script.path,
                span,
                format!("Browsers do not run {name}, and removing types leaves them in place."),
            )
        });
        out.extend(
            proposal.map(|finding| finding.help("Write a plain function call or field instead.")),
        );
    }
    for file in context_files(skill).iter().filter(|file| {
        reached.runs(file.site.script, file.context) && skill.tree.file(&file.path).is_none()
    }) {
        if paths::below(crate::tree::exclusions::USER_DATA, &file.path).is_some() {
            continue;
        }
        let doubled = paths::below(file.folder, &file.path)
            .filter(|path| paths::below(file.folder, path).is_some() && skill.tree.has(path))
            .map(str::to_owned);
        let near = doubled
            .or_else(|| nearest_sibling(skill.tree, &file.path))
            .map(|near| paths::relative(file.folder, &near));
        let finding = file.site.finding(
            Rule::MissingContextFile,
            format!(
                "This reads {}, which the skill does not have.",
                quoted(&file.path)
            ),
        );
        let finding = finding
            .help(format!(
                "Add the file. The path is relative to `{}/`.",
                file.folder
            ))
            .suggest(near.as_deref());
        out.push(if file.context.is_caught {
            finding.severity(Severity::Warning)
        } else {
            finding
        });
    }
}

/// The calls of `readReference` and `readAsset` whose path is a constant.
pub fn context_files<'a>(skill: &Skill<'a>) -> Vec<ContextFile<'a>> {
    let mut constants = Constants::new(skill.program.clone());
    let calls = skill
        .tool_modules()
        .into_iter()
        .flat_map(|script| script.usage().calls.iter().map(move |call| (script, call)));
    let read = |(script, call): (&'a Script, &'a crate::semantic::usage::Call)| {
        // A function of the skill's own may have such a name too.
        let argument = call
            .file
            .as_deref()
            .filter(|_| !script.is_top_level(call.callee.root.ctxt))?;
        let (_, folder) = FILE_READERS.into_iter().find(|(reader, _)| {
            call.callee.last_key().unwrap_or(&call.callee.root.sym) == *reader
        })?;
        let name = constants
            .evaluate(argument, skill.program.module_scope(script))
            .ok()?;
        Some(ContextFile {
            path: paths::join(folder, name.as_str()?),
            folder,
            site: Site::of(script, argument),
            context: &call.context,
        })
    };
    calls.filter_map(read).collect()
}

fn unavailable_imports(skill: &Skill<'_>, script: &Script, reached: &Reached<'_>) -> Vec<Finding> {
    let calls: FxHashSet<Span> = script.usage().loads.iter().map(|load| load.span).collect();
    let fault = |import: crate::semantic::modules::Import| {
        let specifier = &*import.specifier;
        let is_call_of_require = import.form == Form::Require && calls.contains(&import.span);
        let problem = match skill
            .modules()
            .resolve(&script.path, specifier, Purpose::Running)
        {
            _ if is_call_of_require
                || import.context.is_caught
                || !reached.runs(script, &import.context) =>
            {
                return None;
            }
            _ if import.form == Form::Require => "uses `require`, which a Worker does not have",
            Resolution::Missing => return None,
            Resolution::File(path)
                if skill.modules().get(path).is_some()
                    && !specifier.contains('?')
                    && !path.ends_with('x') =>
            {
                return None;
            }
            Resolution::File(_) => {
                "is no JavaScript, TypeScript or JSON module; read other files with `context.readAsset`"
            }
            Resolution::Outside => "lies outside the skill",
            Resolution::Foreign if specifier.starts_with("data:") => return None,
            Resolution::Foreign if specifier.contains("://") => {
                "needs the network, which is denied by default"
            }
            Resolution::Foreign => {
                "is a package or a built-in module, which a browser cannot resolve"
            }
        };
        let finding = Finding::new(
            Rule::UnavailableImport,
            &script.path,
            import.span,
            format!("The import {} {problem}.", quoted(specifier)),
        );
        Some(finding.help("Copy the code into the skill, and import it by a relative path."))
    };
    runtime_imports(script)
        .into_iter()
        .filter_map(fault)
        .collect()
}
