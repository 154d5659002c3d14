//! Parsers. Each reads a file once, keeps spans, and gives a partial result on errors.

pub mod header;
pub mod jsdoc;
pub mod markdown;
pub mod script;
pub mod shell;
pub mod yaml;
