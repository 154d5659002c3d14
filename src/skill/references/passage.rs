//! The text around a path, in the parts that cues are looked for in.

use super::cues::{CUES, Claim, Part};
use super::evidence::Evidence;
use crate::base::text::{Span, has_phrase};
use crate::findings::location::IGNORE_COMMENT;
use crate::parse::markdown::Markdown;

/// How many bytes of a line or a sentence are read.
const NEARBY: usize = 300;
/// How far above a list item or a command its introduction is looked for.
const FARTHEST_INTRODUCTION: usize = 1500;

/// Every part is in lower case, and has no other path in it.
pub struct Passage {
    before: String,
    after: String,
    introduction: String,
    heading: String,
    starts_item: bool,
    /// Whether its line is a short label for the code block below, as in "Audit script (`audit.sh`):".
    pub labels_block: bool,
}

impl Passage {
    pub fn around(text: &str, markdown: &Markdown, path: Span) -> Self {
        let start = text.ceil_char_boundary(path.start.saturating_sub(NEARBY));
        let mut lines_before = text[start..path.start].rsplit('\n');
        let line = lines_before.next().unwrap_or_default();
        let line_above = lines_before.next().unwrap_or_default();

        let block = markdown.block_at(path.start);
        let is_wrapped = block.is_none() && continues(line_above, line);
        let lead = if is_wrapped { line_above } else { "" };

        let end = text.floor_char_boundary(path.end + NEARBY);
        let rest_of_line = text[path.end..end].lines().next().unwrap_or_default();

        let line_start = path.start - line.len();
        let introduction = match block {
            Some(block) => {
                let comment = nearest_comment(&text[block.content.start.max(start)..path.start]);
                let above = line_introducing(text, block.opening.start, str::is_empty);
                format!("{} {comment}", last_sentence(&words_of(above)))
            }
            None if is_item(line) || is_item(lead) => {
                let is_skipped = |line: &str| line.is_empty() || is_item(line);
                let above = line_introducing(text, line_start, is_skipped);
                last_sentence(&words_of(above)).to_owned()
            }
            None => String::new(),
        };

        let after_line = &text[path.end + rest_of_line.len()..end];
        let labels_block = block.is_none()
            && !rest_of_line.contains(char::is_alphanumeric)
            && line.split_whitespace().count() <= 4
            && after_line.trim_start().starts_with("```");

        Self {
            labels_block,
            before: last_sentence(&(words_of(lead) + &words_of(line))).to_owned(),
            after: first_sentence(&words_of(rest_of_line)).to_owned(),
            introduction: words_of(&introduction),
            heading: markdown.heading_above(path.start).to_lowercase(),
            starts_item: is_item(line) && !line.contains(char::is_alphabetic),
        }
    }

    /// Each cue that makes one of these claims counts once.
    pub fn weigh(&self, claims: &[Claim], evidence: &mut Evidence) {
        for cue in CUES {
            if claims.contains(&cue.claim)
                && cue.parts.iter().any(|&part| self.has(part, cue.phrases))
            {
                evidence.add(cue.sign);
            }
        }
    }

    pub(super) fn has(&self, part: Part, phrases: &[&str]) -> bool {
        match part {
            Part::RightBefore => {
                let words = self
                    .before
                    .trim_end_matches([' ', '`', '*', ':', '：', '[', '@']);
                let last_words = &words[words.ceil_char_boundary(words.len().saturating_sub(20))..];
                phrases
                    .iter()
                    .any(|phrase| words.ends_with(phrase) && has_phrase(last_words, &[phrase]))
            }
            Part::Before => has_phrase(&self.before, phrases),
            Part::After => has_phrase(&self.after, phrases),
            Part::Introduction => has_phrase(&self.introduction, phrases),
            Part::Heading => has_phrase(&self.heading, phrases),
            Part::StartOfItem => self.starts_item,
            Part::HeadingOfItem => self.starts_item && has_phrase(&self.heading, phrases),
        }
    }

    /// As in: tell the model when to load it ("Read `references/errors.md` if…").
    pub fn is_in_quoted_aside(&self) -> bool {
        let aside = self.before.rsplit_once("(\"");
        aside.is_some_and(|(_, inside)| !inside.contains('"'))
    }

    /// Whether the sentence gives the path to someone else than the skill named `own`.
    pub fn names_other_owner(&self, own: &str) -> bool {
        self.follows_possessive(own) || self.names_other_skill(own) || self.glosses_name(own)
    }

