//! The header of `SKILL.md`: its fences, and its fields as far as they can be read.

pub mod repair;

use self::repair::Fault;
use super::yaml;
use super::yaml::{Node, Pair, Value};
use crate::base::limits;
use crate::base::text;
use crate::base::text::Span;

pub const FENCE: &str = "---";

#[derive(Debug, Default)]
pub struct Header {
    /// The YAML between the fences, if there is a header.
    pub span: Option<Span>,
    pub fields: Vec<Pair>,
    /// Where the Markdown body starts.
    pub body: usize,
    pub fence_faults: Vec<(FenceFault, Span)>,
    pub yaml_faults: Vec<Fault>,
    /// Why the header was not read, if it is past a limit.
    pub past_limit: Option<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceFault {
    BlankBefore,
    TextBefore,
    /// Too many dashes, too few, or those of a word processor.
    Misspelt,
    SpaceAfter,
    Unclosed,
    /// Lines end in a lone carriage return.
    CarriageReturns,
}

impl Header {
    /// Tells a skill's file from a page that only has its name.
    pub fn describes_a_skill(text: &str) -> bool {
        Self::parse(text)
            .fields
            .iter()
            .any(|field| matches!(field.key.as_str(), "name" | "description"))
    }

    pub fn parse(text: &str) -> Self {
        let mut header = Self::locate(text);
        let Some(span) = header.span else {
            return header;
        };
        if span.range().len() > limits::HEADER_BYTES {
            header.past_limit = Some((
                format!("it is larger than {} KiB", limits::HEADER_BYTES / 1024),
                span.start,
            ));
            return header;
        }
        match yaml::parse(text, span) {
            Ok(Node {
                value: Value::Map(fields),
                ..
            }) => header.fields = fields,
            Ok(node) if node.is(yaml::Kind::Null) => {}
            Err(error) if error.past_limit => {
                header.past_limit = Some((error.message, error.offset))
            }
            _ if let Some(end) = end_before_body(text, span) => return Self::parse(&text[..end]),
            other => (header.fields, header.yaml_faults) = repair::recover(text, span, other.err()),
        }
        header
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        yaml::find(&self.fields, key).map(|pair| &pair.value)
    }

    /// The text of a field without the space around it, unless it is blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?
            .text()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    pub fn version(&self) -> Option<&str> {
        self.text("version")
            .or_else(|| self.get("metadata")?.get("version")?.text())
    }

    /// Whether a key that was not found is surely absent.
    pub fn is_whole(&self) -> bool {
        let unclosed = self
            .fence_faults
            .iter()
            .any(|(fault, _)| *fault == FenceFault::Unclosed);
        self.span.is_some()
            && !unclosed
            && self.past_limit.is_none()
            && !self.yaml_faults.iter().any(|fault| fault.may_hide_keys)
    }

    fn locate(text: &str) -> Self {
        let start = text::bom_length(text);
        let mut header = Self {
            body: start,
            ..Self::default()
        };
        let Some(opening) = opening_fence(text, start) else {
            return header;
        };
        let before = &text[start..opening.start + indentation(&text[opening.range()])];
        if !before.is_empty() {
            let fault = if before
                .trim_matches(|character: char| character.is_whitespace() || character == text::BOM)
                .is_empty()
            {
                FenceFault::BlankBefore
            } else {
                FenceFault::TextBefore
            };
            header
                .fence_faults
                .push((fault, Span::at(start, before.len())));
        }
        if text[opening.end..].starts_with('\r') && !text[opening.end..].starts_with("\r\n") {
            header
                .fence_faults
                .push((FenceFault::CarriageReturns, opening));
        }
        header.check_fence(text, Span::new(start + before.len(), opening.end));

        let first = after_line(text, opening);
        let exact = lines(text, first).find(|line| text[line.range()].trim_end() == FENCE);
        // A misspelt fence closes the header only if it comes before any of the body.
        let leading =
            || lines(text, first).take_while(|line| !text[line.range()].trim().is_empty());
        let misspelt = leading().find(|line| {
            is_like_fence(&text[line.range()])
                && (exact.is_none() || indentation(&text[line.range()]) == 0)
        });
        if let Some(closing) = misspelt.or(exact) {
            header.check_fence(text, closing);
            (header.span, header.body) = (
                Some(Span::new(first, closing.start)),
                after_line(text, closing),
            );
        } else {
            header.body = leading()
                .last()
                .map_or(first, |line| after_line(text, line));
            header.span = Some(Span::at(header.body, 0));
            header.fence_faults.push((FenceFault::Unclosed, opening));
            if let Ok(Node {
                value: Value::Map(_),
                ..
            }) = yaml::parse(
                text,
                Span::new(
                    first,
                    header
                        .body
                        .min(text.floor_char_boundary(limits::HEADER_BYTES))
                        .max(first),
                ),
            ) {
                header.span = Some(Span::new(first, header.body));
            }
        }
        header
    }

