//! Reads the words around a command for cues that it is meant to fail.

use crate::base::text::{Span, has_phrase};

/// How many bytes before and after a command are read.
const NEARBY: usize = 400;

/// These count wherever they stand: "This is the wrong way."
#[rustfmt::skip]
const CUES: &[&str] = &[
    "❌", "✗", "✘", "🚫", "⛔", "wrong", "incorrect", "mistake", "anti-pattern", "malformed",
    "will fail", "would fail", "this fails", "fails with", "fails because", "should fail", "will error",
    "is rejected", "is refused", "not work", "doesn't work", "won't work", "not supported", "unsupported",
    "no longer", "deprecated", "not yet", "not implemented", "does not exist", "doesn't exist", "there is no",
    "do not run", "don't run", "never run", "do not use", "don't use", "never use", "do not pass", "don't pass",
    "never pass", "do not do", "don't do", "not to do", "not this", "not like this",
    "planned", "future", "coming soon",
    "错误示例", "错误写法", "错误用法", "不要", "禁止", "反例", "不支持",
];

/// These count only as a label, such as "Bad:". "Skips bad rows" is no cue.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "bad", "don't", "dont", "do not", "never", "avoid", "not", "no", "invalid", "broken", "fails", "error", "old",
    "before", "错误",
];

/// Such a label ends what an earlier cue began.
const GOOD_LABELS: &[&str] = &[
    "✅", "✓", "✔", "good", "right", "correct", "do", "after", "new", "正确",
];

/// `code` is the inside of a code span or of a code block, and holds `command`.
pub fn in_code(text: &str, code: Span, command: Span) -> bool {
    if text[code.range()].starts_with(['\n', '\r']) {
        in_block(text, code, command)
    } else {
        in_sentence(text, code)
    }
}

/// `code` is the inside of a code span.
pub fn in_sentence(text: &str, code: Span) -> bool {
    let line_before = lines_before(text, code.start).next().unwrap_or_default();
    let line_after = lines_after(text, code.end).next().unwrap_or_default();

    let before = line_before.rsplit(". ").next().unwrap_or_default();
    let after = line_after.split(". ").next().unwrap_or_default();
    let lead = before.to_lowercase();
    let lead = lead.trim_end_matches(['`', ' ', '*']);
    let follows_denial = lead.ends_with(" not") || lead.ends_with("instead of");

    follows_denial || is_cue(before) || is_cue(after)
}

/// `block` is the content of a code block that holds `command`.
pub fn in_block(text: &str, block: Span, command: Span) -> bool {
    let code = &text[..block.end];
    let mut after = lines_after(code, command.end);
    let comment_beside = after.next().and_then(|rest| rest.split_once('#'));
    if comment_beside.is_some_and(|(_, comment)| is_cue(comment))
        || after.next().is_some_and(is_error_output)
    {
        return true;
    }

    let mut before = lines_before(&code[block.start..], command.start - block.start);
    if before
        .next()
        .is_some_and(|start_of_line| !start_of_line.is_ascii() && is_cue(start_of_line))
    {
        return true;
    }
    let comments_above = before
        .take_while(|line| !line.trim().is_empty())
        .skip_while(|line| !is_comment(line))
        .take_while(|line| is_comment(line));

    // The nearest label decides. The text above the block comes after its opening fence.
    let above_block = lines_before(text, block.start)
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    let introduction = above_block
        .take(2)
        .take_while(|line| !line.trim_start().starts_with("```"));

    for line in comments_above.chain(introduction) {
        if is_cue(line) {
            return true;
        }
        if has_label(line, GOOD_LABELS) {
            return false;
        }
    }
    false
}

fn lines_before(text: &str, offset: usize) -> impl Iterator<Item = &str> {
    text[text.ceil_char_boundary(offset.saturating_sub(NEARBY))..offset].rsplit('\n')
}

fn lines_after(text: &str, offset: usize) -> impl Iterator<Item = &str> {
    text[offset..text.floor_char_boundary(offset + NEARBY)].lines()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// What the libraries print when they refuse a command.
fn is_error_output(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '#']).to_lowercase();
    line.starts_with("usage:") || line.contains("error:")
}

fn is_cue(line: &str) -> bool {
    has_phrase(&line.to_lowercase().replace('’', "'"), CUES) || has_label(line, LABELS)
}

/// Whether the line is one of `labels`, or starts with one and a sign such as `:`.
fn has_label(line: &str, labels: &[&str]) -> bool {
    let line = line
        .trim_start_matches(['#', '*', '-', '>', '`', '|', ' '])
        .to_lowercase();

    labels
        .iter()
        .filter_map(|label| Some((label, line.strip_prefix(label)?)))
        .any(|(label, rest)| {
            let rest = rest.strip_prefix(" example").unwrap_or(rest).trim_start();
            let is_symbol = !label.contains(char::is_alphabetic);
            is_symbol
                || rest.is_empty()
                || rest.starts_with([':', '：', '*', '-', '—', '–', '(', '!', ','])
        })
}
