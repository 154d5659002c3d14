//! Reads JSDoc comments, and translates their types into TypeScript syntax so that one evaluator serves both.
//!
//! `doc` splits a comment into its description and tags. `translation` writes TypeScript from those
//! tags and parses it. Where TypeScript has no word for something, it writes one of the names below.

mod closure;
pub mod doc;
mod entries;
mod members;
mod translation;
mod type_parameters;
mod writer;

pub use self::entries::{Entry, parameter_entries, property_entries};
pub use self::members::parameter_names;
pub use self::translation::Translation;

/// Stands for a type that could not be read. It is an error only where it is needed.
pub const UNREADABLE: &str = "$unreadable";
/// Stands for an object with a member whose name could not be read.
pub const UNNAMED: &str = "$unnamed";
/// Stands for a member that two tags give different types.
pub const REPEATED: &str = "$repeated";
/// `$documented<Type, Fields>` is a type with the fields that dotted names add to it.
pub const DOCUMENTED: &str = "$documented";
/// `$extended<Base, Fields>` is a `@typedef` with a base, whose own fields override those of the base.
pub const EXTENDED: &str = "$extended";
