//! Splits shell examples into commands and words. It expands nothing.

use std::borrow::Cow;
use std::mem;

use crate::base::text::Span;

/// Room for this many words saves most commands from growing their list.
const USUAL_WORD_COUNT: usize = 8;

#[derive(Debug, Default)]
pub struct Word<'t> {
    /// Without its quotes.
    pub text: Cow<'t, str>,
    pub span: Span,
    /// Whether `>` sends output to it.
    pub is_output: bool,
}

/// The simple commands in `span` of `text`, each as its words.
pub fn commands(text: &str, span: Span) -> Vec<Vec<Word<'_>>> {
    Splitter::new(text, span).split()
}

/// The same for a code span, where a line end is only a space.
pub fn commands_in_sentence(text: &str, span: Span) -> Vec<Vec<Word<'_>>> {
    let splitter = Splitter {
        joins_lines: true,
        ..Splitter::new(text, span)
    };
    splitter.split()
}

/// Whether a code block with this language holds commands.
pub fn is_shell(language: &str) -> bool {
    let is_unix = matches!(language, "bash" | "sh" | "shell" | "zsh");
    let is_windows = matches!(
        language,
        "powershell" | "pwsh" | "ps1" | "cmd" | "bat" | "batch"
    );
    let is_transcript = matches!(language, "console" | "shell-session" | "terminal");
    is_unix || is_windows || is_transcript
}

/// The inside of double quotes as a program receives it: `\"` becomes `"`, `\$` becomes `$`, and so on.
pub fn unescaped(inside: &str) -> String {
    let parts: Vec<String> = inside
        .split(r"\\")
        .map(|part| {
            part.replace(r#"\""#, "\"")
                .replace(r"\$", "$")
                .replace(r"\`", "`")
        })
        .collect();
    parts.join(r"\")
}

#[derive(Default)]
struct Splitter<'t> {
    text: &'t str,
    offset: usize,
    commands: Vec<Vec<Word<'t>>>,
    /// The words of the command that is being read.
    words: Vec<Word<'t>>,
    next_word_is_output: bool,
    joins_lines: bool,
    /// Whether each line starts with the `>` of a block quote.
    is_in_block_quote: bool,
    /// The `EOF` of a `<<EOF` on the current line.
    here_document_delimiter: Option<Cow<'t, str>>,
}

impl<'t> Splitter<'t> {
    fn new(text: &'t str, span: Span) -> Self {
        let first_line = text[span.range()].strip_prefix('\n').unwrap_or_default();

        Self {
            text: &text[..span.end],
            offset: span.start,
            is_in_block_quote: first_line.trim_start_matches(' ').starts_with('>'),
            ..Self::default()
        }
    }

    fn split(mut self) -> Vec<Vec<Word<'t>>> {
        while let Some(&byte) = self.text.as_bytes().get(self.offset) {
            match byte {
                b' ' | b'\t' | b'\r' => self.offset += 1,
                b'#' => self.skip_to_line_end(),
                // A line is continued by `\` in a Unix shell, `` ` `` in PowerShell and `^` in cmd.
                b'\\' | b'`' | b'^' if self.is_last_on_line() => {
                    self.skip_to_line_end();
                    self.offset += 1;
                    self.skip_line_prefix();
                }
                b'\n' if self.joins_lines => self.offset += 1,
                b'\n' => {
                    self.end_command();
                    self.skip_here_document();
                    self.skip_line_prefix();
                }
                b';' | b'|' | b'&' | b'(' | b')' => self.end_command(),
                b'>' => {
                    self.offset += 1;
                    self.next_word_is_output = true;
                }
                b'<' if self.is_at_here_document() => self.read_here_document_delimiter(),
                _ => self.read_word(),
            }
        }

        if !self.words.is_empty() {
            self.commands.push(self.words);
        }
        self.commands
    }

    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    fn is_last_on_line(&self) -> bool {
        let after = &self.rest()[1..];
        after.trim_start_matches([' ', '\r']).starts_with('\n')
    }

    /// The `>` of a block quote, or that which a shell shows before a continued option.
    fn skip_line_prefix(&mut self) {
        let Some(after) = self.rest().trim_start_matches(' ').strip_prefix('>') else {
            return;
        };
        if self.is_in_block_quote || after.trim_start_matches(' ').starts_with('-') {
            self.offset = self.text.len() - after.len();
        }
    }

    fn skip_to_line_end(&mut self) {
        let rest = self.rest();
        self.offset += rest.find('\n').unwrap_or(rest.len());
    }

    /// Steps over a separator, and keeps the command before it.
    fn end_command(&mut self) {
        self.offset += 1;
        if !self.words.is_empty() {
            let words = mem::replace(&mut self.words, Vec::with_capacity(USUAL_WORD_COUNT));
            self.commands.push(words);
        }
    }

    fn read_word(&mut self) {
        let mut word = word_at(self.text, self.offset);
        word.is_output = mem::take(&mut self.next_word_is_output);
        self.offset = word.span.end;

        let is_prompt = word.text == "$";
        if !is_prompt {
            self.words.push(word);
        }
    }

    fn is_at_here_document(&self) -> bool {
        self.rest().starts_with("<<") && !self.rest().starts_with("<<<")
    }

    fn read_here_document_delimiter(&mut self) {
        let after_operator = self.rest()["<<".len()..].trim_start_matches(['-', ' ']);
        let delimiter = word_at(self.text, self.text.len() - after_operator.len());

        self.offset = delimiter.span.end;
        self.here_document_delimiter = Some(delimiter.text);
    }

    /// Skips the lines up to the delimiter, if a here-document starts here. They are data.
    fn skip_here_document(&mut self) {
        let Some(delimiter) = self.here_document_delimiter.take() else {
            return;
        };
        for line in self.rest().split_inclusive('\n') {
            if line.trim() == delimiter {
                break;
            }
            self.offset += line.len();
        }
    }
}

