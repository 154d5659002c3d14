//! What click's decorators do to a function, and its methods to a group.

mod parameters;

use ruff_python_ast::helpers::any_over_body;

pub(super) use self::parameters::{apply_common_keywords, split_declarations};
use super::{Kind, Parser, help_of, summary};
use crate::command_line::model::{Command, Library, Parameter, Subcommands};
use crate::command_line::python::tracer::value::{
    Body, Call, Function, Object, ObjectId, Record, Value,
};
use crate::command_line::python::tracer::{Traced, Tracer};
use crate::parse::python::syntax::{last_name, string_literal};

/// With one of these, a command no longer reads a command line in the usual way.
const UNUSUAL_SETTINGS: [&str; 4] = ["cls", "chain", "params", "commands"];

/// The keys of `context_settings` that change only the help.
const COSMETIC_SETTINGS: [&str; 5] = [
    "max_content_width",
    "terminal_width",
    "show_default",
    "color",
    "obj",
];

/// Since 8.2, click drops one of these from the name of a function.
const NAME_ENDINGS: [&str; 4] = ["-command", "-cmd", "-group", "-grp"];

#[derive(Clone, Default)]
pub struct Settings {
    /// `None` to take those of the group above.
    help_flags: Option<Vec<String>>,
    has_no_help: bool,
    /// Whether a group gives the options below it values from elsewhere.
    has_default_map: bool,
}

impl Settings {
    pub(super) fn fall_back_on(&mut self, outer: &Self) {
        if self.help_flags.is_none() {
            self.help_flags.clone_from(&outer.help_flags);
        }
    }

    /// Adds the help option. Returns the settings that subcommands inherit.
    pub(super) fn finish(&self, inherited: &Self, command: &mut Command) -> Self {
        let help_flags = self
            .help_flags
            .clone()
            .or_else(|| inherited.help_flags.clone());

        let mut flags = help_flags
            .clone()
            .unwrap_or_else(|| vec!["--help".to_owned()]);
        flags.retain(|flag| command.option(flag).is_none());
        if !self.has_no_help && !flags.is_empty() {
            let help = Parameter::built_in(flags, "Shows the help.", &command.definition);
            command.parameters.push(help);
        }

        if inherited.has_default_map {
            for parameter in &mut command.parameters {
                parameter.is_required = false;
            }
        }

        Self {
            help_flags,
            has_no_help: false,
            has_default_map: self.has_default_map || inherited.has_default_map,
        }
    }
}

