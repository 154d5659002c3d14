//! Hover and go to definition.

use serde_json::{Value, json};

use super::cursor::{Cursor, at_cursor};
use super::protocol::Range;
use super::server::{OpenSkill, Server};
use crate::base::paths;
use crate::base::text;
use crate::base::text::{LineIndex, Span};
use crate::checks;
use crate::findings::credentials;
use crate::findings::rules::Rule;
use crate::hosts::{HOSTS, KEY_MEANINGS};
use crate::infer::tool::Tool;
use crate::parse::header;
use crate::parse::markdown::{Markdown, slug};
use crate::report::json_text;
use crate::skill::references::{Resolver, Target};

pub fn hover(server: &Server, skill: OpenSkill, path: &str, params: &Value) -> Option<Value> {
    at_cursor(server, &skill, path, params, |cursor| {
        let (word, span) = cursor.word();
        let is_key = cursor.is_in_header()
            && cursor
                .skill
                .header()?
                .fields
                .iter()
                .any(|field| field.key_span == span);
        let markdown = match cursor.tool() {
            _ if is_key => key_page(word)?,
            Some(tool) => tool_page(cursor, tool),
            None => word
                .parse::<Rule>()
                .ok()
                .filter(|_| cursor.line_before().contains("skill-lint-ignore"))?
                .page()
                .to_owned(),
        };
        Some(
            json!({ "contents": { "kind": "markdown", "value": markdown }, "range": cursor.range(span) }),
        )
    })
}

pub fn key_page(key: &str) -> Option<String> {
    let readers = HOSTS
        .iter()
        .filter(|host| host.keys.has(key))
        .map(|host| host.title);
    let everywhere = if matches!(key, "name" | "description") {
        " Every host reads it."
    } else {
        ""
    };
    Some(format!(
        "**{key}**\n\n{}\n\nDefined by: {}.{everywhere}",
        KEY_MEANINGS.get(key)?,
        text::listed(readers, "and")
    ))
}

/// All text from the skill goes inside a fence that it cannot close.
fn tool_page(cursor: &Cursor<'_, '_>, tool: &Tool<'_>) -> String {
    let (language, content) = match (tool.listing(cursor.skill.name()), tool.problems.first()) {
        (Some(listing), _) => ("json", json_text(&listing)),
        (None, finding) => (
            "text",
            format!(
                "No schema. {}\n",
                finding.map_or_else(String::new, |finding| text::printable(&finding.message)
                    .into_owned())
            ),
        ),
    };
    let fence = "`".repeat(
        content
            .split(|character| character != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!(
        "{fence}{language}\n{}{fence}",
        credentials::mask_lines(&content)
    )
}

pub fn definition(server: &Server, skill: OpenSkill, path: &str, params: &Value) -> Option<Value> {
    at_cursor(server, &skill, path, params, |cursor| {
        let run = cursor.tool().map(|tool| {
            tool.run_site
                .map_or((tool.script.path.clone(), Span::default()), |site| {
                    (site.script.path.clone(), site.span)
                })
        });
        let read = || {
            checks::context_files(cursor.skill)
                .into_iter()
                .find(|file| {
                    file.site.script.path == path && file.site.span.contains(cursor.offset)
                })
                .map(|file| (file.path, Span::default()))
        };
        let (target, span) = run.or_else(|| referred(cursor)).or_else(read)?;
        let range = Range::of(
            span,
            &LineIndex::new(
                skill.tree.file(&target)?.text().unwrap_or_default(),
                server.unit,
            ),
        );
        Some(json!({ "uri": server.uri(&skill.folder.join(target)), "range": range }))
    })
}

/// The file, and the heading in it, that the link or path at the cursor leads to.
fn referred(cursor: &Cursor<'_, '_>) -> Option<(String, Span)> {
    let tree = cursor.skill.tree;
    let markdown = paths::is_markdown(cursor.path)
        .then(|| Markdown::parse(cursor.text, header::body_start(cursor.text)))?;
    let around = markdown
        .links
        .iter()
        .map(|link| link.span)
        .find(|span| span.contains(cursor.offset))
        .unwrap_or(Span::at(cursor.offset, 0));
    let references =
        Resolver::new(tree, cursor.skill.name()).references(cursor.path, cursor.text, &markdown);
    let reference = references.into_iter().find(|reference| {
        reference.span.start <= around.end && around.start <= reference.span.end
    })?;
    let (Target::Found(target) | Target::Miscased(target)) = reference.target else {
        return None;
    };
    let heading = reference
        .fragment
        .zip(tree.text(&target))
        .and_then(|(fragment, text)| {
            let headings = Markdown::parse(text, header::body_start(text)).headings;
            headings
                .into_iter()
                .find(|(_, heading)| slug(heading) == fragment.to_lowercase())
                .map(|(start, _)| Span::at(start, 0))
        });
    Some((target, heading.unwrap_or_default()))
}
