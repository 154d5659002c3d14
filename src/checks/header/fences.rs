//! Whether `SKILL.md` has a header, and whether that is YAML.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Edit, Finding, Fix, quoted};
use crate::hosts::Situation;
use crate::parse::header;
use crate::parse::header::{FENCE, FenceFault, Header};
use crate::parse::yaml;
use crate::parse::yaml::Pair;
use crate::skill::{Skill, SkillFile};

pub fn fences(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    if header.span.is_none() {
        let first_line = header::lines(text, header.body)
            .next()
            .unwrap_or(Span::at(header.body, 0));
        let finding = Finding::new(
            Rule::MissingHeader,
            path,
            first_line,
            "The file does not start with a header between `---` lines.",
        );
        out.push(
            finding
                .help("Start it with a line `---`, then `name:` and `description:`, then another line `---`.")
                .verdict(skill.targets.on(Situation::NoHeader)),
        );
    }
    for &(fault, span) in &header.fence_faults {
        let (message, help, fix) = match fault {
            FenceFault::BlankBefore => (
                "There is blank space before the header, so it is not recognised.",
                "Make `---` the very start of the file.",
                Some(Fix::safe("Remove the blank space", span, "")),
            ),
            FenceFault::TextBefore => {
                let edits = vec![
                    Edit {
                        span,
                        text: String::new(),
                    },
                    Edit {
                        span: Span::at(header.body, 0),
                        text: if text[..header.body].ends_with('\n') {
                            ""
                        } else {
                            text::line_end(text)
                        }
                        .to_owned()
                            + &text[span.range()],
                    },
                ];
                let fix = Fix {
                    safe: false,
                    title: "Move the text below the header".to_owned(),
                    edits,
                };
                (
                    "There is text before the header, so it is not recognised.",
                    "Move it below the header.",
                    Some(fix),
                )
            }
            FenceFault::Misspelt => (
                "This line is not a fence of exactly three hyphens.",
                "Write `---`.",
                Some(
                    Fix::safe("Write `---`", span, FENCE)
                        .safe_if(!may_be_inside_header(text, header, span)),
                ),
            ),
            FenceFault::SpaceAfter => (
                "There is space after the `---`.",
                "Remove it.",
                Some(Fix::safe("Remove the space", span, "")),
            ),
            FenceFault::Unclosed => {
                let end = text::line_end(text);
                let closing = format!(
                    "{}{FENCE}{end}",
                    if text[..header.body].ends_with('\n') {
                        ""
                    } else {
                        end
                    }
                );
                let fix = header
                    .fields
                    .first()
                    .map(|_| Fix::guessed("Close the header", Span::at(header.body, 0), closing));
                (
                    "The header is never closed.",
                    "Add a line `---` after its last field.",
                    fix,
                )
            }
            FenceFault::CarriageReturns => (
                "Lines end in a lone carriage return, which hosts do not take for a line end.",
                "Save the file with LF or CRLF line ends.",
                None,
            ),
        };
        let situation = if fault == FenceFault::SpaceAfter {
            Situation::SpaceAfterFence
        } else {
            Situation::NoHeader
        };
        out.push(
            Finding::new(Rule::HeaderFence, path, span, message)
                .help(help)
                .fix(fix)
                .verdict(skill.targets.on(situation)),
        );
    }
}

/// Whether the line that seems to close the header may only divide its fields, or belong to a block of text.
fn may_be_inside_header(text: &str, header: &Header, fence: Span) -> bool {
    let is_closing = header.span.is_some_and(|fields| fields.end == fence.start);
    let Some(next_line) = header::lines(text, header.body)
        .next()
        .map(|line| &text[line.range()])
    else {
        return false;
    };

    let is_field = next_line.split_once(':').is_some_and(|(key, _)| {
        key.starts_with(char::is_lowercase) && !key.contains(char::is_whitespace)
    });
    is_closing && (is_field || header::indentation(next_line) > 0)
}

pub fn syntax(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    if let Some((cause, offset)) = &header.past_limit {
        out.push(Finding::new(
            Rule::LimitExceeded,
            path,
            Span::at(*offset, 0),
            format!("The header was not checked: {cause}."),
        ));
    }
    for fault in &header.yaml_faults {
        out.push(
            Finding::new(Rule::InvalidYaml, path, fault.span, &fault.message)
                .help(fault.help)
                .fix(fault.fix.clone())
                .verdict(skill.targets.on(fault.situation)),
        );
    }

    let duplicates = yaml::duplicates(&header.fields);
    let disputed = if duplicates.is_empty() {
        FxHashSet::default()
    } else {
        keys_with_several_values(&header.fields)
    };
    for pair in duplicates {
        let fix = if disputed.contains(pair.key.as_str()) {
            None
        } else {
            line_removal(text, header, pair)
        };
        let finding = Finding::new(
            Rule::DuplicateKey,
            path,
            pair.key_span,
            format!("The key {} is given twice.", quoted(&pair.key)),
        )
        .help("Keep one of the two.");
        out.push(
            finding
                .fix(fix)
                .verdict(skill.targets.on(Situation::DuplicateKey)),
        );
    }
}

/// Of `a`, `b`, `a`, the last cannot go: a host that takes the last value would then read `b`.
fn keys_with_several_values(fields: &[Pair]) -> FxHashSet<&str> {
    let mut first_values = FxHashMap::default();
    let mut keys = FxHashSet::default();

    for field in fields {
        let first = *first_values
            .entry(field.key.as_str())
            .or_insert(&field.value.value);
        if *first != field.value.value {
            keys.insert(field.key.as_str());
        }
    }
    keys
}

/// Removes a top-level field that has a line to itself, with no comment or anchor that would go with it.
fn line_removal(text: &str, header: &Header, pair: &Pair) -> Option<Fix> {
    let line = header::lines(text, pair.key_span.start).next()?;
    let is_top_level = header
        .fields
        .binary_search_by_key(&pair.key_span, |field| field.key_span)
        .is_ok();
    let fills_line = text[..line.start].ends_with('\n') && line.end == pair.value.span.end;
    let has_anchor = text
        .get(pair.key_span.end..pair.value.span.start)?
        .contains('&');
    if !is_top_level || !fills_line || has_anchor || pair.value.scalar().is_none() {
        return None;
    }

    let end = line.end + text::line_end(&text[line.start..]).len();
    Some(Fix::safe(
        "Remove the repeated line",
        Span::new(line.start, end),
        "",
    ))
}
