//! The words, strings and signs of a script that does not parse, and so has no tree.
//!
//! They tell what its author meant it to be, so that a tool with a syntax error is still reported as a tool.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What stands between the quotes of a string or template.
    Text(&'a str),
    Sign(char),
}

/// Leaves out comments and white space.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();

    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        } else if matches!(first, '"' | '\'' | '`') {
            let (text, after) = split_string(&rest[1..], first);
            tokens.push(Token::Text(text));
            rest = after;
        } else if is_in_word(first) {
            let (word, after) =
                rest.split_at(rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()));
            tokens.push(Token::Word(word));
            rest = after;
        } else {
            tokens.push(Token::Sign(first));
            rest = &rest[first.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// A string's text, and what follows it. Only a template goes on past the end of its line.
fn split_string(source: &str, quote: char) -> (&str, &str) {
    let mut is_escaped = false;
    for (at, character) in source.char_indices() {
        let ends = character == quote || character == '\n' && quote != '`';
        if ends && !is_escaped {
            return (&source[..at], &source[at + 1..]);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    (source, "")
}
