//! How the command-line scripts differ between two versions.

use super::{ChangeKind, Snapshot, Step, ToolChange, all_keys};
use crate::command_line::compare;
use crate::command_line::model::Interface;
use crate::findings::sanitize;

pub fn changes(old: &Snapshot, new: &Snapshot) -> Vec<ToolChange> {
    let mut changes = Vec::new();

    for path in all_keys(&old.scripts, &new.scripts) {
        let change = match (old.scripts.get(path), new.scripts.get(path)) {
            (Some(Some(before)), Some(Some(after))) => between(path, before, after),
            (Some(Some(_)), None) if !new.files.contains_key(path) => {
                let reasons = vec!["The script is gone.".to_owned()];
                Some(change(path, ChangeKind::Removed, reasons, Vec::new()))
            }
            (None, Some(Some(_))) if !old.files.contains_key(path) => {
                Some(change(path, ChangeKind::Added, Vec::new(), Vec::new()))
            }
            _ => None,
        };
        changes.extend(change);
    }
    changes
}

/// `None` if both take the same commands, with the same defaults.
fn between(path: &str, old: &Interface, new: &Interface) -> Option<ToolChange> {
    let compare::Changes {
        losses, defaults, ..
    } = compare::changes(old, new);
    let gains = compare::gains(old, new);
    if losses.is_empty() && defaults.is_empty() && gains.is_empty() {
        return None;
    }

    Some(ToolChange {
        compatible: gains.iter().map(|gain| sanitize(gain)).collect(),
        ..change(path, ChangeKind::Changed, losses, defaults)
    })
}

fn change(path: &str, kind: ChangeKind, reasons: Vec<String>, defaults: Vec<String>) -> ToolChange {
    let breaking = !reasons.is_empty();

    ToolChange {
        name: sanitize(path),
        change: kind,
        breaking,
        reasons: reasons.iter().map(|reason| sanitize(reason)).collect(),
        defaults: defaults.iter().map(|change| sanitize(change)).collect(),
        compatible: Vec::new(),
        step: if breaking { Step::Major } else { Step::Minor },
    }
}
