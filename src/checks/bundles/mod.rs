//! The checks that only a bundle needs: those before packing, and those of an archive.

mod archives;
mod compiled;
mod excluded_file;
mod packable;
mod startup_files;

pub use self::archives::{invalid_bundle, missing_enclosing_folder, refused_archive, stale_module};
pub use self::compiled::moved_sources;
pub use self::packable::missing_skill_file;
use crate::bundle::contents::Contents;
use crate::findings::Finding;
use crate::skill::Skill;

type PackCheck = fn(&Skill<'_>, &Contents, &mut Vec<Finding>);

const PACK_CHECKS: &[PackCheck] = &[
    packable::unpackable_entry,
    packable::unportable_name,
    packable::limit_exceeded,
    packable::unreadable_ignore_file,
    excluded_file::excluded_file,
];

/// What stands in the way of packing these contents.
pub fn before_packing(skill: &Skill<'_>, contents: &Contents) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in PACK_CHECKS {
        check(skill, contents, &mut findings);
    }
    findings
}
