//! The schema that the signature of `run` gives: its type, with the defaults and descriptions around it.

pub mod parameter_docs;
pub mod reads;

use std::rc::Rc;

use serde_json::{Map, Value, json};
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, Pat};

use self::parameter_docs::RunDoc;
use self::reads::{INHERITED, Read, helper_reads, input_reads};
use super::annotations::Remarks;
use super::emit::Emitter;
use super::site::{Exact, Site};
use super::types::Types;
use super::types::model::{Ty, Type};
use super::types::values::Widening;
use crate::findings::{Severity, quoted};
use crate::infer::problem::Problem;
use crate::infer::problem::ProblemKind;
use crate::parse::script::syntax::{Callable, annotation, bindings, unwrapped, without_default};
use crate::schema::Kinds;
use crate::semantic::functions::Function;
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::Declaration;

pub struct Inferred<'a> {
    pub schema: Value,
    pub remarks: Remarks<'a>,
    pub site: Site<'a>,
}

pub fn infer_input<'a>(
    program: &Rc<Program<'a>>,
    symbol: &Symbol<'a>,
    function: Option<Function<'a>>,
    run: Site<'a>,
) -> Exact<Inferred<'a>> {
    let parameter = function.and_then(|function| {
        Some((
            program.script(function.scope),
            *function.callable.parameters().first()?,
        ))
    });
    let site = parameter.map_or(run, |(script, parameter)| Site::of(script, parameter));
    let mut types = Types::new(program.clone(), site);
    let input = match input_type(&mut types, symbol, function) {
        Err(problem) if problem.kind != ProblemKind::MissingInputSchema && function.is_some() => {
            return Err(problem);
        }
        Ok(Some(ty)) if !matches!(types.bare(ty)?, Ty::ANY | Ty::UNKNOWN) => Some(ty),
        Ok(None) => None,
        _ if parameter.is_some_and(|(script, parameter)| is_unused(script, parameter)) => None,
        _ => {
            let message = "`run` takes input, but the script has no `inputSchema` and no type to infer one from.";
            return Err(Box::new(site.problem(ProblemKind::MissingInputSchema, message).help(
                "Export an `inputSchema`, give the parameter a TypeScript type, or describe it with `@param` tags.",
            )));
        }
    };
    let Some(input) = input.filter(|&ty| types.bare(ty).ok() != Some(Ty::UNDEFINED)) else {
        return Ok(Inferred {
            schema: json!({ "type": "object", "properties": {}, "additionalProperties": false }),
            remarks: Remarks::default(),
            site,
        });
    };

    let mut doc = function.and_then(|function| RunDoc::of(&types, function));
    let input = match &mut doc {
        Some(doc) => doc.with_flat_fields(&mut types, input)?,
        None => input,
    };
    if let Some(function) = function {
        refuse_bare_object(&mut types, function, input)?;
    }

    let mut emitter = Emitter::new(&mut types);
    let mut schema = emitter.input_schema(input)?;
    let mut remarks = emitter.remarks;
    remarks.warnings.append(&mut types.warnings);
    if let Some(doc) = &doc {
        doc.describe(&mut types, &mut remarks, &mut schema)?;
    }
    if let Some(function) = function {
        add_defaults(&mut types, &mut remarks, function, &mut schema);
    }
    Ok(Inferred {
        schema: schema.into(),
        remarks,
        site,
    })
}

/// The type of the first parameter, or `None` if there is none.
fn input_type<'a>(
    types: &mut Types<'a>,
    symbol: &Symbol<'a>,
    function: Option<Function<'a>>,
) -> Exact<Option<Ty>> {
    let overloads = symbol.iter().filter_map(|declared| match declared.what {
        Declaration::Function(signature) if signature.body.is_none() => Some(Function {
            callable: Callable::Function(signature),
            scope: declared.scope,
            start: declared.start,
        }),
        _ => None,
    });
    let own_type = |types: &mut Types<'a>, function: Function<'a>| {
        let signature = types.callable_type(
            function.callable,
            Some(function.start),
            &types.env(function.scope),
        );
        first_parameter(types, signature)
    };
    let inputs = overloads
        .map(|overload| own_type(types, overload))
        .collect::<Exact<Vec<_>>>()?;
    if inputs.iter().any(Option::is_some) {
        return types.union(inputs.into_iter().flatten()).map(Some);
    }
    let declared = types
        .symbol_type(symbol, Widening::Declared)
        .and_then(|signature| first_parameter(types, signature));
    let says_nothing = declared.as_ref().map_or(true, |input| {
        input.is_some_and(|ty| matches!(types.kind(ty), Type::Any | Type::Unknown))
    });
    // The variable's type may come from a package, or be `any`, while the function has a type of its own.
    match function
        .filter(|_| says_nothing)
        .map(|function| own_type(types, function))
    {
        Some(Ok(own)) if own.is_some() || declared.is_err() => Ok(own),
        Some(Err(own))
            if function.is_some_and(|function| {
                function
                    .callable
                    .parameters()
                    .first()
                    .is_some_and(|first| annotation(first).is_some())
            }) =>
        {
            Err(own)
        }
        _ => declared,
    }
}

