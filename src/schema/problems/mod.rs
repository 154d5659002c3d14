//! What is wrong with a tool's input schema: by the meta-schema, by MCP, and by its own terms.

mod keywords;
mod kind;
mod references;

use rustc_hash::FxHashSet;
use serde_json::Value;

use self::kind::Malformation;
pub use self::kind::ProblemKind;
use super::meta;
use super::references::References;
use super::validate::Validator;
use super::walk::{Subschema, map_at, subschemas};
use crate::findings::Severity;

#[derive(Debug)]
pub struct Problem {
    /// The keys that lead to the offending one.
    pub path: Vec<String>,
    pub kind: ProblemKind,
}

impl Problem {
    /// A problem at the end of `keys`, which start from `part`.
    fn at(part: &Subschema<'_>, keys: &[&str], kind: ProblemKind) -> Self {
        let mut path = part.path.clone();
        path.extend(keys.iter().map(|&key| key.to_owned()));
        Self { path, kind }
    }
}

/// All problems of a schema that an author wrote.
pub fn problems(root: &Value) -> Vec<Problem> {
    let mut problems = Vec::new();
    if root["type"] != "object" {
        problems.push(Problem {
            path: vec!["type".to_owned()],
            kind: ProblemKind::RootIsNoObject,
        });
    }
    if !root.is_object() {
        return problems;
    }

    let parts = subschemas(root);
    check_meta_schema(root, &parts, &mut problems);
    let is_well_formed = problems.is_empty();

    let references = References::of(root);
    let all_properties: FxHashSet<&str> = parts
        .iter()
        .flat_map(|part| map_at(part.schema, "properties").keys())
        .map(String::as_str)
        .collect();
    let mut headers = FxHashSet::default();

    for part in &parts {
        references::check_references(part, &references, &mut problems);
        keywords::check_patterns(part, &mut problems);
        keywords::check_header(part, &mut headers, &mut problems);
        keywords::check_required(part, &all_properties, &mut problems);
        keywords::check_spelling(part, &mut problems);
        if is_well_formed && let Some(problem) = keywords::contradiction(part) {
            problems.push(problem);
        }
    }

    if problems
        .iter()
        .all(|problem| problem.kind.severity() < Severity::Error)
    {
        problems.extend(default_problems(root));
    }
    problems
}

/// Each `default` that the schema around it rejects. A default without a verdict is no problem.
pub fn default_problems(root: &Value) -> Vec<Problem> {
    let mut validator = None;
    let mut problems = Vec::new();

    for part in subschemas(root) {
        let Some(default) = part.schema.get("default") else {
            continue;
        };
        let validator = validator.get_or_insert_with(|| Validator::new(root));
        let Ok(violations) = validator.violations(part.schema, default) else {
            continue;
        };

        if let Some(first) = violations.into_iter().next() {
            let kind = ProblemKind::InvalidDefault {
                default: default.to_string(),
                reason: first.message,
            };
            problems.push(Problem::at(&part, &["default"], kind));
        }
    }
    problems
}

/// Adds one problem for each malformed place that has none yet.
fn check_meta_schema(root: &Value, parts: &[Subschema<'_>], problems: &mut Vec<Problem>) {
    let mut reported: FxHashSet<Vec<String>> = problems
        .iter()
        .map(|problem| problem.path.clone())
        .collect();

    for violation in meta::violations(root, parts) {
        if !reported.insert(violation.path.clone()) {
            continue;
        }

        let cause =
            common_mistake(root, &violation.path).unwrap_or(Malformation::Other(violation.kind));
        let kind = ProblemKind::Malformed {
            place: violation.path.join("."),
            cause,
        };
        problems.push(Problem {
            path: violation.path,
            kind,
        });
    }
}

/// Recognises what the author of a malformed value most likely meant.
fn common_mistake(root: &Value, path: &[String]) -> Option<Malformation> {
    let keys: Vec<&str> = path.iter().map(String::as_str).collect();
    let value = keys.iter().try_fold(root, |value, key| value.get(key))?;

    match (&keys[..], value) {
        ([.., "properties", "required"], Value::Array(_)) => {
            Some(Malformation::RequiredAmongProperties)
        }
        ([.., "properties", _], Value::String(name)) => {
            Some(Malformation::StringAsProperty(name.clone()))
        }
        ([.., "required"], Value::Bool(_)) => Some(Malformation::RequiredAsBoolean),
        ([.., "items"], Value::Array(_)) => Some(Malformation::ItemsAsList),
        ([.., "type"], _) => Some(Malformation::UnknownType(value.to_string())),
        _ => None,
    }
}
