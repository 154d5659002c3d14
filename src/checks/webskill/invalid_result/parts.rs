//! Whether a literal is a valid part of MCP content, such as `{ type: 'text', text }`.

use swc_atoms::Atom;
use swc_ecma_ast::{Expr, ObjectLit, Prop, PropOrSpread};

use crate::base::text;
use crate::findings::quoted;
use crate::parse::script::syntax::{key_name, literal_text, unwrapped};

/// Each type of part, with the keys that it needs. `json` is the WebSkill runtime's own.
const PART_TYPES: [(&str, &[&str]); 6] = [
    ("text", &["text"]),
    ("image", &["data", "mimeType"]),
    ("audio", &["data", "mimeType"]),
    ("resource_link", &["uri", "name"]),
    ("resource", &["resource"]),
    ("json", &["data"]),
];

#[derive(Debug, thiserror::Error)]
pub enum PartProblem {
    #[error("This part of the result is no object.")]
    NotAnObject,
    #[error("This part of the result has no `type`.")]
    MissingType,
    #[error("This part of the result has the type {}, which is none of {}.", quoted(.0), known_types())]
    UnknownType(Atom),
    #[error("This part of the result has the type `{part_type}` but no `{key}`.")]
    MissingKey {
        part_type: &'static str,
        key: &'static str,
    },
    #[error("This part of the result needs `uri`, and `text` or `blob`, in its `resource`.")]
    IncompleteResource,
    #[error("This part of the result needs a string for its `{key}`.")]
    NotAString { key: &'static str },
}

fn known_types() -> String {
    text::listed(PART_TYPES.map(|(name, _)| name), "and")
}

/// The first thing that is surely wrong with a part.
pub fn part_problem(part: &Expr) -> Option<PartProblem> {
    let Expr::Object(part) = part else {
        return Some(PartProblem::NotAnObject);
    };

    let written_type = match field(part, "type") {
        Field::Absent => return Some(PartProblem::MissingType),
        Field::Unknown => return None,
        Field::Value(value) => literal_text(value)?,
    };
    let Some(&(part_type, keys)) = PART_TYPES.iter().find(|(name, _)| written_type == *name) else {
        return Some(PartProblem::UnknownType(written_type));
    };

    keys.iter()
        .find_map(|key| key_problem(part, part_type, key))
}

fn key_problem(
    part: &ObjectLit,
    part_type: &'static str,
    key: &'static str,
) -> Option<PartProblem> {
    let value = match field(part, key) {
        Field::Absent => return Some(PartProblem::MissingKey { part_type, key }),
        Field::Unknown => return None,
        Field::Value(value) => value,
    };

    if key == "resource"
        && let Expr::Object(resource) = value
    {
        return resource_problem(resource);
    }
    if part_type != "json" && is_surely_no_string(value) {
        return Some(PartProblem::NotAString { key });
    }
    None
}

fn resource_problem(resource: &ObjectLit) -> Option<PartProblem> {
    let has_content = may_have(resource, "text") || may_have(resource, "blob");
    if has_content && may_have(resource, "uri") {
        return None;
    }
    Some(PartProblem::IncompleteResource)
}

fn is_surely_no_string(value: &Expr) -> bool {
    match value {
        Expr::Object(_) | Expr::Array(_) => true,
        Expr::Lit(literal) => !literal.is_str(),
        _ => false,
    }
}

/// Whether the author meant the value as a part, valid or not.
pub fn looks_like_part(value: &Expr) -> bool {
    let Expr::Object(object) = value else {
        return false;
    };
    may_have(object, "type") || may_have(object, "text")
}

/// What an object literal has under a key.
pub enum Field<'a> {
    Absent,
    /// It may have the key, with a value that is not written out.
    Unknown,
    Value(&'a Expr),
}

pub fn field<'a>(object: &'a ObjectLit, key: &str) -> Field<'a> {
    // A later property overrides an earlier one.
    for property in object.props.iter().rev() {
        let PropOrSpread::Prop(property) = property else {
            return Field::Unknown;
        };

        match &**property {
            Prop::KeyValue(pair) => match key_name(&pair.key) {
                Some(name) if name == key => return Field::Value(unwrapped(&pair.value)),
                Some(_) => continue,
                None => return Field::Unknown,
            },
            Prop::Shorthand(name) if name.sym != key => continue,
            _ => return Field::Unknown,
        }
    }
    Field::Absent
}

fn may_have(object: &ObjectLit, key: &str) -> bool {
    !matches!(field(object, key), Field::Absent)
}
