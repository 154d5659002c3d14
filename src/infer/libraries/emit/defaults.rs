//! Finds a default that breaks the type or the bounds of its schema.
//!
//! A validator would find more, but compiling one takes longer than all the rest of reading a schema.

use serde_json::Value as Json;

use crate::findings::quoted;
use crate::infer::libraries::model::Keywords;
use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::Site;
use crate::schema::Kinds;

pub fn misfit(schema: &Keywords, default: &Json, site: Site<'_>) -> Option<Problem> {
    let (keyword, _) = schema
        .iter()
        .find(|(keyword, expected)| breaks(default, keyword, expected))?;

    let message = format!(
        "The default {} does not fit the `{keyword}` of its schema.",
        quoted(&default.to_string())
    );
    let warning = site.problem(ProblemKind::InvalidDefault, message);
    Some(warning.help("Change the default or the schema."))
}

fn breaks(value: &Json, keyword: &str, expected: &Json) -> bool {
    let measure = match (keyword, value) {
        ("type", _) => return expected.is_string() && !Kinds::named_by(expected).admits(value),
        ("const", _) => return value != expected,
        ("enum", _) => {
            return expected
                .as_array()
                .is_some_and(|values| !values.contains(value));
        }
        ("minLength" | "maxLength", Json::String(text)) => Some(text.chars().count() as f64),
        ("minItems" | "maxItems", Json::Array(items)) => Some(items.len() as f64),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", _) => value.as_f64(),
        _ => None,
    };
    let (Some(measure), Some(bound)) = (measure, expected.as_f64()) else {
        return false;
    };

    match keyword {
        "exclusiveMinimum" => measure <= bound,
        "exclusiveMaximum" => measure >= bound,
        "minimum" | "minLength" | "minItems" => measure < bound,
        _ => measure > bound,
    }
}
