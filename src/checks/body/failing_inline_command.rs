//! Inline commands that Claude Code refuses or that fail. Either ends the invocation of the skill.

use super::inline_command::command_at;
use crate::base::text::{Span, without_bom};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, Verdict, quoted};
use crate::hosts::Host;
use crate::parse::header::names_in;
use crate::parse::shell::{ShellFailure, SimpleCommand, Snippet};
use crate::skill::pages::Page;
use crate::skill::{Skill, SkillFile};

/// These need a grant, unless they only print their version. Many programs that only read need none.
const PROGRAMS_THAT_NEED_A_GRANT: [&str; 12] = [
    "bash", "bun", "curl", "deno", "mkdir", "node", "npx", "python", "python3", "ruby", "sh", "uv",
];

pub fn failing_inline_command(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let (Some(file), Some(page)) = (&skill.file, skill.pages.first()) else {
        return;
    };
    let host = Host::claude_code();
    let commands = meant_commands(page);
    if commands.is_empty()
        || !skill.targets.may_go_to(host)
        || file.header.text("shell") == Some("powershell")
    {
        return;
    }

    let grants = Grants::of(skill, file);
    for command in commands {
        let Some((message, help)) = fault(skill, &grants, command) else {
            continue;
        };

        let span = Span::of_slice(page.text, command);
        findings.push(
            Finding::new(Rule::FailingInlineCommand, page.path, span, message)
                .help(help)
                .verdict(Verdict {
                    severity: Some(Severity::Warning),
                    hosts: vec![host.id],
                    consequence: format!("{} will then not start the skill.", host.title),
                }),
        );
    }
}

/// Those in prose and in blocks tagged `!`. `inline-command` reports the ones in other code.
fn meant_commands<'a>(page: &Page<'a>) -> Vec<&'a str> {
    let mut commands = Vec::new();

    for code in &page.markdown.code_spans {
        if let Some(before) = page.text[..code.start].strip_suffix("!`") {
            commands.extend(command_at(page.text, before.len()));
        }
    }
    for block in &page.markdown.blocks {
        if block.language == "!" {
            commands.push(page.text[block.content.range()].trim());
        }
    }
    commands
}

/// The message and its help.
fn fault(skill: &Skill<'_>, grants: &Grants, command: &str) -> Option<(String, String)> {
    let snippet = match Snippet::parse(&command.replace('\r', "")) {
        Ok(snippet) => snippet,
        Err(ShellFailure::Refused(error)) if !error.past_limit => {
            return Some((
                format!(
                    "A shell cannot read this inline command: {}.",
                    error.message
                ),
                "Mend it, or drop the `!` if it is only an example.".to_owned(),
            ));
        }
        Err(_) => return None,
    };

    if let [only] = &snippet.commands[..]
        && let Some(own) = skill.own_file_by_relative_path(only)
    {
        let own = quoted(own);
        return Some((
            format!("An inline command runs in the user's project, so it will not find {own}."),
            "Start the path with `${CLAUDE_SKILL_DIR}/`.".to_owned(),
        ));
    }

    if grants.allow_any_command() {
        return None;
    }
    if let Some(syntax) = snippet.dynamic_syntax {
        return Some((
            format!("An inline command with {syntax} is refused unless all of `Bash` is granted."),
            "Move it into a script, and grant that in `allowed-tools`.".to_owned(),
        ));
    }

    let mut commands = snippet.commands.iter();
    let refused = commands.find(|command| needs_grant(command) && !grants.allow(command))?;
    let program = unquoted(&refused.words[0]);
    Some((
        format!(
            "`allowed-tools` does not grant {}, so this inline command is refused unless the user's own settings allow it.",
            quoted(&program)
        ),
        format!("Add {}.", quoted(&format!("Bash({program} *)"))),
    ))
}

fn needs_grant(command: &SimpleCommand) -> bool {
    let program = unquoted(&command.words[0]);
    if program.contains('/') {
        return !program.starts_with('/');
    }

    let prints_version =
        matches!(&command.words[1..], [only] if matches!(&**only, "--version" | "-v" | "-V"));
    PROGRAMS_THAT_NEED_A_GRANT.contains(&&*program) && !prints_version
}

fn unquoted(text: &str) -> String {
    text.replace(['"', '\''], "")
}

/// The entries of `allowed-tools`, and of the settings of the project that holds the skill.
struct Grants(Vec<String>);

impl Grants {
    fn of(skill: &Skill<'_>, file: &SkillFile<'_>) -> Self {
        let mut entries = Vec::new();
        if let Some(value) = file.header.get("allowed-tools") {
            entries.extend(names_in(value).into_iter().map(|(_, name)| unquoted(name)));
        }

        let json = skill
            .project_file(".claude/settings.json")
            .unwrap_or_default();
        let settings: serde_json::Value =
            serde_json::from_str(without_bom(&json)).unwrap_or_default();
        let allowed = settings["permissions"]["allow"]
            .as_array()
            .into_iter()
            .flatten();
        entries.extend(allowed.filter_map(|entry| entry.as_str()).map(unquoted));
        Self(entries)
    }

    fn allow_any_command(&self) -> bool {
        self.0
            .iter()
            .any(|entry| entry == "Bash" || entry == "Bash(*)")
    }

    /// It errs toward yes: only the text before a pattern's first wildcard is compared.
    fn allow(&self, command: &SimpleCommand) -> bool {
        let text = unquoted(&command.words.join(" "));

        for entry in &self.0 {
            let Some(pattern) = entry.strip_prefix("Bash(") else {
                continue;
            };
            let start = pattern.split(['*', ')']).next().unwrap_or_default();
            let start = start.trim_end_matches([':', ' ']);
            if text.starts_with(start) || start.starts_with(&text) {
                return true;
            }
        }
        false
    }
}
