//! Refuses a shell script that is nested too deeply for its parser.

use std::iter;

use brush_parser::Token;

use super::script::Offsets;
use crate::base::limits::{SCRIPT_CHAIN, SHELL_EXPANSIONS, SHELL_NESTING, SHELL_STEPS};
use crate::parse::SyntaxError;

/// The tokenizer calls itself for each `$(` and `${`, so these are counted before it runs.
pub fn check_expansions(text: &str) -> Result<(), SyntaxError> {
    let mut open = 0_usize;
    let mut total = 0;

    for (offset, pair) in text.as_bytes().windows(2).enumerate() {
        match pair {
            [b'$', b'(' | b'{' | b'['] | [b'@' | b'!' | b'?' | b'*' | b'+', b'('] => {
                open += 1;
                total += 1;
            }
            [_, b')' | b'}' | b']'] => open = open.saturating_sub(1),
            _ => continue,
        }

        if open > SHELL_NESTING {
            return Err(too_deep(offset));
        }
        // A bracket in quotes closes nothing, so only the total is a sure bound on the depth.
        if total > SHELL_EXPANSIONS {
            let message = format!("it has more than {SHELL_EXPANSIONS} expansions in brackets");
            return Err(SyntaxError::at_limit(offset, message));
        }
    }
    Ok(())
}

pub fn check_blocks(tokens: &[Token], offsets: &Offsets<'_>) -> Result<(), SyntaxError> {
    let mut blocks = OpenBlocks::default();
    let mut steps = 0;

    for (token, starts_command) in with_command_starts(tokens) {
        blocks.follow(token, starts_command);
        steps += 1_usize << blocks.read_twice.min(30);

        let offset = || offsets.span(token.location()).start;
        if blocks.closers.len() + blocks.coprocesses > SHELL_NESTING {
            return Err(too_deep(offset()));
        }
        if blocks.words_in_test > SCRIPT_CHAIN {
            let message = format!("one expression chains more than {SCRIPT_CHAIN} operations");
            return Err(SyntaxError::at_limit(offset(), message));
        }
        if steps > SHELL_STEPS {
            let message = "its `case` blocks and brackets can be read in too many ways";
            return Err(SyntaxError::at_limit(offset(), message));
        }
    }
    Ok(())
}

#[derive(Default)]
struct OpenBlocks {
    /// The word that ends each one.
    closers: Vec<&'static str>,
    /// The parser may go through a `case` or a bracket twice, so each one doubles its work.
    read_twice: usize,
    /// The length so far of a `[[ … ]]`, or 0 outside one.
    words_in_test: usize,
    /// Each may hold the next one, and no word closes it.
    coprocesses: usize,
}

impl OpenBlocks {
    fn follow(&mut self, token: &Token, starts_command: bool) {
        let text = token.to_str();

        if text == "]]" {
            self.words_in_test = 0;
        } else if self.words_in_test > 0 || (starts_command && text == "[[") {
            self.words_in_test += 1;
        }

        if !starts_command && !matches!(token, Token::Operator(..)) {
            return;
        }
        if self.closers.last() == Some(&text) {
            self.closers.pop();
            self.read_twice -= usize::from(is_read_twice(text));
        } else if let Some(closer) = closer_of(text) {
            self.closers.push(closer);
            self.read_twice += usize::from(is_read_twice(closer));
        } else if text == "coproc" {
            self.coprocesses += 1;
        }
    }
}

fn is_read_twice(closer: &str) -> bool {
    matches!(closer, ")" | "esac")
}

fn too_deep(offset: usize) -> SyntaxError {
    SyntaxError::at_limit(
        offset,
        format!("it is nested more than {SHELL_NESTING} deep"),
    )
}

fn closer_of(opener: &str) -> Option<&'static str> {
    match opener {
        "(" => Some(")"),
        "{" => Some("}"),
        "if" => Some("fi"),
        "case" => Some("esac"),
        "for" | "while" | "until" => Some("done"),
        _ => None,
    }
}

/// Each token, and whether a command may start there. Only then is a word such as `if` a keyword.
pub fn with_command_starts(tokens: &[Token]) -> impl Iterator<Item = (&Token, bool)> {
    let after_each = tokens.iter().map(|token| match token {
        Token::Operator(..) => true,
        Token::Word(word, _) => is_followed_by_command(word),
    });
    tokens.iter().zip(iter::once(true).chain(after_each))
}

fn is_followed_by_command(word: &str) -> bool {
    matches!(
        word,
        "{" | "}"
            | "!"
            | "if"
            | "then"
            | "elif"
            | "else"
            | "fi"
            | "while"
            | "until"
            | "do"
            | "done"
            | "esac"
            | "time"
            | "coproc"
            | "]]"
    )
}
