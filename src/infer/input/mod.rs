//! The schema that the signature of `run` gives: its type, with the defaults and descriptions around it.

mod defaults;
mod parameter_docs;
mod parameter_type;
mod properties;
pub mod reads;

use std::rc::Rc;

use serde_json::{Map, Value, json};
use swc_ecma_ast::Pat;

use self::defaults::add_defaults;
use self::parameter_docs::RunDoc;
use self::parameter_type::parameter_type;
use self::reads::{INHERITED, Read, helper_reads, input_reads};
use super::annotations::Remarks;
use super::emit::Emitter;
use super::problem::{Problem, ProblemKind};
use super::site::{Exact, Site};
use super::types::Types;
use super::types::model::{Type, TypeId};
use crate::findings::{Severity, quoted};
use crate::parse::script::syntax::{bindings, without_default};
use crate::semantic::functions::Function;
use crate::semantic::program::{Program, Symbol};

pub(super) struct Inferred<'a> {
    pub schema: Value,
    pub remarks: Remarks<'a>,
    /// Whether a part of it comes from a schema of zod or TypeBox.
    pub uses_library: bool,
    /// The first parameter of `run`, or else its name.
    site: Site<'a>,
}

impl<'a> Inferred<'a> {
    /// Where the default at `path` in the schema was written, or else the parameter.
    pub fn site_of_default(&self, path: &[String]) -> Site<'a> {
        let default = value_at(&self.schema, path);

        let mut defaults = self.remarks.defaults.iter();
        match defaults.rfind(|(written, _)| Some(written) == default) {
            Some(&(_, site)) => site,
            None => self.site,
        }
    }
}

/// Infers the schema of the export `symbol`. `function` is the function that it stands for, where that is known.
pub(super) fn infer_input<'a>(
    program: &Rc<Program<'a>>,
    symbol: &Symbol<'a>,
    function: Option<Function<'a>>,
    run_site: Site<'a>,
) -> Exact<Inferred<'a>> {
    let mut site = run_site;
    if let Some(function) = function
        && let Some(parameter) = input_parameter(function)
    {
        site = Site::of(program.script(function.scope), parameter);
    }

    let mut types = Types::new(program.clone(), site);
    let Some(input) = input_type(&mut types, symbol, function, site)? else {
        return Ok(Inferred {
            schema: json!({ "type": "object", "properties": {}, "additionalProperties": false }),
            remarks: Remarks::default(),
            uses_library: false,
            site,
        });
    };

    let (schema, remarks) = match function {
        Some(function) => function_schema(&mut types, function, input)?,
        None => type_schema(&mut types, input)?,
    };
    Ok(Inferred {
        schema: schema.into(),
        remarks,
        uses_library: types.libraries.constants.schemas.is_used,
        site,
    })
}

/// The type to make the schema from, or `None` if the tool takes no input.
fn input_type<'a>(
    types: &mut Types<'a>,
    symbol: &Symbol<'a>,
    function: Option<Function<'a>>,
    site: Site<'a>,
) -> Exact<Option<TypeId>> {
    match parameter_type(types, symbol, function) {
        Ok(None) => return Ok(None),
        Ok(Some(ty)) => match types.force_without_notes(ty)? {
            TypeId::UNDEFINED => return Ok(None),
            TypeId::ANY | TypeId::UNKNOWN => {}
            _ => return Ok(Some(ty)),
        },
        Err(problem) => {
            // For `export const run = wrap(handler)`, "no type" helps more than why the call has none.
            let has_no_type = problem.kind == ProblemKind::MissingInputSchema || function.is_none();
            if !has_no_type {
                return Err(problem);
            }
        }
    }

    // No type says what the input is. That does no harm if `run` never uses it.
    if function.is_some_and(|function| ignores_input(&types.program, function)) {
        return Ok(None);
    }
    Err(site.error(
        ProblemKind::MissingInputSchema,
        "`run` takes input, but the script has no `inputSchema` and no type to infer one from.",
        "Export an `inputSchema`, give the parameter a TypeScript type, or describe it with `@param` tags.",
    ))
}

