//! What is wrong with a tool's input schema, by the meta-schema, by MCP, and by its own terms.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::references::{REFERRING, References};
use super::validate::{Validator, Violation};
use super::{COMBINATORS, Kinds, meta, required, subschemas};
use crate::base::text::nearest;
use crate::findings::rules::Rule;
use crate::findings::{Severity, quoted};
use crate::parse::script::early_errors::pattern_error;

#[derive(Debug)]
pub struct Problem {
    pub rule: Rule,
    pub severity: Severity,
    /// The keys that lead to the offending one.
    pub path: Vec<String>,
    pub message: String,
    pub help: Option<String>,
}

const MOST_APPLIED: usize = 1000;

const KEYWORDS: [&str; 26] = [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
    "items",
    "prefixItems",
    "enum",
    "const",
    "default",
    "description",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
    "anyOf",
    "oneOf",
    "allOf",
];

pub fn problems(schema: &Value) -> Vec<Problem> {
    let mut problems = Vec::new();
    if schema.get("type").is_none_or(|kind| kind != "object") {
        problems.push(
            Problem::new(
                &[],
                &["type"],
                "`inputSchema` must be an object with `type: 'object'`, as MCP demands.",
            )
            .help("Put the fields under `properties`, beside `type: 'object'`."),
        );
        if !schema.is_object() {
            return problems;
        }
    }
    let mut reported: FxHashSet<Vec<String>> = problems
        .iter()
        .map(|problem| problem.path.clone())
        .collect();
    problems.extend(
        meta::violations(schema)
            .into_iter()
            .filter(|violation| reported.insert(violation.path.clone()))
            .map(|violation| malformed(schema, &violation)),
    );
    let is_well_formed = problems.is_empty();
    let mut headers = FxHashSet::default();
    let parts = subschemas(schema);
    let references = References::of(schema);
    let described: FxHashSet<&str> = parts
        .iter()
        .filter_map(|(_, part)| part.get("properties")?.as_object())
        .flat_map(Map::keys)
        .map(String::as_str)
        .collect();
    for (path, part) in parts {
        problems.extend(
            REFERRING
                .iter()
                .filter_map(|keyword| reference_problem(&references, &path, part, keyword)),
        );
        problems.extend(pattern_problems(&path, part));
        problems.extend(header_problem(&path, part, &mut headers));
        problems.extend(required_problems(&path, part, &described));
        problems.extend(misspelt_keywords(&path, part));
        problems.extend(contradiction(&path, part).filter(|_| is_well_formed));
    }
    if is_well_formed
        && problems
            .iter()
            .all(|problem| problem.severity < Severity::Error)
    {
        problems.extend(default_problems(schema));
    }
    problems
}

/// Each `default` that the schema around it rejects.
pub fn default_problems<'s>(schema: &'s Value) -> Vec<Problem> {
    let mut validator = std::cell::LazyCell::new(|| Validator::new(schema));
    let rejected = |(path, part): (Vec<String>, &'s Map<String, Value>)| {
        let default = part.get("default")?;
        let Violation {
            message: reason, ..
        } = validator
            .violations_of_part(part, default)
            .ok()?
            .into_iter()
            .next()?;
        let message = format!(
            "The default {} does not fit its own schema: {reason}.",
            quoted(&default.to_string())
        );
        Some(Problem {
            rule: Rule::InvalidDefault,
            ..Problem::new(&path, &["default"], message)
                .warning()
                .help("A form starts with this value, and the call is then refused.")
        })
    };
    subschemas(schema)
        .into_iter()
        .filter_map(rejected)
        .collect()
}

impl Problem {
    fn new(path: &[String], steps: &[&str], message: impl Into<String>) -> Self {
        let path = path
            .iter()
            .cloned()
            .chain(steps.iter().map(|&step| step.to_owned()))
            .collect();
        Self {
            rule: Rule::InvalidSchema,
            severity: Severity::Error,
            path,
            message: message.into(),
            help: None,
        }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    fn warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }
}

