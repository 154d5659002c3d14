//! Whether scripts can start.

mod imports;
mod launching;
mod loading;
mod node;
mod shebang;
mod syntax_error;

pub(super) use self::imports::key_of_json_module;
pub(super) use self::shebang::line_ends_fix;
pub(super) use self::syntax_error::syntax_error_in_program;
pub use self::syntax_error::{syntax_error_at, syntax_errors};
use super::Check;

pub const CHECKS: &[Check] = &[
    loading::loading,
    node::loading_in_node,
    launching::script_not_executable,
    shebang::shebangs,
];
