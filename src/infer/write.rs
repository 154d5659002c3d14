//! Puts an inferred schema into its script, for hosts whose own inference is weaker.

use super::site::Exact;
use super::tool::{GENERATED_MARK, Tool};
use crate::base::text;
use crate::base::text::Span;
use crate::findings::Fix;
use crate::infer::problem::ProblemKind;

/// The edit that adds or refreshes the schema. There is none if it is current, or is the author's own.
pub fn edit(tool: &Tool<'_>) -> Exact<Option<Fix>> {
    let source = &tool.script.text;
    let replaced = match &tool.explicit {
        Some(explicit) if explicit.generated.is_none() => return Ok(None),
        explicit => explicit.as_ref().and_then(|explicit| explicit.generated),
    };
    let Some(schema) = tool
        .inferred
        .clone()
        .transpose()?
        .filter(|schema| replaced.is_none() || tool.schema.as_ref() != Some(schema))
    else {
        return Ok(None);
    };
    if let Some(at) = taken_name(tool).filter(|_| replaced.is_none()) {
        let problem = crate::infer::problem::Problem::new(
            ProblemKind::MissingInputSchema,
            &tool.script.path,
            at,
            "The script already uses the name `inputSchema` without exporting it.",
        );
        return Err(Box::new(
            problem.help("Export it, or give it another name."),
        ));
    }
    // As a literal key, `__proto__` would set the object's prototype.
    let literal = format!("{schema:#}").replace("\"__proto__\": ", "[\"__proto__\"]: ");
    let end = text::line_end(source);
    let statement =
        format!("{GENERATED_MARK}\nexport const inputSchema = {literal};").replace('\n', end);
    Ok(Some(match replaced {
        Some(span) => Fix::safe("Generate the schema again", span, statement),
        None => Fix::safe(
            "Add the schema",
            Span::at(source.len(), 0),
            format!(
                "{}{end}{statement}{end}",
                if source.ends_with('\n') { "" } else { end }
            ),
        ),
    }))
}

fn taken_name(tool: &Tool<'_>) -> Option<Span> {
    let scope =
        crate::semantic::scope::Scope::of_module(crate::semantic::scope::ScopeId(0), tool.script);
    scope
        .declared("inputSchema")
        .next()
        .map(|declared| declared.name_span)
}
