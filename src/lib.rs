//! Lints agent skills, infers the input schemas of their scripts, and packs integrity-hashed bundles.
//!
//! The modules are layers, and each uses only those listed before it; `docs/architecture.md` describes them.
//! The command line, the report and the bundle format are stable. This library's own interface is not.

pub mod base;

pub mod findings;

pub mod tree;

pub mod hosts;

pub mod config;

pub mod parse;

pub mod semantic;

pub mod schema;

pub mod infer;

pub mod link;

pub mod skill;

pub mod bundle;

pub mod checks;

pub mod engine;

pub mod report;

pub mod packing;

pub mod authoring;

#[cfg(feature = "cli")]
pub mod disk;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "lsp")]
pub mod lsp;

// A test build has it too, so that its unit tests and Clippy need no WebAssembly build.
#[cfg(any(target_family = "wasm", test))]
mod wasm;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
