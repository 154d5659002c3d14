//! Finds everything that looks like a path in the prose, code spans and code blocks of a page.

use super::Origin;
use super::commands::{self, CodeKind};
use super::path_forms::{has_dot_or_slash, path_in_word};
use crate::base::text::Span;
use crate::parse::markdown::{CodeBlock, Markdown};
use crate::parse::shell;

/// A path outside a link.
pub struct Mention {
    pub span: Span,
    pub origin: Origin,
    /// Whether its command runs in another folder or on another machine, or an earlier command
    /// wrote the file.
    pub is_elsewhere: bool,
}

impl Mention {
    fn outside_command(text: &str, path: &str) -> Self {
        Self {
            span: Span::of_slice(text, path),
            origin: Origin::Mention,
            is_elsewhere: false,
        }
    }
}

/// In the order of the text.
pub fn find(text: &str, markdown: &Markdown) -> Vec<Mention> {
    let mut mentions = Vec::new();

    for &span in &markdown.prose {
        find_in_prose(text, span, &mut mentions);
    }
    for &span in &markdown.code_spans {
        find_in_code_span(text, span, &mut mentions);
    }
    for block in &markdown.blocks {
        find_in_code_block(text, block, &mut mentions);
    }

    mentions.sort_by_key(|mention| mention.span);
    mentions
}

/// Looks only at the words around dots and slashes, since splitting all prose into words is slow.
fn find_in_prose(text: &str, span: Span, mentions: &mut Vec<Mention>) {
    let prose = &text[span.range()];
    let mut last_word_end = 0;

    for at in memchr::memchr2_iter(b'.', b'/', prose.as_bytes()) {
        if at < last_word_end || is_full_stop(prose, at) {
            continue;
        }

        let word = word_around(prose, at);
        last_word_end = word.end;

        let word = strip_chinese_prefix(&prose[word.range()]);
        if let Some(path) = path_in_word(word) {
            mentions.push(Mention::outside_command(text, path));
        }
    }
}

fn is_full_stop(prose: &str, at: usize) -> bool {
    prose.as_bytes()[at] == b'.' && !prose[at + 1..].starts_with(char::is_alphanumeric)
}

fn word_around(prose: &str, at: usize) -> Span {
    let before_word = prose[..at].trim_end_matches(|character| !separates_words(character));
    let end = match prose[at..].find(separates_words) {
        Some(length) => at + length,
        None => prose.len(),
    };
    Span::new(before_word.len(), end)
}

fn separates_words(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '(' | ')' | '"' | '\'' | '（' | '）' | '，' | '。' | '：' | '；' | '、' | '“' | '”'
        )
}

/// Chinese puts no space before a path, as in `详见references/api.md`.
fn strip_chinese_prefix(word: &str) -> &str {
    if word.is_ascii() {
        return word;
    }

    let folder_start = ["references/", "scripts/", "assets/"]
        .iter()
        .filter_map(|folder| word.find(folder))
        .min();

    match folder_start {
        Some(at) if word[..at].ends_with(|last: char| !last.is_ascii()) => &word[at..],
        _ => word,
    }
}

fn find_in_code_span(text: &str, span: Span, mentions: &mut Vec<Mention>) {
    let code = &text[span.range()];
    if !has_dot_or_slash(code) {
        return;
    }

    let may_be_command =
        code.contains(' ') || (code.starts_with("./") && follows_run_verb(text, span));
    if may_be_command {
        let count_before = mentions.len();
        commands::find(text, span, CodeKind::Span, mentions);
        if mentions.len() > count_before {
            return;
        }
    }

    if let Some(path) = path_in_word(code) {
        mentions.push(Mention::outside_command(text, path));
    }
}

/// Whether "run" or "execute" stands before a code span.
fn follows_run_verb(text: &str, span: Span) -> bool {
    let before = text[..span.start].trim_end_matches(['`', ' ', ':']);

    // The first letter is left out, since it may be a capital.
    before.ends_with("un") || before.ends_with("xecute")
}

fn find_in_code_block(text: &str, block: &CodeBlock, mentions: &mut Vec<Mention>) {
    let kind = if block.language.is_empty() {
        CodeKind::UnlabelledBlock
    } else if shell::is_shell(&block.language) {
        CodeKind::ShellBlock
    } else {
        return;
    };

    if has_dot_or_slash(&text[block.content.range()]) {
        commands::find(text, block.content, kind, mentions);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str) -> Vec<(&str, Origin)> {
        find(text, &Markdown::parse(text, 0))
            .into_iter()
            .map(|mention| (&text[mention.span.range()], mention.origin))
            .collect()
    }

    #[test]
    fn a_path_in_prose_loses_its_punctuation() {
        assert_eq!(
            mentions("Read @references/api.md#auth, then (notes.txt). Version 1.2 is fine."),
            [
                ("references/api.md", Origin::Mention),
                ("notes.txt", Origin::Mention),
            ]
        );
    }

    #[test]
    fn chinese_needs_no_space_before_a_path() {
        assert_eq!(
            mentions("详见references/api.md。"),
            [("references/api.md", Origin::Mention)]
        );
    }

    #[test]
    fn a_lone_path_in_a_code_span_is_run_only_after_a_verb() {
        assert_eq!(
            mentions("Run `./sum.sh`."),
            [("./sum.sh", Origin::Executable)]
        );
        assert_eq!(mentions("See `./sum.sh`."), [("./sum.sh", Origin::Mention)]);
    }

    #[test]
    fn the_kind_of_code_decides_what_a_first_word_is() {
        let path = "scripts/sum.sh";

        assert_eq!(
            mentions("```sh\nscripts/sum.sh 1\n```"),
            [(path, Origin::Executable)]
        );
        assert_eq!(mentions("`scripts/sum.sh 1`"), [(path, Origin::Script)]);
        assert_eq!(
            mentions("```\nscripts/sum.sh 1\n```"),
            [(path, Origin::Argument)]
        );
        assert_eq!(mentions("```python\nscripts/sum.sh 1\n```"), []);
    }
}
