//! Whether `SKILL.md` starts with a header between two sound `---` lines.

use crate::base::text::{Span, line_end};
use crate::findings::rules::Rule;
use crate::findings::{Edit, Finding, Fix};
use crate::hosts::Situation;
use crate::parse::header::{FENCE, FenceFault, indentation, lines};
use crate::skill::{Skill, SkillFile};

pub fn missing_header(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    if file.header.span.is_some() {
        return;
    }

    let first_line = first_body_line(file).unwrap_or(Span::at(file.header.body, 0));
    let message = "The file does not start with a header between `---` lines.";
    let help =
        "Start it with a line `---`, then `name:` and `description:`, then another line `---`.";
    findings.push(
        Finding::new(Rule::MissingHeader, file.path, first_line, message)
            .help(help)
            .verdict(skill.targets.on(Situation::NoHeader)),
    );
}

pub fn header_fence(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for &(fault, span) in &file.header.fence_faults {
        let situation = match fault {
            FenceFault::SpaceAfter => Situation::SpaceAfterFence,
            _ => Situation::NoHeader,
        };
        findings.push(describe(file, fault, span).verdict(skill.targets.on(situation)));
    }
}

fn describe(file: &SkillFile<'_>, fault: FenceFault, span: Span) -> Finding {
    let finding = |message: &str| Finding::new(Rule::HeaderFence, file.path, span, message);

    match fault {
        FenceFault::BlankBefore => {
            finding("There is blank space before the header, so it is not recognised.")
                .help("Make `---` the very start of the file.")
                .fix(Fix::safe("Remove the blank space", span, ""))
        }
        FenceFault::TextBefore => {
            finding("There is text before the header, so it is not recognised.")
                .help("Move it below the header.")
                .fix(move_below_header(file, span))
        }
        FenceFault::Misspelt => finding("This line is not a fence of exactly three hyphens.")
            .help("Write `---`.")
            .fix(Fix::safe("Write `---`", span, FENCE).safe_if(!may_be_inside_header(file, span))),
        FenceFault::SpaceAfter => finding("There is space after the `---`.")
            .help("Remove it.")
            .fix(Fix::safe("Remove the space", span, "")),
        FenceFault::Unclosed => finding("The header is never closed.")
            .help("Add a line `---` after its last field.")
            .fix(close_header(file)),
        FenceFault::CarriageReturns => {
            finding("Lines end in a lone carriage return, which hosts do not take for a line end.")
                .help("Save the file with LF or CRLF line ends.")
        }
    }
}

fn move_below_header(file: &SkillFile<'_>, text_before: Span) -> Fix {
    let removal = Edit {
        span: text_before,
        text: String::new(),
    };
    let insertion = Edit {
        span: Span::at(file.header.body, 0),
        text: [missing_line_end(file), &file.text[text_before.range()]].concat(),
    };
    Fix {
        safe: false,
        title: "Move the text below the header".to_owned(),
        edits: vec![removal, insertion],
    }
}

fn close_header(file: &SkillFile<'_>) -> Option<Fix> {
    if file.header.fields.is_empty() {
        return None;
    }
    let closing = [missing_line_end(file), FENCE, line_end(file.text)].concat();
    let end = Span::at(file.header.body, 0);
    Some(Fix::guessed("Close the header", end, closing))
}

/// What must be added before a new line can follow the header, which may end the file.
fn missing_line_end(file: &SkillFile<'_>) -> &'static str {
    if file.text[..file.header.body].ends_with('\n') {
        ""
    } else {
        line_end(file.text)
    }
}

/// Whether dashes that seem to close the header may only divide its fields, or belong to a
/// block of text.
fn may_be_inside_header(file: &SkillFile<'_>, fence: Span) -> bool {
    let is_closing = file.header.span.is_some_and(|span| span.end == fence.start);
    if !is_closing {
        return false;
    }
    let Some(next_line) = first_body_line(file) else {
        return false;
    };

    let next_line = &file.text[next_line.range()];
    indentation(next_line) > 0 || looks_like_field(next_line)
}

fn looks_like_field(line: &str) -> bool {
    let Some((key, _)) = line.split_once(':') else {
        return false;
    };
    key.starts_with(char::is_lowercase) && !key.contains(char::is_whitespace)
}

fn first_body_line(file: &SkillFile<'_>) -> Option<Span> {
    lines(file.text, file.header.body).next()
}
