//! Whether scripts can start.

pub(super) mod loading;
mod node;

pub use self::loading::syntax_errors;
use super::Check;

pub const CHECKS: &[Check] = &[loading::loading, node::scripts, loading::launching];
