//! One script as a tool: its `run`, its description and its input schema.

use std::rc::Rc;

use serde_json::Value;

use super::constants::value::Constant;
use super::constants::{Constants, first_change};
use super::input::{Inferred, infer_input};
use super::libraries::export::{Built, built_schema};
use super::metadata::Metadata;
use super::missing_run::missing_run;
use super::problem::{Problem, ProblemKind};
use super::site::{Exact, Site};
use super::write::generated_span;
use crate::base::paths;
use crate::base::text::Span;
use crate::findings::Severity;
use crate::parse::script::Script;
use crate::parse::script::syntax::Callable;
use crate::schema;
use crate::semantic::functions::{Function, NonFunction, Resolved, declared_function};
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::{ScopeId, SymbolSpace};

pub struct Tool<'a> {
    pub script: &'a Script,
    /// The declaration of `run`, if it is exported and may be a function.
    pub run_site: Option<Site<'a>>,
    /// `None` also where the function is not known, as in `export const run = wrap(handler)`.
    pub run: Option<Function<'a>>,
    pub description: Option<String>,
    /// The schema that hosts get: the explicit one, or else the inferred one.
    pub schema: Option<Value>,
    /// The exported `inputSchema`.
    pub explicit: Option<Explicit<'a>>,
    /// What the type of `run` gives, whether or not there is an explicit schema.
    pub inferred: Option<Exact<Value>>,
    pub metadata: Metadata,
    pub problems: Vec<Problem>,
}

/// A schema that the script exports.
pub struct Explicit<'a> {
    pub site: Site<'a>,
    /// `None` if it cannot be read without running the script.
    pub value: Option<Constant<'a>>,
    /// The `@generated` comment and the statement, if `schema --write` made them.
    pub generated: Option<Span>,
    /// Whether it is a zod schema whose `parse` gives `run` values that the JSON Schema does not describe.
    pub converts_input: bool,
}

impl<'a> Tool<'a> {
    pub fn analyze(program: &Rc<Program<'a>>, script: &'a Script) -> Self {
        let mut tool = Self {
            script,
            run_site: None,
            run: None,
            description: None,
            schema: None,
            explicit: None,
            inferred: None,
            metadata: Metadata::default(),
            problems: Vec::new(),
        };
        if !script.is_parsed {
            return tool;
        }

        let run = tool.find_run(program);
        tool.read_description(program, &run);
        tool.read_explicit_schema(program);
        tool.infer_schema(program, &run);
        tool.read_metadata(program, &run);

        let place = tool.run_site.unwrap_or(Site::new(script, Span::default()));
        for problem in &mut tool.problems {
            problem.move_out_of_package(&place.script.path, place.span);
        }
        tool
    }

