//! Files that the skill needs and that would be left out of its bundle.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::startup_files;
use crate::base::paths;
use crate::base::text::Span;
use crate::bundle::contents::Contents;
use crate::checks::context_files;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::infer::tool::Tool;
use crate::parse::script::span_of;
use crate::parse::script::syntax::string_of;
use crate::semantic::modules::{
    Modules, Resolution, ResolutionMode, runtime_imports, static_specifiers,
};
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::skill::references::Origin;
use crate::skill::scripts::is_test;
use crate::tree::exclusions::{Exclusions, Reason};

/// A place in the skill that needs a file.
struct Need<'a> {
    source: &'a str,
    span: Option<Span>,
    needed: String,
    severity: Severity,
}

pub fn excluded_file(skill: &Skill<'_>, contents: &Contents, findings: &mut Vec<Finding>) {
    if contents.left_out.is_empty() {
        return;
    }

    let mut needs = Vec::new();
    if let Some(path) = skill.tree.skill_file() {
        needs.push(Need {
            source: path,
            span: None,
            needed: path.to_owned(),
            severity: Severity::Error,
        });
    }
    add_needs_of_pages(skill, contents, &mut needs);
    add_needs_of_tools(skill, contents, &mut needs);
    add_needs_of_python_and_shell(skill, contents, &mut needs);
    add_needs_of_imports(skill, contents, &mut needs);
    add_needs_of_schemas(skill, contents, &mut needs);

    for Need {
        source,
        span,
        needed,
        severity,
    } in needs
    {
        let Some(reason) = contents.reason(&needed) else {
            continue;
        };
        let message = format!(
            "The skill needs {}, which is left out of the bundle ({reason}).",
            quoted(&needed)
        );
        let finding = Finding::new(Rule::ExcludedFile, source, span, message);
        findings.push(finding.severity(severity).help(advice(&needed, reason)));
    }
}

fn add_needs_of_pages<'a>(skill: &'a Skill<'_>, contents: &Contents, needs: &mut Vec<Need<'a>>) {
    for page in &skill.pages {
        if !contents.files.contains_key(page.path) {
            continue;
        }

        for reference in &page.references {
            if let Some(path) = reference.found()
                && let Some(reason) = contents.reason(path)
                && let Some(severity) =
                    severity_of_reference(skill, &reference.origin, path, reason)
            {
                needs.push(Need {
                    source: page.path,
                    span: Some(reference.span),
                    needed: path.to_owned(),
                    severity,
                });
            }
        }
    }
}

/// How sure it is that a page needs the file at `path`, which is left out for `reason`.
fn severity_of_reference(
    skill: &Skill<'_>,
    origin: &Origin,
    path: &str,
    reason: &Reason,
) -> Option<Severity> {
    if origin.is_link() {
        return Some(Severity::Error);
    }
    // The user makes these after installing, as the author did.
    if *reason == Reason::Dependencies || is_users_own(path) {
        return None;
    }
    if origin.is_run() {
        return Some(Severity::Error);
    }

    // What remains is a path in a sentence. If that names a folder, it is where output goes.
    if *origin != Origin::Mention || skill.tree.file(path).is_none() {
        return None;
    }

    let is_authors_choice = matches!(reason, Reason::Ignored { .. } | Reason::PrivateKey);
    let is_in_standard_folder = matches!(
        paths::steps(path).next(),
        Some("references" | "scripts" | "assets")
    );
    if is_authors_choice && (paths::is_markdown(path) || is_in_standard_folder) {
        return Some(Severity::Error);
    }
    // A bare name such as `config.json` may as well mean the user's own file.
    if (is_authors_choice || reason.is_secret()) && path.contains('/') {
        return Some(Severity::Warning);
    }
    None
}

/// `context.readReference("a.md")` and the like.
fn add_needs_of_tools<'a>(skill: &'a Skill<'_>, contents: &Contents, needs: &mut Vec<Need<'a>>) {
    for file in context_files(skill) {
        if contents.reason(&file.path) != Some(&Reason::UserData) {
            needs.push(Need {
                source: &file.site.script.path,
                span: Some(file.site.span),
                needed: file.path,
                severity: Severity::Error,
            });
        }
    }
}

