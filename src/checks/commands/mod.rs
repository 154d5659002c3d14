//! Documented commands that their own script refuses.

mod messages;

use rustc_hash::FxHashMap;

use super::Check;
use crate::base::text::{LineIndex, Unit};
use crate::command_line::judge::{self, Fault, Refusal};
use crate::command_line::model::{Command, Definition, Interface};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::parse::python::Version;
use crate::skill::Skill;
use crate::skill::invocations::{Form, Invocation, Runner};
use crate::skill::python::version;

pub const CHECKS: &[Check] = &[refused_command];

/// Text that explains how to pass any option uses these.
const GENERIC_FLAGS: [&str; 6] = [
    "--option",
    "--options",
    "--flag",
    "--flags",
    "--arg",
    "--args",
];

fn refused_command(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let mut lines_by_script = FxHashMap::default();

    for invocation in skill.invocations() {
        let is_fragment = invocation.is_in_sentence && invocation.arguments.is_empty();
        if is_fragment || invocation.form == Form::Pattern || invocation.runner == Runner::Shell {
            continue;
        }
        let Some(interface) = skill.interface(invocation.script) else {
            continue;
        };
        let Some(refusal) = judge::refusal(&interface, &invocation.arguments) else {
            continue;
        };

        let page_text = skill.tree.text(invocation.page).unwrap_or_default();
        if !holds_for_real_command(&refusal, invocation, &interface)
            || invocation.is_counterexample(page_text)
            || (refusal.is_taken_by_new_python && states_new_python(skill, invocation.script))
        {
            continue;
        }

        let span = refusal
            .argument
            .map_or(invocation.script_span, |word| word.span);
        let explanation = messages::explain(&refusal, invocation.script, &interface);
        let place = place_of(skill, explanation.definition, &mut lines_by_script);

        let finding = Finding::new(
            Rule::RefusedCommand,
            invocation.page,
            span,
            explanation.message,
        );
        findings.push(finding.help(format!("{} See {place}.", explanation.advice).trim_start()));
    }
}

/// Whether the fault stays once the stand-ins are filled in, and a fragment is completed.
fn holds_for_real_command(
    refusal: &Refusal<'_>,
    invocation: &Invocation<'_>,
    interface: &Interface,
) -> bool {
    let fault = &refusal.fault;
    if matches!(fault, Fault::UnknownOption(flag) if GENERIC_FLAGS.contains(&flag.as_str())) {
        return false;
    }
    if invocation.is_in_sentence && !holds_for_fragment(fault, invocation, &interface.command) {
        return false;
    }

    let Form::OpenFrom(offset) = invocation.form else {
        return true;
    };
    match fault {
        _ if fault.is_about_number_of_words() => false,
        _ if refusal
            .argument
            .is_some_and(|word| word.span.start < offset) =>
        {
            true
        }
        // The open words may hold a subcommand, or shift the positionals.
        Fault::UnknownOption(flag) => !is_flag_anywhere(flag, &interface.command),
        Fault::InvalidValue(parameter, _) => !parameter.is_positional(),
        Fault::UnknownSubcommand => false,
        _ => true,
    }
}

/// A sentence often shows only the part of a command that it is about.
fn holds_for_fragment(fault: &Fault<'_>, invocation: &Invocation<'_>, script: &Command) -> bool {
    let names_interpreter = invocation.runner != Runner::Itself;

    match fault {
        Fault::UnknownOption(flag) => !is_flag_anywhere(flag, script),
        Fault::InvalidValue(parameter, _) => names_interpreter || !parameter.is_positional(),
        Fault::UnknownSubcommand | Fault::ExtraArgument | Fault::Swallowed { .. } => {
            names_interpreter
        }
        _ => !fault.is_about_number_of_words(),
    }
}

/// Whether the script or any subcommand has it, or may have it.
fn is_flag_anywhere(flag: &str, script: &Command) -> bool {
    script
        .find(&|command| command.is_open || command.option(flag).is_some())
        .is_some()
}

fn states_new_python(skill: &Skill<'_>, script: &str) -> bool {
    let text = skill.tree.text(script).unwrap_or_default();
    let stated = version::of_script(script, text).or_else(|| version::of_skill(skill));
    stated.is_some_and(|stated| stated.version >= Version::PY313)
}

/// `scripts/sum.py:12`, in backticks.
fn place_of<'a>(
    skill: &Skill<'a>,
    definition: &Definition,
    lines_by_script: &mut FxHashMap<String, LineIndex<'a>>,
) -> String {
    let lines = lines_by_script
        .entry(definition.path.clone())
        .or_insert_with(|| {
            LineIndex::new(
                skill.tree.text(&definition.path).unwrap_or_default(),
                Unit::Bytes,
            )
        });

    let line = lines.position(definition.span.start).line;
    quoted(&format!("{}:{line}", definition.path))
}
