//! Lints agent skills, infers the input schemas of their scripts, and packs integrity-hashed bundles.
//!
//! The modules are layers, and each uses only those declared before it; `docs/architecture.md` describes them.
//! The command line, the report and the bundle format are stable. This library's own interface is not.

// A build without the command line uses only part of the engine.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;

mod findings;

mod tree;

mod hosts;

mod config;

mod parse;

mod semantic;

mod schema;

mod infer;

mod command_line;

mod link;

mod skill;

mod bundle;

mod checks;

mod engine;

mod report;

mod packing;

mod authoring;

#[cfg(feature = "cli")]
mod disk;

#[cfg(feature = "cli")]
mod running;

#[cfg(feature = "cli")]
mod mcp;

#[cfg(feature = "lsp")]
mod lsp;

#[cfg(feature = "cli")]
mod cli;

// A test build has it too, so that its unit tests and Clippy need no WebAssembly build.
#[cfg(any(target_family = "wasm", test))]
mod wasm;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod testing;

#[cfg(feature = "cli")]
pub use self::cli::main;

const VERSION: &str = env!("CARGO_PKG_VERSION");
