//! Runs swc's parser within the limits, and converts its errors and comments to byte spans.

use swc_common::comments::SingleThreadedComments;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::{EsVersion, ExportDefaultExpr, Expr, Module, ModuleDecl, ModuleItem, Program};
use swc_ecma_parser::error::Error as SwcError;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::{Lexer, PResult, Parser, StringInput};

use super::budget::BudgetedLexer;
use super::{Grammar, span_of};
use crate::base::text::Span;
use crate::parse::{SyntaxError, data};

pub struct Parsed {
    /// `None` if the parser could not recover from an error.
    pub module: Option<Module>,
    /// At most one error: those after the first are mostly caused by it.
    pub errors: Vec<SyntaxError>,
    /// In the order of the file.
    pub comments: Vec<Span>,
}

/// Parses `source`, which starts at `offset` in its file.
pub fn parse(source: &str, offset: usize, grammar: Grammar) -> Parsed {
    if let Err(error) = SyntaxError::check_size(source) {
        return Parsed::failed(error.shifted(offset));
    }
    // swc reads JSON as a JavaScript expression, and so would allow comments and single quotes.
    if grammar == Grammar::Json
        && let Some(error) = data::json_error(source)
    {
        return Parsed::failed(error.shifted(offset));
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
        return Parsed::failed(SyntaxError::at_limit(at, limit.to_string()));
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
    use crate::base::limits;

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
