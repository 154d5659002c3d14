//! JSON Schema as data: whether a schema is sound, whether a value fits one, and how two differ.

mod assertions;
pub mod compare;
mod dialect;
mod kinds;
pub mod meta;
mod pattern;
mod problems;
mod references;
pub mod validate;
mod values;

pub use kinds::Kinds;
pub use problems::{Problem, default_problems, problems};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use self::dialect::{Dialect, Shape};

/// Each schema object in `root`, itself included, with the keys that lead to it.
pub fn subschemas(root: &Value) -> Vec<(Vec<String>, &Map<String, Value>)> {
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = std::collections::VecDeque::from([(Vec::new(), root)]);
    while let Some((path, value)) = pending.pop_front() {
        let Some(schema) = value
            .as_object()
            .filter(|_| seen.insert(std::ptr::from_ref(value)))
        else {
            continue;
        };
        for (keyword, value) in schema {
            for (step, child) in shape_in_any_dialect(keyword).schemas(value) {
                pending.push_back((
                    path.iter()
                        .cloned()
                        .chain([keyword.clone()])
                        .chain(step)
                        .collect(),
                    child,
                ));
            }
        }
        // A reference may lead under a key that is no keyword, such as OpenAPI's `components`.
        let reference = schema
            .get("$ref")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let steps = reference
            .split('/')
            .skip(1)
            .map(|step| step.replace("~1", "/").replace("~0", "~"));
        if steps
            .clone()
            .next()
            .is_some_and(|first| shape_in_any_dialect(&first) == Shape::Anything)
        {
            pending.extend(referent(root, reference).map(|target| (steps.collect(), target)));
        }
        all.push((path, schema));
    }
    all
}

/// Authors mix dialects, as with `$defs` in draft 7, and a reference leads there all the same.
fn shape_in_any_dialect(keyword: &str) -> Shape {
    Dialect::Draft2019
        .shape(keyword)
        .or(Dialect::Draft2020.shape(keyword))
        .unwrap_or(Shape::Anything)
}

/// What a `$ref` inside the same document points at.
pub fn referent<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(
        &percent_encoding::percent_decode_str(reference.strip_prefix('#')?)
            .decode_utf8()
            .ok()?,
    )
}

/// The names in a schema's `required`.
pub fn required(schema: &Map<String, Value>) -> impl Iterator<Item = &str> {
    schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// The keywords that apply schemas to the same value.
pub const COMBINATORS: [&str; 9] = [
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
