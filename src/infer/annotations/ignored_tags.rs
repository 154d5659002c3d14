//! Warnings for tags that an author meant for the schema, and that have no effect on it.

use crate::base::text::Span;
use crate::findings::quoted;
use crate::infer::problem::Problem;
use crate::infer::site::Site;
use crate::infer::types::model::{Member, Note};
use crate::parse::jsdoc::doc::{Doc, Field, Role, Tag};
use crate::parse::script::Script;

const LINE_BREAKS: [char; 2] = ['\n', '\r'];
const BLANKS: [char; 2] = [' ', '\t'];

/// Misspelt tags, tags of other tools, and constraints in the middle of a sentence.
pub(super) fn in_doc(script: &Script, doc: &Doc) -> Vec<Problem> {
    let mut problems = Vec::new();

    for &span in &doc.doubtful {
        let site = Site::new(script, span);
        let word = site.quoted();
        let message = format!("{word} is read as part of the sentence, so it has no effect.");
        let help = "Put a tag on a line of its own, and a word about a tag in backticks.";
        problems.push(site.tag_warning(message, help));
    }

    for tag in &doc.tags {
        let site = Site::new(script, tag.span);
        if let Role::Misspelt(meant) = tag.role {
            problems.push(site.misspelt_tag(&tag.name, meant));
        } else if let Some(advice) = replacement(tag) {
            let name = quoted(&format!("@{}", tag.name));
            problems.push(site.tag_warning(format!("{name} has no effect on the schema."), advice));
        }
    }
    problems
}

/// Tags that contradict whether a member is optional, and constraints in comments that are not its doc comment.
pub fn around_member(member: &Member<'_>, note: Option<&Note<'_>>) -> Vec<Problem> {
    let mut problems = Vec::new();

    if let Some(note) = note
        && let Some(problem) = contradicted_presence(member, note)
    {
        problems.push(problem);
    }

    let mut comments = other_comments_above(member.site);
    if let Some(comment) = trailing_comment(member.site) {
        comments.push(comment);
    }
    for comment in comments {
        if let Some(problem) = misplaced_tag(member.site.script, comment) {
            problems.push(problem);
        }
    }
    problems
}

/// `@optional` on a required member, or `@required` on an optional one.
fn contradicted_presence(member: &Member<'_>, note: &Note<'_>) -> Option<Problem> {
    let tag = note.doc.tag(&["optional", "required"])?;
    let is_called_optional = tag.name == "optional";
    // `Partial<T>` and `Required<T>` change a member on purpose.
    let is_changed = member.is_optional != is_written_as_optional(member.site);
    if is_called_optional == member.is_optional || is_changed {
        return None;
    }

    let message = format!(
        "This field is called {}, but its declaration says otherwise.",
        tag.name
    );
    let help = "An optional field is written `name?:` in a type, and `[name]` in a `@param` or `@property` tag.";
    Some(Site::new(note.script, tag.span).tag_warning(message, help))
}

/// `site` is the name of a member, or the tag that declares it.
fn is_written_as_optional(site: Site<'_>) -> bool {
    let text = &site.script.text;
    let source = text.get(site.span.range()).unwrap_or_default();

    if let Some(tag) = source.strip_prefix('@') {
        let after_tag_name = tag.trim_start_matches(char::is_alphabetic);
        return Field::parse(after_tag_name).is_optional;
    }
    let after_name = text.get(site.span.end..).unwrap_or_default();
    after_name.starts_with('?')
}

/// The warning for the first constraint or default in a comment that documents no field.
fn misplaced_tag(script: &Script, comment: Span) -> Option<Problem> {
    if !script.text[comment.range()].contains('@') {
        return None;
    }
    let doc = Doc::parse(&script.text, comment);
    let mut tags = doc.tags.iter();
    let tag = tags.find(|tag| tag.role == Role::Constraint || tag.name == "default")?;

    let message = format!(
        "`@{}` is not in the doc comment of a field, so it has no effect.",
        tag.name
    );
    let help = "Put all tags of a field in one `/** … */` comment before it.";
    Some(Site::new(script, tag.span).tag_warning(message, help))
}

/// What to write for a tag that asks for a constraint in another tool's words.
fn replacement(tag: &Tag) -> Option<&'static str> {
    if let Role::Foreign(advice) = tag.role {
        return Some(advice);
    }

    let written_type = tag.text.trim_matches(['{', '}']);
    match tag.name.as_str() {
        "enum" if written_type.contains([',', '|', '[']) => {
            Some("Write the values as a type, as in `'a' | 'b'`.")
        }
        "type" if matches!(written_type, "integer" | "int") => Some("Write `@integer`."),
        // With a value, these give an author's address or a link.
        "email" | "url" | "uri" | "uuid" if tag.text.is_empty() => {
            Some("Write `@format email`, `@format uri` or `@format uuid`.")
        }
        _ => None,
    }
}

/// The comments directly above a member, nearest first, other than its doc comment.
fn other_comments_above(member: Site<'_>) -> Vec<Span> {
    let text = &member.script.text;
    let earlier = &member.script.comments[..comments_before(member)];

    let mut others = Vec::new();
    let mut next_start = member.span.start;
    let mut has_doc = false;

    for &comment in earlier.iter().rev() {
        let gap = text.get(comment.end..next_start);
        let is_adjacent = gap.is_some_and(|gap| gap.trim_start().is_empty());
        // A comment that follows code on its line is about that code.
        let before = text[..comment.start].trim_end_matches(BLANKS);
        let follows_code = !before.ends_with(['\n', '\r', '{', '/']);
        if !is_adjacent || follows_code {
            break;
        }

        if !has_doc && Doc::is_doc_comment(&text[comment.range()]) {
            has_doc = true;
        } else {
            others.push(comment);
        }
        next_start = comment.start;
    }
    others
}

/// The comment that ends the line of a member, as in `count: number; // @minimum 1`.
fn trailing_comment(member: Site<'_>) -> Option<Span> {
    const LONGEST_MEMBER: usize = 400;

    let text = &member.script.text;
    let comment = *member.script.comments.get(comments_before(member))?;
    let between = text.get(member.span.end..comment.start)?;
    if between.len() > LONGEST_MEMBER || between.contains(LINE_BREAKS) {
        return None;
    }

    // In `options: { // …`, the comment belongs to what follows it.
    let opens_block = between.trim_end().ends_with('{');
    let after = text[comment.end..].trim_start_matches(BLANKS);
    (!opens_block && after.starts_with(LINE_BREAKS)).then_some(comment)
}

/// How many comments of the script end before `site`.
fn comments_before(site: Site<'_>) -> usize {
    let comments = &site.script.comments;
    comments.partition_point(|comment| comment.end <= site.span.start)
}
