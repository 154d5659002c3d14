//! Text in the description that an upload takes for an XML tag.

use super::filled_field;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::Situation;
use crate::skill::Skill;

pub fn tag_in_description(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let Some((value, description)) = filled_field(&file.header, "description") else {
        return;
    };
    let Some(tag) = first_tag(description) else {
        return;
    };

    // In the file, the tag may be wrapped over two lines or spelt with escapes.
    let span = match file.text[value.span.range()].find(&tag) {
        Some(offset) => Span::at(value.span.start + offset, tag.len()),
        None => value.span,
    };

    let shown = quoted(&tag);
    let message = format!("The description holds {shown}, which counts as an XML tag.");
    findings.push(
        Finding::new(Rule::TagInDescription, file.path, span, message)
            .help("Drop the angle brackets.")
            .verdict(skill.targets.on(Situation::TagInDescription)),
    );
}

/// `<file>` and `</b>` are tags; `a < b > c` holds none.
fn first_tag(text: &str) -> Option<String> {
    for after_bracket in text.split('<').skip(1) {
        let name = after_bracket.trim_start_matches('/');
        if name.starts_with(char::is_alphabetic)
            && let Some((inside, _)) = after_bracket.split_once('>')
        {
            return Some(format!("<{inside}>"));
        }
    }
    None
}
