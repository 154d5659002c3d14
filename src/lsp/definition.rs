//! Go to definition: from a tool's name to its `run`, from an option to its declaration, and from a path or link to its file.

use std::path::PathBuf;

use lsp_types::{Location, Range};

use super::command::CommandAtCursor;
use super::convert::span_to_range;
use super::cursor::Cursor;
use super::server::Server;
use crate::base::paths;
use crate::base::text::Span;
use crate::checks;
use crate::parse::header;
use crate::parse::markdown::{Markdown, slug};
use crate::skill::references::{Reference, Resolver, Target};

pub struct Definition {
    file: PathBuf,
    range: Range,
}

impl Definition {
    pub fn into_location(self, server: &Server) -> Location {
        Location {
            uri: server.uri_of(&self.file),
            range: self.range,
        }
    }
}

/// A place inside the skill.
struct Destination {
    path: String,
    span: Span,
}

impl Destination {
    fn start_of(path: String) -> Self {
        Self {
            path,
            span: Span::default(),
        }
    }
}

pub fn definition(cursor: &Cursor<'_, '_>) -> Option<Definition> {
    let destination = run_of_tool(cursor)
        .or_else(|| definition_of_option(cursor))
        .or_else(|| referenced_file(cursor))
        .or_else(|| file_read_by_script(cursor))?;

    let skill = cursor.open_skill;
    let text = skill
        .tree
        .file(&destination.path)?
        .text()
        .unwrap_or_default();
    Some(Definition {
        file: skill.folder.join(&destination.path),
        range: span_to_range(destination.span, &skill.line_index(text)),
    })
}

fn run_of_tool(cursor: &Cursor<'_, '_>) -> Option<Destination> {
    let tool = cursor.tool()?;

    Some(match tool.run_site {
        Some(site) => Destination {
            path: site.script.path.clone(),
            span: site.span,
        },
        None => Destination::start_of(tool.script.path.clone()),
    })
}

fn definition_of_option(cursor: &Cursor<'_, '_>) -> Option<Destination> {
    let command = CommandAtCursor::find(cursor)?;
    let definition = command.definition()?;

    Some(Destination {
        path: definition.path.clone(),
        span: definition.span,
    })
}

/// The file, and the heading in it, that the link or path at the cursor leads to.
fn referenced_file(cursor: &Cursor<'_, '_>) -> Option<Destination> {
    let reference = reference_at(cursor)?;
    let (Target::Found(path) | Target::Miscased(path)) = reference.target else {
        return None;
    };

    if let Some(fragment) = &reference.fragment
        && let Some(text) = cursor.skill.tree.text(&path)
        && let Some(offset) = heading_offset(text, fragment)
    {
        let span = Span::at(offset, 0);
        return Some(Destination { path, span });
    }
    Some(Destination::start_of(path))
}

fn reference_at(cursor: &Cursor<'_, '_>) -> Option<Reference> {
    if !paths::is_markdown(cursor.path) {
        return None;
    }
    let markdown = Markdown::parse(cursor.text, header::body_start(cursor.text));

    // In `[text](page.md)`, the cursor may be on the text, while the reference spans only the path.
    let link = markdown
        .links
        .iter()
        .find(|link| link.span.contains(cursor.offset));
    let wanted = link.map_or(Span::at(cursor.offset, 0), |link| link.span);

    let resolver = Resolver::new(cursor.skill.tree, cursor.skill.name());
    resolver
        .paths_on(cursor.path, cursor.text, &markdown)
        .references
        .into_iter()
        .find(|reference| reference.span.start <= wanted.end && wanted.start <= reference.span.end)
}

fn heading_offset(page: &str, fragment: &str) -> Option<usize> {
    let anchor = fragment.to_lowercase();
    let headings = Markdown::parse(page, header::body_start(page)).headings;

    let (offset, _) = headings
        .iter()
        .find(|(_, heading)| slug(heading) == anchor)?;
    Some(*offset)
}

/// The file that a call such as `context.readReference('a.md')` at the cursor reads.
fn file_read_by_script(cursor: &Cursor<'_, '_>) -> Option<Destination> {
    let file = checks::context_files(cursor.skill)
        .into_iter()
        .find(|file| {
            file.site.script.path == cursor.path && file.site.span.contains(cursor.offset)
        })?;
    Some(Destination::start_of(file.path))
}
