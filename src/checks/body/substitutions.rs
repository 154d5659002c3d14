//! Text in the body that a host rewrites or runs.

use crate::base::text::Span;
use crate::checks::references::spelling;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, Severity, quoted};
use crate::hosts::targets::Basis;
use crate::hosts::{HOSTS, Host, Outcome, Situation};
use crate::skill::{Skill, SkillFile};

/// In prose, `` !`command` `` is a feature. In a code block it looks like an example, but runs all the same.
pub fn inline_commands(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some((page, header)) = skill.pages.first().zip(skill.header()) else {
        return;
    };
    let granted = header
        .get("allowed-tools")
        .map(|tools| &page.text[tools.span.range()])
        .unwrap_or_default();
    let blocks = page
        .markdown
        .blocks
        .iter()
        .filter(|block| block.language != "!")
        .map(|block| block.content);
    for code in blocks.chain(page.markdown.code_spans.iter().copied()) {
        for at in memchr::memmem::find_iter(page.text[code.range()].as_bytes(), "!`")
            .map(|at| code.start + at)
        {
            let command = page.text[at + 2..]
                .split(['`', '\n'])
                .next()
                .filter(|command| {
                    !command.trim().is_empty()
                        && page.text[at + 2 + command.len()..].starts_with('`')
                });
            let Some(command) = command.filter(|_| page.text[..at].ends_with(char::is_whitespace))
            else {
                continue;
            };
            if !granted.contains(&format!(
                "Bash({}",
                command.split(' ').next().unwrap_or_default()
            )) {
                let finding = Finding::new(
                    Rule::InlineCommand,
                    page.path,
                    Span::at(at, command.len() + 3),
                    format!(
                        "{} is an inline command, even inside code.",
                        quoted(command)
                    ),
                );
                out.push(
                    finding
                        .help("If it is only an example, move it to a page under `references/`, where nothing is run.")
                        .verdict(skill.targets.on(Situation::InlineCommand)),
                );
            }
        }
    }
}

pub fn argument_placeholders(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    if header
        .get("argument-hint")
        .or_else(|| header.get("arguments"))
        .is_some()
        || text.contains("$ARGUMENTS")
    {
        return;
    }
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let classify = |at: usize| {
        let after = text[at + 1..]
            .strip_prefix(|digit: char| digit.is_ascii_digit())
            .filter(|after| {
                !after.starts_with(|digit: char| digit.is_ascii_digit())
                    && !text[..at].ends_with('\\')
            })?;
        let goes_on = after.starts_with(is_word)
            || after
                .strip_prefix(['.', ','])
                .is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()));
        Some((
            at,
            if goes_on || text[..at].ends_with(is_word) {
                Situation::PriceAsArgument
            } else {
                Situation::ArgumentPlaceholder
            },
        ))
    };
    let found: Vec<(usize, Situation)> = memchr::memchr_iter(b'$', text.as_bytes())
        .filter(|&at| at >= header.body)
        .filter_map(classify)
        .collect();
    let matters = |situation: Situation| {
        Some(skill.targets.on(situation)).filter(|verdict| verdict.severity.is_some())
    };
    let first = [Situation::ArgumentPlaceholder, Situation::PriceAsArgument]
        .into_iter()
        .find_map(|situation| {
            Some((
                found.iter().find(|(_, other)| *other == situation)?.0,
                matters(situation)?,
            ))
        });
    if let Some((at, verdict)) = first {
        let message = format!(
            "{} stands for an argument when the skill is invoked with one, though nothing else shows that it takes any.",
            quoted(&text[at..at + 2])
        );
        let help = "For a literal dollar sign write `\\$`, or move the text into a script or a reference page. For an argument, add `argument-hint`.";
        out.push(
            Finding::new(Rule::ArgumentPlaceholder, path, Span::at(at, 2), message)
                .help(help)
                .verdict(verdict),
        );
    }
}

pub fn path_variables(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    let body = &text[header.body..];
    let first = |variable: &str| {
        memchr::memmem::find(body.as_bytes(), variable.as_bytes())
            .map(|at| Span::at(header.body + at, variable.len()))
    };
    let mut report = |span: Span,
                      problem: &str,
                      help: &str,
                      concerns: &dyn Fn(&Host) -> bool,
                      fix: Option<Fix>,
                      most: Severity| {
        let verdict = skill.targets.judge(|host| {
            (host.local && host.spec_breach.is_none() && skill.targets.has(host) && concerns(host))
                .then_some(Outcome::Misread)
        });
        out.push(
            Finding::new(
                Rule::UnexpandedVariable,
                path,
                span,
                format!("{} {problem}.", quoted(&text[span.range()])),
            )
            .help(help)
            .fix(fix)
            .verdict(verdict.at_most(most)),
        );
    };
    for &variable in HOSTS.iter().flat_map(|host| host.path_variables) {
        let is_shell_variable = variable.starts_with('$');
        let expands = |host: &Host| host.path_variables.contains(&variable);
        // A shell turns an unset variable into nothing; a model usually works out what `{baseDir}` means.
        if let Some(span) = first(variable) {
            let most = if is_shell_variable {
                Severity::Warning
            } else {
                Severity::Info
            };
            report(
                span,
                "is not expanded on every target",
                "Write paths relative to the skill's folder.",
                &|host| !expands(host),
                None,
                most,
            );
        }
        let unbraced = variable.replace(['{', '}'], "");
        // A page that sets the variable itself means the shell's.
        let is_assigned = is_shell_variable && body.contains(&format!("{}=", &unbraced[1..]));
        for at in memchr::memmem::find_iter(body.as_bytes(), &unbraced).filter(|at| {
            is_shell_variable
                && !body[at + unbraced.len()..]
                    .starts_with(|next: char| next.is_alphanumeric() || next == '_')
        }) {
            let span = Span::at(header.body + at, unbraced.len());
            report(
                span,
                "is only expanded with braces",
                &format!("Write `{variable}`."),
                &expands,
                Some(
                    Fix::safe("Add the braces", span, variable)
                        .safe_if(!is_assigned && is_used_as_path(text, span, variable)),
                ),
                Severity::Warning,
            );
        }
    }
    if let Some(span) = first("${CLAUDE_PLUGIN_ROOT}")
        .filter(|_| skill.targets.basis == Basis::Owned && !body.contains("plugin.json"))
    {
        report(
            span,
            "is only expanded in a plugin",
            "Write `${CLAUDE_SKILL_DIR}`.",
            &|_| true,
            None,
            Severity::Warning,
        );
    }
}

/// Whether the variable at `span` stands for the skill's folder, and is not itself what the text is about.
fn is_used_as_path(text: &str, span: Span, braced: &str) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_folder = after.trim_start_matches('"').starts_with('/')
        || before.trim_end_matches('"').ends_with("cd ");
    let is_escaped = before.ends_with('\\');

    let rest_of_path: String = after
        .chars()
        .take(100)
        .take_while(|next| !next.is_whitespace() && *next != '`')
        .collect();
    is_folder
        && !is_escaped
        && !spelling::may_be_deliberate(text, span, &format!("{braced}{rest_of_path}"))
}
