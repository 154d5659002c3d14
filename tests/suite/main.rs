//! Every test that runs the built binary or the whole engine. They share one executable, since each would link swc again.

#![cfg(unix)]
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests use the disk and start the binary"
)]

mod action;
mod adoption;
mod archives;
mod bundles;
#[path = "../cases/runner/case.rs"]
#[allow(dead_code, reason = "the fuzz tests take only the skills of the cases")]
mod cases;
mod catalog;
mod changed;
mod command_lines;
mod convert;
mod diff;
mod discovery;
mod docs;
mod fixes;
mod fuzz;
mod installing;
mod integrity;
mod json_schema;
mod layout;
mod leaks;
mod libraries;
mod limits;
mod lsp;
mod matrix;
mod packages;
mod plugins;
mod properties;
mod released;
mod releases;
mod reports;
mod running;
mod stored_cases;
mod support;
mod templates;
mod tools;
mod user_data;
mod zips;
