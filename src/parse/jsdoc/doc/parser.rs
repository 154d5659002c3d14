//! Splits a comment into its description and its tags, line by line.

use super::lines::{fenced_lines, lines_without_margin};
use super::prose::{Mention, Preceding, Reading};
use super::words::at_words;
use super::{Doc, Position, Role, Tag};
use crate::base::text::Span;

pub fn parse(source: &str, span: Span) -> Doc {
    let mut parser = Parser {
        source,
        doc: Doc {
            span,
            ..Doc::default()
        },
        previous_line: Preceding::default(),
    };

    let lines = lines_without_margin(&source[span.range()]);
    for (&line, is_code) in lines.iter().zip(fenced_lines(&lines)) {
        if is_code {
            parser.append(line);
            parser.previous_line = Preceding::default();
        } else {
            parser.read_line(line);
        }
        parser.current_text().push('\n');
    }

    let mut doc = parser.doc;
    doc.description = doc.description.trim().to_owned();
    for tag in &mut doc.tags {
        tag.text = trimmed_text(tag).to_owned();
    }
    mark_member_tags(&mut doc.tags);
    doc
}

struct Parser<'s> {
    /// The whole script. Each line is a slice of it, which gives the spans.
    source: &'s str,
    doc: Doc,
    /// How the last line ended. A sentence may go on from there.
    previous_line: Preceding<'s>,
}

impl<'s> Parser<'s> {
    fn read_line(&mut self, line: &'s str) {
        let words = at_words(line);
        let indent = line.len() - line.trim_start().len();
        // Where the text that is not yet appended starts, and the tag on this line that it belongs to.
        let mut copied = 0;
        let mut last_tag = None;

        for (index, word) in words.iter().enumerate() {
            let pending = &line[copied..word.start];
            let (position, before) = if word.start == indent {
                (Position::LineStart, self.previous_line)
            } else {
                (Position::InsideLine, Preceding::new(pending, last_tag))
            };
            let next_start = words.get(index + 1).map_or(line.len(), |next| next.start);
            let mention = Mention {
                name: word.name,
                role: word.role,
                position,
                before,
                after: line[word.end..next_start].trim(),
            };

            let span = Span::of_slice(self.source, &line[word.start..word.end]);
            match mention.reading() {
                Reading::Prose => {}
                Reading::Doubtful => self.current_doubts().push(span),
                Reading::Tag => {
                    self.append(pending);
                    let tag = Tag::new(word.name, word.role, span, position);
                    self.doc.tags.push(tag);
                    copied = word.end;
                    last_tag = Some(word.role);
                }
            }
        }

        self.append(&line[copied..]);
        self.previous_line = Preceding::new(&line[copied..], last_tag);
    }

    /// Adds text to the last tag, whose span grows with it, or else to the description.
    fn append(&mut self, text: &str) {
        self.current_text().push_str(text);

        if let Some(tag) = self.doc.tags.last_mut()
            && !text.trim().is_empty()
        {
            tag.span.end = Span::of_slice(self.source, text.trim_end()).end;
        }
    }

    fn current_text(&mut self) -> &mut String {
        match self.doc.tags.last_mut() {
            Some(tag) => &mut tag.text,
            None => &mut self.doc.description,
        }
    }

    fn current_doubts(&mut self) -> &mut Vec<Span> {
        match self.doc.tags.last_mut() {
            Some(tag) => &mut tag.doubtful,
            None => &mut self.doc.doubtful,
        }
    }
}

/// A tag's text, without the parentheses of `@minimum(1)`. Those of `@pattern(a|b)` are a group.
fn trimmed_text(tag: &Tag) -> &str {
    if tag.name != "pattern"
        && let Some(rest) = tag.text.strip_prefix('(')
        && let Some(inside) = rest.trim_end().strip_suffix(')')
    {
        return inside;
    }
    tag.text.trim()
}

/// Marks the tags that are about the `@param` or `@property` before them.
fn mark_member_tags(mut tags: &mut [Tag]) {
    while let Some((first, rest)) = tags.split_first_mut() {
        let follower_count = rest.iter().take_while(|tag| !starts_section(tag)).count();
        let (followers, later_sections) = rest.split_at_mut(follower_count);

        if first.declares_member() {
            let is_last_member = later_sections
                .first()
                .is_none_or(|next| next.name != first.name);

            for tag in followers {
                let is_of_whole = is_last_member && may_describe_whole(tag);
                tag.is_of_member = !is_of_whole && tag.role != Role::Ordinary;
            }
        }
        tags = later_sections;
    }
}

/// Whether a tag such as `@param` or `@returns` ends the tags about the member before it.
fn starts_section(tag: &Tag) -> bool {
    tag.role == Role::Structure && !matches!(&*tag.name, "enum" | "type")
}

/// On a line of its own after the last member, `@example` shows the whole function or type.
fn may_describe_whole(tag: &Tag) -> bool {
    tag.position == Position::LineStart
        && matches!(&*tag.name, "example" | "deprecated" | "description")
}
