//! Says in words why a script refuses a command.

use crate::base::text::{counted, listed, nearest};
use crate::command_line::judge::{Fault, Refusal};
use crate::command_line::model::{Command, Count, Definition, Interface, Parameter, ValueKind};
use crate::findings::quoted;

/// A longer list of options or choices is cut.
const MOST_LISTED: usize = 12;

pub struct Explanation<'a> {
    pub message: String,
    /// It may be empty.
    pub advice: String,
    /// The place in the script to look at.
    pub definition: &'a Definition,
}

pub fn explain<'a>(
    refusal: &Refusal<'a>,
    script: &str,
    interface: &'a Interface,
) -> Explanation<'a> {
    let command = refusal.command;
    let word = refusal.argument.map_or("", |argument| &argument.text);
    let subject = match command.name() {
        name if std::ptr::eq(command, &interface.command) || name.is_empty() => quoted(script),
        name => quoted(&format!("{script} {name}")),
    };

    let mut explanation = match &refusal.fault {
        Fault::UnknownOption(flag) => unknown_option(flag, &subject, command, &interface.command),
        Fault::AmbiguousOption(flags) => Explanation {
            message: format!(
                "{} could be {} of {subject}.",
                quoted(word),
                alternatives(flags.iter().copied())
            ),
            advice: "Write the whole name.".to_owned(),
            definition: &command.definition,
        },
        Fault::UnknownSubcommand => Explanation {
            message: format!("{subject} has no subcommand {}.", quoted(word)),
            advice: suggest_or_list(
                word,
                command.children().iter().map(Command::name).collect(),
                "Use",
            ),
            definition: &command.definition,
        },
        Fault::MissingSubcommand => Explanation {
            message: format!("{subject} needs a subcommand."),
            advice: format!(
                "Add {}.",
                alternatives(command.children().iter().map(Command::name))
            ),
            definition: &command.definition,
        },
        Fault::ExtraArgument => extra_argument(word, &subject, command),
        Fault::MissingValue(parameter) => {
            let values = counted(parameter.count.least(), "value");
            about(
                parameter,
                format!("{} of {subject} needs {values}.", title(parameter)),
                "",
            )
        }
        Fault::UnwantedValue(parameter) => about(
            parameter,
            format!("{} of {subject} takes no value.", title(parameter)),
            "",
        ),
        Fault::InvalidValue(parameter, value) => {
            let message = format!(
                "{} of {subject} does not take {}.",
                title(parameter),
                quoted(value)
            );
            about(parameter, message, &values_taken(parameter, value))
        }
        Fault::Missing(parameter) => about(
            parameter,
            format!(
                "{subject} needs {}, which this command lacks.",
                title(parameter)
            ),
            "",
        ),
        Fault::Swallowed { missing, by } => {
            let message = format!(
                "{} takes {} too, so {subject} gets no {}.",
                title(by),
                quoted(word),
                title(missing)
            );
            about(
                by,
                message,
                &format!("Put it before {}, or put `--` before it.", title(by)),
            )
        }
        Fault::MissingOneOf(group) => {
            let members = group
                .members
                .iter()
                .map(|&index| command.parameters[index].title());
            Explanation {
                message: format!("{subject} needs {}.", alternatives(members)),
                advice: String::new(),
                definition: group.members.first().map_or(&command.definition, |&first| {
                    &command.parameters[first].definition
                }),
            }
        }
        Fault::Conflict(one, other) => about(
            one,
            format!(
                "{subject} does not take {} together with {}.",
                title(one),
                title(other)
            ),
            "",
        ),
    };

    if refusal.is_taken_by_new_python {
        explanation.advice += " Only recent releases of Python take this command.";
    }
    explanation
}

fn about<'a>(parameter: &'a Parameter, message: String, advice: &str) -> Explanation<'a> {
    Explanation {
        message,
        advice: advice.to_owned(),
        definition: &parameter.definition,
    }
}

fn title(parameter: &Parameter) -> String {
    quoted(parameter.title())
}

