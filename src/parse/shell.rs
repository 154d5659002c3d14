//! Splits shell examples into commands and words. It expands nothing.

use std::borrow::Cow;

use crate::base::text::Span;

#[derive(Debug, Default)]
pub struct Word<'t> {
    /// Without its quotes.
    pub text: Cow<'t, str>,
    pub span: Span,
    /// Whether `>` sends output to it.
    pub is_output: bool,
}

/// Whether a code block with this language holds commands.
pub fn is_shell(language: &str) -> bool {
    matches!(
        language,
        "bash"
            | "sh"
            | "shell"
            | "zsh"
            | "console"
            | "shell-session"
            | "terminal"
            | "powershell"
            | "pwsh"
            | "ps1"
            | "cmd"
            | "bat"
            | "batch"
    )
}

/// The simple commands in `span` of `text`.
pub fn commands(text: &str, span: Span) -> Vec<Vec<Word<'_>>> {
    const USUAL_WORDS: usize = 8;
    let text = &text[..span.end];
    let (mut commands, mut words) = (Vec::new(), Vec::new());
    let (mut at, mut is_output, mut here_document) = (span.start, false, None::<Cow<'_, str>>);
    while let Some(&byte) = text.as_bytes().get(at) {
        let rest = &text[at..];
        match byte {
            b' ' | b'\t' | b'\r' => at += 1,
            b'\\' | b'`' | b'^' if rest[1..].trim_start_matches([' ', '\r']).starts_with('\n') => {
                at += rest.find('\n').unwrap_or(0) + 1
            }
            b'#' => at += rest.find('\n').unwrap_or(rest.len()),
            b'\n' | b';' | b'|' | b'&' | b'(' | b')' => {
                at += 1;
                if let Some(end) = here_document.take_if(|_| byte == b'\n') {
                    at += text[at..]
                        .split_inclusive('\n')
                        .take_while(|line| line.trim() != end)
                        .map(str::len)
                        .sum::<usize>();
                }
                if !words.is_empty() {
                    commands.push(std::mem::replace(
                        &mut words,
                        Vec::with_capacity(USUAL_WORDS),
                    ));
                }
            }
            b'>' => (at, is_output) = (at + 1, true),
            b'<' if rest.starts_with("<<") && !rest.starts_with("<<<") => {
                let end = word(
                    text,
                    text.len() - rest[2..].trim_start_matches(['-', ' ']).len(),
                );
                (at, here_document) = (end.span.end, Some(end.text));
            }
            _ => {
                let word = Word {
                    is_output: std::mem::take(&mut is_output),
                    ..word(text, at)
                };
                at = word.span.end;
                let is_prompt = word.text == "$";
                words.extend(Some(word).filter(|_| !is_prompt));
            }
        }
    }
    commands.extend(Some(words).filter(|words| !words.is_empty()));
    commands
}

fn word(text: &str, start: usize) -> Word<'_> {
    let mut word = Word::default();
    let mut at = start;
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at + character.len_utf8()..];
        match character {
            _ if ends_word(character) => break,
            '\'' | '"' if let Some(length) = quoted_length(rest, character) => {
                let inside = &rest[..length];
                word.text += if character == '"' && inside.contains('\\') {
                    unescaped(inside).into()
                } else {
                    Cow::from(inside)
                };
                at += length + 2;
            }
            _ => {
                let plain = rest.bytes().take_while(|byte| {
                    !matches!(byte, b'\'' | b'"') && !ends_word(char::from(*byte))
                });
                let end = at + character.len_utf8() + plain.count();
                word.text += &text[at..end];
                at = end;
            }
        }
    }
    Word {
        span: Span::new(start, at),
        ..word
    }
}

fn ends_word(character: char) -> bool {
    matches!(
        character,
        ' ' | '\t' | '\r' | '\n' | ';' | '|' | '&' | '(' | ')'
    )
}

fn quoted_length(rest: &str, quote: char) -> Option<usize> {
    let is_escaped =
        |at: usize| quote == '"' && (at - rest[..at].trim_end_matches('\\').len()) % 2 == 1;
    rest.match_indices(quote)
        .map(|(at, _)| at)
        .find(|&at| !is_escaped(at))
}

/// The inside of double quotes as a program receives it.
pub fn unescaped(inside: &str) -> String {
    inside
        .split("\\\\")
        .map(|part| part.replace("\\\"", "\""))
        .collect::<Vec<_>>()
        .join("\\")
}
