//! Compares the outcome of a call with what its case expects.

use std::time::Duration;

use serde_json::Value;
use similar::TextDiff;

use crate::findings::quoted;
use crate::parse::script::Grammar;
use crate::running::{Outcome, ToolResult};
use crate::schema::validate::Validator;
use crate::skill::cases::Expectation;

/// How `link/entry.js` starts the result for an input that a zod schema refuses.
const REFUSED_BY_PARSE: &str = "The input is invalid: ";
/// Starts each place below the message of a throw.
const PLACE: &str = "\n    at ";

pub fn failures(expect: &Expectation, outcome: &Outcome) -> Vec<String> {
    let expects_refusal = expect.invalid_input == Some(true);

    if expect.is_empty() {
        return vec!["The case expects nothing. `--update` records its result.".to_owned()];
    }
    match outcome {
        Outcome::Failed(message) => vec![message.clone()],
        Outcome::InvalidInput(message) if expects_refusal => text_failures(expect, message),
        Outcome::InvalidInput(message) => vec![message.clone()],
        Outcome::Finished(result) if !expects_refusal => result_failures(expect, result),
        Outcome::Finished(result)
            if result.is_error && result.text().starts_with(REFUSED_BY_PARSE) =>
        {
            text_failures(expect, &result.text())
        }
        Outcome::Finished(_) => {
            vec!["The input was expected to be invalid, but the tool took it.".to_owned()]
        }
    }
}

/// What `--update` writes in place of `old`. It keeps the conditions that still hold.
pub fn expectation_for(outcome: &Outcome, old: &Expectation) -> Option<Expectation> {
    let mut expect = Expectation::default();
    let result = match outcome {
        Outcome::Finished(result) => result,
        // Where a result was expected, the input is more likely mistyped or out of date.
        Outcome::InvalidInput(_) if old.is_empty() => {
            expect.invalid_input = Some(true);
            return Some(expect);
        }
        Outcome::InvalidInput(_) | Outcome::Failed(_) => return None,
    };

    let text = text_of(result);
    expect.contains = old.contains.clone();
    expect.contains.retain(|part| text.contains(part));
    if let Some(schema) = &old.schema
        && schema_failure(schema, result).is_none()
    {
        expect.schema = Some(schema.clone());
    }

    expect.structured_content = result.structured_content.clone();
    let repeats_structure = result.structured_content.is_some()
        && serde_json::from_str(&text).ok() == result.structured_content;
    if !text.is_empty() && !repeats_structure {
        expect.text = Some(text);
    }
    if result.is_error || expect.is_empty() {
        expect.is_error = Some(result.is_error);
    }
    Some(expect)
}

fn result_failures(expect: &Expectation, result: &ToolResult) -> Vec<String> {
    let expects_error = expect.is_error == Some(true);
    if result.is_error && !expects_error {
        return vec![format!("The tool failed:\n{}", result.text())];
    }

    let mut failures = text_failures(expect, &text_of(result));
    if expects_error && !result.is_error {
        failures.push("The tool was expected to fail, but did not.".to_owned());
    }
    if let Some(expected) = &expect.structured_content {
        failures.extend(structure_failure(expected, result));
    }
    if let Some(schema) = &expect.schema {
        failures.extend(schema_failure(schema, result));
    }
    failures
}

/// Without the places of a throw, which change with every edit.
fn text_of(result: &ToolResult) -> String {
    let mut text = result.text();
    while result.is_error
        && let Some((message, place)) = text.rsplit_once(PLACE)
        && is_place(place)
    {
        text.truncate(message.len());
    }
    text
}

/// As `scripts/total.ts:12`.
fn is_place(text: &str) -> bool {
    text.rsplit_once(':')
        .is_some_and(|(path, line)| Grammar::of(path).is_some() && line.parse::<usize>().is_ok())
}

fn text_failures(expect: &Expectation, text: &str) -> Vec<String> {
    let mut failures = Vec::new();

    if let Some(expected) = expect.text.as_ref().filter(|expected| *expected != text) {
        failures.push(difference("The text", expected, text));
    }
    for part in &expect.contains {
        if !text.contains(part) {
            failures.push(format!(
                "The text does not contain {}:\n{text}",
                quoted(part)
            ));
        }
    }
    failures
}

fn structure_failure(expected: &Value, result: &ToolResult) -> Option<String> {
    let Some(actual) = &result.structured_content else {
        return Some(no_structure());
    };

    let actual = as_far_as(expected, actual);
    if actual == *expected {
        return None;
    }
    Some(difference(
        "`structuredContent`",
        &format!("{expected:#}"),
        &format!("{actual:#}"),
    ))
}

/// `actual` with only the keys that `expected` has, in that order. A list keeps all its items.
fn as_far_as(expected: &Value, actual: &Value) -> Value {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => expected
            .iter()
            .filter_map(|(key, member)| Some((key.clone(), as_far_as(member, actual.get(key)?))))
            .collect(),
        (Value::Array(expected), Value::Array(actual)) => actual
            .iter()
            .enumerate()
            .map(|(index, item)| as_far_as(expected.get(index).unwrap_or(item), item))
            .collect(),
        // JavaScript does not tell 1 from 1.0.
        (Value::Number(first), Value::Number(second)) if first.as_f64() == second.as_f64() => {
            expected.clone()
        }
        _ => actual.clone(),
    }
}

fn schema_failure(schema: &Value, result: &ToolResult) -> Option<String> {
    let Some(actual) = &result.structured_content else {
        return Some(no_structure());
    };

    match Validator::new(schema).violations(schema.as_object()?, actual) {
        Ok(violations) if violations.is_empty() => None,
        Ok(violations) => {
            let faults: Vec<String> = violations.iter().map(|one| one.describe(actual)).collect();
            Some(format!(
                "`structuredContent` does not fit the schema:\n{}",
                faults.join("\n")
            ))
        }
        Err(cause) => Some(format!("The schema cannot be used: {cause}.")),
    }
}

fn no_structure() -> String {
    "The result has no `structuredContent`.".to_owned()
}

fn difference(subject: &str, expected: &str, actual: &str) -> String {
    let (expected, actual) = (format!("{expected}\n"), format!("{actual}\n"));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(&expected, &actual);

    let mut text = format!("{subject} differs (- expected, + actual):\n");
    for (index, hunk) in diff.unified_diff().iter_hunks().enumerate() {
        if index > 0 {
            text += "  …\n";
        }
        for change in hunk.iter_changes() {
            text += &format!("{} {}", change.tag(), change.value());
        }
    }
    text.pop();
    text
}