/// The schema of `input`, with what the function's doc comment and default values add.
fn function_schema<'a>(
    types: &mut Types<'a>,
    function: Function<'a>,
    mut input: TypeId,
) -> Exact<(Map<String, Value>, Remarks<'a>)> {
    let mut doc = RunDoc::of(&types.program, function);
    if let Some(doc) = &mut doc {
        input = doc.with_flat_fields(types, input)?;
    }
    check_bare_object(types, function, input)?;

    let (mut schema, mut remarks) = type_schema(types, input)?;
    if let Some(doc) = &doc {
        doc.describe(&mut types.constants, &mut remarks, &mut schema)?;
    }
    add_defaults(&mut types.constants, &mut remarks, function, &mut schema);

    Ok((schema, remarks))
}

fn type_schema<'a>(
    types: &mut Types<'a>,
    input: TypeId,
) -> Exact<(Map<String, Value>, Remarks<'a>)> {
    let mut emitter = Emitter::new(types);
    let schema = emitter.input_schema(input)?;

    let mut remarks = emitter.remarks;
    remarks.warnings.append(&mut types.warnings);
    remarks.warnings.extend(types.libraries.take_warnings());
    Ok((schema, remarks))
}

fn input_parameter(function: Function<'_>) -> Option<&Pat> {
    function.callable.parameters().first().copied()
}

/// Whether `function` has a first parameter and never reads it.
fn ignores_input<'a>(program: &Program<'a>, function: Function<'a>) -> bool {
    let Some(parameter) = input_parameter(function).map(without_default) else {
        return false;
    };
    let Pat::Ident(name) = parameter else {
        return bindings(parameter).is_empty();
    };

    let reads = &program.script(function.scope).usage().reads;
    !reads.iter().any(|read| {
        let root = &read.access.root;
        root.to_id() == name.to_id() || root.sym == "arguments"
    })
}

/// Refuses a bare `Object` whose fields `run` reads: a model would never learn of them.
fn check_bare_object<'a>(
    types: &mut Types<'a>,
    function: Function<'a>,
    input: TypeId,
) -> Exact<()> {
    let present = types.without(input, &[TypeId::UNDEFINED, TypeId::NULL])?;
    let is_bare = match types.force_kind(present)? {
        Type::NonPrimitive => true,
        Type::Object(id) => types.object(id).is_empty(),
        _ => false,
    };
    if !is_bare {
        return Ok(());
    }

    let own_reads = input_reads(&types.program, function);
    if let Some(problem) = own_reads.iter().find_map(undeclared_field) {
        return Err(Box::new(problem));
    }

    // A helper may be meant for any value, and only look whether it has the field.
    let helper_reads = helper_reads(&types.program, function);
    if let Some(problem) = helper_reads.iter().find_map(undeclared_field) {
        types.warnings.push(problem.severity(Severity::Warning));
    }
    Ok(())
}

/// The problem for a read of an input whose type has no fields, if it is the read of a field.
fn undeclared_field(read: &Read<'_>) -> Option<Problem> {
    let field = read.keys.first()?;
    if INHERITED.contains(&field.as_str()) {
        return None;
    }

    let message = format!(
        "The tool reads {}, but the type of its input names no fields.",
        quoted(field)
    );
    let example = quoted(&format!("@param {{string}} input.{field}"));
    let help = format!("List the fields in the type, or in tags such as {example}.");

    let problem = read.site.problem(ProblemKind::MissingInputSchema, message);
    Some(problem.help(help))
}

/// Follows keys and array indexes down from `root`.
fn value_at<'v>(root: &'v Value, path: &[String]) -> Option<&'v Value> {
    let mut value = root;
    for step in path {
        value = match value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?)?,
            _ => value.get(step)?,
        };
    }
    Some(value)
}
