//! Parsers. Each reads a file once, keeps spans, and gives a partial result on errors.

pub mod data;
pub mod header;
pub mod jsdoc;
pub mod markdown;
pub mod python;
pub mod script;
pub mod shell;
mod syntax_error;
pub mod yaml;

pub use self::syntax_error::SyntaxError;