    fn check_fence(&mut self, text: &str, line: Span) {
        match &text[line.range()] {
            FENCE => {}
            fence if fence.trim_end_matches([' ', '\t']) == FENCE => self.fence_faults.push((
                FenceFault::SpaceAfter,
                Span::new(line.start + FENCE.len(), line.end),
            )),
            _ => self.fence_faults.push((FenceFault::Misspelt, line)),
        }
    }
}

/// Where the fields end, if a heading and prose follow them, so that the `---` which seems to close the header is a rule of the body.
fn end_before_body(text: &str, header: Span) -> Option<usize> {
    let text = &text[..header.end];
    let blank = lines(text, header.start)
        .find(|line| text[line.range()].trim().is_empty())
        .filter(|blank| blank.start > header.start)?;
    let mut rest = lines(text, blank.start)
        .map(|line| &text[line.range()])
        .filter(|line| !line.trim().is_empty());
    let starts_with_heading = rest.next()?.trim_start_matches('#').starts_with(' ')
        && text[blank.end..].trim_start().starts_with('#');
    let is_field = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| crate::hosts::KEY_MEANINGS.has(key))
    };
    (starts_with_heading
        && !rest.any(is_field)
        && yaml::parse(text, Span::new(header.start, blank.start)).is_ok())
    .then_some(blank.start)
}

/// Where the text of a Markdown page starts, after any header of its own.
pub fn body_start(text: &str) -> usize {
    let header = Header::locate(text);
    if header
        .fence_faults
        .iter()
        .all(|(fault, _)| *fault == FenceFault::SpaceAfter)
    {
        header.body
    } else {
        text::bom_length(text)
    }
}

/// The span of each line from `start` on, without its line end.
pub fn lines(text: &str, start: usize) -> impl Iterator<Item = Span> {
    let line_at = move |start: usize| {
        let rest = text
            .as_bytes()
            .get(start..)
            .filter(|rest| !rest.is_empty())?;
        Some(Span::at(
            start,
            memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
        ))
    };
    std::iter::successors(line_at(start), move |&line| line_at(after_line(text, line)))
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn after_line(text: &str, line: Span) -> usize {
    (line.end
        + if text[line.end..].starts_with("\r\n") {
            2
        } else {
            1
        })
    .min(text.len())
}

/// The fence on the first line, or one a little lower that plainly opens a header.
fn opening_fence(text: &str, start: usize) -> Option<Span> {
    const LINES_SEARCHED: usize = 12;
    let names_a_field = |line: Span| {
        ["name:", "description:"]
            .iter()
            .any(|key| text[line.range()].starts_with(key))
    };
    let fence = lines(text, start)
        .take(LINES_SEARCHED)
        .find(|line| is_like_fence(&text[line.range()]))?;
    let before = &text[start..fence.start];
    let opens = before.trim().is_empty() && text[fence.range()].trim() == FENCE
        || lines(text, after_line(text, fence))
            .take(3)
            .any(names_a_field);
    // A header inside a code block is an example.
    (opens && !before.contains("```") && !before.contains("~~~")).then_some(fence)
}

fn is_like_fence(line: &str) -> bool {
    let line = line.trim_start_matches(text::BOM).trim();
    line.len() >= 2
        && line
            .chars()
            .all(|character| matches!(character, '-' | '–' | '—'))
}

/// The names in a string such as `Bash(git add:*) Read, Grep`.
pub fn split_names(names: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let separates = move |character: char| {
        depth =
            (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        depth == 0 && (character.is_whitespace() || character == ',')
    };
    names.split(separates).filter(|name| !name.is_empty())
}
