//! What the comment on `run` says about its input, besides the type of the parameter.

mod descriptions;
mod flat_fields;
mod stray_tags;

use swc_ecma_ast::Pat;

use crate::infer::site::Site;
use crate::infer::types::signatures::documented_name;
use crate::parse::jsdoc::Entry;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::Script;
use crate::parse::script::syntax::without_default;
use crate::semantic::functions::Function;
use crate::semantic::program::Program;

/// The comment on `run`.
pub struct RunDoc<'a> {
    doc: Doc,
    function: Function<'a>,
    script: &'a Script,
    parameters: Vec<&'a Pat>,
    /// Whether the first `@param` has turned out to be about a field, and not about the input.
    starts_with_field: bool,
}

impl<'a> RunDoc<'a> {
    pub fn of(program: &Program<'a>, function: Function<'a>) -> Option<Self> {
        let script = program.script(function.scope);
        let doc = script.doc_before(function.start)?;
        if doc.stands_alone() {
            return None;
        }

        Some(Self {
            doc,
            function,
            script,
            parameters: function.callable.parameters(),
            starts_with_field: false,
        })
    }

    /// The name that the tags give the input.
    fn input_name(&self) -> Option<&str> {
        documented_name(&self.doc, &self.parameters, 0)
    }

    /// Whether a tag is about a parameter that `run` names, or about the context, which it need not name.
    fn is_parameter(&self, entry: &Entry<'_>) -> bool {
        let name = entry.steps[0].key;

        let is_called_context = matches!(name.trim_start_matches('_'), "context" | "ctx");
        if is_called_context && !entry.field.is_plain_value() {
            return true;
        }

        self.parameters
            .iter()
            .filter_map(|parameter| without_default(parameter).as_ident())
            .any(|parameter| parameter.sym == name)
    }

    fn site(&self, entry: &Entry<'_>) -> Site<'a> {
        Site::new(self.script, entry.tag.span)
    }
}
