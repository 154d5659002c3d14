//! The forms of Bash that `brush-parser` lacks. A script that has one must not be called broken.

use brush_parser::{ParserOptions, Token, TokenizerError, uncached_tokenize_str};

use super::nesting::with_command_starts;
use crate::base::text::{Span, line_at};
use crate::parse::SyntaxError;

/// The tokenizer must not meet the end of the text while it works through a line that opens a here-document.
/// It loops for ever if a tag is empty, and panics as it reads one more character for each closing bracket.
/// Blank lines mean nothing to a shell, so it gets one to spare for each of those.
pub fn tokenize(text: &str) -> Result<Vec<Token>, TokenizerError> {
    let options = ParserOptions::default().tokenizer_options();
    if !text.contains("<<") {
        return uncached_tokenize_str(text, &options);
    }

    // A last backslash would escape the first.
    let spare_lines = "\n".repeat(1 + text.matches(['<', ')', '}', ']']).count());
    uncached_tokenize_str(&format!("{text}{spare_lines}"), &options)
}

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

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn a_text_may_end_on_the_line_of_a_here_document() {
        for text in ["cat <<E", "a=$(cat << EOF)", "a=$(1<< <<E"] {
            assert!(tokenize(text).is_err(), "{text}");
        }
    }

    #[test]
    fn any_mix_of_here_documents_and_brackets_gives_few_tokens() {
        let pieces = [
            "<<", "<<-", "''", "E", " ", "$(", ")", "${", "}", "\\", "\n", "#", "((", "`", "$[",
            "]",
        ];
        let mut rng = Rng::with_seed(0);

        for _ in 0..20_000 {
            let text: String = (0..rng.usize(3..16))
                .filter_map(|_| rng.choice(pieces))
                .collect();
            let count = tokenize(&text).map_or(0, |tokens| tokens.len());
            assert!(count <= 3 * text.len(), "{text:?}");
        }
    }
}