fn malformed(schema: &Value, violation: &Violation) -> Problem {
    let steps: Vec<&str> = violation.path.iter().map(String::as_str).collect();
    let value = steps.iter().try_fold(schema, |value, step| value.get(step));
    let problem = |why: &str| {
        Problem::new(
            &violation.path,
            &[],
            format!(
                "{} in `inputSchema` is not valid JSON Schema: {why}.",
                quoted(&steps.join("."))
            ),
        )
    };
    match (steps.as_slice(), value) {
        ([.., "properties", "required"], Some(Value::Array(_))) => {
            problem("a list is no schema of a property")
                .help("Move `required` out of `properties`, to stand beside it.")
        }
        ([.., "properties", _], Some(Value::String(name))) => {
            problem("a property needs a schema, not a string").help(format!(
                "Write `{{ type: {} }}`.",
                quoted(name).replace('`', "'")
            ))
        }
        ([.., "required"], Some(Value::Bool(_))) => problem("it must be a list of names")
            .help("List the property's name in the `required` of the object that holds it."),
        ([.., "items"], Some(Value::Array(_))) => {
            problem("it must be one schema").help("For a tuple, write `prefixItems`.")
        }
        ([.., "type"], Some(value)) => {
            problem(&format!("{} is no type", quoted(&value.to_string())))
                .help("The types are string, number, integer, boolean, array, object and null.")
        }
        _ => problem(&violation.message),
    }
}

fn reference_problem(
    references: &References<'_>,
    path: &[String],
    part: &Map<String, Value>,
    keyword: &str,
) -> Option<Problem> {
    let reference = references.dialect.keyword(part, keyword)?.as_str()?;
    let why = match references.target(part, reference) {
        Some(target) if !target.is_object() && !target.is_boolean() => {
            "points at something that is no schema"
        }
        Some(_) if refers_to_itself(references, part) => {
            "leads back to itself without going into a value"
        }
        Some(_) => return None,
        None if reference.starts_with('#') => "points at nothing in the schema",
        None => "points outside the schema, and hosts do not fetch references",
    };
    Some(
        Problem::new(
            path,
            &[keyword],
            format!("The reference {} {why}.", quoted(reference)),
        )
        .help("Put the schema under `$defs`, and refer to it as `#/$defs/Name`."),
    )
}

/// Such a schema sends a validator round in circles.
fn refers_to_itself(references: &References<'_>, start: &Map<String, Value>) -> bool {
    applied_parts(references, start)
        .into_iter()
        .skip(1)
        .any(|part| std::ptr::eq(part, start))
}

/// `start` and the schemas that it applies to the same value, each as often as it is applied, up to a bound.
fn applied_parts<'s>(
    references: &References<'s>,
    start: &'s Map<String, Value>,
) -> Vec<&'s Map<String, Value>> {
    let mut parts = vec![start];
    let mut next = 0;
    while let Some(&schema) = parts.get(next).filter(|_| parts.len() < MOST_APPLIED) {
        next += 1;
        let listed = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword)?.as_array())
            .flatten();
        let single = ["not", "if", "then", "else"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword));
        let keyword = |keyword: &str| references.dialect.keyword(schema, keyword);
        let dependent = ["dependentSchemas", "dependencies"]
            .into_iter()
            .filter_map(|name| keyword(name)?.as_object());
        let referred = REFERRING
            .into_iter()
            .filter_map(|name| references.target(schema, keyword(name)?.as_str()?));
        parts.extend(
            listed
                .chain(single)
                .chain(dependent.flat_map(Map::values))
                .chain(referred)
                .filter_map(Value::as_object)
                .take(MOST_APPLIED),
        );
    }
    parts
}

fn pattern_problems(path: &[String], part: &Map<String, Value>) -> Vec<Problem> {
    let keys = part
        .get("patternProperties")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(Map::keys)
        .map(|key| (vec!["patternProperties", key], key.as_str()));
    let patterns = part
        .get("pattern")
        .and_then(Value::as_str)
        .map(|pattern| (vec!["pattern"], pattern))
        .into_iter()
        .chain(keys);
    patterns
        .filter_map(|(steps, pattern)| {
            Some(Problem::new(
                path,
                &steps,
                format!(
                    "{} is no regular expression: {}.",
                    quoted(pattern),
                    pattern_error(pattern)?
                ),
            ))
        })
        .collect()
}

fn header_problem(
    path: &[String],
    part: &Map<String, Value>,
    seen: &mut FxHashSet<String>,
) -> Option<Problem> {
    let name = part.get("x-mcp-header")?.as_str().unwrap_or_default();
    let is_token = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte));
    let is_reachable = !path.is_empty()
        && path
            .chunks(2)
            .all(|steps| steps.len() == 2 && steps[0] == "properties");
    let demand = match () {
        () if !is_token => "be a non-empty HTTP token",
        () if !seen.insert(name.to_ascii_lowercase()) => "be unique, ignoring case",
        () if !is_reachable => "stand on a property that `properties` alone leads to",
        () if !Kinds::of_schema(part)
            .without(Kinds::STRING | Kinds::INTEGER | Kinds::BOOLEAN | Kinds::NULL)
            .is_empty() =>
        {
            "stand on a string, an integer or a boolean"
        }
        () => return None,
    };
    Some(Problem::new(
        path,
        &["x-mcp-header"],
        format!("MCP demands that `x-mcp-header` {demand}."),
    ))
}

