//! The ways in which a new schema can reject what an old one accepts.

use serde_json::Value;

use crate::findings::quoted;
use crate::schema::Kinds;
use crate::schema::validate::NoVerdict;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loss {
    /// The fields that lead to it. `[]` stands for an array's items, and `*` for an object's other keys.
    pub path: Vec<String>,
    pub kind: LossKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LossKind {
    /// The types that the old schema takes, and those that the new one does.
    Type(Kinds, Kinds),
    /// A listed value that is no longer accepted.
    Value(Value),
    /// Any value was accepted, and now only listed ones are.
    Enumerated,
    /// A field that is now required, with whether the old schema gives it a default.
    Required {
        has_default: bool,
    },
    /// A described field that is no longer accepted.
    Removed,
    /// A field that the old schema left open, and the new one describes.
    Described,
    /// Keys that are not described are no longer accepted.
    Closed,
    /// A keyword that is new or tighter, written as `maximum: 5`.
    Constraint(String),
    Undecided(Undecided),
}

/// Why it is not known whether anything is lost.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Undecided {
    #[error("the dialect of JSON Schema changed")]
    DialectChanged,
    #[error("it is no schema")]
    NoSchema,
    #[error("the schemas are too intricate to compare")]
    TooIntricate,
    #[error("a reference is not followed")]
    UnresolvedReference,
    #[error("it uses `{0}`")]
    UnsupportedKeyword(String),
    #[error("its pattern changed")]
    PatternChanged,
    #[error("its `patternProperties` changed")]
    PatternPropertiesChanged,
    #[error("no single alternative takes all of what was valid")]
    NoSingleAlternative,
    #[error(transparent)]
    NoVerdict(NoVerdict),
}

impl Loss {
    /// The field, as a message names it.
    pub fn subject(&self) -> String {
        subject(&self.path)
    }
}

/// `["rows", "[]", "id"]` is named `rows[].id`.
pub fn subject(path: &[String]) -> String {
    if path.is_empty() {
        return "the input".to_owned();
    }
    quoted(&path.join(".").replace(".[]", "[]"))
}
