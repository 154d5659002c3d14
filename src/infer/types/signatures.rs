//! The signatures of functions, from their annotations or from their JSDoc.

use swc_ecma_ast::{Expr, Lit, Pat, TsFnType, TsType};

use super::Types;
use super::env::Env;
use super::lazy::Thunk;
use super::model::{Arity, Element, Mutability, Ty, Type};
use super::syntax::{
    is_any_object, is_any_or_unknown, parameter_annotation, referenced_name, without_parentheses,
};
use super::values::{Widening, jsdoc_type};
use crate::infer::problem::ProblemKind;
use crate::infer::site::{Exact, Site};
use crate::parse::jsdoc::doc::Doc;
use crate::parse::jsdoc::{UNREADABLE, parameter_names};
use crate::parse::script::syntax::{Callable, annotation, without_default};
use crate::parse::script::{Script, span_of};

/// A function, and where to look for its doc comment.
#[derive(Clone, Copy)]
pub(super) struct DocumentedFunction<'a> {
    pub callable: Callable<'a>,
    /// For `const run = () => {}`, this is the start of `const`.
    doc_offset: Option<usize>,
}

impl DocumentedFunction<'_> {
    pub fn doc(self, script: &Script) -> Option<Doc> {
        script.doc_before(self.doc_offset?)
    }
}

impl<'a> Types<'a> {
    /// The type of a function whose doc comment, if any, ends before `doc_offset`.
    pub fn callable_type(
        &mut self,
        callable: Callable<'a>,
        doc_offset: Option<usize>,
        env: &Env<'a>,
    ) -> Ty {
        let function = DocumentedFunction {
            callable,
            doc_offset,
        };
        let doc = function.doc(env.script);

        if let Some(doc) = &doc
            && let Some(node) = type_tag_of_function(env.script, doc, callable)
        {
            return self.defer(node, env);
        }

        let documented = doc.and_then(|doc| documented_signature(env.script, &doc));
        let type_parameters = callable
            .type_parameters()
            .or_else(|| documented?.type_params.as_deref());
        let env = self.erase_type_parameters(type_parameters, env);

        let parameters = self.deferred(Thunk::Parameters(function, env.clone()));
        let return_type = callable
            .return_type()
            .or_else(|| documented_return_type(documented?));
        let result = match return_type {
            Some(node) => self.defer(node, &env),
            None => self.inferred_return_type(function, &env),
        };

        self.intern(Type::Function {
            parameters,
            result,
            is_generic: type_parameters.is_some(),
        })
    }

    /// The deferred return type of a function that declares none.
    fn inferred_return_type(&mut self, function: DocumentedFunction<'a>, env: &Env<'a>) -> Ty {
        let callable = function.callable;

        let returned = if let Some(value) = only_returned_value(callable) {
            let body_env = Env {
                function: Some(function),
                ..env.clone()
            };
            self.deferred_expression(value, &body_env, Widening::Mutable)
        } else {
            let problem = self.at(Site::of(env.script, &callable.span()), |types| {
                types.unsupported(
                    "The result of this function is not inferred.".to_owned(),
                    "Give it a return type.",
                )
            });
            self.deferred_error(problem)
        };

        if callable.is_async() {
            self.opaque("Promise", &[returned])
        } else {
            returned
        }
    }

    /// The parameters of a function, as a tuple.
    pub(super) fn parameters_type(
        &mut self,
        function: DocumentedFunction<'a>,
        env: &Env<'a>,
    ) -> Exact<Ty> {
        let doc = function.doc(env.script);
        let parameters = function.callable.parameters();

        let mut elements = Vec::new();
        for (position, &parameter) in parameters.iter().enumerate() {
            let ty = match written_parameter_type(env.script, doc.as_ref(), &parameters, position) {
                Some(node) => self.defer(node, env),
                None => self.inferred_parameter_type(parameter, env),
            };
            elements.push(Element::new(ty, parameter_arity(parameter)));
        }
        self.normalized_tuple(&elements, Mutability::Mutable)
    }

    /// The deferred type of a parameter that declares none.
    fn inferred_parameter_type(&mut self, parameter: &'a Pat, env: &Env<'a>) -> Ty {
        // `count = 1` is a number, but `input = {}` and `input = null` say nothing of the type.
        if let Pat::Assign(default) = parameter
            && let Expr::Lit(literal) = &*default.right
            && !matches!(literal, Lit::Null(_))
        {
            return self.deferred_expression(&default.right, env, Widening::Mutable);
        }

        let site = Site::of(env.script, without_default(parameter));
        let message = format!("The parameter {} has no type.", site.quoted());
        let problem = site.problem(ProblemKind::MissingInputSchema, message);
        self.deferred_error(Box::new(problem))
    }
}

pub(super) fn parameter_arity(parameter: &Pat) -> Arity {
    match parameter {
        Pat::Rest(_) => Arity::Variadic,
        Pat::Assign(_) => Arity::Optional,
        Pat::Ident(name) if name.optional => Arity::Optional,
        _ => Arity::Required,
    }
}

/// The value of a function that has one `return`, at its end, or an expression for its body.
fn only_returned_value(function: Callable<'_>) -> Option<&Expr> {
    let may_fall_through = function
        .statements()
        .last()
        .is_some_and(|last| !last.is_return_stmt());
    match function.results()[..] {
        [only] if !may_fall_through => Some(only),
        _ => None,
    }
}

