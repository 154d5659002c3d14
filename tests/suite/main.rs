//! Every test that runs the built binary or the whole engine. They share one executable, since each would link swc again.

#![cfg(unix)]
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests use the disk and start the binary"
)]

mod adoption;
mod archives;
mod authoring;
mod bundles;
#[path = "../cases/runner/case.rs"]
#[allow(dead_code, reason = "the fuzz tests take only the skills of the cases")]
mod cases;
mod discovery;
mod docs;
mod fixes;
mod fuzz;
mod integrity;
mod json_schema;
mod leaks;
mod limits;
mod lsp;
mod matrix;
mod properties;
mod released;
mod reports;
mod support;
mod user_data;
