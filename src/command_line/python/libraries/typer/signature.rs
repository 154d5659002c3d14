//! The options and arguments that Typer reads from a function's signature.

use ruff_python_ast::ParameterWithDefault;

use super::dashed;
use crate::command_line::model::{Count, Parameter, Repetition, ValueKind, ValueType};
use crate::command_line::python::libraries::built_in_type;
use crate::command_line::python::libraries::click::{apply_common_keywords, split_declarations};
use crate::command_line::python::tracer::value::{Call, Function, Object, Value};
use crate::command_line::python::tracer::{Traced, Tracer};

/// What an annotation says.
#[derive(Default)]
struct Annotation<'a> {
    value: ValueType,
    /// For a list or a tuple.
    count: Option<Count>,
    is_context: bool,
    /// The `typer.Option(…)` in `Annotated[…]`.
    marker: Option<Value<'a>>,
}

impl<'a> Tracer<'a, '_> {
    /// `None` stands for a parameter that is not known.
    pub(super) fn parameters_of(
        &mut self,
        function: &Function<'a>,
    ) -> Traced<Vec<Option<Parameter>>> {
        let mut parameters = Vec::new();

        for written in function
            .parameters
            .into_iter()
            .flat_map(|all| all.iter_non_variadic_params())
        {
            match self.annotation_of(written, function)? {
                Some(annotation) if annotation.is_context => {}
                Some(annotation) => {
                    parameters.push(self.typer_parameter(written, annotation, function))
                }
                None => parameters.push(None),
            }
        }
        Ok(parameters)
    }

    /// `None` if it is not known, since it may then be `bool`, which takes no value.
    fn annotation_of(
        &mut self,
        parameter: &'a ParameterWithDefault,
        function: &Function<'a>,
    ) -> Traced<Option<Annotation<'a>>> {
        let Some(written) = parameter.annotation() else {
            return Ok(Some(Annotation::default()));
        };
        let mut annotation = Annotation::default();
        let mut inner = self.in_scope(function.scope, |tracer| tracer.evaluate(written))?;

        while let Value::Record(generic) = &inner.clone() {
            self.spend(1)?;
            inner = match (&*generic.name, generic.call.positional.as_slice()) {
                ("typing.Optional", [only]) | ("typing.Union", [only, Value::None]) => only.clone(),
                ("typing.Annotated", [only, extras @ ..]) => {
                    annotation.marker =
                        extras.iter().find(|extra| marker(extra).is_some()).cloned();
                    only.clone()
                }
                ("typing.List" | "list", [item]) => {
                    annotation.count = Some(Count::Any);
                    item.clone()
                }
                ("typing.Tuple" | "tuple", items) => {
                    annotation.count = Some(Count::Exactly(items.len()));
                    match items {
                        [first, others @ ..] if others.iter().all(|other| other.is_same(first)) => {
                            first.clone()
                        }
                        _ => return Ok(Some(annotation)),
                    }
                }
                ("typing.Literal", choices) => {
                    annotation.value.choices =
                        choices.iter().map(|one| self.heap.to_json(one)).collect();
                    return Ok(Some(annotation));
                }
                _ => return Ok(None),
            };
        }

        match (inner.external(), self.heap.object(&inner)) {
            (Some("bool"), _) => annotation.value.kind = ValueKind::Boolean,
            (Some("typer.Context" | "click.Context"), _) => annotation.is_context = true,
            (Some(name), _) if is_text_type(name) => {}
            (Some(_), _) => match built_in_type(&inner) {
                Some(value) => annotation.value = value,
                None => return Ok(None),
            },
            (_, Some(Object::Enum(members))) => {
                annotation.value.choices = members
                    .iter()
                    .map(|member| self.default_of(member))
                    .collect();
            }
            _ => return Ok(None),
        }
        Ok(Some(annotation))
    }

    /// A value as JSON. The member of an enum stands for its value.
    fn default_of(&self, value: &Value<'a>) -> Option<serde_json::Value> {
        match self.heap.object(value) {
            Some(Object::Instance(member)) => self.heap.to_json(member.attributes.get("value")?),
            _ => self.heap.to_json(value),
        }
    }

    fn typer_parameter(
        &self,
        written: &'a ParameterWithDefault,
        annotation: Annotation<'a>,
        function: &Function<'a>,
    ) -> Option<Parameter> {
        let name = written.name().as_str();
        let mut default = function.defaults.get(name);
        let plain = Call {
            definition: self.place_in(function.scope, written),
            ..Call::default()
        };

        // As a default, `typer.Option` starts with the real default. In `Annotated`, it does not.
        let (is_option, call, declarations) =
            if let Some((is_option, call)) = default.and_then(marker) {
                let by_name = call.keywords.iter().find(|(key, _)| **key == *"default");
                default = call.positional.first().or(by_name.map(|(_, value)| value));
                (
                    is_option,
                    call,
                    call.positional.get(1..).unwrap_or_default(),
                )
            } else if let Some((is_option, call)) = annotation.marker.as_ref().and_then(marker) {
                (is_option, call, call.positional.as_slice())
            } else if matches!(default, Some(Value::Unknown)) {
                // That may be what an unknown function made of `typer.Option`.
                return None;
            } else {
                (default.is_some(), &plain, &[][..])
            };
        if call.is_open || call.has_any(&["is_flag", "flag_value", "prompt_required"]) {
            return None;
        }

        let is_required = matches!(default, None | Some(Value::Ellipsis));
        let mut parameter = if is_option {
            option(name, declarations, &annotation, call)?
        } else {
            argument(&annotation, is_required)
        };
        name.clone_into(&mut parameter.name);
        parameter.is_required = is_required;
        parameter.default = default.and_then(|value| self.default_of(value));
        parameter.value = refined(annotation.value, call);

        apply_common_keywords(&mut parameter, call);
        Some(parameter)
    }
}

