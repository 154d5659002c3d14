//! Explains why a script exports no `run`, by the mistake that its author most likely made.

use super::problem::{Problem, ProblemKind};
use crate::base::text::Span;
use crate::findings::Fix;
use crate::parse::script::Script;
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Declared, Meaning, Scope};

const WRITE_RUN: &str = "Write `export function run(input, context)`.";

pub fn missing_run<'a>(program: &Program<'a>, script: &'a Script) -> Problem {
    let scope = program.scope(program.module_scope(script));

    if let Some(default) = scope.exports.get("default") {
        return default_export(script, &default.declared);
    }
    if let Some(problem) = commonjs_export(script) {
        return problem;
    }
    if let Some(problem) = unexported_run(script, &scope) {
        return problem;
    }

    let span = first_runtime_export(&scope).unwrap_or_default();
    let help = program.clash(script, "run").unwrap_or_else(|| {
        "Export `run`; or, if this is a helper, import it from a tool or move it to a subfolder of `scripts/`.".to_owned()
    });
    problem(script, span, "The script exports no function named `run`.").help(help)
}

/// `export default function run() {}`
fn default_export(script: &Script, default: &Declared<'_>) -> Problem {
    const KEYWORDS: &str = "export default ";

    let span = Span::new(default.start, default.name_span.end);
    let message = "The script has a default export, but a host calls the export named `run`.";
    let problem = problem(script, span, message).help(WRITE_RUN);

    let is_run = default.name == "run" && matches!(default.what, Declaration::Function(_));
    if is_run && script.text[default.start..].starts_with(KEYWORDS) {
        let keywords = Span::at(default.start, KEYWORDS.len());
        return problem.fix(Fix::guessed("Export it by name", keywords, "export "));
    }
    problem
}

/// `module.exports = { run }`
fn commonjs_export(script: &Script) -> Option<Problem> {
    let assignment = script.usage().writes.iter().find(|write| {
        let root = &write.access.root;
        script.is_global(root) && matches!(&*root.sym, "module" | "exports")
    })?;

    let message = "The script exports in the CommonJS way, but a host loads it as an ES module and finds no `run`.";
    Some(problem(script, assignment.span, message).help(WRITE_RUN))
}

/// `function run() {}`
fn unexported_run(script: &Script, scope: &Scope<'_>) -> Option<Problem> {
    let run = scope
        .declared("run")
        .find(|declared| declared.what.has(Meaning::Runtime))?;

    let span = Span::new(run.start, run.name_span.end);
    let message = "`run` is declared but not exported, so a host cannot call it.";
    let problem = problem(script, span, message).help("Put `export` before it.");

    let statement = &script.text[run.start..];
    let can_be_exported = ["async", "function", "const", "let"]
        .iter()
        .any(|keyword| statement.starts_with(keyword));
    let is_declared_once = scope.declared("run").count() == 1;
    if !can_be_exported || !is_declared_once {
        return Some(problem);
    }

    // In a script that is no module, `const run = …` may be any variable.
    let is_variable = matches!(run.what, Declaration::Variable(..));
    let fix = Fix::safe("Export `run`", Span::at(run.start, 0), "export ")
        .safe_if(!is_variable || script.has_module_syntax());
    Some(problem.fix(fix))
}

fn first_runtime_export(scope: &Scope<'_>) -> Option<Span> {
    scope
        .exports
        .values()
        .filter(|export| export.declared.what.has(Meaning::Runtime))
        .map(|export| export.declared.name_span)
        .min()
}

fn problem(script: &Script, span: Span, message: &str) -> Problem {
    Problem::new(ProblemKind::MissingRunExport, &script.path, span, message)
}
