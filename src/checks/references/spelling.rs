//! Whether a page spells a path or a variable wrongly on purpose, so that correcting it would change what it says.

use crate::base::text::Span;

/// How many bytes on either side count as the same passage.
const NEARBY: usize = 300;

/// Words of a sentence that is about a name. Each counts as the start of a word, so `renam` covers `renamed`.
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

/// Whether the sentence sets this spelling against the `corrected` one, as in "Rename `GUIDE.md` to `guide.md`".
pub fn is_contrasted(text: &str, span: Span, corrected: &str) -> bool {
    let sentence = sentence_around(text, span);
    sentence.iter().any(|part| part.contains(corrected)) && sentence.into_iter().any(is_about_names)
}

/// Whether anything nearby suggests that the spelling at `span` is the point. One cue is enough.
pub fn may_be_deliberate(text: &str, span: Span, corrected: &str) -> bool {
    // A list or a table may show the wrong spelling in one line and the right one in the next.
    let has_both_spellings = passage_around(text, span)
        .iter()
        .any(|part| part.contains(corrected));

    has_both_spellings || sentence_around(text, span).into_iter().any(is_about_names)
}

/// The text before and after `span`.
fn passage_around(text: &str, span: Span) -> [&str; 2] {
    let start = text.ceil_char_boundary(span.start.saturating_sub(NEARBY));
    let end = text.floor_char_boundary(span.end + NEARBY);

    [&text[start..span.start], &text[span.end..end]]
}

/// The sentence before and after `span`. It may be wrapped, but ends with its paragraph, list item or row.
fn sentence_around(text: &str, span: Span) -> [&str; 2] {
    const ENDS: [&str; 11] = [
        ". ", ".\n", ".\r", "。", "\n\n", "\n\r\n", "\n-", "\n*", "\n|", "\n#", "\n```",
    ];
    let [before, after] = passage_around(text, span);

    let start = ENDS
        .iter()
        .filter_map(|end| before.rfind(end))
        .max()
        .unwrap_or(0);
    let end = ENDS
        .iter()
        .filter_map(|end| after.find(end))
        .min()
        .unwrap_or(after.len());

    [&before[start..], &after[..end]]
}

fn is_about_names(words: &str) -> bool {
    let words = words.to_lowercase();
    let starts_word = |at: usize| !words[..at].ends_with(|last: char| last.is_ascii_alphanumeric());

    ABOUT_NAMES.iter().any(|cue| {
        words
            .match_indices(cue)
            .any(|(at, _)| !cue.is_ascii() || starts_word(at))
    })
}
