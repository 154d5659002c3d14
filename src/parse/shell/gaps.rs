//! The forms of Bash that `brush-parser` lacks. A script that has one must not be called broken.

use brush_parser::Token;

use super::nesting::with_command_starts;
use crate::base::text::{Span, line_at};
use crate::parse::SyntaxError;

/// `select` has the syntax of `for`.
pub fn read_select_as_for(tokens: &mut [Token]) {
    let keywords: Vec<usize> = with_command_starts(tokens)
        .enumerate()
        .filter(|(_, (token, starts_command))| *starts_command && token.to_str() == "select")
        .map(|(index, _)| index)
        .collect();

    for index in keywords {
        if let Token::Word(word, _) = &mut tokens[index] {
            "for".clone_into(word);
        }
    }
}

/// The parser takes the number in `echo 20240101120000>a` for a file descriptor, and panics at its size.
pub fn shorten_numbers(tokens: &mut [Token]) {
    const MOST_DIGITS: usize = 9;

    for token in tokens {
        if let Token::Word(word, _) = token
            && word.bytes().all(|byte| byte.is_ascii_digit())
        {
            word.truncate(MOST_DIGITS);
        }
    }
}

/// The script up to its first `exit` that is not indented. Bash never reads the rest, which may be data.
pub fn before_exit(text: &str) -> Option<&str> {
    let exit = text
        .lines()
        .find(|line| matches!(line.split(' ').next(), Some("exit")))?;
    Some(&text[..Span::of_slice(text, exit).end])
}

/// Whether a gap may be the cause of `error`. There is no syntax tree then, so this reads the text.
pub fn may_explain(error: &SyntaxError, text: &str) -> bool {
    if error.past_limit {
        return false;
    }

    // `for x in a; { …; }`, `f() [[ … ]]`, `x=<(…)` and `for ((;;))`.
    let line = line_at(text, error.span.start);
    let is_at_gap = matches!(&text[error.span.range()], "{" | "[[")
        || line.contains("<(")
        || (line.contains("((") && line.contains(";;"));

    is_at_gap || has_misread_substitution(text) || text.lines().any(has_hash_in_regex)
}

/// A `case`, a here-document or a leading comment in `$(…)`. Their brackets and quotes mislead the parser.
pub fn has_misread_substitution(text: &str) -> bool {
    text.split(')').any(|before_bracket| {
        let Some((_, inside)) = before_bracket.split_once("$(") else {
            return false;
        };
        let is_arithmetic = inside.starts_with('(');
        let has_here_document = inside.replace("<<<", "").contains("<<") && !is_arithmetic;
        let has_case = inside.split_whitespace().any(|word| word == "case");

        inside.trim_start().starts_with('#') || has_here_document || has_case
    })
}

/// In `[[ $a =~ (#|b)# ]]`, a `#` starts no comment.
fn has_hash_in_regex(line: &str) -> bool {
    line.split_once("=~")
        .is_some_and(|(_, regex)| ["(#", "|#", ")#"].iter().any(|form| regex.contains(form)))
}
