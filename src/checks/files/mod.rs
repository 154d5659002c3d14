//! The files of a skill: where they lie, whether they can be read, and how large they are.

mod encoding;
mod location;
mod openai_yaml;
mod plugin_depth;
mod skill_file_name;
mod skill_too_large;
mod symlinks;
mod unknown_rule_code;
mod unreadable;

pub(super) use self::openai_yaml::forbids_implicit_invocation;
pub use self::skill_too_large::size_finding;
pub use self::unreadable::unreadable_entries;
use super::Check;

pub const CHECKS: &[Check] = &[
    unreadable::unreadable_file,
    unreadable::limit_exceeded,
    encoding::invalid_encoding,
    encoding::byte_order_mark,
    skill_file_name::skill_file_name,
    skill_too_large::skill_too_large,
    location::skill_location,
    plugin_depth::plugin_depth,
    symlinks::symlink_outside_skill,
    symlinks::missing_file,
    openai_yaml::invalid_openai_yaml,
    unknown_rule_code::unknown_rule_code,
];
