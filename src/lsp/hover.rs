//! Hover: the documentation of a header key, a rule or a script's option, or the schema of a tool.

use lsp_types::Hover;

use super::command::CommandAtCursor;
use super::convert::markdown;
use super::cursor::Cursor;
use crate::base::text;
use crate::findings::credentials;
use crate::findings::location::IGNORE_COMMENT;
use crate::findings::rules::Rule;
use crate::hosts::{HOSTS, KEY_MEANINGS};
use crate::infer::tool::Tool;
use crate::report::json_text;

pub fn hover(cursor: &Cursor<'_, '_>) -> Option<Hover> {
    let page = if is_on_header_key(cursor) {
        key_page(cursor.word())?
    } else if let Some(page) = CommandAtCursor::find(cursor).and_then(|command| command.page()) {
        page
    } else if let Some(tool) = cursor.tool() {
        tool_page(tool, cursor.skill.name())
    } else {
        suppressed_rule(cursor)?.page().to_owned()
    };

    Some(Hover {
        contents: markdown(page).into(),
        range: Some(cursor.range(cursor.word_span())),
    })
}

fn is_on_header_key(cursor: &Cursor<'_, '_>) -> bool {
    let Some(header) = cursor.enclosing_header() else {
        return false;
    };

    let word = cursor.word_span();
    header.fields.iter().any(|field| field.key_span == word)
}

/// The rule under the cursor in a `skill-lint-ignore` comment.
fn suppressed_rule(cursor: &Cursor<'_, '_>) -> Option<Rule> {
    if !cursor.line_before().contains(IGNORE_COMMENT) {
        return None;
    }
    cursor.word().parse().ok()
}

/// What a header key means, and which hosts define it. `None` for an unknown key.
pub fn key_page(key: &str) -> Option<String> {
    let meaning = KEY_MEANINGS.get(key)?;
    let hosts = HOSTS.iter().filter(|host| host.keys.has(key));
    let hosts = text::listed(hosts.map(|host| host.title), "and");

    let mut page = format!("**{key}**\n\n{meaning}\n\nDefined by: {hosts}.");
    if matches!(key, "name" | "description") {
        page += " Every host reads it.";
    }
    Some(page)
}

/// The tool as a model sees it, or why it has no schema.
fn tool_page(tool: &Tool<'_>, skill_name: &str) -> String {
    if let Some(listing) = tool.listing(skill_name) {
        return code_block("json", &json_text(&listing));
    }

    let reason = tool
        .problems
        .first()
        .map(ToString::to_string)
        .unwrap_or_default();
    code_block(
        "text",
        &format!("No schema. {}\n", text::printable(&reason)),
    )
}

/// Shows text from the skill with its credentials masked, in a fence that it cannot close.
pub fn code_block(language: &str, content: &str) -> String {
    let backtick_runs = content.split(|character| character != '`');
    let longest_run = backtick_runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));

    let content = credentials::mask_lines(content);
    format!("{fence}{language}\n{content}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_is_longer_than_any_in_its_content() {
        assert_eq!(code_block("text", "a\n"), "```text\na\n```");
        assert_eq!(code_block("text", "````\n"), "`````text\n````\n`````");
    }
}
