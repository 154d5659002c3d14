//! Hook commands that count on what a hook does not get.

use super::hooks_of;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::shell::{ShellFailure, Snippet};
use crate::parse::yaml::Node;
use crate::skill::Skill;
use crate::skill::plugin::PLUGIN_ROOT;

const SKILL_FOLDER_VARIABLES: [&str; 2] = ["CLAUDE_SKILL_DIR", "SKILL_DIR"];

/// Authors expect these, but a hook gets the event as JSON on its input.
const EVENT_VARIABLES: [&str; 11] = [
    "ARGUMENTS",
    "CLAUDE_FILE_PATH",
    "CLAUDE_FILE_PATHS",
    "CLAUDE_SESSION_ID",
    "CLAUDE_TOOL_INPUT",
    "CLAUDE_TOOL_NAME",
    "CLAUDE_TOOL_OUTPUT",
    "TOOL_INPUT",
    "TOOL_INPUT_FILE_PATH",
    "TOOL_NAME",
    "TOOL_OUTPUT",
];

pub fn hook_command(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some((path, events)) = hooks_of(skill) else {
        return;
    };

    let entries = events.pairs().iter().flat_map(|event| event.value.items());
    for hook in entries
        .filter_map(|entry| entry.get("hooks"))
        .flat_map(Node::items)
    {
        // With `args`, the command is a program that no shell reads.
        let is_for_sh = hook.get("args").is_none()
            && hook.get("shell").and_then(Node::text) != Some("powershell");

        if is_for_sh
            && let Some(command) = hook.get("command")
            && let Some(text) = command.text()
        {
            for (message, help) in faults(skill, text) {
                let finding = Finding::new(Rule::HookCommand, path, command.span, message);
                findings.push(finding.help(help));
            }
        }
    }
}

/// Each message with its help.
fn faults(skill: &Skill<'_>, command: &str) -> Vec<(String, String)> {
    let snippet = match Snippet::parse(command) {
        Ok(snippet) => snippet,
        Err(ShellFailure::Refused(error)) if !error.past_limit => {
            let message = format!("A shell cannot read this command: {}.", error.message);
            return vec![(message, "Mend it, or move it into a script.".to_owned())];
        }
        Err(_) => return Vec::new(),
    };
    let mut faults = Vec::new();

    // A command for several hosts tries one folder after another.
    let has_other_folder = command.contains("CLAUDE_PLUGIN_ROOT") || command.contains("/skills/");

    for name in &snippet.variables {
        let help = if SKILL_FOLDER_VARIABLES.contains(&name.as_str()) && !has_other_folder {
            folder_help()
        } else if EVENT_VARIABLES.contains(&name.as_str()) {
            "Read the event as JSON from the standard input.".to_owned()
        } else {
            continue;
        };
        faults.push((format!("`${name}` is empty in a hook's command."), help));
    }

    if let Some(syntax) = snippet.bash_syntax {
        faults.push((
            format!(
                "A hook runs under `/bin/sh`, which on Debian and Ubuntu does not have {syntax}."
            ),
            "Use the POSIX form, or wrap the command in `bash -c '…'`.".to_owned(),
        ));
    }

    let changes_folder = snippet
        .commands
        .iter()
        .any(|command| command.words[0] == "cd");
    for command in &snippet.commands {
        if !changes_folder && let Some(own) = skill.own_file_by_relative_path(command) {
            let own = quoted(own);
            let message = format!("A hook runs in the user's project, so it will not find {own}.");
            faults.push((message, folder_help()));
        }
    }
    faults
}

fn folder_help() -> String {
    format!(
        "In a hook, `{PLUGIN_ROOT}` is the plugin's folder, or outside a plugin the skill's own."
    )
}
