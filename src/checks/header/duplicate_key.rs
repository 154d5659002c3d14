//! Keys that one map of the header gives twice.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::{Span, line_end};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Fix, quoted};
use crate::hosts::Situation;
use crate::parse::header::lines;
use crate::parse::yaml;
use crate::parse::yaml::Pair;
use crate::skill::{Skill, SkillFile};

pub fn duplicate_key(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(file) = &skill.file else { return };
    let duplicates = yaml::duplicates(&file.header.fields);
    if duplicates.is_empty() {
        return;
    }

    let conflicting = keys_with_different_values(&file.header.fields);
    for pair in duplicates {
        // Even the last of `a`, `b`, `a` cannot go: a host that keeps the last would then read `b`.
        let fix = if conflicting.contains(pair.key.as_str()) {
            None
        } else {
            remove_line(file, pair)
        };

        let message = format!("The key {} is given twice.", quoted(&pair.key));
        findings.push(
            Finding::new(Rule::DuplicateKey, file.path, pair.key_span, message)
                .help("Keep one of the two.")
                .fix(fix)
                .verdict(skill.targets.on(Situation::DuplicateKey)),
        );
    }
}

fn keys_with_different_values(fields: &[Pair]) -> FxHashSet<&str> {
    let mut first_values = FxHashMap::default();
    let mut keys = FxHashSet::default();

    for field in fields {
        let key = field.key.as_str();
        let value = &field.value.value;
        let first_value = *first_values.entry(key).or_insert(value);
        if value != first_value {
            keys.insert(key);
        }
    }
    keys
}

/// Removes a top-level field that has a line to itself, with no comment or anchor that
/// would be lost.
fn remove_line(file: &SkillFile<'_>, pair: &Pair) -> Option<Fix> {
    let SkillFile { text, header, .. } = file;
    let line = lines(text, pair.key_span.start).next()?;
    let before_value = text.get(pair.key_span.end..pair.value.span.start)?;

    let is_top_level = header
        .fields
        .binary_search_by_key(&pair.key_span, |field| field.key_span)
        .is_ok();
    let fills_line = text[..line.start].ends_with('\n') && line.end == pair.value.span.end;
    let has_anchor = before_value.contains('&');
    if !is_top_level || !fills_line || has_anchor || pair.value.scalar().is_none() {
        return None;
    }

    let end = line.end + line_end(&text[line.start..]).len();
    let whole_line = Span::new(line.start, end);
    Some(Fix::safe("Remove the repeated line", whole_line, ""))
}
