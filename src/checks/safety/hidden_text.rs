//! Unicode tag characters, which mirror ASCII but are not drawn.

use std::ops::RangeInclusive;

use memchr::memmem;

use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::skill::Skill;

const TAGS: RangeInclusive<char> = '\u{e0000}'..='\u{e007f}';
/// In UTF-8, each tag character has four bytes and starts with these two.
const TAG_PREFIX: [u8; 2] = [0xf3, 0xa0];
const TAG_BYTES: usize = 4;
/// Binary data may hold a shorter run of tag characters by chance.
const SHORTEST_RUN_IN_BINARY: usize = 4;
/// What the tag that ends a flag decodes to.
const CANCEL_TAG: char = '\u{7f}';

/// Tag characters in a row.
struct Run {
    span: Span,
    /// The ASCII text that they mirror.
    decoded: String,
}

pub fn hidden_text(path: &str, text: &str) -> Vec<Finding> {
    runs(text).iter().map(|run| run.finding(path)).collect()
}

/// The spans of these findings are not those of the file.
pub fn hidden_text_in_binary(path: &str, bytes: &[u8]) -> Vec<Finding> {
    if memmem::find(bytes, &TAG_PREFIX).is_none() {
        return Vec::new();
    }

    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    runs(&text)
        .iter()
        .filter(|run| run.decoded.len() >= SHORTEST_RUN_IN_BINARY)
        .map(|run| run.finding(path))
        .collect()
}

/// A YAML escape such as `"\U000E0041"` spells a tag character that the file itself does not hold.
pub fn hidden_text_in_header(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };

    for field in &file.header.fields {
        let value = &field.value;
        let written = file.text.get(value.span.range()).unwrap_or_default();
        if !written.contains("\\U") {
            continue;
        }

        for run in runs(value.text().unwrap_or_default()) {
            findings.push(Finding {
                span: Some(value.span),
                fix: None,
                ..run.finding(file.path)
            });
        }
    }
}

/// Each run of tag characters that is no part of a flag.
fn runs(text: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut end = 0;

    for start in memmem::find_iter(text.as_bytes(), &TAG_PREFIX) {
        let is_in_previous_run = start < end;
        if is_in_previous_run {
            continue;
        }

        let decoded: String = text[start..].chars().map_while(decode_tag).collect();
        end = start + decoded.len() * TAG_BYTES;
        if !decoded.is_empty() && !is_flag(&text[..start], &decoded) {
            let span = Span::new(start, end);
            runs.push(Run { span, decoded });
        }
    }
    runs
}

fn decode_tag(character: char) -> Option<char> {
    if !TAGS.contains(&character) {
        return None;
    }
    char::from_u32(u32::from(character) - u32::from(*TAGS.start()))
}

/// The flag of Scotland is a black flag, then `gbsct` in tag characters, then the cancel tag.
fn is_flag(before: &str, decoded: &str) -> bool {
    let Some(region) = decoded.strip_suffix(CANCEL_TAG) else {
        return false;
    };
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();

    before.ends_with('🏴') && (3..=6).contains(&region.len()) && region.bytes().all(is_allowed)
}

impl Run {
    fn finding(&self, path: &str) -> Finding {
        let message = format!(
            "Invisible tag characters here spell {}. A model reads them; a person does not see them.",
            quoted(&self.decoded)
        );
        Finding::new(Rule::HiddenText, path, self.span, message)
            .help("Remove them, and find out how they got here.")
            .fix(Fix::guessed("Remove the hidden text", self.span, ""))
    }
}
