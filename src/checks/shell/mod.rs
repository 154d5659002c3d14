//! Whether shell scripts can run.

mod needs_newer_bash;

use rustc_hash::FxHashSet;

use super::Check;
use super::scripts::{line_ends_fix, syntax_error_in_program};
use crate::base::text::{Span, line_at};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::parse::SyntaxError;
use crate::parse::shell::{Dialect, ShellFailure, ShellScript};
use crate::skill::Skill;
use crate::skill::programs::Standing;

pub const CHECKS: &[Check] = &[shell_scripts];

/// One pass over the shell scripts that someone would start.
fn shell_scripts(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let started: FxHashSet<&str> = skill
        .invocations()
        .iter()
        .map(|command| command.script)
        .collect();
    let mut parsed = Vec::new();

    for (path, file) in skill.tree.files() {
        let text = file.text().unwrap_or_default();
        let Some(dialect) = Dialect::of(path, text) else {
            continue;
        };
        let is_started = started.contains(path);
        let Some(standing) = is_started
            .then_some(Standing::Certain)
            .or_else(|| skill.standing_by_place(path))
        else {
            continue;
        };

        // The carriage returns are the cause of whatever the parser would say.
        if let Some(line) = first_command_with_crlf(text) {
            findings.extend(crlf_shell_script(path, text, line, is_started));
        } else if dialect == Dialect::Bash {
            match ShellScript::parse(text) {
                Ok(script) => parsed.push((path, script)),
                Err(ShellFailure::Refused(error))
                    if !is_started && is_at_stand_in(text, &error) => {}
                Err(failure) => findings.extend(syntax_error(path, text, &failure, standing)),
            }
        }
    }

    needs_newer_bash::needs_newer_bash(skill, &parsed, findings);
    super::data::loaded_by_shell(skill, &parsed, findings);
}

fn syntax_error(
    path: &str,
    text: &str,
    failure: &ShellFailure,
    standing: Standing,
) -> Option<Finding> {
    match failure {
        ShellFailure::Refused(error) => syntax_error_in_program(path, text, error, standing),
        ShellFailure::UnendedHereDocument(span) => {
            let message = "A here-document never ends, so the shell takes the rest of the script for its text.";
            let finding =
                Finding::new(Rule::SyntaxError, path, *span, message).severity(Severity::Warning);
            Some(finding.help(
                "Its closing word must stand alone on a line, with no spaces before or after it.",
            ))
        }
        ShellFailure::Undecided => None,
    }
}

/// A file of commands to copy from has such words as `<server-name>`.
fn is_at_stand_in(text: &str, error: &SyntaxError) -> bool {
    let mut words = line_at(text, error.span.start).split([' ', '=', '/']);
    !error.past_limit
        && words.any(|word| word.len() > 2 && word.starts_with('<') && word.ends_with('>'))
}

fn first_command_with_crlf(text: &str) -> Option<Span> {
    if !text.contains('\r') {
        return None;
    }

    // In a script that is otherwise saved with LF, a carriage return is likely meant.
    let mut lines = text
        .split_inclusive('\n')
        .filter(|line| !line.trim_start().starts_with('#'));
    let first = lines.next()?.strip_suffix("\r\n")?;
    Some(Span::of_slice(text, first))
}

/// A script with a `#!` line is left to the rule `crlf-shebang`.
fn crlf_shell_script(path: &str, text: &str, line: Span, is_started: bool) -> Option<Finding> {
    if text.starts_with("#!") && text.split_inclusive('\n').next()?.ends_with("\r\n") {
        return None;
    }

    let message = "The lines end in CRLF, and the shell takes each carriage return for a part of the command.";
    let help =
        "Save the script with LF line ends, and keep them with `eol=lf` in `.gitattributes`.";
    let finding = Finding::new(Rule::CrlfShellScript, path, line, message)
        .help(help)
        .fix(line_ends_fix(text, true));

    Some(if is_started {
        finding.severity(Severity::Error)
    } else {
        finding
    })
}
