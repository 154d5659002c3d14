//! A rough tokenizer for a script that does not parse, and so has no syntax tree.
//!
//! The tokens show what the script was meant to be, so that a tool with a syntax error is still reported as a tool.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// An identifier, a keyword or a number.
    Word(&'a str),
    /// The text between the quotes of a string or template.
    Text(&'a str),
    /// One character of punctuation.
    Sign(char),
}

/// The tokens of `source`, without comments and white space.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();

    while let Some(first) = rest.chars().next() {
        if let Some(comment) = rest.strip_prefix("//") {
            rest = skip_past(comment, "\n");
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = skip_past(comment, "*/");
        } else if matches!(first, '"' | '\'' | '`') {
            let (text, after) = split_string(&rest[1..], first);
            tokens.push(Token::Text(text));
            rest = after;
        } else if is_word_character(first) {
            let after = rest.trim_start_matches(is_word_character);
            tokens.push(Token::Word(&rest[..rest.len() - after.len()]));
            rest = after;
        } else {
            tokens.push(Token::Sign(first));
            rest = &rest[first.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    tokens
}

/// What follows the first `end` in `text`. Without one, nothing is left.
fn skip_past<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, after)| after)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Splits what follows an opening quote into the string's text and the rest of the source.
fn split_string(source: &str, quote: char) -> (&str, &str) {
    let may_span_lines = quote == '`';
    let mut is_escaped = false;

    for (at, character) in source.char_indices() {
        let is_end = character == quote || (character == '\n' && !may_span_lines);
        if is_end && !is_escaped {
            return (&source[..at], &source[at + 1..]);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    (source, "")
}

#[cfg(test)]
mod tests {
    use super::Token::{Sign, Text, Word};
    use super::*;

    #[test]
    fn comments_are_skipped() {
        assert_eq!(
            tokens("// a\n$run(/* b */ 'c\\'d') /* e"),
            [Word("$run"), Sign('('), Text("c\\'d"), Sign(')')]
        );
    }

    #[test]
    fn only_a_template_spans_lines() {
        assert_eq!(tokens("'a\nb"), [Text("a"), Word("b")]);
        assert_eq!(tokens("`a\nb`"), [Text("a\nb")]);
    }
}
