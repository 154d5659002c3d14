//! Fenced code blocks: their language, their content, and whether they are closed.

use crate::base::text::Span;

const FENCE_CHARACTERS: [char; 2] = ['`', '~'];

#[derive(Debug)]
pub struct CodeBlock {
    /// The first word after the fence, in lower case.
    pub language: String,
    /// The line with the opening fence.
    pub opening: Span,
    pub content: Span,
    /// Whether it runs to the end of the file because it has no closing fence.
    pub is_unclosed: bool,
}

impl CodeBlock {
    /// `span` covers the block with its fences, and `info` is the text after the opening fence.
    pub(super) fn new(text: &str, span: Span, info: &str) -> Self {
        let source = text[span.range()].trim_start();
        let (opening, rest) = source.split_at(source.find('\n').unwrap_or(source.len()));

        let last_line_start = rest.trim_end().rfind('\n').unwrap_or(0);
        let (before_last_line, last_line) = rest.split_at(last_line_start);
        let is_closed = is_closing_fence(last_line, opening);
        let content = if is_closed { before_last_line } else { rest };

        let language = info.split([' ', ',', '{']).next().unwrap_or_default();
        Self {
            language: language.to_lowercase(),
            opening: Span::of_slice(text, opening.trim_end()),
            content: Span::of_slice(text, content),
            is_unclosed: !is_closed && text[span.end..].trim_start().is_empty(),
        }
    }
}

/// Whether `line` closes the block that the line `opening` starts.
fn is_closing_fence(line: &str, opening: &str) -> bool {
    let info = opening.trim_start_matches(FENCE_CHARACTERS);
    let fence = &opening[..opening.len() - info.len()];

    // Inside a block quote, each line starts with `>`.
    let line = line.trim_start_matches(['\n', ' ', '\t', '>']).trim_end();
    line.starts_with(fence) && line.trim_start_matches(FENCE_CHARACTERS).is_empty()
}

#[cfg(test)]
mod tests {
    use crate::parse::markdown::Markdown;

    #[test]
    fn content_lies_between_the_fences() {
        let text = "```Bash {title=x}\nls\n```\n";
        let block = &Markdown::parse(text, 0).blocks[0];

        assert_eq!(block.language, "bash");
        assert_eq!(&text[block.opening.range()], "```Bash {title=x}");
        assert_eq!(&text[block.content.range()], "\nls");
    }

    #[test]
    fn only_a_block_that_runs_to_the_end_is_unclosed() {
        let is_unclosed = |text| Markdown::parse(text, 0).blocks[0].is_unclosed;

        assert!(is_unclosed("```\nls\n"));
        assert!(is_unclosed("````\nls\n```\n"));
        assert!(!is_unclosed("> ~~~\n> ls\n> ~~~\n"));
        assert!(!is_unclosed("> ```\n> ls\n\nThe quote ends the block."));
    }
}