    /// The name that follows `<skill>__`.
    pub fn stem(&self) -> &'a str {
        paths::stem(&self.script.path)
    }

    /// Sets `run` and `run_site`, and returns the declarations of the export.
    fn find_run(&mut self, program: &Program<'a>) -> Symbol<'a> {
        let Some(symbol) = self.export(program, "run", ProblemKind::MissingRunExport) else {
            let is_reported = !self.problems.is_empty();
            if !is_reported {
                self.problems.push(missing_run(program, self.script));
            }
            return Vec::new();
        };

        let site = declaration_site(program, &symbol);
        match declared_function(program, &symbol) {
            Resolved::Other(kind) => self.problems.push(run_not_function(site, describe(kind))),
            Resolved::Function(function) if is_generator(function) => {
                self.problems.push(run_not_function(site, "a generator"));
            }
            resolved => {
                self.run = resolved.function();
                self.run_site = Some(site);
            }
        }
        symbol
    }

    /// Takes the exported `description`, or else the doc comment of `run`.
    fn read_description(&mut self, program: &Rc<Program<'a>>, run: &Symbol<'a>) {
        let Some(symbol) = self.export(program, "description", ProblemKind::DynamicValue) else {
            self.description = self.summary_of_run(program, run);
            return;
        };

        match exported_description(program, self.script, &symbol) {
            Ok(description) => self.description = Some(description),
            Err(problem) => self.problems.push(*problem),
        }
    }

    /// The first summary on a declaration of `run`, or else on the function that it stands for.
    fn summary_of_run(&self, program: &Program<'a>, run: &Symbol<'a>) -> Option<String> {
        for declared in run {
            if let Some(summary) = summary_before(program, declared.scope, declared.start) {
                return Some(summary);
            }
        }

        let function = self.run?;
        summary_before(program, function.scope, function.start)
    }

    fn read_explicit_schema(&mut self, program: &Rc<Program<'a>>) {
        let Some(symbol) = self.export(program, "inputSchema", ProblemKind::DynamicValue) else {
            return;
        };

        let site = declaration_site(program, &symbol);
        let mut explicit = Explicit {
            site,
            value: None,
            generated: None,
            converts_input: false,
        };
        let is_declared_here = std::ptr::eq(site.script, self.script);
        if is_declared_here {
            explicit.generated = generated_span(self.script, symbol[0].start);
        }

        match exported_schema(program, self.script, &symbol) {
            Ok((schema, constant)) => self.accept_written(schema, constant, &mut explicit),
            Err(problem) => match built_schema(program, self.script, &symbol, "inputSchema") {
                Some(Ok(built)) => self.accept_built(built, &mut explicit),
                Some(Err(problem)) => self.problems.push(*problem),
                None => self.problems.push(*problem),
            },
        }
        self.explicit = Some(explicit);
    }

    fn accept_written(
        &mut self,
        schema: Value,
        constant: Constant<'a>,
        explicit: &mut Explicit<'a>,
    ) {
        self.accept(schema, schema::problems, |problem| {
            constant.site_of(&problem.path).unwrap_or(explicit.site)
        });
        explicit.value = Some(constant);
    }

    fn accept_built(&mut self, built: Built<'a>, explicit: &mut Explicit<'a>) {
        if !built.is_generated {
            return self.accept_written(built.schema, built.constant, explicit);
        }

        self.schema = Some(built.schema);
        self.problems.extend(built.warnings);
        explicit.converts_input = built.converts_input;
    }

    /// Infers a schema from the type of `run`. It becomes the tool's unless the script exports one.
    fn infer_schema(&mut self, program: &Rc<Program<'a>>, run: &Symbol<'a>) {
        let Some(run_site) = self.run_site else {
            return;
        };
        let inferred = infer_input(program, run, self.run, run_site);

        match (&self.explicit, &inferred) {
            (None, Ok(inferred)) => self.adopt(inferred),
            (None, Err(problem)) => self.problems.push(Problem::clone(problem)),
            // A generated schema is made from the type, so the warnings about that type still apply.
            (Some(explicit), Ok(inferred)) if explicit.generated.is_some() => {
                self.problems.extend_from_slice(&inferred.remarks.warnings);
            }
            (Some(_), _) => {}
        }
        self.inferred = Some(inferred.map(|inferred| inferred.schema));
    }

    fn adopt(&mut self, inferred: &Inferred<'a>) {
        self.problems.extend_from_slice(&inferred.remarks.warnings);

        // The defaults of a library's schema have been checked without a validator, which is slow to start.
        let schema = &inferred.schema;
        if inferred.uses_library && inferred.remarks.defaults.is_empty() {
            self.schema = Some(schema.clone());
            return;
        }

        let origin = |problem: &schema::Problem| inferred.site_of_default(&problem.path);
        self.accept(schema.clone(), schema::default_problems, origin);
    }

    /// Takes `schema` for the tool's, unless `check` finds an error in it.
    fn accept(
        &mut self,
        schema: Value,
        check: fn(&Value) -> Vec<schema::Problem>,
        locate: impl Fn(&schema::Problem) -> Site<'a>,
    ) {
        let problems = check(&schema);
        self.schema = problems
            .iter()
            .all(|problem| problem.kind.severity() < Severity::Error)
            .then_some(schema);
        self.problems.extend(problems.into_iter().map(|problem| {
            let is_default = matches!(problem.kind, schema::ProblemKind::InvalidDefault { .. });
            let kind = if is_default {
                ProblemKind::InvalidDefault
            } else {
                ProblemKind::InvalidSchema
            };
            let located = locate(&problem)
                .problem(kind, problem.kind.to_string())
                .severity(problem.kind.severity());
            Problem {
                help: problem.kind.help(),
                ..located
            }
        }));
    }

    /// What the script exports under `name`. An export that cannot be resolved is reported as `kind`.
    fn export(
        &mut self,
        program: &Program<'a>,
        name: &str,
        kind: ProblemKind,
    ) -> Option<Symbol<'a>> {
        let unresolved = match program.export(self.script, name, SymbolSpace::Runtime) {
            Ok(symbol) if symbol.is_empty() => return None,
            Ok(symbol) => return Some(symbol),
            Err(unresolved) => unresolved,
        };

        // A failed `export *` may hide any name. It has no entry here, and is reported as an import.
        let scope = program.scope(program.module_scope(self.script));
        let export = scope.exports.get(name)?;

        let site = Site::new(self.script, export.declared.name_span);
        let message = format!("`{name}` {unresolved}.");
        self.problems.push(site.problem(kind, message));
        None
    }
}

