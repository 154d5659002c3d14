//! From byte spans to lines, excerpts and the comments that suppress a rule.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::credentials;
use super::rules::Rule;
use crate::base::text::{LineIndex, Position, Span, Unit, printable};

/// Starts a comment that suppresses rules, as in `<!-- skill-lint-ignore dead-anchor -->`.
pub const IGNORE_COMMENT: &str = "skill-lint-ignore";
const COMMENT_OPENERS: [&str; 4] = ["<!--", "//", "/*", "#"];

/// How much an excerpt shows on either side of its mark.
const CONTEXT_BYTES: usize = 60;
const MAX_MARK_BYTES: usize = 90;

/// All that a report needs to know of a place, so that the file's text can be dropped.
#[derive(Clone, Debug, Default)]
pub struct Location {
    /// `None` for a finding about a whole file.
    pub region: Option<Region>,
    pub excerpt: Option<Excerpt>,
    /// Identifies the line by its text, wherever it moves.
    pub line_hash: u64,
    /// The rules that a comment suppresses here.
    pub suppressed: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region {
    pub start: Position,
    pub end: Position,
}

/// Part of one line, clipped, masked and without control characters.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    /// The part of `text` that the finding is about.
    pub marked: Span,
}

/// Locates spans in one file.
pub struct Locator<'a> {
    text: &'a str,
    /// `text` with its credentials masked. Offsets are the same in both.
    masked: Cow<'a, str>,
    lines: LineIndex<'a>,
    /// By line number. A minified script may have thousands of findings on one long line.
    line_cache: FxHashMap<usize, LineFacts>,
}

#[derive(Clone)]
struct LineFacts {
    hash: u64,
    suppressed: Vec<Rule>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self {
            text,
            masked: credentials::mask_lines(text),
            lines: LineIndex::new(text, unit),
            line_cache: FxHashMap::default(),
        }
    }

    pub fn locate(&mut self, span: Span) -> Location {
        let region = self.region(span);
        let line_number = region.start.line;
        let line = self.line_facts(line_number);

        Location {
            region: Some(region),
            excerpt: Some(self.excerpt(span, self.lines.line(line_number))),
            line_hash: line.hash,
            suppressed: line.suppressed,
        }
    }

    pub fn region(&self, span: Span) -> Region {
        Region {
            start: self.lines.position(span.start),
            end: self.lines.position(span.end),
        }
    }

    fn line_text(&self, line_number: usize) -> &'a str {
        &self.text[self.lines.line(line_number).range()]
    }

    fn line_facts(&mut self, line_number: usize) -> LineFacts {
        if let Some(facts) = self.line_cache.get(&line_number) {
            return facts.clone();
        }

        let facts = LineFacts {
            hash: line_hash(self.line_text(line_number)),
            suppressed: self.suppressed_rules(line_number),
        };
        self.line_cache.insert(line_number, facts.clone());
        facts
    }

    /// The rules named by a comment on this line, or by the lines of comments right above it.
    fn suppressed_rules(&self, line_number: usize) -> Vec<Rule> {
        let mut rules = Vec::new();

        // Nobody needs more comments than there are rules, and the bound keeps the search linear.
        for above in (1..line_number).rev().take(Rule::ALL.len()) {
            match IgnoreComment::parse(self.line_text(above)) {
                Some(comment) if comment.is_alone_on_line => rules.extend(comment.rules),
                _ => break,
            }
        }

        if let Some(comment) = IgnoreComment::parse(self.line_text(line_number)) {
            rules.extend(comment.rules);
        }
        rules
    }

    /// The part of `line` around the start of `span`, with `…` where the line goes on.
    fn excerpt(&self, span: Span, line: Span) -> Excerpt {
        let clamp_to_line = |offset: usize| {
            let offset = offset.clamp(line.start, line.end);
            self.masked.floor_char_boundary(offset)
        };
        let mark_start = clamp_to_line(span.start);
        let mark_end = clamp_to_line(span.end.min(span.start + MAX_MARK_BYTES)).max(mark_start);
        let context_start = clamp_to_line(mark_start.saturating_sub(CONTEXT_BYTES));
        let context_end = clamp_to_line(mark_end + CONTEXT_BYTES);

        let mut text = String::new();
        if context_start > line.start {
            text.push('…');
        }
        push_printable(&mut text, &self.masked[context_start..mark_start]);

        let length_before_mark = text.len();
        push_printable(&mut text, &self.masked[mark_start..mark_end]);
        let marked = Span::new(length_before_mark, text.len());

        push_printable(&mut text, &self.masked[mark_end..context_end]);
        if context_end < line.end {
            text.push('…');
        }
        Excerpt { text, marked }
    }
}

fn push_printable(excerpt: &mut String, source: &str) {
    excerpt.push_str(&printable(&source.replace('\t', " ")));
}

/// The first 8 bytes of the trimmed line's SHA-256. Baselines store this, so it must never change.
fn line_hash(line: &str) -> u64 {
    let digest = Sha256::digest(line.trim());

    let mut first_bytes = [0; 8];
    first_bytes.copy_from_slice(&digest[..8]);
    u64::from_be_bytes(first_bytes)
}

/// A comment such as `// skill-lint-ignore date-input, schema-drift: the reason`.
pub struct IgnoreComment<'l> {
    pub rules: Vec<Rule>,
    /// The first word that is no rule. It starts the reason, or is a misspelt code.
    pub next_word: Option<&'l str>,
    /// Only such a comment applies to the line below it.
    is_alone_on_line: bool,
}

impl<'l> IgnoreComment<'l> {
    pub fn parse(line: &'l str) -> Option<Self> {
        let (before, after) = line.split_once(IGNORE_COMMENT)?;
        let before_comment = COMMENT_OPENERS
            .iter()
            .find_map(|opener| before.trim_end().strip_suffix(opener))?;

        // The list ends at the first word that is no rule, where the reason starts.
        let is_separator = |character: char| !character.is_ascii_alphanumeric() && character != '-';
        // In `dead-anchor-->`, the word includes the dashes that close the comment.
        let words = after
            .split(is_separator)
            .map(|word| word.trim_end_matches('-'))
            .filter(|word| !word.is_empty());

        Some(Self {
            rules: words.clone().map_while(|word| word.parse().ok()).collect(),
            next_word: words.clone().find(|word| word.parse::<Rule>().is_err()),
            is_alone_on_line: before_comment.trim().is_empty(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locate(text: &str, part: &str) -> Location {
        let span = Span::at(text.find(part).unwrap(), part.len());
        Locator::new(text, Unit::Characters).locate(span)
    }

    #[test]
    fn the_line_hash_is_that_of_existing_baselines() {
        assert_eq!(locate("x\n  abc\t\n", "b").line_hash, 0xba78_16bf_8f01_cfea);
    }

    #[test]
    fn comments_apply_to_their_own_line_and_from_lines_of_their_own() {
        let text = "a // skill-lint-ignore missing-file\n\
                    <!-- skill-lint-ignore dead-anchor-->\n\
                    HERE # skill-lint-ignore date-input, since schema-drift is fine\n";

        assert_eq!(
            locate(text, "HERE").suppressed,
            [Rule::DeadAnchor, Rule::DateInput]
        );
    }

    #[test]
    fn a_long_line_is_clipped_around_the_mark() {
        let line = format!("{0}HERE{0}", ".".repeat(100));
        let excerpt = locate(&line, "HERE").excerpt.unwrap();

        assert_eq!(excerpt.text, format!("…{0}HERE{0}…", ".".repeat(60)));
        assert_eq!(&excerpt.text[excerpt.marked.range()], "HERE");
    }
}
