//! What Typer's methods do to an application. It builds click's commands from it.

mod signature;

use super::{Kind, Parser, click, help_of};
use crate::command_line::model::Parameter;
use crate::command_line::python::tracer::value::{Call, ObjectId, Record, Value};
use crate::command_line::python::tracer::{Traced, Tracer};

const COMPLETION_FLAGS: [&str; 2] = ["--install-completion", "--show-completion"];

#[derive(Clone)]
pub struct Settings {
    click: click::Settings,
    /// Without a callback or another application in it, a single command needs no name.
    is_group: bool,
    adds_completion: bool,
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn call_typer(
        &mut self,
        function: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        match (function, call.positional.first()) {
            ("Typer", _) => Ok(Some(Value::Object(self.new_application(call)))),
            ("Option" | "Argument", _) => Ok(Some(Value::record(
                &format!("typer.{function}"),
                call.clone(),
                None,
            ))),
            ("run", Some(function)) => {
                let nothing = Call {
                    definition: call.definition.clone(),
                    ..Call::default()
                };
                let command = self.typer_command(&nothing, function)?;
                let id = self.new_parser(command);
                self.start_click(id, &nothing).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn new_application(&mut self, call: &Call<'a>) -> ObjectId {
        let mut parser = self.click_parser(call, true);
        parser.command.help = help_of(call, "help");
        parser.command.names.extend(call.text("name"));
        parser.command.is_open |= call.has_any(&["callback"]);

        if let Kind::Click(click) = parser.kind {
            parser.kind = Kind::Typer(Settings {
                click,
                is_group: false,
                adds_completion: call.switch("add_completion", true) != Some(false),
            });
        }
        self.new_parser(parser)
    }

    pub(super) fn typer_method(
        &mut self,
        id: ObjectId,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        match name {
            "command" | "callback" => Ok(Some(Value::record(
                &format!("typer.{name}"),
                call.clone(),
                Some(id),
            ))),
            "add_typer" => {
                self.add_application(id, call);
                Ok(Some(Value::None))
            }
            "__call__" => self.start_click(id, call).map(Some),
            _ => Ok(None),
        }
    }

    fn add_application(&mut self, id: ObjectId, call: &Call<'a>) {
        let child = call
            .argument(0, "typer_instance")
            .and_then(Value::as_object);
        let own_names = child
            .and_then(|id| self.heap.parser(id))
            .map(|child| child.command.names.clone());
        let is_usual = call.keywords.iter().all(|(key, _)| {
            matches!(
                &**key,
                "name" | "help" | "short_help" | "no_args_is_help" | "rich_help_panel"
            )
        });

        self.change_parser(id, |parser| {
            parser.become_group();
            if !is_usual {
                return None;
            }

            let own_names = own_names?;
            let names = match call.keyword("name") {
                Some(name) => vec![name.as_str()?.to_owned()],
                None => own_names,
            };
            parser.adopt(names, child?)
        });
    }

    pub(super) fn apply_typer_decorator(
        &mut self,
        name: &str,
        decorator: &Record<'a>,
        function: &Value<'a>,
    ) -> Traced<Value<'a>> {
        let Some(application) = decorator.receiver else {
            return Ok(Value::Unknown);
        };
        let command = self.typer_command(&decorator.call, function)?;

        if name == "callback" {
            let may_run_alone =
                decorator.call.switch("invoke_without_command", false) != Some(false);
            let is_known =
                !command.command.is_open && !decorator.call.has_any(&["context_settings"]);

            self.change_parser(application, |parser| {
                parser.become_group();
                parser.command.parameters = command.command.parameters;
                parser.command.help = parser.command.help.take().or(command.command.help);
                parser.command.subcommands.as_mut()?.is_required &= !may_run_alone;
                if is_known { Some(()) } else { None }
            });
        } else {
            let names = command.command.names.clone();
            let child = self.new_parser(command);
            self.change_parser(application, |parser| parser.adopt(names, child));
        }
        Ok(function.clone())
    }

    fn typer_command(&mut self, call: &Call<'a>, function: &Value<'a>) -> Traced<Parser> {
        let mut parser = self.click_parser(call, false);
        let outer = function.as_object().and_then(|id| self.heap.function(id));
        let original = outer.map(|outer| {
            outer
                .wrapped
                .and_then(|id| self.heap.function(id))
                .unwrap_or(outer)
        });

        parser.function = function.as_object();
        parser.command.names = match call.argument(0, "name") {
            Some(name) => Vec::from_iter(name.as_str().map(str::to_owned)),
            None => Vec::from_iter(original.map(|function| dashed(function.name))),
        };
        let Some(function) = original.cloned() else {
            parser.command.is_open = true;
            return Ok(parser);
        };
        parser.command.help = help_of(call, "help").or_else(|| self.docstring(&function));

        for parameter in self.parameters_of(&function)? {
            parser.add(parameter);
        }
        Ok(parser)
    }

    /// An application with one command is that command. Any other is a group.
    pub(super) fn typer_as_click(&self, mut parser: Parser, is_script: bool) -> Parser {
        let Kind::Typer(settings) = parser.kind.clone() else {
            return parser;
        };
        parser.kind = Kind::Click(settings.click);
        if !is_script {
            return parser;
        }

        if let [(_, only)] = parser.children.as_slice()
            && let Some(command) = self.heap.parser(*only)
            && !settings.is_group
            && !parser.command.is_open
        {
            let outer_kind = parser.kind;
            parser = command.clone();
            if let (Kind::Click(own), Kind::Click(outer)) = (&mut parser.kind, &outer_kind) {
                own.fall_back_on(outer);
            }
        }
        if settings.adds_completion {
            for flag in COMPLETION_FLAGS {
                let help = "Sets up completion in the shell.";
                let option =
                    Parameter::built_in(vec![flag.to_owned()], help, &parser.command.definition);
                parser.add(Some(option));
            }
        }
        parser
    }
}

impl Parser {
    fn become_group(&mut self) {
        if let Kind::Typer(settings) = &mut self.kind {
            settings.is_group = true;
        }
    }
}

fn dashed(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}
