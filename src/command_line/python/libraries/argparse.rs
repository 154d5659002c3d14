//! What argparse's methods do to a parser.

use super::{Kind, Parser, ParserPart, built_in_type, help_of};
use crate::command_line::model::{
    Count, ExclusiveGroup, Library, Parameter, Repetition, Subcommands, ValueType, name_of_option,
    word_of,
};
use crate::command_line::python::tracer::value::{Call, Object, ObjectId, Value};
use crate::command_line::python::tracer::{Jump, Traced, Tracer};

/// With one of these, a parser no longer reads a command line in the usual way.
const UNUSUAL_SETTINGS: [&str; 2] = ["prefix_chars", "fromfile_prefix_chars"];

/// Attributes that change only the help, or the name under which a value arrives.
const COSMETIC_ATTRIBUTES: [&str; 9] = [
    "prog",
    "usage",
    "description",
    "epilog",
    "formatter_class",
    "title",
    "dest",
    "metavar",
    "help",
];

impl<'a> Tracer<'a, '_> {
    pub(super) fn new_argparse_parser(&mut self, call: &Call<'a>) -> Traced<ObjectId> {
        let mut parser = Parser::new(Kind::Argparse, call);
        parser.command.help = help_of(call, "help").or_else(|| help_of(call, "description"));
        parser.command.is_open |= self.apply_settings(&mut parser, call).is_none();

        self.spend(parser.command.parameters.len())?;
        Ok(self.new_parser(parser))
    }

    fn apply_settings(&self, parser: &mut Parser, call: &Call<'a>) -> Option<()> {
        // The first three are `prog`, `usage` and `description`.
        if call.positional.len() > 3 || call.has_any(&UNUSUAL_SETTINGS) {
            return None;
        }
        parser.command.allows_abbreviations = call.switch("allow_abbrev", true)?;

        if call.switch("add_help", true)? {
            let flags = vec!["-h".to_owned(), "--help".to_owned()];
            parser.add(Some(Parameter::built_in(
                flags,
                "Shows the help.",
                &call.definition,
            )));
        }
        if let Some(parents) = call.keyword("parents") {
            for parent in self.heap.items(parents)? {
                inherit(parser, self.heap.parser(parent.as_object()?)?)?;
            }
        }
        Some(())
    }

    /// `part` is `None` for a method of the parser itself.
    pub(super) fn argparse_method(
        &mut self,
        id: ObjectId,
        part: Option<ParserPart>,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        let result = match (part, name) {
            (Some(ParserPart::Subparsers), "add_parser") => {
                Value::Object(self.add_parser(id, call)?)
            }
            (Some(ParserPart::Subparsers | ParserPart::Action), _) => return Ok(None),

            (_, "add_argument") => {
                let parameter = self.argparse_parameter(call)?;
                self.change_parser(id, |parser| add_argument(parser, parameter?, part));
                Value::ParserPart(id, ParserPart::Action)
            }
            (Some(ParserPart::ExclusiveGroup(_)), _) => return Ok(None),
            (_, "add_argument_group") => Value::ParserPart(id, ParserPart::Group),
            (_, "add_mutually_exclusive_group") => {
                Value::ParserPart(id, self.add_exclusive_group(id, call))
            }
            (_, "set_defaults") => self.set_defaults(id, call),

            (None, "add_subparsers") => {
                self.change_parser(id, |parser| add_subparsers(parser, call));
                Value::ParserPart(id, ParserPart::Subparsers)
            }
            (None, "parse_args") => {
                self.parse(id, Library::Argparse, call.argument(0, "args"))?;
                Value::Unknown
            }
            (None, "error") => return Err(Jump::Failure),
            (None, "exit") => return Err(Jump::Exit),
            (None, "print_help" | "print_usage" | "format_help" | "format_usage") => Value::Unknown,
            // `parse_known_args` and the like.
            (None, _) if name.starts_with("parse_") => {
                self.reads_command_line()?;
                Value::Unknown
            }
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    /// Returns whether `object` is a parser or a part of one, and the change is understood.
    pub(in super::super) fn set_parser_attribute(
        &mut self,
        object: &Value<'a>,
        name: &str,
        value: &Value<'a>,
    ) -> bool {
        if let (
            Value::ParserPart(id, ParserPart::Subparsers),
            "required",
            Value::Bool(is_required),
        ) = (object, name, value)
        {
            self.change_parser(*id, |parser| {
                parser.command.subcommands.as_mut()?.is_required = *is_required;
                Some(())
            });
            return true;
        }

        let is_parser = match object {
            Value::Object(id) => self.heap.parser(*id).is_some(),
            // `parser._optionals.title = …`
            other => matches!(other, Value::ParserPart(..) | Value::Method(_)),
        };
        is_parser && COSMETIC_ATTRIBUTES.contains(&name)
    }

    fn add_exclusive_group(&mut self, id: ObjectId, call: &Call<'a>) -> ParserPart {
        let mut index = 0;
        self.change_parser(id, |parser| {
            index = parser.command.exclusive_groups.len();
            parser.command.exclusive_groups.push(ExclusiveGroup {
                members: Vec::new(),
                is_required: call.switch("required", false).unwrap_or(false),
            });
            Some(())
        });
        ParserPart::ExclusiveGroup(index)
    }

    fn add_parser(&mut self, id: ObjectId, call: &Call<'a>) -> Traced<ObjectId> {
        let child = self.new_argparse_parser(call)?;

        let name = call.argument(0, "name").and_then(Value::as_str);
        let aliases = match call.keyword("aliases") {
            Some(aliases) => self.heap.texts(aliases),
            None => Some(Vec::new()),
        };
        self.change_parser(id, |parser| {
            let names = [vec![name?.to_owned()], aliases?].concat();
            parser.children.push((names, child));
            Some(())
        });
        Ok(child)
    }

    /// A default changes no verdict, so one that is not known does not make the parser open.
    fn set_defaults(&mut self, id: ObjectId, call: &Call<'a>) -> Value<'a> {
        let is_certain = self.can_change(id);

        for (name, value) in &call.keywords {
            let default = if is_certain {
                self.heap.to_json(value)
            } else {
                None
            };

            if let Object::Parser(parser) = self.heap.get_mut(id) {
                let parameters = parser.command.parameters.iter_mut();
                for parameter in parameters.filter(|one| one.name == **name) {
                    parameter.default.clone_from(&default);
                }
            }
        }
        Value::None
    }

    /// `None` if it cannot be known.
    fn argparse_parameter(&mut self, call: &Call<'a>) -> Traced<Option<Parameter>> {
        let Some(mut parameter) = shape_of(call) else {
            return Ok(None);
        };

        parameter.value = self.argparse_type(call)?;
        parameter.default = call
            .keyword("default")
            .and_then(|value| self.heap.to_json(value));
        parameter.help = help_of(call, "help").map(|help| expand(&help, &parameter));
        Ok(Some(parameter))
    }

    fn argparse_type(&mut self, call: &Call<'a>) -> Traced<ValueType> {
        let mut value = match call.keyword("type") {
            None => ValueType::default(),
            Some(converter) if matches!(converter.external(), Some("str.lower" | "str.upper")) => {
                ValueType {
                    ignores_case: true,
                    ..ValueType::default()
                }
            }
            // The choices are compared with what the function returns, which is not known.
            Some(converter) => match built_in_type(converter) {
                Some(value) => value,
                None => return Ok(ValueType::default()),
            },
        };

        if let Some(choices) = call.keyword("choices") {
            value.choices = self.choices(choices)?;
        }
        Ok(value)
    }
}

/// The names of a parameter, and how many words it takes.
fn shape_of(call: &Call<'_>) -> Option<Parameter> {
    let names = call
        .positional
        .iter()
        .map(|name| name.as_str().map(str::to_owned));
    let mut names: Vec<String> = names.collect::<Option<_>>()?;
    if call.is_open {
        return None;
    }

    let mut parameter = Parameter {
        count: count_of(call.keyword("nargs"))?,
        definition: call.definition.clone(),
        ..Parameter::default()
    };
    if names.first().is_some_and(|name| name.starts_with('-')) {
        parameter.name = call.text("dest").unwrap_or_else(|| name_of_option(&names));
        parameter.flags = names;
        parameter.is_required = call.switch("required", false).unwrap_or(false);
    } else {
        parameter.name = names.pop().or_else(|| call.text("dest"))?;
        parameter.is_required = parameter.count.least() > 0;
    }

    if let Some(action) = call.keyword("action") {
        apply_action(&mut parameter, action)?;
    }
    Some(parameter)
}

fn count_of(nargs: Option<&Value<'_>>) -> Option<Count> {
    let Some(nargs) = nargs else {
        return Some(Count::One);
    };
    if let Value::Int(count) = nargs {
        return usize::try_from(*count).ok().map(Count::Exactly);
    }

    match nargs.as_str().or(nargs.external())? {
        "?" | "argparse.OPTIONAL" => Some(Count::Optional),
        "*" | "argparse.ZERO_OR_MORE" => Some(Count::Any),
        "+" | "argparse.ONE_OR_MORE" => Some(Count::AtLeastOne),
        "..." | "argparse.REMAINDER" => Some(Count::Rest),
        _ => None,
    }
}

/// `None` for an action of the script's own, which may take any number of words.
fn apply_action(parameter: &mut Parameter, action: &Value<'_>) -> Option<()> {
    match action.as_str().or(action.external())? {
        "store" => {}
        "extend" if parameter.count.is_list() => {}
        "append" | "extend" => parameter.repetition = Repetition::Collected,
        _ if parameter.is_positional() => return None,
        "store_true" | "store_false" | "store_const" | "append_const" => {
            parameter.count = Count::Zero
        }
        "count" => {
            parameter.count = Count::Zero;
            parameter.repetition = Repetition::Counted;
        }
        "help" | "version" => {
            parameter.count = Count::Zero;
            parameter.ends_run = true;
        }
        "argparse.BooleanOptionalAction" => {
            parameter.count = Count::Zero;
            let long_names = parameter
                .flags
                .iter()
                .filter_map(|flag| flag.strip_prefix("--"));
            parameter.negated_flags = long_names.map(|name| format!("--no-{name}")).collect();
        }
        _ => return None,
    }
    Some(())
}

/// Fills in the fields that argparse knows in a help text.
fn expand(help: &str, parameter: &Parameter) -> String {
    let default = parameter
        .default
        .as_ref()
        .map_or("None".to_owned(), word_of);

    help.replace("%(default)s", &default)
        .replace("%(choices)s", &parameter.value.choice_words().join(", "))
        .replace("%%", "%")
}

fn add_argument(parser: &mut Parser, parameter: Parameter, part: Option<ParserPart>) -> Option<()> {
    let command = &mut parser.command;
    let replaces_another = parameter
        .all_flags()
        .any(|flag| command.option(flag).is_some());
    let follows_subcommands = parameter.is_positional() && command.subcommands.is_some();
    if replaces_another || follows_subcommands {
        return None;
    }

    if let Some(ParserPart::ExclusiveGroup(index)) = part {
        command
            .exclusive_groups
            .get_mut(index)?
            .members
            .push(command.parameters.len());
    }
    command.parameters.push(parameter);
    Some(())
}

fn add_subparsers(parser: &mut Parser, call: &Call<'_>) -> Option<()> {
    parser.command.subcommands = Some(Subcommands {
        name: call.text("dest"),
        commands: Vec::new(),
        is_required: call.switch("required", false).unwrap_or(false),
    });

    let is_usual = |keyword| {
        call.keyword(keyword)
            .is_none_or(|class| class.external() == Some("argparse.ArgumentParser"))
    };
    (is_usual("parser_class") && is_usual("action") && !call.is_open).then_some(())
}

/// Copies what `parent` has at this moment, as `parents=` does.
fn inherit(parser: &mut Parser, parent: &Parser) -> Option<()> {
    let parent = &parent.command;
    if parent.is_open || parent.subcommands.is_some() {
        return None;
    }

    let offset = parser.command.parameters.len();
    for parameter in &parent.parameters {
        add_argument(parser, parameter.clone(), None)?;
    }
    for group in &parent.exclusive_groups {
        parser.command.exclusive_groups.push(ExclusiveGroup {
            members: group.members.iter().map(|index| index + offset).collect(),
            is_required: group.is_required,
        });
    }
    Some(())
}
