//! Refuses code whose syntax tree would be too deep to walk, before any tree is built.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::base::limits::{SCRIPT_CHAIN, SCRIPT_NESTING};
use crate::parse::SyntaxError;

pub fn check(text: &str) -> Result<(), SyntaxError> {
    let mut lexer = lex(text, Mode::Module);
    let mut depth = Depth::default();

    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            token => depth.follow(token),
        }

        // The lexer does not tell where a token is.
        if depth.brackets.len() + depth.blocks > SCRIPT_NESTING {
            let message = format!("it is nested more than {SCRIPT_NESTING} deep");
            return Err(SyntaxError::at_limit(0, message));
        }
        if depth.operators > SCRIPT_CHAIN {
            let message = format!("one expression chains more than {SCRIPT_CHAIN} operations");
            return Err(SyntaxError::at_limit(0, message));
        }
    }
}

#[derive(Default)]
struct Depth {
    blocks: usize,
    /// For each open bracket, the number of operators as it opened.
    brackets: Vec<usize>,
    /// Those of the current expression and of all around it. Each may be a level of the tree.
    operators: usize,
    /// A comma between `lambda` and its colon does not end the expression.
    open_lambdas: usize,
}

impl Depth {
    fn follow(&mut self, token: TokenKind) {
        match token {
            TokenKind::Indent => self.blocks += 1,
            TokenKind::Dedent => self.blocks = self.blocks.saturating_sub(1),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                self.operators += 1;
                self.brackets.push(self.operators);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                self.operators = self.brackets.pop().unwrap_or(self.operators);
            }
            TokenKind::Lambda => {
                self.operators += 1;
                self.open_lambdas += 1;
            }
            TokenKind::Colon if self.open_lambdas > 0 => self.open_lambdas -= 1,
            TokenKind::Comma if self.open_lambdas > 0 => {}
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => {
                self.operators = self.brackets.last().copied().unwrap_or(0);
            }
            _ if token.is_operator() || token.is_keyword() => self.operators += 1,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_nest_is_refused() {
        for unit in [
            "(",
            "-",
            "not ",
            "a.",
            "a+",
            "f()",
            "a if b else ",
            "lambda a, b: ",
        ] {
            assert!(check(&unit.repeat(6_000)).is_err(), "{unit}");
        }
    }

    #[test]
    fn long_flat_code_is_taken() {
        for unit in ["-a.b(1), ", "a = b + c\n", "lambda a, b: a + b, "] {
            assert!(check(&unit.repeat(6_000)).is_ok(), "{unit}");
        }
    }
}
