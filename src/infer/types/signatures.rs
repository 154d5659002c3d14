//! The types of functions, from their annotations or from their JSDoc.

use swc_ecma_ast::{Pat, TsFnType, TsType};

use super::evaluate::{arity, parameter_annotation};
use super::model::{Element, Ty, Type};
use super::values::{Widening, jsdoc_type};
use super::{Env, Thunk, Types};
use crate::infer::problem::ProblemKind;
use crate::infer::site::{Exact, Site};
use crate::parse::jsdoc::doc::Doc;
use crate::parse::jsdoc::{UNREADABLE, parameter_names};
use crate::parse::script::syntax::{Callable, annotation, without_default};
use crate::parse::script::{Script, span_of};

impl<'a> Types<'a> {
    /// The type of a function whose doc comment, if any, ends before `doc_offset`.
    pub fn callable_type(
        &mut self,
        function: Callable<'a>,
        doc_offset: Option<usize>,
        env: &Env<'a>,
    ) -> Ty {
        let doc = doc_offset.and_then(|offset| env.script.doc_before(offset));
        let is_untyped = function
            .parameters()
            .first()
            .is_none_or(|first| annotation(first).is_none());
        if let Some(whole) = doc
            .as_ref()
            .filter(|doc| is_untyped && doc.tag(&["type", "satisfies"]).is_some())
            .and_then(|doc| env.script.jsdoc().annotation(doc))
        {
            return self.defer(whole, env);
        }
        let documented = doc
            .as_ref()
            .and_then(|doc| documented_signature(env.script, doc));
        let generics = function
            .type_parameters()
            .or_else(|| documented?.type_params.as_deref());
        let env = self.erased(generics, env);
        let parameters = self.lazily(Thunk::Parameters(function, doc_offset, env.clone()));
        let documented_result = documented
            .map(|signature| &*signature.type_ann.type_ann)
            .filter(|result| env.script.source(*result) != UNREADABLE);
        let result = match function.return_type().or(documented_result) {
            Some(node) => self.defer(node, &env),
            None => self.inferred_result(function, doc_offset, &env),
        };
        self.intern(Type::Function {
            parameters,
            result,
            is_generic: generics.is_some(),
        })
    }

    fn inferred_result(
        &mut self,
        function: Callable<'a>,
        doc_offset: Option<usize>,
        env: &Env<'a>,
    ) -> Ty {
        let ends_in_return = function
            .statements()
            .last()
            .is_none_or(|last| last.is_return_stmt());
        let result = match function.results().as_slice() {
            [only] if ends_in_return => self.lazily(Thunk::Expression(
                only,
                Env {
                    function: Some((function, doc_offset)),
                    ..env.clone()
                },
                Widening::Mutable,
            )),
            _ => {
                let problem = self.at(Site::of(env.script, &function.span()), |types| {
                    types.unsupported(
                        "The result of this function is not inferred.".to_owned(),
                        "Give it a return type.",
                    )
                });
                self.failing(problem)
            }
        };
        if function.is_async() {
            self.opaque("Promise", &[result])
        } else {
            result
        }
    }

    pub fn parameters(
        &mut self,
        function: Callable<'a>,
        doc_offset: Option<usize>,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let doc = doc_offset.and_then(|offset| env.script.doc_before(offset));
        let parameters = function.parameters();
        let part = |(position, &parameter): (usize, &&'a Pat)| {
            let node = parameter_node(env.script, doc.as_ref(), &parameters, position);
            let ty = match (
                node,
                parameter.as_assign().filter(|assignment| {
                    assignment.right.is_lit()
                        && !assignment
                            .right
                            .as_lit()
                            .is_some_and(|literal| literal.is_null())
                }),
            ) {
                (Some(node), _) => self.defer(node, env),
                (None, Some(assignment)) => self.lazily(Thunk::Expression(
                    &assignment.right,
                    env.clone(),
                    Widening::Mutable,
                )),
                (None, None) => {
                    let site = Site::of(env.script, without_default(parameter));
                    self.failing(Box::new(site.problem(
                        ProblemKind::MissingInputSchema,
                        format!("The parameter {} has no type.", site.quoted()),
                    )))
                }
            };
            let is_optional =
                parameter.is_assign() || parameter.as_ident().is_some_and(|name| name.optional);
            Element {
                ty,
                arity: arity(parameter.is_rest(), is_optional),
            }
        };
        let parts: Vec<Element> = parameters.iter().enumerate().map(part).collect();
        self.list(&parts, false)
    }
}

/// The written type of a parameter. JSDoc is the next source where the annotation says nothing.
pub fn parameter_node<'a>(
    script: &'a Script,
    doc: Option<&Doc>,
    parameters: &[&'a Pat],
    position: usize,
) -> Option<&'a TsType> {
    let written = annotation(parameters[position]);
    written
        .filter(|node| {
            !matches!(
                script.source(*node),
                "any" | "unknown" | "object" | "Object"
            )
        })
        .or_else(|| jsdoc_type(script, span_of(parameters[position]).start))
        .or_else(|| documented_parameter(script, doc?, parameters, position))
        .or(written)
}

fn documented_signature<'a>(script: &'a Script, doc: &Doc) -> Option<&'a TsFnType> {
    doc.tags.first()?;
    script
        .jsdoc()
        .annotation(doc)?
        .as_ts_fn_or_constructor_type()?
        .as_ts_fn_type()
}

fn documented_parameter<'a>(
    script: &'a Script,
    doc: &Doc,
    parameters: &[&Pat],
    position: usize,
) -> Option<&'a TsType> {
    let index = parameter_names(doc)
        .iter()
        .position(|&name| Some(name) == documented_name(doc, parameters, position))?;
    let node = documented_type(script, doc, index)?;
    (!matches!(
        script.source(node).trim_matches(['(', ')', '\n']),
        "any" | "unknown"
    ))
    .then_some(node)
}

/// The type of the parameter that a comment names in place `index`.
pub fn documented_type<'a>(script: &'a Script, doc: &Doc, index: usize) -> Option<&'a TsType> {
    Some(
        &parameter_annotation(documented_signature(script, doc)?.params.get(index)?)
            .0?
            .type_ann,
    )
}

/// The name that a comment's `@param` tags use for the parameter at `position`: its own, or else the one in its place.
pub fn documented_name<'d>(doc: &'d Doc, parameters: &[&Pat], position: usize) -> Option<&'d str> {
    let names = parameter_names(doc);
    let is_named = |parameter: &Pat, name: &str| {
        without_default(parameter)
            .as_ident()
            .is_some_and(|own| own.sym == name)
    };
    let own = names.iter().find(|name| {
        parameters
            .get(position)
            .is_some_and(|parameter| is_named(parameter, name))
    });
    own.or_else(|| {
        names
            .get(position)
            .filter(|name| !parameters.iter().any(|parameter| is_named(parameter, name)))
    })
    .copied()
}
