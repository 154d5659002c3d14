//! Results of `run` that are not MCP content. Only what is written out as a literal is judged.

mod parts;
mod tracer;

use swc_ecma_ast::{Expr, ObjectLit};

use self::parts::{Field, field, looks_like_part, part_problem};
use self::tracer::{Traced, Tracer};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::infer::site::Site;
use crate::semantic::program::Program;
use crate::semantic::scope::ScopeId;
use crate::skill::Skill;

pub fn invalid_result(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let program = &*skill.program;
    let mut tracer = Tracer::new(program);

    for run in skill.tools.iter().filter_map(|tool| tool.run) {
        for result in tracer.return_values(run) {
            match classify(&mut tracer, result) {
                Shape::Content(parts) => check_parts(program, &parts, findings),
                Shape::PlainData => findings.push(no_content(program, result)),
                Shape::Unknown => {}
            }
        }
    }
}

/// What a result of `run` is.
enum Shape<'a> {
    /// A list of parts, with those of them that are literals.
    Content(Vec<Traced<'a>>),
    /// Surely something else.
    PlainData,
    /// Only running the script would tell.
    Unknown,
}

fn classify<'a>(tracer: &mut Tracer<'_, 'a>, result: Traced<'a>) -> Shape<'a> {
    if let Some(elements) = tracer.elements(result.expr, result.scope) {
        return classify_list(elements);
    }

    match result.expr {
        Expr::Object(object) => classify_object(tracer, object, result.scope),
        other if is_primitive(other) => Shape::PlainData,
        _ => Shape::Unknown,
    }
}

/// A list in which nothing looks like a part, such as `[1, 2]`, is just data.
fn classify_list(elements: Vec<Traced<'_>>) -> Shape<'_> {
    let literals = only_literals(elements);

    if literals.is_empty() || literals.iter().any(|element| looks_like_part(element.expr)) {
        Shape::Content(literals)
    } else {
        Shape::PlainData
    }
}

/// An object must have the form `{ content: [ … ] }`.
fn classify_object<'a>(
    tracer: &mut Tracer<'_, 'a>,
    object: &'a ObjectLit,
    scope: ScopeId,
) -> Shape<'a> {
    let content = match field(object, "content") {
        Field::Absent => return Shape::PlainData,
        Field::Unknown => return Shape::Unknown,
        Field::Value(content) => content,
    };

    match tracer.elements(content, scope) {
        Some(elements) => Shape::Content(only_literals(elements)),
        None if is_object_or_primitive(content) => Shape::PlainData,
        None => Shape::Unknown,
    }
}

fn only_literals(mut elements: Vec<Traced<'_>>) -> Vec<Traced<'_>> {
    elements.retain(|element| is_object_or_primitive(element.expr));
    elements
}

fn is_object_or_primitive(expr: &Expr) -> bool {
    expr.is_object() || is_primitive(expr)
}

/// A template, or any literal but `null`.
fn is_primitive(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => !literal.is_null(),
        Expr::Tpl(_) => true,
        _ => false,
    }
}

fn check_parts(program: &Program<'_>, parts: &[Traced<'_>], findings: &mut Vec<Finding>) {
    for &part in parts {
        if let Some(problem) = part_problem(part.expr) {
            findings.push(report(program, part, problem.to_string()).severity(Severity::Error));
        }
    }
}

fn no_content(program: &Program<'_>, result: Traced<'_>) -> Finding {
    let message = "`run` returns a value that is no MCP content. The reference runtime wraps it; another host may refuse it.";
    report(program, result, message).severity(Severity::Warning)
}

fn report(program: &Program<'_>, value: Traced<'_>, message: impl Into<String>) -> Finding {
    Site::of(program.script(value.scope), value.expr)
        .finding(Rule::InvalidResult, message)
        .help("Return `[{ type: 'text', text }]`, or `{ content: [ … ] }` with such parts.")
}
