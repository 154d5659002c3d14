//! Scripts that a command starts without an interpreter, as in `./scripts/sum.sh`.

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::base::text::{BOM, Span, line_near, word_offsets};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::skill::Skill;
use crate::skill::invocations::{Invocation, Runner};
use crate::skill::references::Origin;
use crate::tree::File;

/// The first command that starts a script directly.
pub struct Launch<'s> {
    /// The path of the script.
    pub path: &'s str,
    file: &'s File,
    /// The path of the page that has the command.
    page: &'s str,
    /// The script as the command names it.
    written: &'s str,
    span: Span,
}

pub fn script_not_executable(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for launch in launches(skill) {
        if is_python_without_shebang(&launch) {
            findings.push(missing_shebang(&launch));
        } else if launch.file.executable == Some(false) && !makes_executable(skill, launch.path) {
            findings.push(missing_executable_bit(&launch));
        }
    }
}

/// One launch for each script that is started directly.
pub fn launches<'s>(skill: &'s Skill<'_>) -> Vec<Launch<'s>> {
    let mut launches = Vec::new();
    let mut seen = FxHashSet::default();

    for page in &skill.pages {
        for reference in &page.references {
            if reference.origin == Origin::Executable
                && let Some(path) = reference.found()
                && let Some(file) = skill.tree.file(path)
                && is_script(path, file)
                && seen.insert(path)
            {
                launches.push(Launch {
                    path,
                    file,
                    page: page.path,
                    written: &reference.written,
                    span: reference.span,
                });
            }
        }
    }

    for command in runs_in_sentences(skill) {
        if let Some(file) = skill.tree.file(command.script)
            && seen.insert(command.script)
        {
            launches.push(Launch {
                path: command.script,
                file,
                page: command.page,
                written: command.script,
                span: command.script_span,
            });
        }
    }
    launches
}

/// Code spans such as `scripts/sum.sh 1 2`.
///
/// Prose often leaves the interpreter out. That is so if the script has no `#!` line, or if another
/// command names one.
fn runs_in_sentences<'s, 'a>(skill: &'s Skill<'a>) -> impl Iterator<Item = &'s Invocation<'a>> {
    let commands = skill.invocations().iter();
    let interpreted: FxHashSet<&str> = commands
        .clone()
        .filter(|command| command.runner != Runner::Itself)
        .map(|command| command.script)
        .collect();

    commands.filter(move |command| {
        let written =
            &skill.tree.text(command.page).unwrap_or_default()[command.script_span.range()];
        let can_run_alone = paths::extension(command.script) == "sh"
            || skill.tree.text(command.script).is_some_and(has_shebang);

        command.is_in_sentence
            && written.contains('/')
            && can_run_alone
            && !interpreted.contains(command.script)
    })
}

fn is_script(path: &str, file: &File) -> bool {
    matches!(paths::extension(path), "sh" | "py") || file.text().is_some_and(has_shebang)
}

/// A byte order mark before it is left to the rule `byte-order-mark`.
fn has_shebang(text: &str) -> bool {
    text.trim_start_matches(BOM).starts_with("#!")
}

fn is_python_without_shebang(launch: &Launch<'_>) -> bool {
    paths::extension(launch.path) == "py"
        && launch.file.text().is_some_and(|text| !has_shebang(text))
}

/// Whether a page tells the model to set the mode of the script at `path`, or that of several files.
fn makes_executable(skill: &Skill<'_>, path: &str) -> bool {
    let name = paths::file_name(path);

    for page in &skill.pages {
        for offset in word_offsets(page.text, "chmod") {
            let line = line_near(page.text, offset);
            let names_no_file = !line.contains(['/', '~']);
            let covers_several = line.contains(['*', '$', '{', '<']) || line.contains(" -R ");
            if line.contains(name) || names_no_file || covers_several {
                return true;
            }
        }
    }
    false
}

fn missing_shebang(launch: &Launch<'_>) -> Finding {
    report(
        launch,
        "it has no `#!` line, so the shell reads it as its own",
    )
    .help("Start it with `#!/usr/bin/env python3`, or name its interpreter in the command.")
}

fn missing_executable_bit(launch: &Launch<'_>) -> Finding {
    let help = format!(
        "Run `chmod +x` on {} and commit the mode, or name its interpreter in the command.",
        quoted(launch.path)
    );
    report(launch, "it is not executable").help(help)
}

fn report(launch: &Launch<'_>, obstacle: &str) -> Finding {
    let message = format!(
        "{} is run directly, but {obstacle}.",
        quoted(launch.written)
    );

    Finding::new(Rule::ScriptNotExecutable, launch.page, launch.span, message)
}
