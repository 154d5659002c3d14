//! The forms of Bash that `brush-parser` lacks. A script that has one must not be called broken.

use brush_parser::Token;

use super::nesting::with_command_starts;
use crate::base::text::{has_phrase, line_at};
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

/// Whether a gap may be the cause of `error`. There is no syntax tree then, so this reads the text.
pub fn may_explain(error: &SyntaxError, text: &str) -> bool {
    if error.past_limit {
        return false;
    }

    // `for x in a; { …; }`, `f() [[ … ]]` and `x=<(…)`.
    let is_at_gap = matches!(&text[error.span.range()], "{" | "[[")
        || line_at(text, error.span.start).contains("<(");

    is_at_gap || has_misread_substitution(text) || text.lines().any(has_hash_in_regex)
}

/// A `case`, a here-document or a leading comment in `$(…)`. Their brackets and quotes mislead the parser.
pub fn has_misread_substitution(text: &str) -> bool {
    text.split(')').any(|before_bracket| {
        let Some((_, inside)) = before_bracket.split_once("$(") else {
            return false;
        };
        inside.trim_start().starts_with('#')
            || inside.contains("<<")
            || has_phrase(inside, &["case "])
    })
}

/// In `[[ $a =~ (#|b) ]]`, the `#` starts no comment.
fn has_hash_in_regex(line: &str) -> bool {
    line.split_once("=~")
        .is_some_and(|(_, regex)| regex.contains("(#") || regex.contains("|#"))
}