/// The word that starts at `start`. It may have several parts, as `--name="a b"` has.
fn word_at(text: &str, start: usize) -> Word<'_> {
    let mut unquoted = Cow::Borrowed("");
    let mut end = start;

    while text
        .as_bytes()
        .get(end)
        .is_some_and(|&byte| !ends_word(byte))
    {
        let rest = &text[end..];
        let is_escaped = end > start && text[..end].ends_with('\\');

        if !is_escaped && let Some(inside) = quoted_part(rest) {
            if rest.starts_with('"') && inside.contains('\\') {
                unquoted += Cow::Owned(unescaped(inside));
            } else {
                unquoted += inside;
            }
            end += inside.len() + 2;
        } else {
            let part = plain_part(rest);
            unquoted += part;
            end += part.len();
        }
    }

    Word {
        text: unquoted,
        span: Span::new(start, end),
        is_output: false,
    }
}

/// What stands between the quotes, if `text` starts with a quote that is closed.
fn quoted_part(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix('\'') {
        let (inside, _) = rest.split_once('\'')?;
        return Some(inside);
    }

    let rest = text.strip_prefix('"')?;
    rest.match_indices('"')
        .map(|(at, _)| &rest[..at])
        .find(|inside| !escapes_what_follows(inside))
}

fn escapes_what_follows(text: &str) -> bool {
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    backslashes % 2 == 1
}

/// The start of `text`, up to the next quote or the end of the word.
fn plain_part(text: &str) -> &str {
    // The first byte always belongs to it, even if it is a quote that is never closed: `it's`.
    let further_bytes = text.as_bytes()[1..]
        .iter()
        .take_while(|&&byte| !matches!(byte, b'\'' | b'"') && !ends_word(byte))
        .count();
    &text[..1 + further_bytes]
}

fn ends_word(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\r' | b'\n' | b';' | b'|' | b'&' | b'(' | b')'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<Vec<String>> {
        commands(text, Span::at(0, text.len()))
            .iter()
            .map(|words| words.iter().map(|word| word.text.to_string()).collect())
            .collect()
    }

    #[test]
    fn operators_and_lines_separate_commands() {
        assert_eq!(
            split("$ cd 岩 && ls -l | wc a#b # count\r\necho (x)"),
            [
                vec!["cd", "岩"],
                vec!["ls", "-l"],
                vec!["wc", "a#b"],
                vec!["echo"],
                vec!["x"]
            ]
        );
    }

    #[test]
    fn quotes_are_removed() {
        assert_eq!(
            split(r#"run --name="a b" 'c\"' "d\"e\\" it's"#),
            [["run", "--name=a b", r#"c\""#, r#"d"e\"#, "it's"]]
        );
    }

    #[test]
    fn each_shell_can_continue_a_line() {
        assert_eq!(split("a \\\n b `\r\n c ^ \n d"), [["a", "b", "c", "d"]]);
    }

    #[test]
    fn the_lines_of_a_here_document_are_no_commands() {
        assert_eq!(
            split("cat <<-'EOF'\nrm x\nEOF\nls"),
            [["cat"], ["EOF"], ["ls"]]
        );
    }

    #[test]
    fn words_know_their_span_and_whether_they_take_output() {
        let text = "skipped sort 'a' >> out.txt b";
        let words = &commands(text, Span::new(8, text.len() - 2))[0];

        let outputs: Vec<bool> = words.iter().map(|word| word.is_output).collect();
        assert_eq!(outputs, [false, false, true]);
        assert_eq!(&text[words[1].span.range()], "'a'");
    }
}
