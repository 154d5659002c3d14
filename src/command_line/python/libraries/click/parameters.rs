//! The options and arguments that click's decorators declare.

use crate::command_line::model::{
    Count, Parameter, Repetition, ValueKind, ValueType, name_of_option,
};
use crate::command_line::python::libraries::{built_in_type, help_of};
use crate::command_line::python::tracer::value::{Call, Value};
use crate::command_line::python::tracer::{Traced, Tracer};

/// With one of these, a parameter has a value even if the command gives none.
const OTHER_SOURCES: [&str; 4] = ["default", "default_factory", "envvar", "prompt"];

impl<'a> Tracer<'a, '_> {
    /// `None` if it cannot be known.
    pub(super) fn click_parameter(
        &mut self,
        decorator: &str,
        call: &Call<'a>,
    ) -> Traced<Option<Parameter>> {
        if call.is_open || call.has_any(&["cls"]) {
            return Ok(None);
        }

        let parameter = match decorator {
            "option" => option(call),
            "argument" => argument(call),
            // The first argument of `version_option` is the version.
            "version_option" => return Ok(ready_made(call, 1, "--version", true)),
            "help_option" => return Ok(ready_made(call, 0, "--help", true)),
            "confirmation_option" => return Ok(ready_made(call, 0, "--yes", false)),
            _ => None,
        };
        let Some(mut parameter) = parameter else {
            return Ok(None);
        };

        parameter.value = self.click_type(call)?;
        parameter.default = call
            .keyword("default")
            .and_then(|value| self.heap.to_json(value));
        if let Some(types) = call
            .keyword("type")
            .and_then(|types| self.heap.items(types))
        {
            parameter.count = Count::Exactly(types.len());
        }
        apply_common_keywords(&mut parameter, call);
        Ok(Some(parameter))
    }

    fn click_type(&mut self, call: &Call<'a>) -> Traced<ValueType> {
        let kind = match (call.keyword("type"), call.keyword("default")) {
            (Some(Value::Record(record)), _) => {
                return self.constructed_type(&record.name, &record.call);
            }
            (Some(converter), _) => match converter.external() {
                Some("click.INT") => ValueKind::Integer,
                Some("click.FLOAT") => ValueKind::Number,
                Some("click.BOOL" | "bool") => ValueKind::Boolean,
                _ => return Ok(built_in_type(converter).unwrap_or_default()),
            },
            // Without a type, click takes that of the default.
            (None, Some(Value::Int(_))) => ValueKind::Integer,
            (None, Some(Value::Float(_))) => ValueKind::Number,
            (None, Some(Value::Bool(_))) => ValueKind::Boolean,
            (None, _) => ValueKind::Text,
        };
        Ok(ValueType::of_kind(kind))
    }

    /// `click.Choice(…)`, `click.IntRange(…)` or `click.FloatRange(…)`.
    fn constructed_type(&mut self, name: &str, call: &Call<'a>) -> Traced<ValueType> {
        let mut value = ValueType::default();

        match (name, call.argument(0, "choices")) {
            ("click.Choice", Some(choices)) => {
                value.choices = self.choices(choices)?;
                let is_sensitive = call.argument(1, "case_sensitive");
                value.ignores_case = !matches!(is_sensitive, None | Some(Value::Bool(true)));
                return Ok(value);
            }
            ("click.IntRange", _) => value.kind = ValueKind::Integer,
            ("click.FloatRange", _) => value.kind = ValueKind::Number,
            _ => return Ok(value),
        }

        if call.switch("clamp", false) == Some(false) && call.positional.len() <= 2 {
            value.minimum = call.argument(0, "min").and_then(Value::as_number);
            value.maximum = call.argument(1, "max").and_then(Value::as_number);
        }
        Ok(value)
    }
}

fn option(call: &Call<'_>) -> Option<Parameter> {
    let mut option = split_declarations(&call.positional)?;
    option.is_required = call.switch("required", false) == Some(true);
    option.count = count_of(call)?;

    let is_flag = match call.keyword("is_flag") {
        Some(_) => call.switch("is_flag", false)?,
        None => !option.negated_flags.is_empty() || call.has_any(&["flag_value"]),
    };
    let may_lack_value = call.has_any(&["is_flag"]) || !call.switch("prompt_required", true)?;

    if call.switch("count", false)? {
        option.count = Count::Zero;
        option.repetition = Repetition::Counted;
    } else if is_flag {
        option.count = Count::Zero;
        option.is_required = false;
    } else if may_lack_value {
        option.count = Count::Optional;
    }
    if call.switch("multiple", false)? {
        option.repetition = Repetition::Collected;
    }
    Some(option)
}

fn argument(call: &Call<'_>) -> Option<Parameter> {
    let mut count = count_of(call)?;
    let is_required = call
        .switch("required", count != Count::Any)
        .unwrap_or(false);
    if count == Count::Any && is_required {
        count = Count::AtLeastOne;
    }

    Some(Parameter {
        name: call
            .positional
            .first()?
            .as_str()?
            .to_lowercase()
            .replace('-', "_"),
        count,
        is_required,
        ..Parameter::default()
    })
}

fn count_of(call: &Call<'_>) -> Option<Count> {
    match call.keyword("nargs") {
        None | Some(Value::Int(1)) => Some(Count::One),
        Some(Value::Int(-1)) => Some(Count::Any),
        Some(Value::Int(count)) => usize::try_from(*count).ok().map(Count::Exactly),
        Some(_) => None,
    }
}

/// An option such as `--version`. Its flags may be given from the argument at `first_flag` on.
fn ready_made(
    call: &Call<'_>,
    first_flag: usize,
    usual_flag: &str,
    ends_run: bool,
) -> Option<Parameter> {
    let mut option = match call.positional.get(first_flag..) {
        None | Some([]) => split_declarations(&[Value::text(usual_flag)])?,
        Some(declarations) => split_declarations(declarations)?,
    };
    option.count = Count::Zero;
    option.ends_run = ends_run;
    option.definition = call.definition.clone();
    Some(option)
}

/// An option from declarations such as `"-c"`, `"--colour/--no-colour"` and `"use_colour"`.
pub fn split_declarations(declarations: &[Value<'_>]) -> Option<Parameter> {
    let mut option = Parameter::default();

    for declaration in declarations {
        let declaration = declaration.as_str()?;
        if declaration.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            declaration.clone_into(&mut option.name);
            continue;
        }

        let (on, off) = declaration.split_once('/').unwrap_or((declaration, ""));
        for (flag, flags) in [(on, &mut option.flags), (off, &mut option.negated_flags)] {
            match flag.trim() {
                "" => {}
                flag if flag.starts_with('-') => flags.push(flag.to_owned()),
                _ => return None,
            }
        }
    }

    if option.name.is_empty() {
        option.name = name_of_option(&option.flags).to_lowercase();
    }
    (!option.flags.is_empty()).then_some(option)
}

/// The keywords that mean the same to click and to Typer.
pub fn apply_common_keywords(parameter: &mut Parameter, call: &Call<'_>) {
    parameter.help = help_of(call, "help");
    parameter.definition = call.definition.clone();

    // The callback of a switch such as `--list` often ends the run, before anything is missed.
    let runs_early =
        parameter.count == Count::Zero || call.switch("is_eager", false) != Some(false);
    parameter.ends_run = call.has_any(&["callback"]) && runs_early;

    let has_other_source = OTHER_SOURCES
        .iter()
        .any(|source| !matches!(call.keyword(source), None | Some(Value::Ellipsis)));
    parameter.is_required &= !has_other_source;
}
