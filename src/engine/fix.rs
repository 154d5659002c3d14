//! Applies fixes to a skill in memory until none is left.

use std::collections::BTreeMap;

use super::issue::{Issue, LocatedFix};
use super::{SkillResult, check};
use crate::base::paths;
use crate::base::text::Span;
use crate::config::Settings;
use crate::findings::{Edit, apply_edits};
use crate::tree::{Entry, Lookup, SkillTree};

/// One fix may reveal another: the fields of a header are only checked once it is closed.
const MAX_PASSES: usize = 10;

pub struct Fixed {
    /// The result for the fixed skill.
    pub checked: SkillResult,
    /// The text before and after, by path inside the skill.
    pub changes: BTreeMap<String, (String, String)>,
    /// How many fixes were applied.
    pub count: usize,
}

pub fn fix(tree: &mut SkillTree, settings: &Settings, allows_unsafe: bool) -> Fixed {
    let mut checked = check(tree, settings);
    let mut changes = BTreeMap::new();
    let mut count = 0;

    for _ in 0..MAX_PASSES {
        let mut edits_by_file: BTreeMap<String, FileEdits<'_>> = BTreeMap::new();
        for issue in &checked.issues {
            if let Some(fix) = &issue.fix
                && (fix.safe || allows_unsafe)
                && let Some(path) = file_to_fix(tree, issue)
            {
                let edits = edits_by_file.entry(path.to_owned()).or_default();
                edits.add_unless_conflicting(fix);
            }
        }
        if edits_by_file.is_empty() {
            break;
        }

        for (path, edits) in edits_by_file {
            count += edits.fix_count;
            apply_to_file(tree, &path, &edits, &mut changes);
        }
        checked = check(tree, settings);
    }

    Fixed {
        checked,
        changes,
        count,
    }
}

/// Edits a file of the tree, and records its first and latest text in `changes`.
fn apply_to_file(
    tree: &mut SkillTree,
    path: &str,
    edits: &FileEdits<'_>,
    changes: &mut BTreeMap<String, (String, String)>,
) {
    let before = tree.text(path).unwrap_or_default();
    let after = apply_edits(before, edits.by_start.values().copied());

    let original = match changes.remove(path) {
        Some((original, _)) => original,
        None => before.to_owned(),
    };
    changes.insert(path.to_owned(), (original, after.clone()));
    tree.set_text(path, after);
}

/// The path inside the skill of the file that the issue's fix would change.
fn file_to_fix<'t>(tree: &'t SkillTree, issue: &Issue) -> Option<&'t str> {
    let root = &tree.place.root;
    let path = if root == "." {
        &issue.path
    } else {
        paths::below(root, &issue.path)?
    };
    writable_file(tree, path)
}

/// The file that a fix for `path` would change once links are followed, if it may be changed.
pub(super) fn writable_file<'t>(tree: &'t SkillTree, path: &str) -> Option<&'t str> {
    let Lookup::File(real_path, file) = tree.lookup(path) else {
        return None;
    };

    // A file that a link leads to outside the skill is not ours to change.
    let is_inside_skill = matches!(tree.entry(real_path), Some(Entry::File(_)));
    // Writing the text back would lose the bytes that are not UTF-8.
    let is_utf8 = file.utf8().is_some();

    (is_inside_skill && is_utf8).then_some(real_path)
}

/// The edits that one pass makes to one file.
#[derive(Default)]
struct FileEdits<'a> {
    by_start: BTreeMap<usize, &'a Edit>,
    fix_count: usize,
}

impl<'a> FileEdits<'a> {
    /// A fix that touches an earlier one is left for the next pass.
    fn add_unless_conflicting(&mut self, fix: &'a LocatedFix) {
        if fix.edits.iter().any(|(_, edit)| self.touches(edit.span)) {
            return;
        }

        for (_, edit) in &fix.edits {
            self.by_start.insert(edit.span.start, edit);
        }
        self.fix_count += 1;
    }

    /// Whether an edit overlaps `span` or lies right next to it.
    fn touches(&self, span: Span) -> bool {
        let nearest = self.by_start.range(..=span.end).next_back();
        nearest.is_some_and(|(_, edit)| edit.span.end >= span.start)
    }
}
