//! What the calls of argparse, click and Typer do to a parser that a traced script builds.

mod argparse;
mod click;
mod typer;

use super::tracer::value::{Call, Object, ObjectId, Record, Value};
use super::tracer::{Jump, Traced, Tracer};
use crate::base::limits::COMMAND_PARAMETERS;
use crate::command_line::model::{
    Command, Interface, Library, Parameter, Subcommands, ValueKind, ValueType,
};

/// Subcommands inside one another. A group that holds itself ends here too.
const DEEPEST_SUBCOMMAND: usize = 16;

/// A parser of argparse, a command or group of click, or an application of Typer.
#[derive(Clone)]
pub struct Parser {
    kind: Kind,
    /// Without the commands of `children`.
    pub command: Command,
    /// Each subcommand's names, and its parser.
    children: Vec<(Vec<String>, ObjectId)>,
    /// What click or Typer calls once it has parsed.
    function: Option<ObjectId>,
}

#[derive(Clone)]
enum Kind {
    Argparse,
    Click(click::Settings),
    Typer(typer::Settings),
}

/// An object through which an argparse parser can be changed.
#[derive(Clone, Copy)]
pub enum ParserPart {
    Group,
    /// With its index among the exclusive groups.
    ExclusiveGroup(usize),
    Subparsers,
    Action,
}

impl Parser {
    fn new(kind: Kind, call: &Call<'_>) -> Self {
        Self {
            kind,
            command: Command {
                is_open: call.is_open,
                definition: call.definition.clone(),
                ..Command::default()
            },
            children: Vec::new(),
            function: None,
        }
    }

    /// `None` stands for a parameter that is not known.
    fn add(&mut self, parameter: Option<Parameter>) {
        match parameter {
            Some(parameter) => self.command.parameters.push(parameter),
            None => self.command.is_open = true,
        }
    }
}

