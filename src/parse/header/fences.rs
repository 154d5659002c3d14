//! Finds the `---` lines around a header, also where they are misplaced or misspelt.

use super::Header;
use super::lines::{indentation, lines, next_line_start};
use crate::base::limits;
use crate::base::text::{BOM, Span, bom_length};
use crate::parse::yaml;

pub const FENCE: &str = "---";

/// How far down the file a misplaced header is looked for.
const LINES_SEARCHED: usize = 12;
/// How soon after a doubtful fence `name:` or `description:` must follow.
const LINES_TO_FIRST_FIELD: usize = 3;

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

/// The header of `text` with its place and the faults of its fences, but no fields yet.
pub fn locate(text: &str) -> Header {
    let start = bom_length(text);
    let mut header = Header {
        body: start,
        ..Header::default()
    };
    let Some(opening) = opening_fence(text, start) else {
        return header;
    };
    header.fence_faults = opening_faults(text, start, opening);

    let fields_start = next_line_start(text, opening);
    if let Some(closing) = closing_fence(text, fields_start) {
        header.span = Some(Span::new(fields_start, closing.start));
        header.body = next_line_start(text, closing);
        if let Some(fault) = spelling_fault(text, closing) {
            header.fence_faults.push(fault);
        }
    } else {
        let fields = unclosed_fields(text, fields_start);
        header.span = Some(fields);
        header.body = fields.end;
        header.fence_faults.push((FenceFault::Unclosed, opening));
    }
    header
}

/// Where the text of a Markdown page starts, after any header of its own.
pub fn body_start(text: &str) -> usize {
    let header = locate(text);
    let is_clearly_a_header = header
        .fence_faults
        .iter()
        .all(|(fault, _)| *fault == FenceFault::SpaceAfter);

    if is_clearly_a_header {
        header.body
    } else {
        bom_length(text)
    }
}

/// The fence on the first line, or one a little lower that plainly opens a header.
fn opening_fence(text: &str, start: usize) -> Option<Span> {
    let fence = lines(text, start)
        .take(LINES_SEARCHED)
        .find(|line| looks_like_fence(&text[line.range()]))?;
    let before = &text[start..fence.start];

    // A header inside a code block is an example.
    if before.contains("```") || before.contains("~~~") {
        return None;
    }
    if before.trim().is_empty() && text[fence.range()].trim() == FENCE {
        return Some(fence);
    }

    let has_fields = lines(text, next_line_start(text, fence))
        .take(LINES_TO_FIRST_FIELD)
        .map(|line| &text[line.range()])
        .any(|line| line.starts_with("name:") || line.starts_with("description:"));
    has_fields.then_some(fence)
}

fn opening_faults(text: &str, file_start: usize, opening: Span) -> Vec<(FenceFault, Span)> {
    let mut faults = Vec::new();
    let dashes_start = opening.start + indentation(&text[opening.range()]);

    let before = Span::new(file_start, dashes_start);
    if file_start < dashes_start {
        let is_blank = text[before.range()]
            .chars()
            .all(|character| character.is_whitespace() || character == BOM);
        if is_blank {
            faults.push((FenceFault::BlankBefore, before));
        } else {
            faults.push((FenceFault::TextBefore, before));
        }
    }

    let after = &text[opening.end..];
    if after.starts_with('\r') && !after.starts_with("\r\n") {
        faults.push((FenceFault::CarriageReturns, opening));
    }

    if let Some(fault) = spelling_fault(text, Span::new(dashes_start, opening.end)) {
        faults.push(fault);
    }
    faults
}

fn closing_fence(text: &str, fields_start: usize) -> Option<Span> {
    let exact = lines(text, fields_start).find(|line| text[line.range()].trim_end() == FENCE);

    // A misspelt fence counts only before the first blank line, where the body may start.
    // An indented one may be part of a block of text, so it counts only if there is no other.
    let misspelt = first_paragraph(text, fields_start).find(|line| {
        let line = &text[line.range()];
        looks_like_fence(line) && (exact.is_none() || indentation(line) == 0)
    });
    misspelt.or(exact)
}

/// The fields of a header that is never closed: the lines up to the first blank one.
/// If those are no YAML map, it is the empty span after them.
fn unclosed_fields(text: &str, start: usize) -> Span {
    let end = match first_paragraph(text, start).last() {
        Some(last_line) => next_line_start(text, last_line),
        None => start,
    };

    let limit = text.floor_char_boundary(limits::HEADER_BYTES);
    let within_limit = Span::new(start, limit.clamp(start, end));
    if yaml::parse(text, within_limit).is_ok_and(|root| root.is_map()) {
        Span::new(start, end)
    } else {
        Span::at(end, 0)
    }
}

/// The lines from `start` up to the first blank one.
fn first_paragraph(text: &str, start: usize) -> impl Iterator<Item = Span> {
    lines(text, start).take_while(|line| !text[line.range()].trim().is_empty())
}

fn spelling_fault(text: &str, fence: Span) -> Option<(FenceFault, Span)> {
    let written = &text[fence.range()];
    if written == FENCE {
        return None;
    }

    if written.trim_end_matches([' ', '\t']) == FENCE {
        let space = Span::new(fence.start + FENCE.len(), fence.end);
        Some((FenceFault::SpaceAfter, space))
    } else {
        Some((FenceFault::Misspelt, fence))
    }
}

/// Whether the line is two or more hyphens, or the dash that a word processor makes of them.
fn looks_like_fence(line: &str) -> bool {
    let line = line.trim_start_matches(BOM).trim();
    line.len() >= 2 && line.chars().all(|dash| matches!(dash, '-' | '–' | '—'))
}

#[cfg(test)]
mod tests {
    use super::FenceFault::*;
    use super::*;

    fn faults(text: &str) -> Vec<(FenceFault, &str)> {
        let faults = locate(text).fence_faults.into_iter();
        faults
            .map(|(fault, span)| (fault, &text[span.range()]))
            .collect()
    }

    #[test]
    fn each_fault_points_at_its_text() {
        assert_eq!(faults("\u{feff}---\r\nname: a\r\n---"), []);
        assert_eq!(faults("\n ---\nname: a\n---"), [(BlankBefore, "\n ")]);
        assert_eq!(faults("# A\n---\nname: a\n---"), [(TextBefore, "# A\n")]);
        assert_eq!(faults("---\rname: a\r---"), [(CarriageReturns, "---")]);
        assert_eq!(faults("---\nname: a\n\nBody"), [(Unclosed, "---")]);
        assert_eq!(
            faults("--- \nname: a\n—\n"),
            [(SpaceAfter, " "), (Misspelt, "—")]
        );
    }

    #[test]
    fn examples_and_underlined_headings_are_no_headers() {
        assert_eq!(locate("```\n---\nname: a\n---\n```").span, None);
        assert_eq!(locate("Title\n---\nText\n").span, None);
    }

    #[test]
    fn indented_dashes_in_a_block_do_not_close_the_header() {
        let text = "---\nname: |\n  ----\n---\nBody";
        assert_eq!(&text[locate(text).body..], "Body");
    }

    #[test]
    fn a_page_skips_only_a_sound_header() {
        assert_eq!(body_start("--- \na: b\n---\nText"), 14);
        assert_eq!(body_start("---\nText after a rule"), 0);
    }
}
