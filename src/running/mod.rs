//! Runs tools in Node. No other layer runs a skill's code.
//!
//! Three processes take part: this one, a `supervisor` that ends Node when this one is gone, and Node with the
//! `program` of `web/node/`. A tool shares Node's process, so nothing that comes from there is trusted.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this layer starts processes"
)]

pub mod cases;
mod node;
mod program;
mod protocol;
mod runner;
mod schemas;
pub mod supervisor;

pub use self::protocol::{Artifact, ArtifactKind, ToolResult};
pub use self::runner::{CallOptions, Caller, Outcome, Runner};
pub use self::schemas::broken_promise;