impl<'a> Tracer<'a, '_> {
    /// `None` unless `name` is a function of one of the libraries.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        match name.split_once('.') {
            Some(("argparse", "ArgumentParser")) => {
                self.new_argparse_parser(call).map(Value::Object).map(Some)
            }
            Some(("click", function)) => self.call_click(function, call),
            Some(("typer", function)) => self.call_typer(function, call),
            _ => Ok(None),
        }
    }

    /// `None` if the method may do anything to the parser.
    pub(super) fn parser_method(
        &mut self,
        receiver: &Value<'a>,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        let id = match *receiver {
            Value::ParserPart(id, part) => return self.argparse_method(id, Some(part), name, call),
            Value::Object(id) => id,
            _ => return Ok(None),
        };

        match self.heap.parser(id).map(|parser| &parser.kind) {
            Some(Kind::Argparse) => self.argparse_method(id, None, name, call),
            Some(Kind::Click(_)) => self.click_method(id, name, call),
            Some(Kind::Typer(_)) => self.typer_method(id, name, call),
            None => Ok(None),
        }
    }

    pub(super) fn apply_library_decorator(
        &mut self,
        decorator: &Record<'a>,
        decorated: &Value<'a>,
    ) -> Traced<Value<'a>> {
        match decorator.name.split_once('.') {
            Some(("click", name)) => self.apply_click_decorator(name, decorator, decorated),
            Some(("typer", name)) => self.apply_typer_decorator(name, decorator, decorated),
            _ => self.lose(decorated).map(|()| Value::Unknown),
        }
    }

    /// Changes a parser. It becomes open if `change` gives `None`, or if it is not sure to happen.
    fn change_parser(&mut self, id: ObjectId, change: impl FnOnce(&mut Parser) -> Option<()>) {
        let is_certain = self.can_change(id);
        if let Object::Parser(parser) = self.heap.get_mut(id) {
            let is_too_large =
                parser.command.parameters.len() + parser.children.len() >= COMMAND_PARAMETERS;
            let is_known = !is_too_large && change(parser).is_some();
            parser.command.is_open |= !is_known || !is_certain;
        }
    }

    fn new_parser(&mut self, parser: Parser) -> ObjectId {
        self.allocate(Object::Parser(Box::new(parser)))
    }

    /// The script parses `arguments`, or its command line if there are none.
    fn parse(&mut self, id: ObjectId, library: Library, arguments: Option<&Value<'a>>) -> Traced {
        match arguments {
            None | Some(Value::Argv(1)) => {}
            // A list of the script's own, as in `parse_args([])`.
            Some(list) if self.heap.texts(list).is_some() => return Ok(()),
            Some(_) => return self.reads_command_line(),
        }

        let mut command = self.finish(id, &click::Settings::default(), 0)?;
        if self.choices_may_have_grown() {
            drop_choices(&mut command);
        }

        let interface = (!command.is_open).then_some(Interface {
            library,
            command,
            handles_no_arguments: false,
        });
        self.parses_with(interface)
    }

    /// The command with its subcommands, and with the options that the library adds.
    fn finish(
        &mut self,
        id: ObjectId,
        inherited: &click::Settings,
        depth: usize,
    ) -> Traced<Command> {
        let mut parser = match self.heap.parser(id) {
            Some(parser) if depth < DEEPEST_SUBCOMMAND => parser.clone(),
            _ => return Err(Jump::Halt),
        };
        self.spend(
            parser
                .command
                .parameters
                .iter()
                .map(size_of_parameter)
                .sum::<usize>()
                + 1,
        )?;

        if matches!(parser.kind, Kind::Typer(_)) {
            parser = self.typer_as_click(parser, depth == 0);
        }
        let settings = match &parser.kind {
            Kind::Click(own) => own.finish(inherited, &mut parser.command),
            _ => inherited.clone(),
        };

        let mut command = parser.command;
        for (names, child) in parser.children {
            let mut child = self.finish(child, &settings, depth + 1)?;
            child.names = names;
            command
                .subcommands
                .get_or_insert_with(Subcommands::default)
                .commands
                .push(child);
        }
        Ok(command)
    }

    /// argparse keeps the list itself, and so sees what is added later.
    fn choices_may_have_grown(&self) -> bool {
        let mut sources = self.choice_sources.iter();
        sources.any(|(source, length)| {
            self.heap
                .items(source)
                .is_none_or(|items| items.len() != *length)
        })
    }

    /// The primitives in a list, or the keys of a dictionary.
    fn choices(&mut self, choices: &Value<'a>) -> Traced<Option<Vec<serde_json::Value>>> {
        let Some(items) = self.items(choices)? else {
            return Ok(None);
        };

        self.choice_sources.push((choices.clone(), items.len()));

        // An empty one is likely filled by code that was not traced.
        let is_listed = !items.is_empty() && items.iter().all(Value::is_primitive);
        let choices = items.iter().filter_map(|item| self.heap.to_json(item));
        Ok(is_listed.then(|| choices.collect()))
    }
}

fn drop_choices(command: &mut Command) {
    for parameter in &mut command.parameters {
        parameter.value.choices = None;
    }
    for child in command
        .subcommands
        .iter_mut()
        .flat_map(|all| &mut all.commands)
    {
        drop_choices(child);
    }
}

fn size_of_parameter(parameter: &Parameter) -> usize {
    1 + parameter.value.choices.as_ref().map_or(0, Vec::len)
}

/// For Python's own `int`, `float` and `str`.
fn built_in_type(converter: &Value<'_>) -> Option<ValueType> {
    let kind = match converter.external()? {
        "int" => ValueKind::Integer,
        "float" => ValueKind::Number,
        "str" => ValueKind::Text,
        _ => return None,
    };
    Some(ValueType::of_kind(kind))
}

/// The first paragraph, on one line.
fn summary(text: &str) -> Option<String> {
    let lines = text.trim().lines().map(str::trim);
    let paragraph: Vec<&str> = lines.take_while(|line| !line.is_empty()).collect();
    (!paragraph.is_empty()).then(|| paragraph.join(" "))
}

fn help_of(call: &Call<'_>, keyword: &str) -> Option<String> {
    summary(call.keyword(keyword)?.as_str()?)
}
