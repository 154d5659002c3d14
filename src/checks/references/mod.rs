//! Whether links, and the paths in prose and commands, lead where they should.

mod dead_anchor;
mod home_folder;
mod install_path;
mod misleading_link_text;
mod missing_file;
mod path_outside_skill;
mod plugin_path;
mod reachability;
pub(super) mod spelling;
mod suggestions;
mod whereabouts;
mod wrong_letter_case;

use std::collections::BTreeMap;

pub(super) use self::path_outside_skill::import_from_outside;
pub(super) use self::suggestions::nearest_sibling;
use super::Check;
use crate::findings::{Finding, Severity};
use crate::skill::references::Evidence;

pub const CHECKS: &[Check] = &[
    missing_file::missing_file,
    plugin_path::plugin_path,
    home_folder::home_folder,
    install_path::fixed_install_place,
    install_path::stale_install_place,
    wrong_letter_case::wrong_letter_case,
    path_outside_skill::path_outside_skill,
    dead_anchor::dead_anchor,
    misleading_link_text::misleading_link_text,
    reachability::deep_reference,
    reachability::unreachable_page,
];

/// Lowers a finding to info, and says why, if the evidence for it is not enough.
fn weighed(finding: Finding, evidence: Evidence) -> Finding {
    let Some(reason) = evidence.doubt() else {
        return finding;
    };

    Finding {
        message: format!("{} This is in doubt: {reason}.", finding.message),
        fix: finding.fix.map(|fix| fix.safe_if(false)),
        ..finding
    }
    .severity(Severity::Info)
}

/// Keeps the first of the most severe findings of each key.
///
/// A page that runs one missing script ten times has one fault.
fn one_for_each<K: Ord>(keyed: Vec<(K, Finding)>) -> impl Iterator<Item = Finding> {
    let mut kept: BTreeMap<K, Finding> = BTreeMap::new();

    for (key, finding) in keyed {
        let is_worst = kept
            .get(&key)
            .is_none_or(|earlier| earlier.verdict.severity < finding.verdict.severity);
        if is_worst {
            kept.insert(key, finding);
        }
    }
    kept.into_values()
}
