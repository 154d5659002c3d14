//! Python scripts that wait for an answer on a terminal, which an agent does not have.

use rustc_hash::FxHashSet;

use crate::command_line::python::unavoidable_prompt;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::skill::Skill;
use crate::skill::programs::Standing;
use crate::skill::python::LoadedFile;

pub fn interactive_prompt<'a>(
    skill: &Skill<'a>,
    files: &[LoadedFile<'_, 'a>],
    findings: &mut Vec<Finding>,
) {
    if !files.iter().any(|file| file.module.usage().may_prompt) {
        return;
    }

    // A script that one command feeds through a pipe is meant to be fed.
    let commands = skill.invocations().iter();
    let mut settled: FxHashSet<&str> = commands
        .filter(|command| command.has_input)
        .map(|command| command.script)
        .collect();

    for file in files {
        let path = file.module.path();
        let is_script = file.is_started_by_command()
            || skill.standing_by_place(path) == Some(Standing::Certain);

        if is_script
            && settled.insert(path)
            && let Some(prompt) = unavoidable_prompt(&skill.python, file.module)
        {
            let message = "Every run of the script waits here for an answer, and an agent has no terminal to give one.";
            let help = "Take the value from an option or an environment variable, and ask only if `sys.stdin.isatty()`.";
            findings.push(
                Finding::new(Rule::InteractivePrompt, &prompt.path, prompt.span, message)
                    .help(help),
            );
        }
    }
}
