//! Quick fixes, and fixing all of a file.

use serde::Deserialize;
use serde_json::{Value, json};

use super::diagnostics::{diagnostic, file_of, issues, range_of};
use super::protocol::{Range, TextEdit};
use super::server::{OpenSkill, Server};
use crate::base::text::{LineIndex, Span, bom_length};
use crate::engine::fix;

pub const FIX_ALL: &str = "source.fixAll.skill-lint";

pub fn code_actions(
    server: &Server,
    mut skill: OpenSkill,
    path: &str,
    params: &Value,
) -> Option<Value> {
    let (file, wanted) = (
        skill.folder.join(path),
        Range::deserialize(&params["range"]).ok()?,
    );
    let only = params["context"]["only"].as_array();
    let is_asked = |kind: &str| {
        only.is_none_or(|only| {
            only.iter()
                .filter_map(Value::as_str)
                .any(|asked| kind == asked || kind.starts_with(&format!("{asked}.")))
        })
    };
    let edit = |edits: Vec<TextEdit>| json!({ "changes": { server.uri(&file): edits } });
    let issues: Vec<_> = issues(&skill)
        .into_iter()
        .filter(|issue| file_of(&skill, issue) == file)
        .collect();
    let mut actions = Vec::new();
    // Any place on the finding's lines will do, since a mark may be one character wide.
    let lines = Range {
        start: super::protocol::Position {
            character: 0,
            ..wanted.start
        },
        end: super::protocol::Position {
            character: u32::MAX,
            ..wanted.end
        },
    };
    for (issue, fix) in issues
        .iter()
        .filter(|issue| is_asked("quickfix") && range_of(issue).touches(lines))
        .filter_map(|issue| Some((issue, issue.fix.as_ref()?)))
    {
        let edits: Vec<TextEdit> = fix
            .edits
            .iter()
            .map(|(region, edit)| TextEdit {
                range: (*region).into(),
                new_text: edit.text.clone(),
            })
            .collect();
        // A byte order mark is not in the buffer, so no edit can remove it.
        if edits
            .iter()
            .any(|edit| edit.range.start != edit.range.end || !edit.new_text.is_empty())
        {
            actions.push(json!({ "title": fix.title, "kind": "quickfix", "isPreferred": fix.safe, "diagnostics": [diagnostic(issue)], "edit": edit(edits) }));
        }
    }
    if is_asked(FIX_ALL)
        && issues
            .iter()
            .any(|issue| issue.fix.as_ref().is_some_and(|fix| fix.safe))
    {
        let changes = fix::fix(&mut skill.tree, &skill.workspace.settings, false).changes;
        let whole = changes
            .get(path)
            .and_then(|(before, after)| difference(before, after, server));
        actions.extend(
            whole.map(|whole| json!({ "title": "Apply all safe fixes", "kind": FIX_ALL, "edit": edit(vec![whole]) })),
        );
    }
    Some(actions.into())
}

/// One edit from the first changed line to the last.
fn difference(before: &str, after: &str, server: &Server) -> Option<TextEdit> {
    let (before, after) = (&before[bom_length(before)..], &after[bom_length(after)..]);
    let shared = |pairs: &mut dyn Iterator<Item = (&str, &str)>| {
        pairs
            .take_while(|(old, new)| old == new)
            .map(|(line, _)| line.len())
            .sum::<usize>()
    };
    let start = shared(
        &mut before
            .split_inclusive('\n')
            .zip(after.split_inclusive('\n')),
    );
    let end = shared(
        &mut before[start..]
            .split_inclusive('\n')
            .rev()
            .zip(after[start..].split_inclusive('\n').rev()),
    );
    let range = Range::of(
        Span::new(start, before.len() - end),
        &LineIndex::new(before, server.unit),
    );
    (before != after).then(|| TextEdit {
        range,
        new_text: after[start..after.len() - end].to_owned(),
    })
}
