//! Stored cases that cannot pass, or cannot fail. Nothing is run.

use serde_json::Value;

use crate::base::text::{self, Span};
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted, sanitize};
use crate::infer::tool::Tool;
use crate::schema::validate::{Validator, input_faults};
use crate::schema::{self, ProblemKind};
use crate::skill::Skill;
use crate::skill::cases::{Case, CaseFile, Expectation, case_files};

pub fn invalid_case(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    // A bundle of an earlier release may hold tests, which nothing runs there.
    if !skill.is_webskill() || skill.tree.place.is_archive {
        return;
    }

    for file in case_files(skill.tree) {
        for fault in &file.faults {
            findings.push(Finding::new(
                Rule::InvalidCase,
                &file.path,
                fault.span,
                sanitize(&fault.message),
            ));
        }

        match skill.tools.iter().find(|tool| tool.stem() == file.tool) {
            Some(tool) => check_cases(&file, tool, findings),
            None => {
                let message = format!(
                    "The skill has no tool {} for these cases.",
                    quoted(&file.tool)
                );
                let nearest = text::nearest(&file.tool, skill.tools.iter().map(Tool::stem));
                findings.push(
                    Finding::new(Rule::InvalidCase, &file.path, None, message).suggest(nearest),
                );
            }
        }
    }
}

fn check_cases(file: &CaseFile, tool: &Tool<'_>, findings: &mut Vec<Finding>) {
    let report = |span: Span, message: &str| {
        Finding::new(Rule::InvalidCase, &file.path, span, sanitize(message))
    };

    for case in &file.cases {
        if case.expect.is_empty() {
            let finding = report(
                case.span_of(&["name"]),
                "The case expects nothing, so it cannot fail.",
            );
            findings.push(
                finding.help("Add `expect`, or record the result with `skill-lint test --update`."),
            );
            continue;
        }

        if let Some(message) = contradiction(&case.expect) {
            findings.push(report(case.span_of(&["expect"]), message));
        }
        if let Some(message) = input_fault(case, tool) {
            findings.push(report(case.span_of(&["input"]), &message));
        }
        if let Some(message) = schema_fault(case) {
            findings.push(report(case.span_of(&["expect", "schema"]), &message));
        }
        if let Some(message) = output_fault(case, tool) {
            findings.push(report(
                case.span_of(&["expect", "structuredContent"]),
                &message,
            ));
        }
    }
}

fn contradiction(expect: &Expectation) -> Option<&'static str> {
    let expects_result = expect.structured_content.is_some()
        || expect.schema.is_some()
        || expect.is_error == Some(false);
    if expect.invalid_input == Some(true) && expects_result {
        return Some("An invalid input gives no result, so the case cannot expect one too.");
    }

    let text = expect.text.as_ref()?;
    if expect.contains.iter().any(|part| !text.contains(part)) {
        return Some("No text is equal to `text` and has all of `contains`.");
    }
    None
}

fn input_fault(case: &Case, tool: &Tool<'_>) -> Option<String> {
    let faults = input_faults(tool.schema.as_ref()?, &case.input).ok()?;

    if case.expect.invalid_input != Some(true) {
        if faults.is_empty() {
            return None;
        }
        return Some(format!(
            "The input does not fit the tool's schema: {}. If that is meant, expect `invalidInput: true`.",
            faults.join("; ")
        ));
    }

    // A zod schema may refuse more than JSON Schema can say.
    let may_refine = tool.explicit.is_some() && !tool.exports_json_schema();
    if faults.is_empty() && !may_refine {
        return Some(
            "The case expects `invalidInput`, but this input fits the tool's schema.".to_owned(),
        );
    }
    None
}

fn schema_fault(case: &Case) -> Option<String> {
    let schema = case.expect.schema.as_ref()?;
    if schema["type"].as_str().is_some_and(|name| name != "object") {
        return Some(
            "`structuredContent` is always an object, so this `type` cannot fit.".to_owned(),
        );
    }

    let problems = schema::problems(schema);
    let problem = problems
        .iter()
        .find(|problem| makes_unusable(&problem.kind))?;
    Some(format!(
        "This is no valid JSON Schema, at {}.",
        quoted(&problem.path.join("."))
    ))
}

fn makes_unusable(problem: &ProblemKind) -> bool {
    matches!(
        problem,
        ProblemKind::Malformed { .. }
            | ProblemKind::BrokenReference { .. }
            | ProblemKind::InvalidPattern { .. }
            | ProblemKind::MisspeltKeyword { .. }
    )
}

/// The expected value is only a subset, so only a fault of a plain value in it counts.
fn output_fault(case: &Case, tool: &Tool<'_>) -> Option<String> {
    let expected = case.expect.structured_content.as_ref()?;
    let entries = tool.metadata.entries();
    let (_, schema) = entries
        .into_iter()
        .find(|(key, _)| *key == "outputSchema")?;

    let violations = Validator::new(&schema)
        .violations(schema.as_object()?, expected)
        .ok()?;
    let violation = violations.iter().find(|violation| {
        let value = violation.value_in(expected);
        value.is_some_and(|value| !matches!(value, Value::Object(_) | Value::Array(_)))
    })?;
    Some(format!(
        "No result that fits the tool's `outputSchema` has this: {}.",
        violation.describe(expected)
    ))
}
