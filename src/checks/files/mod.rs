//! The files of a skill: where they lie, whether they can be read, and how large they are.

mod entries;
mod location;
pub(super) mod openai_yaml;

pub use self::entries::{over_limit, unreadable_entries};
use super::Check;

pub const CHECKS: &[Check] = &[
    entries::unreadable_entries,
    entries::encoding,
    entries::file_name,
    entries::host_limits,
    location::folder,
    location::links,
    openai_yaml::openai_yaml,
];
