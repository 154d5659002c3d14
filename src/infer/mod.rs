//! From a script to its tool: syntax, then one type model for TypeScript and JSDoc, then JSON Schema.

mod annotations;
pub mod constants;
mod emit;
pub mod input;
pub mod problem;
pub mod site;
pub mod tool;
mod types;
pub mod write;
