//! Ends a parse early when a script is nested or chained so far that it would exhaust the stack or the user's patience.

use std::cell::Cell;
use std::rc::Rc;

use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, SyntaxFlags};

use crate::base::limits;

/// Real code uses about 55 KB.
const STACK_BYTES: usize = 4 * limits::MIB as usize;
/// Backtracking reads tokens again. Real code reads 0.2 for each byte.
const TOKENS_PER_BYTE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub enum Excess {
    Nesting,
    Chain,
    ElseIf,
    Backtracking,
}

/// Gives the end of the file once a budget is spent. The parser may still return `Ok`, so test `excess`.
#[derive(Clone)]
pub struct Budgeted<I> {
    inner: I,
    /// Shared, because the parser clones its input to look ahead.
    pub spent: Rc<Spent>,
    stack_start: usize,
    furthest: BytePos,
    previous: Token,
    level: Level,
    outer: Vec<Level>,
}

pub struct Spent {
    tokens_left: Cell<usize>,
    pub excess: Cell<Option<(Excess, BytePos)>>,
}

/// What has been seen inside one pair of brackets. A flat chain parses in a loop but is a deep tree.
#[derive(Clone, Copy, Default)]
struct Level {
    links: usize,
    /// The longest chain of the brackets in the current expression.
    inner: usize,
    /// `|` is counted apart and weighs less, since an honest union type may be long.
    alternatives: usize,
    /// The longest chain between two `|`.
    alternative: usize,
    longest: usize,
    /// The chain up to a `<`, which goes on after the `>`: a comma between type arguments does not end it.
    before_angle: usize,
    else_ifs: usize,
}

impl Excess {
    pub fn describe(self) -> String {
        match self {
            Self::Nesting => format!("it is nested more than {} deep", limits::SCRIPT_NESTING),
            Self::Chain => format!(
                "one expression chains more than {} operations",
                limits::SCRIPT_CHAIN
            ),
            Self::ElseIf => format!(
                "it chains more than {} `else if` branches",
                limits::ELSE_IF_CHAIN
            ),
            Self::Backtracking => "its brackets can be read in too many ways".to_owned(),
        }
    }
}

impl<I: Tokens> Budgeted<I> {
    pub fn new(inner: I, bytes: usize) -> Self {
        let spent = Rc::new(Spent {
            tokens_left: Cell::new(1024 + bytes * TOKENS_PER_BYTE),
            excess: Cell::new(None),
        });
        Self {
            inner,
            spent,
            stack_start: stack_address(),
            furthest: BytePos(0),
            previous: Token::Semi,
            level: Level::default(),
            outer: Vec::new(),
        }
    }

    fn read(&mut self, scan: impl FnOnce(&mut I) -> TokenAndSpan) -> TokenAndSpan {
        if self.spent.excess.get().is_some() {
            return TokenAndSpan::new(
                Token::Eof,
                Span::new(self.inner.end_pos(), self.inner.end_pos()),
                true,
            );
        }
        let token = scan(&mut self.inner);
        if token.span.hi > self.furthest {
            self.furthest = token.span.hi;
            self.count(&token);
        }
        self.spent
            .tokens_left
            .set(self.spent.tokens_left.get().saturating_sub(1));
        let excess = match () {
            () if self.outer.len() > limits::SCRIPT_NESTING
                || self.stack_start.abs_diff(stack_address()) > STACK_BYTES =>
            {
                Excess::Nesting
            }
            () if self.level.depth() > limits::SCRIPT_CHAIN => Excess::Chain,
            () if self.level.else_ifs > limits::ELSE_IF_CHAIN => Excess::ElseIf,
            () if self.spent.tokens_left.get() == 0 => Excess::Backtracking,
            () => return token,
        };
        self.spent.excess.set(Some((excess, token.span.lo)));
        token
    }

