//! The YAML header of `SKILL.md`.

mod cut_values;
mod duplicate_key;
mod fences;
mod hooks;
mod invalid_value;
mod keys;
mod name;
mod number_loses_digits;
mod required;
mod syntax;
mod tag_in_description;
mod unknown_grant;
mod value_too_long;

pub use self::invalid_value::loose_boolean;
pub use self::name::{is_valid_name, yaml_scalar};
use super::Check;
use crate::parse::header::Header;
use crate::parse::yaml::Node;

pub const CHECKS: &[Check] = &[
    fences::missing_header,
    fences::header_fence,
    syntax::limit_exceeded,
    syntax::invalid_yaml,
    duplicate_key::duplicate_key,
    required::missing_name,
    required::missing_description,
    name::invalid_name,
    name::name_mismatch,
    tag_in_description::tag_in_description,
    value_too_long::value_too_long,
    cut_values::truncated_value,
    cut_values::dashes_in_header,
    keys::unknown_key,
    keys::ignored_key,
    invalid_value::invalid_value,
    hooks::invalid_hook,
    hooks::hook_command,
    unknown_grant::unknown_grant,
    number_loses_digits::number_loses_digits,
];

/// The value of a field with its untrimmed text, unless it is blank or no scalar.
fn filled_field<'h>(header: &'h Header, key: &str) -> Option<(&'h Node, &'h str)> {
    let value = header.get(key)?;
    let text = value.text()?;
    if text.trim().is_empty() {
        return None;
    }
    Some((value, text))
}
