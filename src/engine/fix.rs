//! Applies fixes to a skill in memory until none is left.

use std::collections::BTreeMap;

use super::{SkillResult, check};
use crate::base::paths;
use crate::config::Settings;
use crate::findings::{Edit, apply_edits};
use crate::tree::{Entry, Lookup, SkillTree};

/// One fix may make room for another, as closing the header does.
const MOST_PASSES: usize = 10;

pub struct Fixed {
    /// The result for the mended skill.
    pub checked: SkillResult,
    /// The text before and after, by path inside the skill.
    pub changes: BTreeMap<String, (String, String)>,
    pub count: usize,
}

pub fn fix(tree: &mut SkillTree, settings: &Settings, allows_unsafe: bool) -> Fixed {
    let mut fixed = Fixed {
        checked: check(tree, settings),
        changes: BTreeMap::new(),
        count: 0,
    };
    for _ in 0..MOST_PASSES {
        let mut by_file: BTreeMap<String, BTreeMap<usize, &Edit>> = BTreeMap::new();
        for (issue, fix) in fixed.checked.issues.iter().filter_map(|issue| {
            Some((
                issue,
                issue.fix.as_ref().filter(|fix| fix.safe || allows_unsafe)?,
            ))
        }) {
            let inside = if tree.place.root == "." {
                Some(issue.path.as_str())
            } else {
                paths::below(&tree.place.root, &issue.path)
            };
            let Some(path) = inside.and_then(|path| writable_file(tree, path)) else {
                continue;
            };
            let accepted = by_file.entry(path.to_owned()).or_default();
            let is_free = |edit: &Edit| {
                accepted
                    .range(..=edit.span.end)
                    .next_back()
                    .is_none_or(|(_, earlier)| earlier.span.end < edit.span.start)
            };
            if fix.edits.iter().all(|(_, edit)| is_free(edit)) {
                accepted.extend(fix.edits.iter().map(|(_, edit)| (edit.span.start, edit)));
                fixed.count += 1;
            }
        }
        if by_file.is_empty() {
            break;
        }
        for (path, edits) in by_file {
            let before = tree.text(&path).unwrap_or_default();
            let after = apply_edits(before, edits.into_values());
            fixed
                .changes
                .entry(path.clone())
                .or_insert_with(|| (before.to_owned(), String::new()))
                .1
                .clone_from(&after);
            tree.set_text(&path, after);
        }
        fixed.checked = check(tree, settings);
    }
    fixed
}

/// The file that a fix for `path` would change. One outside the skill is not ours to change, and one that is not
/// UTF-8 would lose its other bytes.
pub fn writable_file<'t>(tree: &'t SkillTree, path: &str) -> Option<&'t str> {
    let Lookup::File(path, file) = tree.lookup(path) else {
        return None;
    };
    (file.utf8().is_some() && matches!(tree.entry(path), Some(Entry::File(_)))).then_some(path)
}
