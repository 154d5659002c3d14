//! Whether a page misspells a path or a variable on purpose.
//!
//! Correcting "The old name was `GUIDE.md`" would change what the page says.

use crate::base::text::Span;

/// How many bytes on either side count as the same passage.
const NEARBY: usize = 300;

/// Cues that a sentence is about a name. Each is the start of a word: `renam` covers `renamed`.
const ABOUT_NAMES: &[&str] = &[
    "renam",
    "mv ",
    "move",
    "moving",
    "migrat",
    "copy",
    "copied",
    "cp ",
    "delet",
    "remov",
    "rm ",
    "replac",
    "instead",
    "rather than",
    "not ",
    "never",
    "don't",
    "don’t",
    "no longer",
    "avoid",
    "wrong",
    "incorrect",
    "bad ",
    "bad:",
    "typo",
    "misspel",
    "spell",
    "lowercas",
    "uppercas",
    "lower-case",
    "upper-case",
    "lower case",
    "upper case",
    "case-sensitiv",
    "case-insensitiv",
    "capital",
    "old ",
    "older",
    "former",
    "previous",
    "used to",
    "legacy",
    "deprecat",
    "called",
    "named",
    "becomes",
    "->",
    "→",
    "❌",
    "✗",
    "重命名",
    "改名",
    "改为",
    "不要",
    "不是",
    "删除",
    "移动",
    "旧",
    "错误",
    "大小写",
];

/// What ends a sentence: a full stop, or the end of a paragraph, list item or table row.
const SENTENCE_ENDS: &[&str] = &[
    ". ", ".\n", ".\r", "。", "\n\n", "\n\r\n", "\n-", "\n*", "\n|", "\n#", "\n```",
];

/// Whether the sentence sets the spelling at `span` against the `corrected` one, as in
/// "Rename `GUIDE.md` to `guide.md`".
pub fn is_contrasted(text: &str, span: Span, corrected: &str) -> bool {
    let sentence = Surroundings::passage(text, span).sentence();
    sentence.contains(corrected) && sentence.is_about_names()
}

/// Whether anything nearby suggests that the spelling at `span` is meant. One cue is enough.
pub fn may_be_deliberate(text: &str, span: Span, corrected: &str) -> bool {
    let passage = Surroundings::passage(text, span);

    // A list or a table may show the wrong spelling in one line and the right one in the next.
    passage.contains(corrected) || passage.sentence().is_about_names()
}

/// The text on both sides of a spelling.
#[derive(Clone, Copy)]
struct Surroundings<'t> {
    before: &'t str,
    after: &'t str,
}

impl<'t> Surroundings<'t> {
    fn passage(text: &'t str, span: Span) -> Self {
        let start = text.ceil_char_boundary(span.start.saturating_sub(NEARBY));
        let end = text.floor_char_boundary(span.end + NEARBY);

        Self {
            before: &text[start..span.start],
            after: &text[span.end..end],
        }
    }

    /// Narrows them to the sentence, which may be wrapped over several lines.
    fn sentence(self) -> Self {
        let Self { before, after } = self;
        let start = SENTENCE_ENDS
            .iter()
            .filter_map(|end| before.rfind(end))
            .max();
        let end = SENTENCE_ENDS.iter().filter_map(|end| after.find(end)).min();

        Self {
            before: &before[start.unwrap_or(0)..],
            after: &after[..end.unwrap_or(after.len())],
        }
    }

    fn contains(self, part: &str) -> bool {
        self.before.contains(part) || self.after.contains(part)
    }

    fn is_about_names(self) -> bool {
        has_cue(self.before) || has_cue(self.after)
    }
}

fn has_cue(text: &str) -> bool {
    let text = text.to_lowercase();

    for cue in ABOUT_NAMES {
        for (at, _) in text.match_indices(cue) {
            let starts_word = !text[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
            // Chinese and signs need no space before them.
            if starts_word || !cue.is_ascii() {
                return true;
            }
        }
    }
    false
}