fn unknown_option<'a>(
    flag: &str,
    subject: &str,
    command: &'a Command,
    script: &'a Command,
) -> Explanation<'a> {
    let message = format!("{subject} has no option {}.", quoted(flag));

    if let Some(option) = script.option(flag) {
        return about(
            option,
            message,
            "It belongs to the script itself, so put it before the subcommand.",
        );
    }
    if let Some(option) = nearest_option(flag, command) {
        let advice = if option.is_positional() {
            format!(
                "{} is a positional, so give its value without a flag.",
                title(option)
            )
        } else {
            format!("Did you mean {}?", title(option))
        };
        return about(option, message, &advice);
    }
    if let Some(owner) = script.find(&|other| other.option(flag).is_some())
        && let Some(option) = owner.option(flag)
    {
        return about(
            option,
            message,
            &format!("It belongs after the subcommand {}.", quoted(owner.name())),
        );
    }

    let options: Vec<&str> = command
        .options()
        .filter(|one| !one.ends_run)
        .map(Parameter::title)
        .collect();
    let advice = if options.is_empty() {
        "It has no options.".to_owned()
    } else {
        format!("It has {}.", enumeration(options, "and"))
    };
    Explanation {
        message,
        advice,
        definition: &command.definition,
    }
}

/// The one that `flag` misspells, or else the only one whose name holds it or is held by it.
fn nearest_option<'a>(flag: &str, command: &'a Command) -> Option<&'a Parameter> {
    let bare = |title: &str| title.trim_start_matches('-').replace('_', "-");
    let name = bare(flag);
    if name.len() < 2 {
        return None;
    }

    let names: Vec<String> = command
        .parameters
        .iter()
        .map(|one| bare(one.title()))
        .collect();
    let found = nearest(&name, names.iter().map(String::as_str)).or_else(|| {
        let mut related = names
            .iter()
            .filter(|own| own.len() > 2 && (own.contains(&name) || name.contains(own.as_str())));
        related
            .next()
            .filter(|_| related.next().is_none())
            .map(String::as_str)
    })?;

    let index = names.iter().position(|own| own == found)?;
    command.parameters.get(index)
}

fn extra_argument<'a>(word: &str, subject: &str, command: &'a Command) -> Explanation<'a> {
    let names: Vec<&str> = command.positionals().map(Parameter::title).collect();
    let has_loose_count = command
        .positionals()
        .any(|one| !matches!(one.count, Count::One | Count::Exactly(_)));

    let takes_word = |option: &&Parameter| {
        option
            .value
            .choice_words()
            .iter()
            .any(|choice| choice == word)
    };
    let advice = match command.options().find(takes_word) {
        Some(option) => format!(
            "Did you mean {}?",
            quoted(&format!("{} {word}", option.title()))
        ),
        None if names.is_empty() => "It takes only options.".to_owned(),
        None if has_loose_count => format!(
            "It takes {}, with no options in between.",
            enumeration(names, "and")
        ),
        None => format!("It takes only {}.", enumeration(names, "and")),
    };

    Explanation {
        message: format!("{subject} has no place for the argument {}.", quoted(word)),
        advice,
        definition: &command.definition,
    }
}

fn values_taken(parameter: &Parameter, given: &str) -> String {
    let value = &parameter.value;
    if value.choices.is_some() {
        let choices = value.choice_words();
        return suggest_or_list(
            given,
            choices.iter().map(String::as_str).collect(),
            "It takes",
        );
    }

    let kind = match value.kind {
        ValueKind::Integer => "a whole number",
        ValueKind::Number => "a number",
        ValueKind::Boolean => "`true` or `false`",
        ValueKind::Text => "text",
    };
    match (value.minimum, value.maximum) {
        (Some(minimum), Some(maximum)) => format!("It takes {kind} from {minimum} to {maximum}."),
        (Some(minimum), None) => format!("It takes {kind} of at least {minimum}."),
        (None, Some(maximum)) => format!("It takes {kind} of at most {maximum}."),
        (None, None) => format!("It takes {kind}."),
    }
}

fn suggest_or_list(given: &str, candidates: Vec<&str>, lead: &str) -> String {
    // Each short word is close to any other.
    let close = nearest(given, candidates.iter().copied())
        .filter(|close| close.len() > 2 || close.eq_ignore_ascii_case(given));

    match close {
        Some(close) => format!("Did you mean {}?", quoted(close)),
        None => format!("{lead} {}.", enumeration(candidates, "or")),
    }
}

fn alternatives<'w>(words: impl Iterator<Item = &'w str>) -> String {
    enumeration(words.collect(), "or")
}

fn enumeration(words: Vec<&str>, conjunction: &str) -> String {
    let mut shown: Vec<String> = words
        .iter()
        .take(MOST_LISTED)
        .map(|word| quoted(word))
        .collect();
    if words.len() > MOST_LISTED {
        shown.push(format!("{} more", words.len() - MOST_LISTED));
    }
    listed(shown, conjunction)
}
