//! Runs swc's parser within the limits, and converts its errors and comments to byte spans.

use serde::de::IgnoredAny;
use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, ExportDefaultExpr, Expr, Module, ModuleDecl, ModuleItem, Program};
use swc_ecma_parser::error::Error as SwcError;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::{Lexer, PResult, Parser, StringInput};

use super::budget::{BudgetedLexer, Limit};
use super::{Grammar, span_of};
use crate::base::limits;
use crate::base::text::{LineIndex, Position, Span, Unit};

pub struct Parsed {
    /// `None` if the parser could not recover from an error.
    pub module: Option<Module>,
    /// At most one error: those after the first are mostly caused by it.
    pub errors: Vec<SyntaxError>,
    /// In the order of the file.
    pub comments: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// Whether the parse stopped at a limit, so that the script may well be valid.
    pub past_limit: bool,
}

/// Parses `source`, which starts at `offset` in its file.
pub fn parse(source: &str, offset: usize, grammar: Grammar) -> Parsed {
    if source.len() > limits::SCRIPT_BYTES {
        return Parsed::failed(SyntaxError::at_limit(offset, Limit::Size));
    }
    // swc reads JSON as a JavaScript expression, and so would allow comments and single quotes.
    if grammar == Grammar::Json
        && let Some(error) = json_error(source, offset)
    {
        return Parsed::failed(error);
    }

    let comments = SingleThreadedComments::default();
    let end = offset + source.len();
    let input = StringInput::new(source, swc_position(offset), swc_position(end));
    let lexer = Lexer::new(
        grammar.swc_syntax(),
        EsVersion::latest(),
        input,
        Some(&comments),
    );
    let lexer = BudgetedLexer::new(lexer, source.len());
    let budget = lexer.budget();
    let (module, swc_errors) = run_parser(lexer, grammar);

    if let Some((limit, position)) = budget.exceeded() {
        let at = clamp_to_source(position.0 as usize - 1, source, offset);
        return Parsed::failed(SyntaxError::at_limit(at, limit));
    }

    let mut errors: Vec<SyntaxError> = swc_errors
        .iter()
        .map(|error| convert_error(error, source, offset))
        .collect();
    errors.sort_by_key(|error| error.span.start);
    errors.truncate(1);

    Parsed {
        module,
        errors,
        comments: comment_spans(&comments),
    }
}

impl Parsed {
    fn failed(error: SyntaxError) -> Self {
        Self {
            module: None,
            errors: vec![error],
            comments: Vec::new(),
        }
    }
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: String) -> Self {
        Self {
            span,
            message,
            past_limit: false,
        }
    }

    fn at_limit(offset: usize, limit: Limit) -> Self {
        Self {
            span: Span::at(offset, 0),
            message: limit.to_string(),
            past_limit: true,
        }
    }
}

fn json_error(source: &str, offset: usize) -> Option<SyntaxError> {
    let error = serde_json::from_slice::<IgnoredAny>(source.as_bytes()).err()?;
    let position = Position {
        line: error.line(),
        column: error.column(),
    };
    let at = offset + LineIndex::new(source, Unit::Bytes).offset(position);
    Some(SyntaxError::new(
        Span::at(at, 0),
        format!("invalid JSON: {error}"),
    ))
}

fn convert_error(error: &SwcError, source: &str, offset: usize) -> SyntaxError {
    let span = span_of(error);
    let start = clamp_to_source(span.start, source, offset);
    let end = clamp_to_source(span.end.max(span.start), source, offset);
    SyntaxError::new(Span::new(start, end), error.kind().msg().into_owned())
}

/// swc's positions can lie past the end of `source`, or inside a character.
fn clamp_to_source(position: usize, source: &str, offset: usize) -> usize {
    offset + source.floor_char_boundary(position.saturating_sub(offset))
}

/// swc counts positions from 1.
fn swc_position(offset: usize) -> BytePos {
    BytePos(offset as u32 + 1)
}

fn run_parser(tokens: impl Tokens, grammar: Grammar) -> (Option<Module>, Vec<SwcError>) {
    let mut parser = Parser::new_from(tokens);
    let result: PResult<Module> = match grammar {
        Grammar::Json => parser.parse_expr().map(module_with_default_export),
        Grammar::Lenient => parser.parse_program().map(program_as_module),
        Grammar::TypeScript { .. } | Grammar::Module { .. } => parser.parse_module(),
    };

    let mut errors = parser.take_errors();
    match result {
        Ok(module) => (Some(module), errors),
        Err(fatal) => {
            errors.push(fatal);
            (None, errors)
        }
    }
}

fn module_with_default_export(expr: Box<Expr>) -> Module {
    let export = ModuleDecl::from(ExportDefaultExpr {
        span: expr.span(),
        expr,
    });
    Module {
        body: vec![export.into()],
        ..Module::default()
    }
}

fn program_as_module(program: Program) -> Module {
    match program {
        Program::Module(module) => module,
        Program::Script(script) => Module {
            body: script.body.into_iter().map(ModuleItem::from).collect(),
            shebang: script.shebang,
            ..Module::default()
        },
    }
}

fn comment_spans(comments: &SingleThreadedComments) -> Vec<Span> {
    let (leading, trailing) = comments.borrow_all();
    let all = leading.values().chain(trailing.values()).flatten();

    let mut spans: Vec<Span> = all.map(span_of).collect();
    spans.sort_unstable();
    spans.dedup();
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    const JAVASCRIPT: Grammar = Grammar::Module { jsx: false };

    #[test]
    fn spans_are_shifted_by_the_offset() {
        let parsed = parse("a; /* one */ b; // two", 100, JAVASCRIPT);

        assert_eq!(
            span_of(&parsed.module.unwrap().body[1]),
            Span::new(113, 115)
        );
        assert_eq!(parsed.comments, [Span::new(103, 112), Span::new(116, 122)]);
    }

    #[test]
    fn only_the_first_error_is_kept() {
        let parsed = parse("const a; const b; const c = ;", 0, JAVASCRIPT);

        assert_eq!(parsed.errors.len(), 1);
        assert_eq!(parsed.errors[0].span.start, "const ".len());
        assert!(!parsed.errors[0].past_limit);
    }

    #[test]
    fn json_is_stricter_than_javascript() {
        let parsed = parse("{ 'a': 1 }", 0, Grammar::Json);

        assert!(parsed.module.is_none());
        assert_eq!(
            parsed.errors[0].message,
            "invalid JSON: key must be a string at line 1 column 3"
        );
    }

    #[test]
    fn a_huge_script_is_not_parsed() {
        let parsed = parse(&" ".repeat(limits::SCRIPT_BYTES + 1), 0, JAVASCRIPT);

        assert!(parsed.errors[0].past_limit);
        assert_eq!(parsed.errors[0].message, "it is larger than 8 MiB");
    }
}
