//! Links, and the paths in prose and commands.

pub(super) mod spelling;
pub(super) mod targets;

use super::Check;

pub const CHECKS: &[Check] = &[
    targets::targets,
    targets::anchors,
    targets::link_texts,
    targets::reach,
];