/// For `typer.Option(…)` and `typer.Argument(…)`: whether it is the first, and its arguments.
fn marker<'v, 'a>(value: &'v Value<'a>) -> Option<(bool, &'v Call<'a>)> {
    let Value::Record(record) = value else {
        return None;
    };
    match &*record.name {
        "typer.Option" => Some((true, &record.call)),
        "typer.Argument" => Some((false, &record.call)),
        _ => None,
    }
}

fn option(
    name: &str,
    declarations: &[Value<'_>],
    annotation: &Annotation<'_>,
    call: &Call<'_>,
) -> Option<Parameter> {
    let is_switch = annotation.value.kind == ValueKind::Boolean && annotation.count.is_none();

    // Older releases of Typer put the name in lower case.
    let mut names = vec![name.replace('_', "-"), dashed(name)];
    names.dedup();
    let by_default = names.iter().map(|name| {
        let negation = if is_switch {
            format!("/--no-{name}")
        } else {
            String::new()
        };
        Value::text(&format!("--{name}{negation}"))
    });

    let mut option = match declarations {
        [] => split_declarations(&by_default.collect::<Vec<_>>())?,
        _ => split_declarations(declarations)?,
    };

    if call.switch("count", false)? {
        option.count = Count::Zero;
        option.repetition = Repetition::Counted;
    } else if is_switch {
        option.count = Count::Zero;
    } else if annotation.count == Some(Count::Any) {
        option.repetition = Repetition::Collected;
    } else {
        option.count = annotation.count.unwrap_or_default();
    }
    Some(option)
}

fn argument(annotation: &Annotation<'_>, is_required: bool) -> Parameter {
    let count = match annotation.count {
        Some(Count::Any) if is_required => Count::AtLeastOne,
        other => other.unwrap_or_default(),
    };
    Parameter {
        count,
        ..Parameter::default()
    }
}

/// The type of an annotation, with what `typer.Option(…)` adds to it.
fn refined(mut value: ValueType, call: &Call<'_>) -> ValueType {
    if call.has_any(&["parser", "click_type"]) {
        return ValueType::default();
    }

    value.ignores_case = call.switch("case_sensitive", true) != Some(true);
    if call.switch("clamp", false) == Some(false) {
        value.minimum = call.keyword("min").and_then(Value::as_number);
        value.maximum = call.keyword("max").and_then(Value::as_number);
    }
    value
}

/// The types that Typer converts from one word, other than numbers and `bool`.
fn is_text_type(name: &str) -> bool {
    matches!(name, "pathlib.Path" | "datetime.datetime" | "uuid.UUID")
        || name.starts_with("typer.File")
}