fn add_needs_of_python_and_shell<'a>(
    skill: &Skill<'_>,
    contents: &'a Contents,
    needs: &mut Vec<Need<'a>>,
) {
    let is_ignored_file = |path: &String| {
        let is_ignored = matches!(contents.reason(path), Some(Reason::Ignored { .. }));
        is_ignored && skill.tree.file(path).is_some() && !is_users_own(path)
    };

    for script in contents.files.keys() {
        if is_test(script) {
            continue;
        }

        for load in startup_files::find(skill, script) {
            if let Some(needed) = load.candidates.into_iter().find(is_ignored_file) {
                needs.push(Need {
                    source: script,
                    span: Some(load.span),
                    needed,
                    severity: Severity::Error,
                });
            }
        }
    }
}

fn add_needs_of_imports<'a>(skill: &'a Skill<'_>, contents: &Contents, needs: &mut Vec<Need<'a>>) {
    let modules = skill.modules();

    let is_packed_script = |path: &&str| {
        path.starts_with("scripts/") && !is_test(path) && contents.files.contains_key(*path)
    };
    let entries = modules.paths().filter(is_packed_script);

    let tool_modules = skill.tool_modules();
    let linked: FxHashSet<&str> = tool_modules
        .iter()
        .map(|script| script.path.as_str())
        .collect();

    for script in modules.loaded_from(entries.filter_map(|path| modules.get(path))) {
        if contents.reason(&script.path).is_some() {
            continue;
        }

        for import in runtime_imports(script) {
            // Linking would copy the file into the tool's module, whatever guards the import.
            let is_linked = linked.contains(script.path.as_str());

            if (is_linked || !import.context.is_caught)
                && let Resolution::File(needed) =
                    modules.resolve(&script.path, &import.specifier, ResolutionMode::Runtime)
            {
                let severity = if import.context.is_guarded && !is_linked {
                    Severity::Warning
                } else {
                    Severity::Error
                };
                needs.push(Need {
                    source: &script.path,
                    span: Some(import.span),
                    needed: needed.to_owned(),
                    severity,
                });
            }
        }
    }
}

/// The files that only give types, and that a tool's schema is made from.
fn add_needs_of_schemas<'a>(skill: &'a Skill<'_>, contents: &Contents, needs: &mut Vec<Need<'a>>) {
    let modules = skill.modules();
    if !modules.paths().any(|path| contents.reason(path).is_some()) {
        return;
    }

    let read = files_read_by_inference(skill, contents);
    for path in &read {
        let Some(script) = modules
            .get(path)
            .filter(|_| contents.reason(path).is_none())
        else {
            continue;
        };

        for source in static_specifiers(script) {
            if let Resolution::File(needed) =
                modules.resolve(path, &string_of(source), ResolutionMode::Types)
                && read.contains(needed)
            {
                needs.push(Need {
                    source: &script.path,
                    span: Some(span_of(source)),
                    needed: needed.to_owned(),
                    severity: Severity::Error,
                });
            }
        }
    }
}

/// Infers again, since other checks have opened more of the skill's scripts.
fn files_read_by_inference(skill: &Skill<'_>, contents: &Contents) -> BTreeSet<String> {
    let modules = Modules::new(skill.tree);
    let program = Rc::new(Program::new(&modules));

    for tool in &skill.tools {
        if contents.files.contains_key(&tool.script.path)
            && let Some(script) = modules.get(&tool.script.path)
        {
            Tool::analyze(&program, script);
        }
    }
    modules.opened()
}

fn advice(path: &str, reason: &Reason) -> &'static str {
    // Git usually ignores `.env` too, but a `!` line would not bring it back.
    let built_in = Exclusions::built_in_reason(path);
    let reason = built_in.as_ref().unwrap_or(reason);

    if reason.is_secret() {
        return "Secrets never go in. Refer to a sample such as `.env.example`, or tell the user to make the file.";
    }
    if matches!(reason, Reason::Ignored { .. } | Reason::Litter) {
        return "Stop referring to it, or bring it back with a `!` line in `.skillignore`.";
    }
    "Stop referring to it, or move it to another folder of the skill."
}

/// Settings such as `.env`, and an environment such as `venv/bin/activate`.
fn is_users_own(path: &str) -> bool {
    paths::file_name(path).starts_with('.')
        || paths::extension(path) == "env"
        || path.ends_with("bin/activate")
        || paths::steps(path).any(|step| matches!(step, "venv" | ".venv" | "node_modules"))
}
