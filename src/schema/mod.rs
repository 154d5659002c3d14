//! JSON Schema as data: whether a schema is sound, whether a value fits one, and how two differ.

pub mod apis;
pub mod compare;
mod dialect;
mod kinds;
mod meta;
mod normalize;
mod portable;
mod problems;
mod references;
mod shape;
pub mod validate;
mod values;
mod walk;

pub use kinds::Kinds;
pub use normalize::normalized;
pub use portable::portable;
pub use problems::{Problem, ProblemKind, default_problems, problems};
pub use walk::{has_defaults, referent};

/// A schema that is an object, rather than `true` or `false`.
type Schema = serde_json::Map<String, serde_json::Value>;
