//! Reads the interface of a script that calls `parseArgs` of Node's `util`.

mod search;

use std::rc::Rc;

use swc_ecma_visit::Visit;

use self::search::{PARSE_ARGS, Search, is_command_line};
use super::model::{
    Command, Count, Definition, Interface, Library, Parameter, Repetition, name_of_option,
};
use crate::infer::constants::value::{Constant, Value};
use crate::infer::constants::{Constants, first_change};
use crate::infer::site::Site;
use crate::parse::script::Script;
use crate::semantic::modules::Modules;
use crate::semantic::program::Program;

/// `None` unless the script has exactly one such call, and reads its arguments in no other way.
pub fn interface(modules: &Modules<'_>, script: &Script) -> Option<Interface> {
    // A look at the text spares most scripts a walk.
    if !script.text.contains(PARSE_ARGS) {
        return None;
    }

    let mut search = Search::default();
    search.visit_module(&script.module);
    let call = search.only_call()?;
    let settings = search.value_of(&call.args.first()?.expr);

    let arguments = search.setting(settings, "args");
    let is_given_command_line = arguments.as_ref().is_none_or(is_command_line);
    let reads_it_elsewhere =
        search.has_other_reader || search.argv_reads > usize::from(arguments.is_some());
    if !is_given_command_line || reads_it_elsewhere {
        return None;
    }

    let options = search.setting(settings, "options");
    let program = Rc::new(Program::new(modules));
    let scope = program.module_scope(script);
    let mut constants = Constants::new(program);

    let switches = constants.evaluate(settings, scope).ok()?;
    let options = constants.evaluate(options.as_ref()?, scope).ok()?;
    if first_change(&constants, &options, &modules.loaded_from([script])).is_some() {
        return None;
    }

    Some(Interface {
        library: Library::ParseArgs,
        command: command(&switches, &options, Site::of(script, call))?,
        handles_no_arguments: false,
    })
}

fn command(settings: &Constant<'_>, options: &Constant<'_>, call: Site<'_>) -> Option<Command> {
    if !switch(settings, "strict", true)? {
        return None;
    }
    let allows_negation = switch(settings, "allowNegative", false)?;
    let Value::Object(options) = &options.value else {
        return None;
    };

    let mut parameters = Vec::new();
    for (name, (site, settings)) in options.iter() {
        let mut option = option(name, settings, *site)?;
        if allows_negation && option.count == Count::Zero {
            option.negated_flags.push(format!("--no-{name}"));
        }
        parameters.push(option);
    }

    if switch(settings, "allowPositionals", false)? {
        parameters.push(Parameter {
            name: "positionals".to_owned(),
            count: Count::Any,
            definition: definition(call),
            ..Parameter::default()
        });
    }
    Some(Command {
        parameters,
        definition: definition(call),
        ..Command::default()
    })
}

fn option(name: &str, settings: &Constant<'_>, site: Site<'_>) -> Option<Parameter> {
    let mut flags = Vec::new();
    if let Some((_, short)) = settings.entry("short") {
        flags.push(format!("-{}", short.as_str()?));
    } else if name.chars().count() == 1 {
        flags.push(format!("-{name}"));
    }
    flags.push(format!("--{name}"));

    let count = match settings.entry("type")?.1.as_str()? {
        "string" => Count::One,
        "boolean" => Count::Zero,
        _ => return None,
    };
    let repetition = match (switch(settings, "multiple", false)?, count) {
        (false, _) => Repetition::LastWins,
        (true, Count::Zero) => Repetition::Counted,
        (true, _) => Repetition::Collected,
    };

    let entry = |key| settings.entry(key).map(|(_, value)| value);
    Some(Parameter {
        name: name_of_option(&flags),
        flags,
        count,
        repetition,
        default: entry("default").and_then(|value| value.to_json().ok()),
        help: entry("description")
            .and_then(Constant::as_str)
            .map(str::to_owned),
        definition: definition(site),
        ..Parameter::default()
    })
}

/// `None` if the setting is there, but is no constant.
fn switch(settings: &Constant<'_>, key: &str, default: bool) -> Option<bool> {
    match settings.entry(key).map(|(_, setting)| &setting.value) {
        None => Some(default),
        Some(Value::Boolean(is_on)) => Some(*is_on),
        Some(_) => None,
    }
}

fn definition(site: Site<'_>) -> Definition {
    Definition {
        path: site.script.path.clone(),
        span: site.span,
    }
}
