//! Finds keywords that the meta-schema allows, but that cannot work as their author meant.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::kind::HeaderError;
use super::{Problem, ProblemKind};
use crate::base::text::nearest;
use crate::parse::script::early_errors::pattern_error;
use crate::schema::Kinds;
use crate::schema::walk::{Subschema, list_at, map_at, required};

/// The keywords whose misspellings are reported.
const COMMON_KEYWORDS: [&str; 26] = [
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

/// Real keywords that look like misspellings of the common ones.
const LOOKALIKE_KEYWORDS: [&str; 3] = ["additionalItems", "minProperties", "maxProperties"];

/// The keywords that apply other schemas to the same value.
const COMBINATORS: [&str; 9] = [
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "dependentSchemas",
    "$ref",
];

const BOUNDS: [(&str, &str); 4] = [
    ("minimum", "maximum"),
    ("minLength", "maxLength"),
    ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
];

pub fn check_patterns(part: &Subschema<'_>, problems: &mut Vec<Problem>) {
    let mut check = |keys: &[&str], pattern: &str| {
        if let Some(syntax_error) = pattern_error(pattern) {
            let kind = ProblemKind::InvalidPattern {
                pattern: pattern.to_owned(),
                syntax_error,
            };
            problems.push(Problem::at(part, keys, kind));
        }
    };

    if let Some(Value::String(pattern)) = part.schema.get("pattern") {
        check(&["pattern"], pattern);
    }
    for pattern in map_at(part.schema, "patternProperties").keys() {
        check(&["patternProperties", pattern], pattern);
    }
}

/// MCP copies a property with `x-mcp-header` into an HTTP header. `seen` has the earlier names, in lower case.
pub fn check_header(
    part: &Subschema<'_>,
    seen: &mut FxHashSet<String>,
    problems: &mut Vec<Problem>,
) {
    let Some(name) = part.schema.get("x-mcp-header") else {
        return;
    };
    let name = name.as_str().unwrap_or_default();

    let is_plain_property = !part.path.is_empty()
        && part
            .path
            .chunks(2)
            .all(|keys| keys.len() == 2 && keys[0] == "properties");
    let allowed_types = Kinds::STRING | Kinds::INTEGER | Kinds::BOOLEAN | Kinds::NULL;

    let error = if !is_http_token(name) {
        HeaderError::NoToken
    } else if !seen.insert(name.to_ascii_lowercase()) {
        HeaderError::Duplicate
    } else if !is_plain_property {
        HeaderError::Misplaced
    } else if !Kinds::of_schema(part.schema).is_subset_of(allowed_types) {
        HeaderError::WrongType
    } else {
        return;
    };
    problems.push(Problem::at(
        part,
        &["x-mcp-header"],
        ProblemKind::InvalidHeader(error),
    ));
}

fn is_http_token(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !name.is_empty() && name.bytes().all(is_allowed)
}

/// Finds required names that are no properties. `all_properties` has the names from the whole document.
pub fn check_required(
    part: &Subschema<'_>,
    all_properties: &FxHashSet<&str>,
    problems: &mut Vec<Problem>,
) {
    let schema = part.schema;
    let additional = schema.get("additionalProperties");
    let is_closed = additional == Some(&Value::Bool(false));

    let lists_properties = is_closed || schema.get("properties").is_some_and(Value::is_object);
    let describes_other_names =
        schema.contains_key("patternProperties") || additional.is_some_and(Value::is_object);
    if !lists_properties || describes_other_names {
        return;
    }

    let properties = map_at(schema, "properties");
    let may_be_described_elsewhere = !is_closed && is_combined(part);

    for (index, name) in required(schema).enumerate() {
        if properties.contains_key(name)
            || (may_be_described_elsewhere && all_properties.contains(name))
        {
            continue;
        }

        let suggestion = nearest(name, properties.keys().map(String::as_str)).map(str::to_owned);
        let name = name.to_owned();
        let kind = if is_closed {
            ProblemKind::RequiredButForbidden { name, suggestion }
        } else {
            ProblemKind::RequiredButUndescribed { name, suggestion }
        };
        problems.push(Problem::at(part, &["required", &index.to_string()], kind));
    }
}

/// Whether other schemas may apply to the same value: it has branches, is one, or is there to be referred to.
fn is_combined(part: &Subschema<'_>) -> bool {
    let has_branches = COMBINATORS
        .iter()
        .any(|keyword| part.schema.contains_key(*keyword));
    let is_branch = part
        .path
        .iter()
        .any(|key| COMBINATORS.contains(&key.as_str()));
    let is_definition = part
        .path
        .iter()
        .any(|key| key == "$defs" || key == "definitions");

    has_branches || is_branch || is_definition
}

/// An unknown keyword is legal and ignored, so `maxlength` silently drops its constraint.
pub fn check_spelling(part: &Subschema<'_>, problems: &mut Vec<Problem>) {
    for key in part.schema.keys() {
        let is_keyword =
            COMMON_KEYWORDS.contains(&key.as_str()) || LOOKALIKE_KEYWORDS.contains(&key.as_str());
        let is_extension = key.starts_with(['$', '_']) || key.starts_with("x-");
        if is_keyword || is_extension {
            continue;
        }

        if let Some(suggestion) = nearest(key, COMMON_KEYWORDS)
            && !part.schema.contains_key(suggestion)
        {
            let kind = ProblemKind::MisspeltKeyword {
                key: key.clone(),
                suggestion,
            };
            problems.push(Problem::at(part, &[key], kind));
        }
    }
}

/// Keywords that no value can meet together.
pub fn contradiction(part: &Subschema<'_>) -> Option<Problem> {
    let number = |keyword: &str| part.schema.get(keyword).and_then(Value::as_f64);
    for (lower, upper) in BOUNDS {
        if let (Some(least), Some(most)) = (number(lower), number(upper))
            && least > most
        {
            return Some(Problem::at(
                part,
                &[lower],
                ProblemKind::CrossedBounds { lower, upper },
            ));
        }
    }

    let kinds = Kinds::of_schema(part.schema);
    let values = list_at(part.schema, "enum");
    if values.is_empty() || values.iter().any(|value| kinds.overlaps(Kinds::of(value))) {
        return None;
    }
    Some(Problem::at(
        part,
        &["enum"],
        ProblemKind::EnumContradictsType(kinds),
    ))
}
