//! Estimates, from tokens alone, how deep a script's syntax tree will be.
//!
//! Brackets are not the only source of depth. The parser reads a chain such as `a.b().c + d` in a loop,
//! but each link adds a level to the tree, and every later pass recurses through those levels.

use std::mem;

use swc_ecma_parser::unstable::{Token, TokenAndSpan};

use crate::base::limits;

#[derive(Clone)]
pub(super) struct DepthEstimate {
    previous: Token,
    /// The counts inside the innermost open bracket.
    current: Counts,
    /// The counts outside each open bracket, outermost first.
    enclosing: Vec<Counts>,
}

/// What has been seen inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Counts {
    /// The operators, calls and member accesses of the current chain.
    links: usize,
    /// The longest chain inside any brackets of the current chain.
    longest_nested: usize,
    /// The number of `|` in the current expression or type.
    pipes: usize,
    /// The longest chain between two of those `|`.
    longest_alternative: usize,
    /// The longest chain of the expressions that have ended.
    longest_finished: usize,
    /// The links before a `<`. The chain `a.b<C, D>().e` goes on after the `>`, despite the comma.
    links_before_angle: usize,
    else_ifs: usize,
}

impl DepthEstimate {
    pub(super) fn new() -> Self {
        Self {
            previous: Token::Semi,
            current: Counts::default(),
            enclosing: Vec::new(),
        }
    }

    pub(super) fn open_brackets(&self) -> usize {
        self.enclosing.len()
    }

    pub(super) fn longest_chain(&self) -> usize {
        self.current.longest_chain()
    }

    pub(super) fn else_ifs(&self) -> usize {
        self.current.else_ifs
    }

    pub(super) fn advance(&mut self, next: &TokenAndSpan) {
        let token = next.token;
        let previous = mem::replace(&mut self.previous, token);

        if token == Token::Comma {
            self.current.end_list_item();
        } else if matches!(token, Token::Semi | Token::Case) || starts_statement(previous, next) {
            self.current.end_statement();
        }

        match token {
            Token::If => self.count_if(previous, next),
            Token::Lt => self.current.open_angle(),
            Token::Gt => self.current.close_angle(),
            Token::Pipe => self.current.end_alternative(),
            Token::LParen | Token::LBracket | Token::TemplateHead => {
                // `a(b)` adds a link. In `a + (b)`, the operator has already added it.
                if !is_infix(previous) {
                    self.current.links += 1;
                }
                self.open_bracket();
            }
            Token::LBrace | Token::TemplateMiddle => self.open_bracket(),
            Token::RParen | Token::RBracket | Token::RBrace => self.close_bracket(),
            Token::Bang | Token::NoSubstitutionTemplateLiteral => self.current.links += 1,
            other if is_infix(other) => self.current.links += 1,
            _ => {}
        }
    }

    fn count_if(&mut self, previous: Token, keyword: &TokenAndSpan) {
        // The last `if` of `else if (a) if (b)` is the body of a branch, and starts no new chain.
        let is_body = previous == Token::RParen && !keyword.had_line_break;

        if previous == Token::Else {
            self.current.else_ifs += 1;
        } else if !is_body {
            self.current.else_ifs = 0;
        }
    }

    fn open_bracket(&mut self) {
        self.enclosing.push(mem::take(&mut self.current));
    }

    fn close_bracket(&mut self) {
        let nested = self.current.longest_chain();
        self.current = self.enclosing.pop().unwrap_or_default();
        self.current.longest_nested = self.current.longest_nested.max(nested);
    }
}

impl Counts {
    fn longest_chain(&self) -> usize {
        // A real union type may be very long, so a `|` weighs less than a link.
        let pipe_weight = self.pipes * limits::SCRIPT_CHAIN / limits::UNION_MEMBERS;
        let unfinished = pipe_weight + self.longest_alternative.max(self.current_chain());
        self.longest_finished.max(unfinished)
    }

    fn current_chain(&self) -> usize {
        self.links + self.longest_nested
    }

    fn end_statement(&mut self) {
        *self = Self {
            longest_finished: self.longest_chain(),
            else_ifs: self.else_ifs,
            ..Self::default()
        };
    }

    fn end_list_item(&mut self) {
        let links_before_angle = self.links_before_angle;
        self.end_statement();
        self.links_before_angle = links_before_angle;
    }

    fn end_alternative(&mut self) {
        self.pipes += 1;
        self.longest_alternative = self.longest_alternative.max(self.current_chain());
        self.links = 0;
        self.longest_nested = 0;
    }

    fn open_angle(&mut self) {
        self.links += 1;
        self.links_before_angle = self.links_before_angle.max(self.links);
    }

    fn close_angle(&mut self) {
        self.links = self.links.max(self.links_before_angle) + 1;
    }
}

/// Whether `next` starts a statement although no semicolon precedes it.
fn starts_statement(previous: Token, next: &TokenAndSpan) -> bool {
    let token = next.token;
    let is_word = token == Token::Ident || token.is_word();
    let is_leading_word = is_word && !is_infix(token) && token != Token::Extends;
    if !is_leading_word && !matches!(token, Token::Str | Token::Num) {
        return false;
    }

    previous == Token::RBrace || (next.had_line_break && !needs_operand(previous))
}

fn is_infix(token: Token) -> bool {
    token.is_bin_op()
        || matches!(
            token,
            Token::Dot
                | Token::OptionalChain
                | Token::As
                | Token::Satisfies
                | Token::In
                | Token::InstanceOf
        )
}

/// Whether an expression goes on after this token, even on the next line.
fn needs_operand(token: Token) -> bool {
    is_infix(token)
        || matches!(
            token,
            Token::TypeOf
                | Token::Void
                | Token::Delete
                | Token::Await
                | Token::New
                | Token::Class
                | Token::Function
                | Token::Extends
        )
}
