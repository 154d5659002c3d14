//! An exported `inputSchema` or `outputSchema` that a script builds with a library.

use std::rc::Rc;

use serde_json::Value as Json;

use super::emit::input_schema;
use crate::infer::constants::Constants;
use crate::infer::constants::value::{Constant, Value};
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::Exact;
use crate::infer::tool::unchanged;
use crate::parse::script::Script;
use crate::semantic::program::{Program, Symbol};

pub struct Built<'a> {
    pub schema: Json,
    pub constant: Constant<'a>,
    /// Whether all of it was emitted here, so that it needs no check of its form.
    pub is_generated: bool,
    /// Whether `parse` gives `run` values that the schema does not describe.
    pub converts_input: bool,
    pub warnings: Vec<Problem>,
}

/// `None` if the export has nothing to do with a library.
pub fn built_schema<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    symbol: &Symbol<'a>,
    name: &'static str,
) -> Option<Exact<Built<'a>>> {
    let mut constants = Constants::with_libraries(program.clone());
    let built = read(&mut constants, symbol)
        .map_err(|problem| match problem.kind {
            ProblemKind::DynamicValue => problem.in_export(name),
            _ => problem,
        })
        .and_then(|built| unchanged(&constants, &built.constant, script, name).map(|()| built));

    constants.schemas.is_used.then_some(built)
}

fn read<'a>(constants: &mut Constants<'a>, symbol: &Symbol<'a>) -> Exact<Built<'a>> {
    let constant = constants.declared(symbol)?;

    let (schema, is_generated, converts_input) = if let Value::Schema(id) = constant.value {
        let schema = input_schema(constants, id)?;
        (schema, true, constants.schemas.effects.conversion.is_some())
    } else {
        let schema = constant.to_json()?;
        let mut converted = constants.schemas.converted.iter();
        let is_converted = converted.any(|value| value.identity() == constant.value.identity());
        let is_generated = is_converted && schema["type"] == "object";
        (schema, is_generated, false)
    };

    Ok(Built {
        schema,
        constant,
        is_generated,
        converts_input,
        warnings: std::mem::take(&mut constants.schemas.warnings),
    })
}