    fn count(&mut self, next: &TokenAndSpan) {
        let (token, previous) = (
            next.token,
            std::mem::replace(&mut self.previous, next.token),
        );
        let is_word = token == Token::Ident || token.is_word();
        let is_infix = |token: Token| {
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
        };
        let awaits_operand = is_infix(previous)
            || matches!(
                previous,
                Token::TypeOf
                    | Token::Void
                    | Token::Delete
                    | Token::Await
                    | Token::New
                    | Token::Class
                    | Token::Function
                    | Token::Extends
            );
        let may_start = is_word && !is_infix(token) && token != Token::Extends
            || matches!(token, Token::Str | Token::Num);
        let starts_statement =
            may_start && (previous == Token::RBrace || next.had_line_break && !awaits_operand);
        if starts_statement || matches!(token, Token::Comma | Token::Semi | Token::Case) {
            let before_angle = if token == Token::Comma {
                self.level.before_angle
            } else {
                0
            };
            self.level = Level {
                longest: self.level.depth(),
                else_ifs: self.level.else_ifs,
                before_angle,
                ..Level::default()
            };
        }
        match token {
            Token::If if previous == Token::Else => self.level.else_ifs += 1,
            // The body of a branch or a loop does not end the chain around it.
            Token::If if previous != Token::RParen || next.had_line_break => {
                self.level.else_ifs = 0
            }
            Token::Lt => {
                self.level.links += 1;
                self.level.before_angle = self.level.before_angle.max(self.level.links);
            }
            Token::Gt => self.level.links = self.level.links.max(self.level.before_angle) + 1,
            Token::LParen
            | Token::LBracket
            | Token::LBrace
            | Token::TemplateHead
            | Token::TemplateMiddle => {
                let follows_operand =
                    !is_infix(previous) && !matches!(token, Token::LBrace | Token::TemplateMiddle);
                self.level.links += usize::from(follows_operand);
                self.outer.push(std::mem::take(&mut self.level));
            }
            Token::RParen | Token::RBracket | Token::RBrace => {
                let depth = self.level.depth();
                self.level = self.outer.pop().unwrap_or_default();
                self.level.inner = self.level.inner.max(depth);
            }
            Token::Pipe => {
                self.level = Level {
                    links: 0,
                    inner: 0,
                    alternatives: self.level.alternatives + 1,
                    alternative: self
                        .level
                        .alternative
                        .max(self.level.links + self.level.inner),
                    ..self.level
                }
            }
            _ => {
                self.level.links += usize::from(
                    is_infix(token)
                        || matches!(token, Token::Bang | Token::NoSubstitutionTemplateLiteral),
                )
            }
        }
    }
}

impl Level {
    fn depth(self) -> usize {
        self.longest.max(
            self.alternatives * limits::SCRIPT_CHAIN / limits::UNION_MEMBERS
                + self.alternative.max(self.links + self.inner),
        )
    }
}

fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

macro_rules! forward {
    (get $($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result { self.inner.$name($($argument),*) })*
    };
    (set $($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        $(fn $name(&mut self, $($argument: $kind),*) $(-> $result)? { self.inner.$name($($argument),*) })*
    };
    (scan $($name:ident($($argument:ident: $kind:ty),*);)*) => {
        $(fn $name(&mut self, $($argument: $kind),*) -> TokenAndSpan { self.read(|inner| inner.$name($($argument),*)) })*
    };
}

impl<I: Tokens> Tokens for Budgeted<I> {
    type Checkpoint = I::Checkpoint;

    forward! { get
        ctx() -> Context;
        syntax() -> SyntaxFlags;
        target() -> EsVersion;
        checkpoint_save() -> I::Checkpoint;
        read_string(span: Span) -> &str;
        read_atom(span: Span) -> swc_atoms::Atom;
        start_pos() -> BytePos;
        end_pos() -> BytePos;
        has_errors() -> bool;
        diagnostic_checkpoint_save() -> (usize, usize);
        token_flags() -> TokenFlags;
        clone_token_value() -> Option<TokenValue>;
        get_token_value() -> Option<&TokenValue>;
    }

    forward! { set
        set_ctx(context: Context);
        ctx_mut() -> &mut Context;
        checkpoint_load(checkpoint: I::Checkpoint);
        try_load_lookahead(checkpoint: I::Checkpoint) -> bool;
        set_expr_allowed(allow: bool);
        set_next_regexp(start: Option<BytePos>);
        add_error(error: Error);
        add_module_mode_error(error: Error);
        take_errors() -> Vec<Error>;
        diagnostic_checkpoint_load(checkpoint: (usize, usize));
        take_script_module_errors() -> Vec<Error>;
        set_defer_comments(defer: bool);
        swap_defer_comments(defer: bool) -> Option<bool>;
        finalize_comments();
        update_token_flags(update: impl FnOnce(&mut TokenFlags));
        take_token_value() -> Option<TokenValue>;
        set_token_value(value: Option<TokenValue>);
    }

    forward! { scan
        first_token();
        next_token();
        scan_jsx_token();
        scan_jsx_open_el_terminal_token();
        rescan_jsx_open_el_terminal_token(reset: BytePos);
        rescan_jsx_token(reset: BytePos);
        rescan_type_gt(span: Span);
        scan_jsx_identifier(start: BytePos);
        scan_jsx_attribute_value();
        rescan_template_token(start: BytePos, start_with_back_tick: bool);
    }
}
