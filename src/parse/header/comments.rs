//! Tells a comment from a ` #` that belongs to an unquoted value, as in `Posts to #general`.

/// Words that start a remark to the author or to a linter.
const REMARKS: [&str; 7] = [
    "TODO",
    "FIXME",
    "NOTE",
    "noqa",
    "skill-lint-",
    "yamllint",
    "cspell",
];
/// Directly after the `#`, these may start a remark or name a channel.
const POSSIBLE_REMARKS: [&str; 5] = ["todo", "fixme", "Todo", "XXX", "HACK"];

/// What the author meant by a ` #`, which to YAML always starts a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashMeaning {
    Comment,
    Text,
    Unclear,
}

impl HashMeaning {
    /// Judges the `#` that follows `before` and starts `from_hash`.
    pub fn of(before: &str, from_hash: &str) -> Self {
        let after = from_hash.trim_start_matches('#');
        if starts_with_any(after.trim_start(), &REMARKS) {
            return Self::Comment;
        }

        // Chinese puts no space after the `#` of a comment.
        let starts_outside_ascii = after.starts_with(|first: char| !first.is_ascii());
        if starts_outside_ascii || starts_with_any(after, &POSSIBLE_REMARKS) {
            return Self::Unclear;
        }

        let is_set_apart = before.ends_with("  ") || before.ends_with('\t');
        let follows_sentence = before
            .trim_end()
            .ends_with(['.', '!', '?', '。', '！', '？']);
        let has_break_before = is_set_apart || follows_sentence;
        let has_space_after = after.is_empty() || after.starts_with(' ');

        match (has_break_before, has_space_after) {
            (true, true) => Self::Comment,
            (false, false) => Self::Text,
            _ => Self::Unclear,
        }
    }
}

fn starts_with_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.starts_with(word))
}

/// A value without the comment at its end.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Uncommented<'a> {
    pub text: &'a str,
    /// Whether each ` #` that is left in `text` is surely meant as text.
    pub is_sure: bool,
}

pub(super) fn without_trailing_comment(value: &str) -> Uncommented<'_> {
    let last_line_start = value.rfind('\n').unwrap_or(0);
    let mut is_sure = true;

    for (at, _) in value.match_indices('#') {
        let (before, from_hash) = value.split_at(at);
        if !before.ends_with([' ', '\t']) {
            continue;
        }

        let text = before.trim_end();
        let meaning = HashMeaning::of(before, from_hash);
        let follows_closing_quote = is_in_quotes(text) && from_hash.starts_with("# ");
        let is_comment = meaning == HashMeaning::Comment || follows_closing_quote;
        if is_comment && at > last_line_start {
            return Uncommented { text, is_sure };
        }
        if meaning != HashMeaning::Text {
            is_sure = false;
        }
    }

    Uncommented {
        text: value,
        is_sure,
    }
}

fn is_in_quotes(text: &str) -> bool {
    text.starts_with(['"', '\'']) && text.ends_with(&text[..1])
}

/// A value without the blank space around it and the comment lines after it.
pub(super) fn without_comment_lines(value: &str) -> &str {
    let mut value = value.trim_ascii();
    while let Some((before, last_line)) = value.rsplit_once('\n')
        && is_comment_line(last_line)
    {
        value = before.trim_ascii_end();
    }
    value
}

/// An indented `#general` may be wrapped text.
fn is_comment_line(line: &str) -> bool {
    line.starts_with('#') || line.trim_start().starts_with("# ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_words_decide_what_a_hash_means() {
        use HashMeaning::{Comment, Text, Unclear};

        assert_eq!(HashMeaning::of("Posts to ", "#general"), Text);
        assert_eq!(HashMeaning::of("Sorts rocks. ", "# draft"), Comment);
        assert_eq!(HashMeaning::of("Sorts rocks  ", "# draft"), Comment);
        assert_eq!(HashMeaning::of("Sorts rocks ", "#TODO"), Comment);
        assert_eq!(HashMeaning::of("Counts the ", "# of rocks"), Unclear);
        assert_eq!(HashMeaning::of("Posts to ", "#todo"), Unclear);
        assert_eq!(HashMeaning::of("整理 ", "#草稿"), Unclear);
    }

    #[test]
    fn only_a_sure_comment_on_the_last_line_is_removed() {
        let strip = |value| {
            let value = without_trailing_comment(value);
            (value.text, value.is_sure)
        };

        assert_eq!(strip("C# in #dev.  # draft"), ("C# in #dev.", true));
        assert_eq!(strip("'it's' # draft"), ("'it's'", true));
        assert_eq!(strip("the # of rocks"), ("the # of rocks", false));
        assert_eq!(strip("a.  # b\n  c"), ("a.  # b\n  c", false));
    }

    #[test]
    fn comment_lines_after_a_value_are_removed() {
        assert_eq!(without_comment_lines(" a\n  #b\n  # c\n\n#d\n"), "a\n  #b");
    }
}
