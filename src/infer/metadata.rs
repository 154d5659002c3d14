//! What a tool may tell a host besides its input: `title`, `annotations` and `outputSchema`.
//!
//! A tool works without them, and a script may use these names for something else. So a faulty one
//! is a warning, and is left out of the listing.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::constants::value::Constant;
use super::libraries::export::built_schema;
use super::output::infer_output;
use super::problem::{Problem, ProblemKind};
use super::site::Site;
use super::tool::{Tool, declaration_site, exported_constant};
use crate::base::text;
use crate::findings::{Severity, quoted};
use crate::schema::{self, Kinds};
use crate::semantic::program::{Program, Symbol};
use crate::semantic::scope::SymbolSpace;

/// The members of MCP's `ToolAnnotations`.
const ANNOTATIONS: [(&str, Kinds); 5] = [
    ("title", Kinds::STRING),
    ("readOnlyHint", Kinds::BOOLEAN),
    ("destructiveHint", Kinds::BOOLEAN),
    ("idempotentHint", Kinds::BOOLEAN),
    ("openWorldHint", Kinds::BOOLEAN),
];

#[derive(Default)]
pub struct Metadata {
    pub title: Option<String>,
    pub annotations: Option<Map<String, Value>>,
    /// The exported schema of `structuredContent`, or else the inferred one.
    pub output_schema: Option<Value>,
}

impl Metadata {
    /// Each value that is present, with its key in a listing.
    pub fn entries(&self) -> Vec<(&'static str, Value)> {
        let entries = [
            ("title", self.title.clone().map(Value::from)),
            ("annotations", self.annotations.clone().map(Value::from)),
            ("outputSchema", self.output_schema.clone()),
        ];
        entries
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .collect()
    }
}

/// An exported constant.
struct Export<'a> {
    json: Value,
    constant: Constant<'a>,
    site: Site<'a>,
}

impl<'a> Export<'a> {
    fn site_of(&self, path: &[String]) -> Site<'a> {
        self.constant.site_of(path).unwrap_or(self.site)
    }
}

impl<'a> Tool<'a> {
    pub(super) fn read_metadata(&mut self, program: &Rc<Program<'a>>, run: &Symbol<'a>) {
        self.metadata.title = self.read_title(program);
        self.metadata.annotations = self.read_annotations(program);

        self.metadata.output_schema = if self.optional_export(program, "outputSchema").is_some() {
            self.read_output_schema(program)
        } else {
            self.run
                .and_then(|function| infer_output(program, run, function))
        };
    }

    fn read_title(&mut self, program: &Rc<Program<'a>>) -> Option<String> {
        let export = self.read_export(program, "title", Kinds::STRING)?;
        export.json.as_str().map(str::to_owned)
    }

    fn read_annotations(&mut self, program: &Rc<Program<'a>>) -> Option<Map<String, Value>> {
        let export = self.read_export(program, "annotations", Kinds::OBJECT)?;

        let mut annotations = Map::new();
        for (key, value) in export.json.as_object()? {
            let site = export.site_of(std::slice::from_ref(key));

            if let Some(&(_, kinds)) = ANNOTATIONS.iter().find(|(name, _)| name == key) {
                if !kinds.admits(value) {
                    self.warn(wrong_kind(site, key, kinds, value));
                    continue;
                }
            } else if let Some(meant) = text::nearest(key, ANNOTATIONS.map(|(name, _)| name)) {
                let message = format!("{} is no annotation that MCP knows.", quoted(key));
                let problem = site.problem(ProblemKind::InvalidSchema, message);
                self.warn(problem.help(format!("Did you mean `{meant}`?")));
            }
            annotations.insert(key.clone(), value.clone());
        }
        Some(annotations)
    }

    fn read_output_schema(&mut self, program: &Rc<Program<'a>>) -> Option<Value> {
        let symbol = self.optional_export(program, "outputSchema")?;
        let site = declaration_site(program, &symbol);

        let export = match built_schema(program, self.script, &symbol, "outputSchema") {
            None => self.read_export(program, "outputSchema", Kinds::OBJECT)?,
            Some(Ok(built)) if built.converts_input => {
                let message = "`outputSchema` converts its value, so its result is not known.";
                let problem = site.problem(ProblemKind::DynamicValue, message.to_owned());
                self.warn(problem.help("Describe the result without a transform."));
                return None;
            }
            Some(Ok(built)) if built.is_generated => return Some(schema::portable(&built.schema)),
            Some(Ok(built)) => Export {
                json: built.schema,
                constant: built.constant,
                site,
            },
            Some(Err(problem)) => {
                self.warn(*problem);
                return None;
            }
        };

        let mut is_valid = true;
        for problem in schema::problems(&export.json) {
            is_valid &= problem.kind.severity() < Severity::Error;

            let message = match problem.kind {
                schema::ProblemKind::RootIsNoObject => {
                    "`outputSchema` must have `type: \"object\"` at its root.".to_owned()
                }
                ref kind => format!("In `outputSchema`: {kind}"),
            };
            let site = export.site_of(&problem.path);
            self.warn(site.problem(ProblemKind::InvalidSchema, message));
        }
        is_valid.then_some(export.json)
    }

    /// The constant that is exported as `name`, if it can be read and is of these `kinds`.
    fn read_export(
        &mut self,
        program: &Rc<Program<'a>>,
        name: &'static str,
        kinds: Kinds,
    ) -> Option<Export<'a>> {
        let symbol = self.optional_export(program, name)?;
        let site = declaration_site(program, &symbol);

        let read = exported_constant(program, self.script, &symbol, name).and_then(|constant| {
            let json = constant.to_json().map_err(|cause| cause.in_export(name))?;
            Ok(Export {
                json,
                constant,
                site,
            })
        });
        match read {
            Ok(export) if kinds.admits(&export.json) => return Some(export),
            Ok(export) => self.warn(wrong_kind(site, name, kinds, &export.json)),
            Err(problem) => self.warn(*problem),
        }
        None
    }

    fn optional_export(&self, program: &Program<'a>, name: &str) -> Option<Symbol<'a>> {
        let symbol = program.export(self.script, name, SymbolSpace::Runtime);
        symbol.ok().filter(|symbol| !symbol.is_empty())
    }

    fn warn(&mut self, problem: Problem) {
        self.problems.push(problem.severity(Severity::Warning));
    }
}

fn wrong_kind(site: Site<'_>, name: &str, kinds: Kinds, value: &Value) -> Problem {
    let message = format!(
        "`{name}` must be {}, but it is {}, so hosts do not get it.",
        kinds.describe(),
        Kinds::of(value).describe()
    );
    site.problem(ProblemKind::InvalidSchema, message)
}