impl<'a> Tracer<'a, '_> {
    pub(super) fn call_click(
        &mut self,
        function: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        match function {
            "command" | "group" => self.command_decorator(function, None, call).map(Some),
            "pass_context" | "pass_obj" => Ok(call.positional.first().cloned()),
            "option"
            | "argument"
            | "version_option"
            | "help_option"
            | "confirmation_option"
            | "Choice"
            | "IntRange"
            | "FloatRange" => Ok(Some(Value::record(
                &format!("click.{function}"),
                call.clone(),
                None,
            ))),
            _ => Ok(None),
        }
    }

    pub(super) fn click_method(
        &mut self,
        id: ObjectId,
        name: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Value<'a>>> {
        match name {
            "command" | "group" => self.command_decorator(name, Some(id), call).map(Some),
            "add_command" => {
                self.add_command(id, call.argument(0, "cmd"), call.argument(1, "name"));
                Ok(Some(Value::None))
            }
            "__call__" | "main" => self.start_click(id, call).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn start_click(&mut self, id: ObjectId, call: &Call<'a>) -> Traced<Value<'a>> {
        let is_usual =
            |name: &str| matches!(name, "args" | "prog_name" | "standalone_mode" | "obj");
        if call.is_open || !call.keywords.iter().all(|(name, _)| is_usual(name)) {
            self.reads_command_line()?;
        }

        self.parse(id, Library::Click, call.argument(0, "args"))?;

        // Which subcommand runs is not known, but a lone command always does.
        let lone = self
            .heap
            .parser(id)
            .filter(|parser| parser.command.subcommands.is_none());
        if let Some(function) = lone.and_then(|parser| parser.function) {
            let unknown_arguments = Call {
                is_open: true,
                ..Call::default()
            };
            self.call(&Value::Object(function), unknown_arguments)?;
        }
        Ok(Value::Unknown)
    }

    /// `@click.command()`, or the same without brackets.
    fn command_decorator(
        &mut self,
        kind: &str,
        group: Option<ObjectId>,
        call: &Call<'a>,
    ) -> Traced<Value<'a>> {
        if let [function @ Value::Object(_)] = call.positional.as_slice() {
            let settings = Call {
                definition: call.definition.clone(),
                ..Call::default()
            };
            return Ok(self.new_click_command(kind, group, &settings, function));
        }
        Ok(Value::record(&format!("click.{kind}"), call.clone(), group))
    }

    pub(super) fn apply_click_decorator(
        &mut self,
        name: &str,
        decorator: &Record<'a>,
        decorated: &Value<'a>,
    ) -> Traced<Value<'a>> {
        if matches!(name, "command" | "group") {
            return Ok(self.new_click_command(
                name,
                decorator.receiver,
                &decorator.call,
                decorated,
            ));
        }
        let Some(id) = decorated.as_object() else {
            return Ok(Value::Unknown);
        };

        let parameter = self.click_parameter(name, &decorator.call)?;
        let is_certain = self.can_change(id);
        match self.heap.get_mut(id) {
            Object::Function(function) if is_certain => function.click_parameters.push(parameter),
            Object::Function(function) => function.click_parameters.push(None),
            _ => self.change_parser(id, |parser| {
                parser.add(parameter);
                Some(())
            }),
        }
        Ok(decorated.clone())
    }

    fn new_click_command(
        &mut self,
        kind: &str,
        group: Option<ObjectId>,
        call: &Call<'a>,
        decorated: &Value<'a>,
    ) -> Value<'a> {
        let function = decorated.as_object().and_then(|id| self.heap.function(id));

        let mut parser = self.click_parser(call, kind == "group");
        parser.function = decorated.as_object();
        parser.command.is_open |= function.is_none();
        if let Kind::Click(settings) = &mut parser.kind {
            settings.has_default_map = function.is_some_and(sets_default_map);
        }
        parser.command.help = help_of(call, "help").or_else(|| self.docstring(function?));
        parser.command.names = match call.argument(0, "name") {
            Some(name) => Vec::from_iter(name.as_str().map(str::to_owned)),
            None => function
                .map(|function| names_for(function.name))
                .unwrap_or_default(),
        };
        for parameter in function
            .iter()
            .flat_map(|function| function.click_parameters.iter().rev())
        {
            parser.add(parameter.clone());
        }

        let command = Value::Object(self.new_parser(parser));
        if let Some(group) = group {
            self.add_command(group, Some(&command), None);
        }
        command
    }

    /// A command without parameters, from the settings that click and Typer share.
    pub(super) fn click_parser(&self, call: &Call<'a>, is_group: bool) -> Parser {
        let settings = self.click_settings(call);
        let is_known = settings.is_some();

        let mut parser = Parser::new(Kind::Click(settings.unwrap_or_default()), call);
        parser.command.is_open |= !is_known;
        if is_group {
            parser.command.subcommands = Some(Subcommands {
                is_required: call.switch("invoke_without_command", false) == Some(false),
                ..Subcommands::default()
            });
        }
        parser
    }

    fn click_settings(&self, call: &Call<'a>) -> Option<Settings> {
        if call.has_any(&UNUSUAL_SETTINGS) || call.positional.len() > 1 {
            return None;
        }
        let mut settings = Settings {
            has_no_help: !call.switch("add_help_option", true)?,
            ..Settings::default()
        };

        let Some(context) = call.keyword("context_settings") else {
            return Some(settings);
        };
        let Object::Dict(entries) = self.heap.object(context)? else {
            return None;
        };
        for (key, value) in entries {
            match key.as_str()? {
                "help_option_names" => settings.help_flags = Some(self.heap.texts(value)?),
                key if COSMETIC_SETTINGS.contains(&key) => {}
                _ => return None,
            }
        }
        Some(settings)
    }

    fn add_command(
        &mut self,
        group: ObjectId,
        command: Option<&Value<'a>>,
        name: Option<&Value<'a>>,
    ) {
        let child = command.and_then(Value::as_object);
        let own_names = child
            .and_then(|id| self.heap.parser(id))
            .map(|child| child.command.names.clone());

        self.change_parser(group, |group| {
            let own_names = own_names?;
            let names = match name {
                Some(name) => vec![name.as_str()?.to_owned()],
                None => own_names,
            };
            group.adopt(names, child?)
        });
    }

    pub(super) fn docstring(&self, function: &Function<'a>) -> Option<String> {
        let original = function.wrapped.and_then(|id| self.heap.function(id));
        let Body::Statements([first, ..]) = original.unwrap_or(function).body else {
            return None;
        };
        summary(string_literal(&first.as_expr_stmt()?.value)?)
    }
}

impl Parser {
    /// Adds a subcommand, in place of any that has its name. `None` if it has no known name.
    pub(super) fn adopt(&mut self, names: Vec<String>, child: ObjectId) -> Option<()> {
        let name = names.first()?;
        self.children
            .retain(|(others, _)| others.first() != Some(name));
        self.children.push((names, child));
        Some(())
    }
}

fn sets_default_map(function: &Function<'_>) -> bool {
    let Body::Statements(body) = function.body else {
        return false;
    };
    any_over_body(body, |expr| last_name(expr) == Some("default_map"))
}

/// The name that the newest click gives a function's command, and any other that an older one does.
fn names_for(function: &str) -> Vec<String> {
    let name = function.to_lowercase().replace('_', "-");

    match NAME_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
    {
        Some(short) => vec![short.to_owned(), name],
        None => vec![name],
    }
}
