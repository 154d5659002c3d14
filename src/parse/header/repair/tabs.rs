//! An entry that is indented with tabs.

use super::entry::{BrokenEntry, Diagnosis};
use super::fault::{Fault, FaultKind};
use crate::base::text::Span;
use crate::findings::{Edit, Fix};
use crate::parse::header::{indentation, lines};

/// The spaces that the fix writes for a tab.
const TAB_WIDTH: usize = 2;
/// What else a tab may have stood for in the author's editor.
const OTHER_TAB_WIDTHS: [usize; 2] = [4, 8];

/// `None` unless spaces in place of the tabs make the entry valid.
pub fn diagnose(entry: &BrokenEntry<'_>) -> Option<Diagnosis> {
    let indents = indents_with_tabs(entry);
    let first_indent = *indents.first()?;

    let fix = replace_tabs(entry.text, &indents, TAB_WIDTH);
    let fixed = entry.value_after(&fix)?;

    // Where tabs and spaces are mixed, the width of a tab decides what is nested in what.
    let is_sure = OTHER_TAB_WIDTHS
        .into_iter()
        .filter_map(|width| entry.value_after(&replace_tabs(entry.text, &indents, width)))
        .all(|other_reading| other_reading.to_json() == fixed.to_json());

    let fix = fix.safe_if(is_sure);
    let fault = Fault::new(FaultKind::TabIndentation, first_indent, fix);
    Some(entry.diagnosis(fault, &fixed))
}

fn indents_with_tabs(entry: &BrokenEntry<'_>) -> Vec<Span> {
    let text = &entry.text[..entry.span.end];
    lines(text, entry.span.start)
        .map(|line| Span::at(line.start, indentation(&text[line.range()])))
        .filter(|indent| text[indent.range()].contains('\t'))
        .collect()
}

fn replace_tabs(text: &str, indents: &[Span], tab_width: usize) -> Fix {
    let spaces = " ".repeat(tab_width);
    let edits = indents.iter().map(|&span| Edit {
        span,
        text: text[span.range()].replace('\t', &spaces),
    });
    Fix {
        safe: true,
        title: "Indent with spaces".to_owned(),
        edits: edits.collect(),
    }
}
