//! Warnings for tags that an author meant for the schema, and that have no effect on it.

use crate::base::text::Span;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::site::Site;
use crate::infer::types::model::{Member, Note};
use crate::parse::jsdoc::doc::{Doc, Field, Role, Tag};
use crate::parse::script::Script;

/// Misspelt tags, tags of other tools, and constraints in the middle of a sentence.
pub fn in_doc(script: &Script, doc: &Doc) -> Vec<Problem> {
    let mut problems = Vec::new();

    for &span in &doc.doubtful {
        let site = Site { script, span };
        let message = format!(
            "{} is read as part of the sentence, so it has no effect.",
            site.quoted()
        );
        let help = "Put a tag on a line of its own, and a word about a tag in backticks.";
        problems.push(site.tag_warning(message, help));
    }

    for tag in &doc.tags {
        let site = Site {
            script,
            span: tag.span,
        };
        if let Role::Misspelt(meant) = tag.role {
            problems.push(site.misspelt_tag(&tag.name, meant));
        } else if let Some(advice) = replacement(tag) {
            let message = format!(
                "{} has no effect on the schema.",
                quoted(&format!("@{}", tag.name))
            );
            problems.push(site.tag_warning(message, advice));
        }
    }
    problems
}

/// Tags that contradict whether a member is optional, and constraints in comments that are not its doc comment.
pub fn around_member(member: &Member<'_>, note: Option<&Note<'_>>) -> Vec<Problem> {
    let script = member.site.script;
    let mut problems = Vec::new();

    if let Some(note) = note
        && let Some(tag) = note.doc.tag(&["optional", "required"])
        && member.is_optional == (tag.name == "required")
        // `Partial<T>` and `Required<T>` change a member on purpose.
        && member.is_optional == is_written_as_optional(member.site)
    {
        let message = format!(
            "This field is called {}, but its declaration says otherwise.",
            tag.name
        );
        let help = "An optional field is written `name?:` in a type, and `[name]` in a `@param` or `@property` tag.";
        problems.push(
            Site {
                script: note.script,
                span: tag.span,
            }
            .tag_warning(message, help),
        );
    }

    for comment in comments_beside(member.site) {
        if !script.text[comment.range()].contains('@') {
            continue;
        }
        let doc = Doc::parse(&script.text, comment);
        if let Some(tag) = doc
            .tags
            .iter()
            .find(|tag| tag.role == Role::Constraint || tag.name == "default")
        {
            let message = format!(
                "`@{}` is not in the doc comment of a field, so it has no effect.",
                tag.name
            );
            let help = "Put all tags of a field in one `/** … */` comment before it.";
            problems.push(
                Site {
                    script,
                    span: tag.span,
                }
                .tag_warning(message, help),
            );
        }
    }
    problems
}

/// `site` is the name of a member, or the tag that declares it.
fn is_written_as_optional(site: Site<'_>) -> bool {
    let text = &site.script.text;
    match text
        .get(site.span.range())
        .and_then(|source| source.strip_prefix('@'))
    {
        Some(tag) => Field::parse(tag.trim_start_matches(char::is_alphabetic)).is_optional,
        None => text
            .get(site.span.end..)
            .is_some_and(|rest| rest.starts_with('?')),
    }
}

/// What to write for a tag that asks for a constraint in another tool's words.
fn replacement(tag: &Tag) -> Option<&'static str> {
    let kind = tag.text.trim_matches(['{', '}']);
    match (tag.role, tag.name.as_str()) {
        (Role::Foreign(advice), _) => Some(advice),
        (_, "enum") if kind.contains([',', '|', '[']) => {
            Some("Write the values as a type, as in `'a' | 'b'`.")
        }
        (_, "type") if matches!(kind, "integer" | "int") => Some("Write `@integer`."),
        // With a value, these give an author's address or a link.
        (_, "email" | "url" | "uri" | "uuid") if tag.text.is_empty() => {
            Some("Write `@format email`, `@format uri` or `@format uuid`.")
        }
        _ => None,
    }
}

/// The comments directly above a member, other than its doc comment, and the one that ends its line.
fn comments_beside(site: Site<'_>) -> Vec<Span> {
    const LONGEST_MEMBER: usize = 400;
    let (text, comments) = (&site.script.text, &site.script.comments);
    let next = comments.partition_point(|comment| comment.end <= site.span.start);
    let mut beside = Vec::new();

    let mut start = site.span.start;
    let mut has_doc = false;
    for &comment in comments[..next].iter().rev() {
        let is_adjacent = text
            .get(comment.end..start)
            .is_some_and(|gap| gap.trim_start().is_empty());
        let starts_line = text[..comment.start]
            .trim_end_matches([' ', '\t'])
            .ends_with(['\n', '\r', '{', '/']);
        if !is_adjacent || !starts_line {
            break;
        }
        if !has_doc && Doc::is_doc_comment(&text[comment.range()]) {
            has_doc = true;
        } else {
            beside.push(comment);
        }
        start = comment.start;
    }

    if let Some(&comment) = comments.get(next)
        && let Some(member) = text.get(site.span.end..comment.start)
        && member.len() <= LONGEST_MEMBER
        && !member.contains(['\n', '\r'])
        && !member.trim_end().ends_with('{')
        && text[comment.end..]
            .trim_start_matches([' ', '\t'])
            .starts_with(['\n', '\r'])
    {
        beside.push(comment);
    }
    beside
}
