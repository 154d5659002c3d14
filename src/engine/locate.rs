//! From byte spans to lines, excerpts and the comments that silence a rule.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::issue::{Excerpt, LocatedFix, Location, Region};
use crate::base::text::{LineIndex, Span, Unit, printable};
use crate::findings::Fix;
use crate::findings::credentials;
use crate::findings::rules::Rule;

pub const IGNORE_COMMENT: &str = "skill-lint-ignore";
const COMMENT_OPENERS: [&str; 4] = ["<!--", "//", "/*", "#"];

pub struct Locator<'a> {
    text: &'a str,
    masked: Cow<'a, str>,
    lines: LineIndex<'a>,
    /// The hash and the silenced rules of each line that has been asked for.
    known: FxHashMap<usize, (u64, Vec<Rule>)>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self {
            text,
            masked: credentials::mask_lines(text),
            lines: LineIndex::new(text, unit),
            known: FxHashMap::default(),
        }
    }

    pub fn locate(&mut self, span: Option<Span>) -> Location {
        let Some(span) = span else {
            return Location::default();
        };
        let region = self.region(span);
        let number = region.start.line;
        let line = |number: usize| &self.text[self.lines.line(number).range()];
        let (line_hash, silenced) = self.known.entry(number).or_insert_with(|| {
            let above = (1..number).rev().take(Rule::ALL.len()).map_while(|number| {
                ignore_comment(line(number)).filter(|(stands_alone, _)| *stands_alone)
            });
            (
                hash(line(number).trim()),
                above
                    .chain(ignore_comment(line(number)))
                    .flat_map(|(_, rules)| rules)
                    .collect(),
            )
        });
        let (line_hash, silenced) = (*line_hash, silenced.clone());
        Location {
            region: Some(region),
            excerpt: Some(self.excerpt(span, self.lines.line(number))),
            line_hash,
            silenced,
        }
    }

    pub fn fix(&self, fix: &Fix) -> LocatedFix {
        let edits = fix
            .edits
            .iter()
            .map(|edit| (self.region(edit.span), edit.clone()))
            .collect();
        LocatedFix {
            safe: fix.safe,
            title: crate::findings::sanitize(&fix.title),
            edits,
        }
    }

    fn region(&self, span: Span) -> Region {
        Region {
            start: self.lines.position(span.start),
            end: self.lines.position(span.end),
        }
    }

    fn excerpt(&self, span: Span, line: Span) -> Excerpt {
        const CONTEXT: usize = 60;
        const LONGEST_MARK: usize = 90;
        let within = |offset: usize| {
            self.masked
                .floor_char_boundary(offset.clamp(line.start, line.end))
        };
        let (start, end) = (
            within(span.start),
            within(span.end.min(span.start + LONGEST_MARK)).max(within(span.start)),
        );
        let (from, to) = (within(start.saturating_sub(CONTEXT)), within(end + CONTEXT));
        let shown = |from: usize, to: usize| {
            printable(&self.masked[from..to].replace('\t', " ")).into_owned()
        };
        let (before, marked) = (
            format!(
                "{}{}",
                if from > line.start { "…" } else { "" },
                shown(from, start)
            ),
            shown(start, end),
        );
        Excerpt {
            marked: Span::at(before.len(), marked.len()),
            text: format!(
                "{before}{marked}{}{}",
                shown(end, to),
                if to < line.end { "…" } else { "" }
            ),
        }
    }
}

/// Whether a line is only a comment, and the rules that its comment names.
fn ignore_comment(line: &str) -> Option<(bool, Vec<Rule>)> {
    let (before, after) = line.split_once(IGNORE_COMMENT)?;
    let code = COMMENT_OPENERS
        .iter()
        .find_map(|opener| before.trim_end().strip_suffix(opener))?;
    let words = after
        .split(|character: char| !character.is_ascii_alphanumeric() && character != '-')
        .filter(|word| !word.is_empty());
    let rules = words.map_while(|word| {
        Rule::ALL
            .iter()
            .copied()
            .find(|rule| rule.code() == word.trim_end_matches('-'))
    });
    Some((code.trim().is_empty(), rules.collect()))
}

/// Baselines store this, so it must never change.
fn hash(line: &str) -> u64 {
    Sha256::digest(line)
        .iter()
        .take(8)
        .fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