pub(super) fn declaration_site<'a>(program: &Program<'a>, symbol: &Symbol<'a>) -> Site<'a> {
    Site::new(program.script(symbol[0].scope), symbol[0].name_span)
}

fn is_generator(function: Function<'_>) -> bool {
    matches!(function.callable, Callable::Function(function) if function.is_generator)
}

fn describe(kind: NonFunction) -> &'static str {
    match kind {
        NonFunction::WithoutValue => "only declared, without a value",
        NonFunction::Signature => "a signature without a body",
        NonFunction::Class => "a class",
        NonFunction::Object => "an object",
        NonFunction::Array => "an array",
        NonFunction::Primitive => "a plain value",
    }
}

fn run_not_function(site: Site<'_>, what: &str) -> Problem {
    let message = format!("`run` is {what}, so a host cannot call it.");
    site.problem(ProblemKind::RunNotFunction, message)
        .help("Write `export async function run(input, context) { … }`.")
}

/// The summary of the doc comment on the code that starts at `offset`.
fn summary_before(program: &Program<'_>, scope: ScopeId, offset: usize) -> Option<String> {
    let doc = program.script(scope).doc_before(offset)?;
    if doc.is_standalone() {
        return None;
    }
    doc.summary().map(str::to_owned)
}

fn exported_description<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    symbol: &Symbol<'a>,
) -> Exact<String> {
    let constant = exported_constant(program, script, symbol, "description")?;
    if let Some(text) = constant.as_str() {
        return Ok(text.to_owned());
    }

    let kind = constant.value.kind_name();
    let message = format!("`description` must be a string, but it is {kind}.");
    let site = declaration_site(program, symbol);
    Err(Box::new(site.problem(ProblemKind::InvalidSchema, message)))
}

/// The exported `inputSchema` as JSON, and as a constant that knows where each part was written.
fn exported_schema<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    symbol: &Symbol<'a>,
) -> Exact<(Value, Constant<'a>)> {
    let constant = exported_constant(program, script, symbol, "inputSchema")?;
    let json = constant
        .to_json()
        .map_err(|problem| problem.in_export("inputSchema"))?;

    Ok((json, constant))
}

/// The value of an export, provided that no code which `script` loads changes it.
pub(super) fn exported_constant<'a>(
    program: &Rc<Program<'a>>,
    script: &'a Script,
    symbol: &Symbol<'a>,
    name: &'static str,
) -> Exact<Constant<'a>> {
    let mut constants = Constants::new(program.clone());
    let constant = constants
        .declared(symbol)
        .map_err(|problem| problem.in_export(name))?;

    unchanged(&constants, &constant, script, name)?;
    Ok(constant)
}

/// Fails if code that `script` loads changes the value of the export `name`.
pub(super) fn unchanged<'a>(
    constants: &Constants<'a>,
    constant: &Constant<'a>,
    script: &'a Script,
    name: &str,
) -> Exact<()> {
    let loaded = constants.program.modules.loaded_from([script]);
    if let Some(change) = first_change(constants, constant, &loaded) {
        let message = format!(
            "{} changes `{name}`, or a constant that it is built from, after it is declared.",
            change.quoted()
        );
        let help = "Give the whole value in its declaration, and change only a copy.";
        return Err(change.error(ProblemKind::DynamicValue, message, help));
    }
    Ok(())
}
