//! Code actions: quick fixes, and fixing all of a file.

use std::collections::HashMap;

use lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, Uri, WorkspaceEdit};

use super::convert::{region_to_range, span_to_range};
use super::diagnostics::{diagnostic, range_of};
use super::open_skill::OpenSkill;
use super::params::{CodeActionContext, CodeActions};
use crate::base::text::{Span, without_bom};
use crate::engine::fix;
use crate::engine::issue::Issue;
use crate::findings::Edit;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.skill-lint");

/// The actions for the file at `path` inside the skill, which the client knows as `uri`.
pub fn code_actions(
    skill: OpenSkill,
    path: &str,
    uri: &Uri,
    params: &CodeActions,
) -> Vec<CodeAction> {
    let file = skill.folder.join(path);
    let mut issues = skill.issues();
    issues.retain(|issue| skill.file_of(issue) == file);

    let mut actions = Vec::new();
    if is_requested(&CodeActionKind::QuickFix, &params.context) {
        // Any place on an issue's lines will do, since its mark may be one character wide.
        actions = issues
            .iter()
            .filter(|issue| share_a_line(range_of(issue), params.range))
            .filter_map(|issue| quick_fix(issue, uri))
            .collect();
    }

    if is_requested(&FIX_ALL, &params.context)
        && issues.iter().any(Issue::has_safe_fix)
        && let Some(action) = fix_all(skill, path, uri)
    {
        actions.push(action);
    }
    actions
}

/// Kinds form a hierarchy: a request for `source.fixAll` includes `source.fixAll.skill-lint`.
fn is_requested(kind: &CodeActionKind, context: &CodeActionContext) -> bool {
    let Some(requested) = &context.only else {
        return true;
    };

    requested
        .iter()
        .any(|parent| kind == parent || kind.as_str().starts_with(&format!("{parent}.")))
}

fn share_a_line(first: Range, second: Range) -> bool {
    first.start.line <= second.end.line && second.start.line <= first.end.line
}

fn quick_fix(issue: &Issue, uri: &Uri) -> Option<CodeAction> {
    let fix = issue.fix.as_ref()?;
    let edits: Vec<TextEdit> = fix
        .edits
        .iter()
        .map(|(region, edit)| TextEdit::new(region_to_range(*region), edit.text.clone()))
        .collect();

    // A byte order mark is not in the buffer, so the edit that removes it would do nothing.
    let does_nothing =
        |edit: &TextEdit| edit.range.start == edit.range.end && edit.new_text.is_empty();
    if edits.iter().all(does_nothing) {
        return None;
    }

    Some(CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QuickFix),
        is_preferred: Some(fix.safe),
        diagnostics: Some(vec![diagnostic(issue)]),
        edit: Some(workspace_edit(uri, edits)),
        ..CodeAction::default()
    })
}

fn fix_all(mut skill: OpenSkill, path: &str, uri: &Uri) -> Option<CodeAction> {
    let allows_unsafe = false;
    let fixed = fix::fix(&mut skill.tree, &skill.workspace.settings, allows_unsafe);

    let (before, after) = fixed.changes.get(path)?;
    let before = without_bom(before);
    let edit = changed_lines(before, without_bom(after))?;
    let range = span_to_range(edit.span, &skill.line_index(before));

    Some(CodeAction {
        title: "Apply all safe fixes".to_owned(),
        kind: Some(FIX_ALL),
        edit: Some(workspace_edit(uri, vec![TextEdit::new(range, edit.text)])),
        ..CodeAction::default()
    })
}

fn workspace_edit(uri: &Uri, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit {
        changes: Some(HashMap::from([(uri.clone(), edits)])),
        ..WorkspaceEdit::default()
    }
}

/// One edit from the first changed line to the last. `None` if nothing has changed.
fn changed_lines(before: &str, after: &str) -> Option<Edit> {
    if before == after {
        return None;
    }

    let prefix = common_length(lines(before), lines(after));
    let suffix = common_length(
        lines(&before[prefix..]).rev(),
        lines(&after[prefix..]).rev(),
    );

    Some(Edit {
        span: Span::new(prefix, before.len() - suffix),
        text: after[prefix..after.len() - suffix].to_owned(),
    })
}

/// The lines with their line ends.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
}

/// The bytes in the lines that both sequences start with.
fn common_length<'a>(
    first: impl Iterator<Item = &'a str>,
    second: impl Iterator<Item = &'a str>,
) -> usize {
    first
        .zip(second)
        .take_while(|(one, other)| one == other)
        .map(|(line, _)| line.len())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_covers_only_the_changed_lines() {
        let edit = changed_lines("a\nb\nc\nd\n", "a\nB\nC\nd\n").unwrap();
        assert_eq!(edit.span, Span::new(2, 6));
        assert_eq!(edit.text, "B\nC\n");

        let edit = changed_lines("a\n", "a\na\n").unwrap();
        assert_eq!(edit.span, Span::new(2, 2));
        assert_eq!(edit.text, "a\n");
    }
}
