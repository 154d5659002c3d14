//! Completion of paths, anchors and tool names in Markdown.

use super::{Candidate, Completions};
use crate::base::paths;
use crate::lsp::cursor::Cursor;
use crate::parse::header;
use crate::parse::markdown::{Markdown, slug};

/// Besides white space, what may stand right before a path. Chinese has no spaces after its punctuation.
const BEFORE_PATH: &str = "(`\"'<，。：";

pub fn complete<'s>(cursor: &Cursor<'s, '_>) -> Completions<'s> {
    let line = cursor.line_before();
    let is_in_path =
        |character: char| !character.is_whitespace() && !BEFORE_PATH.contains(character);
    let before_typed = line.trim_end_matches(is_in_path);
    let typed = &line[before_typed.len()..];

    if before_typed.ends_with("](") {
        return in_link(cursor, typed);
    }

    let mut candidates = tool_names(cursor);
    let looks_like_path = before_typed.ends_with('`') || typed.contains('/');
    if looks_like_path {
        // Outside links, a path starts at the skill's folder.
        candidates.extend(file_paths(cursor, "", typed).map(Candidate::File));
    }
    Completions { candidates, typed }
}

/// After `[text](`, where a path starts at the page's own folder.
fn in_link<'s>(cursor: &Cursor<'s, '_>, typed: &'s str) -> Completions<'s> {
    let folder = paths::parent(cursor.path);

    if let Some((page, fragment)) = typed.split_once('#') {
        let text = if page.is_empty() {
            Some(cursor.text)
        } else {
            cursor.skill.tree.text(&paths::join(folder, page))
        };
        return Completions {
            candidates: text.map(anchors).unwrap_or_default(),
            typed: fragment,
        };
    }

    let candidates = file_paths(cursor, folder, typed)
        .map(|path| Candidate::File(path.replace(' ', "%20")))
        .collect();
    Completions { candidates, typed }
}

fn anchors(page: &str) -> Vec<Candidate> {
    Markdown::parse(page, header::body_start(page))
        .headings
        .iter()
        .map(|(_, heading)| Candidate::Anchor(slug(heading)))
        .collect()
}

fn tool_names(cursor: &Cursor<'_, '_>) -> Vec<Candidate> {
    let skill = cursor.skill;

    skill
        .tools
        .iter()
        .map(|tool| Candidate::Tool(format!("{}__{}", skill.name(), tool.stem())))
        .collect()
}

/// The skill's other files, relative to `folder`. Hidden files are left out.
fn file_paths(cursor: &Cursor<'_, '_>, folder: &str, typed: &str) -> impl Iterator<Item = String> {
    // The client drops candidates that do not match what is typed.
    let prefix = if typed.starts_with("./") { "./" } else { "" };

    let files = cursor.skill.tree.files().map(|(path, _)| path);
    files
        .filter(|path| *path != cursor.path && !paths::file_name(path).starts_with('.'))
        .map(move |path| format!("{prefix}{}", paths::relative(folder, path)))
}