/// `described` holds the names of all properties in the whole schema.
fn required_problems(
    path: &[String],
    part: &Map<String, Value>,
    described: &FxHashSet<&str>,
) -> Vec<Problem> {
    let is_closed = part.get("additionalProperties") == Some(&Value::Bool(false));
    let has_others = part.contains_key("patternProperties")
        || part
            .get("additionalProperties")
            .is_some_and(Value::is_object);
    let none = Map::new();
    let properties = part
        .get("properties")
        .and_then(Value::as_object)
        .or(is_closed.then_some(&none));
    let Some(properties) = properties.filter(|_| !has_others) else {
        return Vec::new();
    };
    // A branch, or a schema with branches, may require what is described elsewhere.
    let is_partial = path.iter().any(|step| {
        COMBINATORS.contains(&step.as_str()) || step == "$defs" || step == "definitions"
    }) || COMBINATORS
        .iter()
        .any(|keyword| part.contains_key(*keyword));
    let is_known = |name: &str| {
        properties.contains_key(name) || is_partial && !is_closed && described.contains(name)
    };
    let unknown = required(part)
        .enumerate()
        .filter(|(_, name)| !is_known(name));
    let report = |(index, name): (usize, &str)| {
        let effect = if is_closed {
            "so no input can ever be valid"
        } else {
            "so neither a model nor a form knows what to send"
        };
        let help = nearest(name, properties.keys().map(String::as_str)).map_or_else(
            || "Describe it under `properties`, or drop it.".to_owned(),
            |near| format!("Did you mean {}?", quoted(near)),
        );
        Problem::new(
            path,
            &["required", &index.to_string()],
            format!("{} is required but is no property, {effect}.", quoted(name)),
        )
        .help(help)
    };
    unknown.map(report).collect()
}

/// Keywords that leave no value between them.
fn contradiction(path: &[String], part: &Map<String, Value>) -> Option<Problem> {
    const BOUNDS: [(&str, &str); 4] = [
        ("minimum", "maximum"),
        ("minLength", "maxLength"),
        ("minItems", "maxItems"),
        ("minProperties", "maxProperties"),
    ];
    let bound = |keyword: &str| part.get(keyword)?.as_f64();
    let crossed = BOUNDS.iter().find(|(least, most)| {
        bound(least)
            .zip(bound(most))
            .is_some_and(|(least, most)| least > most)
    });
    if let Some((least, most)) = crossed {
        let problem = Problem::new(
            path,
            &[least],
            format!("`{least}` is above `{most}`, so no value fits."),
        );
        return Some(problem.warning().help("Swap them, or correct one."));
    }
    let kinds = Kinds::of_schema(part);
    let values = part.get("enum")?.as_array()?;
    let problem = Problem::new(
        path,
        &["enum"],
        format!("No value of `enum` is {}, so none fits.", kinds.describe()),
    );
    (!values.is_empty() && values.iter().all(|value| !kinds.overlaps(Kinds::of(value)))).then(|| {
        problem.warning().help("Make `type` and `enum` agree. For a list of such values, put `enum` under `items`.")
    })
}

/// An unknown keyword is legal and ignored, so a misspelt one silently drops its constraint.
fn misspelt_keywords(path: &[String], part: &Map<String, Value>) -> Vec<Problem> {
    let misspelt = |key: &String| {
        let is_own = KEYWORDS.contains(&key.as_str())
            || key.starts_with(['$', '_'])
            || key.starts_with("x-")
            || matches!(
                key.as_str(),
                "additionalItems" | "minProperties" | "maxProperties"
            );
        let meant = nearest(key, KEYWORDS).filter(|meant| !is_own && !part.contains_key(*meant))?;
        Some(
            Problem::new(
                path,
                &[key],
                format!(
                    "{} is no keyword of JSON Schema, so it has no effect.",
                    quoted(key)
                ),
            )
            .warning()
            .help(format!("Did you mean `{meant}`?")),
        )
    };
    part.keys().filter_map(misspelt).collect()
}
