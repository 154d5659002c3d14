//! Every test that runs the built binary or the whole engine. They share one executable, since each would link swc again.

#![cfg_attr(
    windows,
    allow(dead_code, unused_imports, reason = "they serve the tests for Unix")
)]
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests use the disk and start the binary"
)]

#[cfg(unix)]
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
mod samples;
mod stored_cases;
mod support;
mod templates;
mod tools;
#[cfg(unix)]
mod unix;
mod user_data;
mod zips;
