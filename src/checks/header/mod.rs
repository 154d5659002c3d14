//! The YAML header of `SKILL.md`.

mod cuts;
mod fences;
mod fields;
mod keys;
mod openclaw;

pub use self::fields::{is_valid_name, yaml_word};
pub use self::keys::loose_boolean;
use super::Check;

pub const CHECKS: &[Check] = &[
    fences::fences,
    fences::syntax,
    fields::name,
    fields::description,
    fields::lengths,
    cuts::cut_values,
    keys::unknown_keys,
    keys::value_types,
    keys::metadata,
    openclaw::metadata,
];
