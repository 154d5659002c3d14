//! From a script to its tool: syntax, then one type model for TypeScript and JSDoc, then JSON Schema.
//!
//! Start at `tool::Tool::analyze`. It reads an exported schema with `constants`, and infers one with
//! `input`, which evaluates the type of `run` in `types` and turns the result into a schema in `emit`.
//! Both turn to `libraries` for a schema that is built with zod or TypeBox.

mod annotations;
pub mod constants;
mod emit;
pub mod input;
mod libraries;
mod metadata;
mod missing_run;
mod output;
pub mod problem;
mod published;
pub mod site;
#[cfg(test)]
mod testing;
pub mod tool;
mod types;
pub mod write;
pub use self::libraries::imports::is_read_without_types;