/// The type that `/** @type {Handler} */` gives a whole function. An annotation on its first
/// parameter takes precedence.
fn type_tag_of_function<'a>(
    script: &'a Script,
    doc: &Doc,
    function: Callable<'_>,
) -> Option<&'a TsType> {
    let is_annotated = function
        .parameters()
        .first()
        .is_some_and(|first| annotation(first).is_some());
    if is_annotated || doc.tag(&["type", "satisfies"]).is_none() {
        return None;
    }
    script.jsdoc().annotation(doc)
}

/// The type that is written for the parameter at `position`, in an annotation or in JSDoc.
pub(super) fn written_parameter_type<'a>(
    script: &'a Script,
    doc: Option<&Doc>,
    parameters: &[&'a Pat],
    position: usize,
) -> Option<&'a TsType> {
    let parameter = parameters[position];

    // With `input: any` or `input: object`, the `@param` tags may know more.
    let annotated = annotation(parameter);
    if annotated.is_some_and(|node| !is_any_or_unknown(node) && !is_any_object(node)) {
        return annotated;
    }

    // `function run(/** @type {Input} */ input)`
    if let Some(inline) = jsdoc_type(script, span_of(parameter).start) {
        return Some(inline);
    }

    let documented = doc.and_then(|doc| param_tag_type(script, doc, parameters, position));
    documented.or(annotated)
}

/// The type in the `@param` tag of the parameter at `position`, unless it allows anything.
fn param_tag_type<'a>(
    script: &'a Script,
    doc: &Doc,
    parameters: &[&Pat],
    position: usize,
) -> Option<&'a TsType> {
    let name = documented_name(doc, parameters, position)?;
    let index = parameter_names(doc)
        .iter()
        .position(|&other| other == name)?;

    let node = documented_type(script, doc, index)?;
    if is_any_or_unknown(without_parentheses(node)) {
        return None;
    }
    Some(node)
}

/// The function type that a comment's `@param` and `@returns` tags have been translated to.
fn documented_signature<'a>(script: &'a Script, doc: &Doc) -> Option<&'a TsFnType> {
    // A comment without tags is not worth translating the script's JSDoc for.
    if doc.tags.is_empty() {
        return None;
    }

    let node = script.jsdoc().annotation(doc)?;
    node.as_ts_fn_or_constructor_type()?.as_ts_fn_type()
}

/// The type in `@returns`. Without that tag, the translation has a bare `UNREADABLE` in its place.
fn documented_return_type(signature: &TsFnType) -> Option<&TsType> {
    let node = &*signature.type_ann.type_ann;
    if referenced_name(node) == Some(UNREADABLE) {
        return None;
    }
    Some(node)
}

/// The type of the parameter that a comment names in place `index`.
pub fn documented_type<'a>(script: &'a Script, doc: &Doc, index: usize) -> Option<&'a TsType> {
    let signature = documented_signature(script, doc)?;
    parameter_annotation(signature.params.get(index)?)
}

/// The name that a comment's `@param` tags use for the parameter at `position`.
pub fn documented_name<'d>(doc: &'d Doc, parameters: &[&Pat], position: usize) -> Option<&'d str> {
    let names = parameter_names(doc);
    if let Some(parameter) = parameters.get(position)
        && let Some(own) = names.iter().find(|name| is_named(parameter, name))
    {
        return Some(own);
    }

    // The parameter of `run({ city })` has no name. It gets the tag in its place, unless that is
    // about another parameter.
    let name = names.get(position)?;
    if parameters.iter().any(|parameter| is_named(parameter, name)) {
        return None;
    }
    Some(name)
}

fn is_named(parameter: &Pat, name: &str) -> bool {
    let binding = without_default(parameter).as_ident();
    binding.is_some_and(|binding| binding.sym == name)
}

#[cfg(test)]
mod tests {
    use crate::infer::types::testing::evaluate_with;

    fn parameters(tag_type: &str, annotation: &str) -> String {
        let source = format!("/** @param {{{tag_type}}} a */ function f(a: {annotation}) {{}}");
        evaluate_with(&source, "Parameters<typeof f>")
    }

    #[test]
    fn annotation_takes_precedence_over_a_tag() {
        assert_eq!(parameters("string", "number"), "[number]");
        assert_eq!(parameters("string", "any[]"), "[[...(any)[]]]");
    }

    #[test]
    fn tag_takes_precedence_over_a_vague_annotation() {
        for vague in ["any", "unknown", "object", "Object"] {
            assert_eq!(parameters("{ b: 1 }", vague), "[{ b: 1 }]");
        }
    }

    #[test]
    fn tag_that_allows_anything_is_ignored() {
        for anything in ["any", "*", "(unknown)", "( any )"] {
            assert_eq!(parameters(anything, "object"), "[object]");
        }
    }

    #[test]
    fn return_type_is_inferred_without_a_returns_tag() {
        let source = "/** @param {string} a */ function f(a) { return { a, b: 1 }; }";
        assert_eq!(
            evaluate_with(source, "ReturnType<typeof f>"),
            "{ a: string; b: number }"
        );
    }
}
