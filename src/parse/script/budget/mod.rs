//! Ends a parse early when a script is so deeply nested or chained that it would overflow the stack or take too long.
//!
//! swc has no such limits, so the lexer is wrapped: once a limit is exceeded, it reports the end of the file.

mod depth;

use std::cell::Cell;
use std::rc::Rc;

use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, SyntaxFlags};

use self::depth::DepthEstimate;
use crate::base::limits;

/// Real code needs about 55 KB.
const MAX_STACK_BYTES: usize = 4 * limits::MIB as usize;
/// Backtracking reads tokens again. Real code reads 0.2 tokens for each byte.
const MAX_TOKENS_PER_BYTE: usize = 4;
/// Leaves room for backtracking in a very short script.
const SPARE_TOKENS: usize = 1024;

/// The limit that a script exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Limit {
    #[error("it is nested more than {} deep", limits::SCRIPT_NESTING)]
    Nesting,
    #[error("one expression chains more than {} operations", limits::SCRIPT_CHAIN)]
    Chain,
    #[error("it chains more than {} `else if` branches", limits::ELSE_IF_CHAIN)]
    ElseIf,
    #[error("its brackets can be read in too many ways")]
    Backtracking,
}

/// A lexer that stops at a limit. The parser may still succeed then, so always ask [`Budget::exceeded`].
#[derive(Clone)]
pub(super) struct BudgetedLexer<I> {
    inner: I,
    /// Shared, because the parser clones its lexer to look ahead.
    budget: Rc<Budget>,
    stack_start: usize,
    /// The end of the furthest token so far. A token that is read again adds no depth.
    furthest: BytePos,
    depth: DepthEstimate,
}

pub(super) struct Budget {
    tokens_left: Cell<usize>,
    exceeded: Cell<Option<(Limit, BytePos)>>,
}

impl Budget {
    /// The limit that ended the parse, and the position of the token that exceeded it.
    pub(super) fn exceeded(&self) -> Option<(Limit, BytePos)> {
        self.exceeded.get()
    }
}

impl<I: Tokens> BudgetedLexer<I> {
    pub(super) fn new(inner: I, source_bytes: usize) -> Self {
        let budget = Budget {
            tokens_left: Cell::new(SPARE_TOKENS + source_bytes * MAX_TOKENS_PER_BYTE),
            exceeded: Cell::new(None),
        };
        Self {
            inner,
            budget: Rc::new(budget),
            stack_start: stack_address(),
            furthest: BytePos(0),
            depth: DepthEstimate::new(),
        }
    }

    pub(super) fn budget(&self) -> Rc<Budget> {
        Rc::clone(&self.budget)
    }

    /// Reads one token with `scan`, and charges it to the budget.
    fn read(&mut self, scan: impl FnOnce(&mut I) -> TokenAndSpan) -> TokenAndSpan {
        if self.budget.exceeded().is_some() {
            let end = self.inner.end_pos();
            return TokenAndSpan::new(Token::Eof, Span::new(end, end), true);
        }

        let token = scan(&mut self.inner);
        if token.span.hi > self.furthest {
            self.furthest = token.span.hi;
            self.depth.advance(&token);
        }
        self.budget
            .tokens_left
            .update(|left| left.saturating_sub(1));

        if let Some(limit) = self.exceeded_limit() {
            self.budget.exceeded.set(Some((limit, token.span.lo)));
        }
        token
    }

    fn exceeded_limit(&self) -> Option<Limit> {
        // `!!!…a` makes the parser recurse without any bracket, so the stack is measured too.
        let stack_bytes = self.stack_start.abs_diff(stack_address());

        if self.depth.open_brackets() > limits::SCRIPT_NESTING || stack_bytes > MAX_STACK_BYTES {
            Some(Limit::Nesting)
        } else if self.depth.longest_chain() > limits::SCRIPT_CHAIN {
            Some(Limit::Chain)
        } else if self.depth.else_ifs() > limits::ELSE_IF_CHAIN {
            Some(Limit::ElseIf)
        } else if self.budget.tokens_left.get() == 0 {
            Some(Limit::Backtracking)
        } else {
            None
        }
    }
}

/// An address near the top of the stack.
fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Implements methods of `Tokens` by calling the inner lexer.
/// `get` takes `&self` and `set` takes `&mut self`.
/// `scan` is for the methods that return a token, which is charged to the budget.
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

impl<I: Tokens> Tokens for BudgetedLexer<I> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::script::{Grammar, parse};

    /// The message of the limit that `source` exceeds. Any other syntax error fails the test.
    fn exceeded(source: String) -> Option<String> {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let parsing = thread.spawn(move || parse(&source, 0, Grammar::PLAIN_TYPESCRIPT).errors);

        let error = parsing.unwrap().join().unwrap().pop()?;
        assert!(error.past_limit, "{}", error.message);
        Some(error.message)
    }

    #[test]
    fn brackets_are_limited() {
        let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);

        assert_eq!(exceeded(nested(50)), None);
        assert_eq!(
            exceeded(nested(limits::SCRIPT_NESTING + 1)).unwrap(),
            "it is nested more than 250 deep"
        );
    }

    #[test]
    fn recursion_without_brackets_is_limited() {
        let source = "typeof ".repeat(200_000) + "a";

        assert_eq!(exceeded(source), Some(Limit::Nesting.to_string()));
    }

    #[test]
    fn a_chain_is_limited() {
        let chain = |links: usize| format!("a{}", ".b".repeat(links));

        assert_eq!(exceeded(chain(limits::SCRIPT_CHAIN)), None);
        assert_eq!(
            exceeded(chain(limits::SCRIPT_CHAIN + 1)).unwrap(),
            "one expression chains more than 5000 operations"
        );
    }

    #[test]
    fn statements_list_items_and_union_members_are_not_one_chain() {
        let count = limits::SCRIPT_CHAIN + 1;

        assert_eq!(exceeded("a.b()\n".repeat(count)), None);
        assert_eq!(exceeded(format!("[{}]", "a.b,".repeat(count))), None);
        assert_eq!(exceeded(format!("type A = {}", "| 1".repeat(count))), None);
    }

    #[test]
    fn else_if_is_limited() {
        let source = format!(
            "if (a) {{}}{}",
            " else if (a) {}".repeat(limits::ELSE_IF_CHAIN + 1)
        );

        assert_eq!(
            exceeded(source).unwrap(),
            "it chains more than 1000 `else if` branches"
        );
    }
}