fn first_parameter(types: &mut Types<'_>, signature: Ty) -> Exact<Option<Ty>> {
    let Type::Function { parameters, .. } = types.shape(signature)? else {
        return Ok(Some(Ty::ANY));
    };
    let mut firsts = Vec::new();
    for list in types.members(parameters)? {
        if let Type::List { elements, .. } = types.shape(list)? {
            firsts.extend(elements.first().map(|first| first.ty));
        }
    }
    if firsts.is_empty() {
        Ok(None)
    } else {
        types.union(firsts).map(Some)
    }
}

fn is_unused(script: &crate::parse::script::Script, parameter: &Pat) -> bool {
    let is_read = |name: &swc_ecma_ast::Ident| {
        script.usage().reads.iter().any(|read| {
            read.access.root.to_id() == name.to_id() || read.access.root.sym == "arguments"
        })
    };
    match without_default(parameter) {
        Pat::Ident(name) => !is_read(name),
        other => bindings(other).is_empty(),
    }
}

/// Refuses a bare `Object` whose fields `run` reads: a model would never learn of them.
fn refuse_bare_object<'a>(types: &mut Types<'a>, function: Function<'a>, input: Ty) -> Exact<()> {
    let present = types.without(input, &[Ty::UNDEFINED, Ty::NULL])?;
    let is_bare = match types.shape(present)? {
        Type::NonPrimitive => true,
        Type::Object(id) => types.object(id).is_empty(),
        _ => false,
    };
    if !is_bare {
        return Ok(());
    }

    if let Some(problem) = unnamed_field(&input_reads(&types.program, function)) {
        return Err(Box::new(problem));
    }
    // A helper may be meant for any value, and only look whether it has the field.
    if let Some(problem) = unnamed_field(&helper_reads(&types.program, function)) {
        types.warnings.push(problem.severity(Severity::Warning));
    }
    Ok(())
}

/// The problem for the first field that is read of an input without fields.
fn unnamed_field(reads: &[Read<'_>]) -> Option<Problem> {
    for (site, steps) in reads {
        let Some(field) = steps
            .first()
            .filter(|field| !INHERITED.contains(&field.as_str()))
        else {
            continue;
        };
        let message = format!(
            "The tool reads {}, but the type of its input names no fields.",
            quoted(field)
        );
        let example = quoted(&format!("@param {{string}} input.{field}"));
        let help = format!("List the fields in the type, or in tags such as {example}.");
        return Some(
            site.problem(ProblemKind::MissingInputSchema, message)
                .help(help),
        );
    }
    None
}

/// Applies the defaults of `run({ limit = 20 })`, and of `const { limit = 20 } = input` at the top of its body.
fn add_defaults<'a>(
    types: &mut Types<'a>,
    remarks: &mut Remarks<'a>,
    function: Function<'a>,
    schema: &mut Map<String, Value>,
) {
    let Some(&parameter) = function.callable.parameters().first() else {
        return;
    };
    let is_input = |value: &Expr| {
        unwrapped(value)
            .as_ident()
            .zip(without_default(parameter).as_ident())
            .is_some_and(|(value, input)| value.to_id() == input.to_id())
    };
    let variables = function
        .callable
        .statements()
        .iter()
        .filter_map(|statement| statement.as_decl()?.as_var())
        .flat_map(|variables| &variables.decls);
    let patterns = variables
        .filter(|variable| variable.init.as_deref().is_some_and(is_input))
        .map(|variable| &variable.name);
    for binding in [without_default(parameter)]
        .into_iter()
        .chain(patterns)
        .flat_map(bindings)
    {
        let steps: Option<Vec<&str>> = binding
            .steps
            .iter()
            .map(|step| step.as_ref().map(Atom::as_str))
            .collect();
        let Some((default, steps)) = binding.default.zip(steps.filter(|steps| !steps.is_empty()))
        else {
            continue;
        };
        let Ok(value) = types
            .constants
            .evaluate(default, function.scope)
            .and_then(|constant| constant.to_json())
        else {
            continue;
        };
        // `{ note = null }` on a `note?: string` marks its absence; it is no value that a caller could send.
        for property in properties_at(schema, &steps)
            .into_iter()
            .filter(|property| !value.is_null() || Kinds::of_schema(property).overlaps(Kinds::NULL))
        {
            property.insert("default".to_owned(), value.clone());
        }
        remarks.defaults.push((
            value,
            Site::of(types.program.script(function.scope), default),
        ));
    }
}

/// The schemas of the field that `steps` name, in each alternative and through arrays.
pub fn properties_at<'s>(
    schema: &'s mut Map<String, Value>,
    steps: &[&str],
) -> Vec<&'s mut Map<String, Value>> {
    let Some((name, rest)) = steps.split_first() else {
        return vec![schema];
    };
    let inside = |(keyword, value): (&String, &'s mut Value)| match (keyword.as_str(), value) {
        ("properties", Value::Object(properties)) => properties
            .get_mut(*name)
            .and_then(Value::as_object_mut)
            .map(|property| properties_at(property, rest))
            .unwrap_or_default(),
        ("items", Value::Object(items)) => properties_at(items, steps),
        ("anyOf", Value::Array(branches)) => branches
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .flat_map(|branch| properties_at(branch, steps))
            .collect(),
        _ => Vec::new(),
    };
    schema.iter_mut().flat_map(inside).collect()
}
