//! The kinds of problem that a schema can have, with the message, advice and severity of each.

use crate::findings::{Severity, quoted};
use crate::schema::{Kinds, meta};

#[derive(Debug, thiserror::Error)]
pub enum ProblemKind {
    #[error("`inputSchema` must be an object with `type: 'object'`, as MCP demands.")]
    RootIsNoObject,
    #[error("{} in `inputSchema` is not valid JSON Schema: {cause}.", quoted(.place))]
    Malformed { place: String, cause: Malformation },
    #[error("The reference {} {cause}.", quoted(.reference))]
    BrokenReference {
        reference: String,
        cause: ReferenceError,
    },
    #[error("{} is no regular expression: {syntax_error}.", quoted(.pattern))]
    InvalidPattern {
        pattern: String,
        syntax_error: String,
    },
    #[error("MCP demands that `x-mcp-header` {0}.")]
    InvalidHeader(HeaderError),
    #[error("{} is required but is no property, so neither a model nor a form knows what to send.", quoted(.name))]
    RequiredButUndescribed {
        name: String,
        suggestion: Option<String>,
    },
    #[error("{} is required but is no property, so no input can ever be valid.", quoted(.name))]
    RequiredButForbidden {
        name: String,
        suggestion: Option<String>,
    },
    #[error("{} is no keyword of JSON Schema, so it has no effect.", quoted(.key))]
    MisspeltKeyword {
        key: String,
        suggestion: &'static str,
    },
    #[error("`{lower}` is above `{upper}`, so no value fits.")]
    CrossedBounds {
        lower: &'static str,
        upper: &'static str,
    },
    #[error("No value of `enum` is {}, so none fits.", .0.describe())]
    EnumContradictsType(Kinds),
    #[error("The default {} does not fit its own schema: {reason}.", quoted(.default))]
    InvalidDefault { default: String, reason: String },
}

/// How a keyword breaks the meta-schema. Common mistakes get words of their own.
#[derive(Debug, thiserror::Error)]
pub enum Malformation {
    #[error("a list is no schema of a property")]
    RequiredAmongProperties,
    #[error("a property needs a schema, not a string")]
    StringAsProperty(String),
    #[error("it must be a list of names")]
    RequiredAsBoolean,
    #[error("it must be one schema")]
    ItemsAsList,
    #[error("{} is no type", quoted(.0))]
    UnknownType(String),
    #[error(transparent)]
    Other(meta::ViolationKind),
}

#[derive(Debug, thiserror::Error)]
pub enum ReferenceError {
    #[error("points at something that is no schema")]
    NoSchema,
    #[error("leads back to itself without going into a value")]
    Cycle,
    #[error("points at nothing in the schema")]
    Dangling,
    #[error("points outside the schema, and hosts do not fetch references")]
    External,
}

#[derive(Debug, thiserror::Error)]
pub enum HeaderError {
    #[error("be a non-empty HTTP token")]
    NoToken,
    #[error("be unique, ignoring case")]
    Duplicate,
    #[error("stand on a property that `properties` alone leads to")]
    Misplaced,
    #[error("stand on a string, an integer or a boolean")]
    WrongType,
}

impl ProblemKind {
    pub fn severity(&self) -> Severity {
        match self {
            Self::RootIsNoObject
            | Self::Malformed { .. }
            | Self::BrokenReference { .. }
            | Self::InvalidPattern { .. }
            | Self::InvalidHeader(_)
            | Self::RequiredButUndescribed { .. }
            | Self::RequiredButForbidden { .. } => Severity::Error,

            Self::MisspeltKeyword { .. }
            | Self::CrossedBounds { .. }
            | Self::EnumContradictsType(_)
            | Self::InvalidDefault { .. } => Severity::Warning,
        }
    }

    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::RootIsNoObject => "Put the fields under `properties`, beside `type: 'object'`.",
            Self::Malformed { cause, .. } => return cause.help(),
            Self::BrokenReference { .. } => {
                "Put the schema under `$defs`, and refer to it as `#/$defs/Name`."
            }
            Self::InvalidPattern { .. } | Self::InvalidHeader(_) => return None,
            Self::RequiredButUndescribed { suggestion, .. }
            | Self::RequiredButForbidden { suggestion, .. } => match suggestion {
                Some(name) => &format!("Did you mean {}?", quoted(name)),
                None => "Describe it under `properties`, or drop it.",
            },
            Self::MisspeltKeyword { suggestion, .. } => &format!("Did you mean `{suggestion}`?"),
            Self::CrossedBounds { .. } => "Swap them, or correct one.",
            Self::EnumContradictsType(_) => {
                "Make `type` and `enum` agree. For a list of such values, put `enum` under `items`."
            }
            Self::InvalidDefault { .. } => {
                "A form starts with this value, and the call is then refused."
            }
        };
        Some(help.to_owned())
    }
}

impl Malformation {
    fn help(&self) -> Option<String> {
        let help = match self {
            Self::RequiredAmongProperties => {
                "Move `required` out of `properties`, to stand beside it."
            }
            Self::StringAsProperty(name) => {
                &format!("Write `{{ type: {} }}`.", quoted(name).replace('`', "'"))
            }
            Self::RequiredAsBoolean => {
                "List the property's name in the `required` of the object that holds it."
            }
            Self::ItemsAsList => "For a tuple, write `prefixItems`.",
            Self::UnknownType(_) => {
                "The types are string, number, integer, boolean, array, object and null."
            }
            Self::Other(_) => return None,
        };
        Some(help.to_owned())
    }
}