    /// As in "leave that to `tables` (`rules/widths.md`)", or "see `/tables` `rules/widths.md`".
    fn glosses_name(&self, own: &str) -> bool {
        let in_brackets = self.before.rsplit_once("` (");
        let Some((before, inside)) = in_brackets.or_else(|| self.before.rsplit_once("` `")) else {
            return false;
        };
        let name = before.rsplit('`').next().unwrap_or_default();
        let is_name = name
            .chars()
            .all(|next| next.is_ascii_lowercase() || "-/:".contains(next));

        is_name && name != own && !inside.contains(char::is_alphabetic)
    }

    /// As in "Vite's `scripts/a.js` and `scripts/b.js`".
    fn follows_possessive(&self, own: &str) -> bool {
        let is_filler = |word: &str| {
            matches!(word, "own" | "and" | "or" | "_") || !word.contains(char::is_alphabetic)
        };
        let Some(word) = self.before.rsplit([' ', '(']).find(|word| !is_filler(word)) else {
            return false;
        };

        match word.strip_suffix("'s") {
            Some(owner) => {
                ![own, "skill", "it", "here", "that"].contains(&owner.trim_matches(['`', '*']))
            }
            None => matches!(word, "its" | "their"),
        }
    }

    /// As in "the seo-audit skill".
    fn names_other_skill(&self, own: &str) -> bool {
        const NO_NAMES: [&str; 7] = ["", "a", "current", "its", "own", "the", "this"];

        for part in [&self.before, &self.after] {
            for (at, _) in part.match_indices(" skill") {
                let name = part[..at].rsplit([' ', '(']).next().unwrap_or_default();
                let rest = &part[at + " skill".len()..];
                let is_name =
                    name.contains('-') || rest.starts_with("'s") || rest.starts_with(" has");

                if is_name && !NO_NAMES.contains(&name) && name.trim_matches(['`', '*']) != own {
                    return true;
                }
            }
        }
        false
    }
}

/// A word inside a path, such as the `output` of `output/chart.png`, is no cue. Nor is a rule's code.
fn words_of(line: &str) -> String {
    let text = line.split(IGNORE_COMMENT).next().unwrap_or_default();
    let mut words = String::with_capacity(text.len());

    for word in text.split(' ') {
        // `/deploy` is the name of a skill.
        if word.is_ascii() && word.trim_start_matches(['(', '`', '/']).contains('/') {
            words.push('_');
            words.extend(word.chars().last().filter(|&last| last == '.'));
        } else {
            words += &word.to_lowercase().replace('’', "'");
        }
        words.push(' ');
    }
    words
}

fn last_sentence(text: &str) -> &str {
    let text = text.trim_end();
    for (end, mark) in text.rmatch_indices(['.', '。']) {
        let rest = &text[end + mark.len()..];
        let is_abbreviation = text[..end].ends_with("e.g") || text[..end].ends_with("i.e");
        if !rest.is_empty() && !is_abbreviation && (mark != "." || rest.starts_with(' ')) {
            return rest;
        }
    }
    text
}

fn first_sentence(text: &str) -> &str {
    let up_to_stop = text.split(". ").next().unwrap_or_default();
    up_to_stop.split('。').next().unwrap_or_default()
}

/// Whether `line` may belong to the same paragraph as `line_above`.
fn continues(line_above: &str, line: &str) -> bool {
    let starts_block = is_item(line) || line.trim_start().starts_with(['*', '#']);

    let line_above = line_above.trim_start();
    let follows_heading_or_fence = line_above.starts_with('#') || line_above.starts_with("```");

    !starts_block && !follows_heading_or_fence
}

/// An item of a list, or a row of a table.
fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|next: char| next.is_ascii_digit());

    ["- ", "* ", "+ ", "|"]
        .iter()
        .any(|mark| line.starts_with(mark))
        || (after_number.len() < line.len() && after_number.starts_with(". "))
}

/// The nearest line above `offset` that is not skipped, unless it is a heading or a fence.
fn line_introducing(text: &str, offset: usize, is_skipped: impl Fn(&str) -> bool) -> &str {
    let start = text.ceil_char_boundary(offset.saturating_sub(FARTHEST_INTRODUCTION));
    let mut lines = text[start..offset].rsplit('\n').skip(1).map(str::trim);

    match lines.find(|line| !is_skipped(line)) {
        Some(line) if !line.starts_with('#') && !line.starts_with("```") => line,
        _ => "",
    }
}

/// The last comment in the paragraph of code that `code` ends in.
fn nearest_comment(code: &str) -> &str {
    let lines = code.rsplit('\n').skip(1).map(str::trim);
    let mut paragraph = lines.take_while(|line| !line.is_empty());
    paragraph
        .find(|line| line.starts_with('#'))
        .unwrap_or_default()
}
