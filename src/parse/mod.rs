//! Parsers. Each reads a file once, keeps spans, and gives a partial result on errors.

mod budget;
mod closure;
pub mod doc;
pub mod early_errors;
pub mod globals;
pub mod guards;
pub mod header;
pub mod jsdoc;
pub mod markdown;
pub mod modules;
pub mod repair;
pub mod script;
pub mod shell;
pub mod syntax;
pub mod tokens;
pub mod usage;
pub mod yaml;
