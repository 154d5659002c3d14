//! Python files, parsed by Ruff's parser.

mod compile_errors;
mod nesting;
pub mod syntax;
mod versions;

use ruff_python_ast::Suite;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, ParseOptions};
use ruff_text_size::Ranged;

pub use self::versions::{NewerFeature, Version};
use super::SyntaxError;
use crate::base::text::Span;

pub struct PythonFile<'t> {
    pub path: &'t str,
    pub text: &'t str,
    /// Empty if the file has an error.
    pub body: Suite,
    /// The first reason why no Python 3 compiles it.
    pub error: Option<SyntaxError>,
    /// The syntax in it that Python 3.7 lacks.
    pub newer_syntax: Vec<NewerFeature>,
    pub comments: Vec<Span>,
}

impl<'t> PythonFile<'t> {
    pub fn parse(path: &'t str, text: &'t str) -> Self {
        let mut file = Self {
            path,
            text,
            body: Suite::new(),
            error: None,
            newer_syntax: Vec::new(),
            comments: Vec::new(),
        };
        file.error = file.fill().err();
        file
    }

    fn fill(&mut self) -> Result<(), SyntaxError> {
        SyntaxError::check_size(self.text)?;
        nesting::check(self.text)?;

        let options = ParseOptions::from(Mode::Module).with_target_version(versions::OLDEST);
        let parsed = ruff_python_parser::parse_unchecked(self.text, options);
        if let Some(error) = parsed.errors().first() {
            let span = span_of(&error.location);
            return Err(SyntaxError::new(span, error.error.to_string()));
        }

        let newer_syntax = parsed.unsupported_syntax_errors().iter();
        self.newer_syntax = newer_syntax.filter_map(NewerFeature::of_syntax).collect();

        for token in parsed.tokens().iter() {
            if token.kind() == TokenKind::Comment {
                self.comments.push(span_of(token));
            }
        }

        let body = parsed
            .into_syntax()
            .module()
            .map(|module| module.body)
            .unwrap_or_default();
        compile_errors::check(&body, self.text)?;
        self.body = body;
        Ok(())
    }

    pub fn source(&self, node: &impl Ranged) -> &'t str {
        &self.text[span_of(node).range()]
    }

    /// The comment at the end of the line that holds `offset`.
    pub fn comment_after(&self, offset: usize) -> Option<&'t str> {
        let next = self.comments.partition_point(|span| span.start < offset);
        let comment = self.comments.get(next)?;

        let is_on_same_line = !self.text[offset..comment.start].contains('\n');
        is_on_same_line.then(|| &self.text[comment.range()])
    }
}

pub fn span_of(node: &impl Ranged) -> Span {
    Span::new(node.start().to_usize(), node.end().to_usize())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> Option<SyntaxError> {
        PythonFile::parse("a.py", text).error
    }

    #[test]
    fn files_as_editors_save_them_parse() {
        for text in ["\u{feff}x = 1\r\n", "x = 1\ry = 2", "\x0cif x:\n\ty = '岩'"] {
            assert!(error(text).is_none(), "{text:?}");
        }
    }

    #[test]
    fn what_only_the_compiler_refuses_is_an_error() {
        for text in [
            "return 1",
            "def f():\n    await g()",
            "import os\nfrom __future__ import annotations",
            "def f(a, a): pass",
            "f(a=1, a=2)",
            "for x in y:\n    def f():\n        break",
            "def f():\n    print(n)\n    global n",
        ] {
            assert!(error(text).is_some(), "{text}");
        }
    }

    #[test]
    fn what_the_compiler_takes_is_none() {
        for text in [
            "async def f():\n    return [await g() for _ in await h()]",
            "def f():\n    return (x async for x in g())",
            "def f():\n    return (await x for x in y)",
            "def f():\n    return [x for x in (yield)]",
            "while x:\n    try:\n        break\n    finally:\n        continue",
            "def f(n=n):\n    g = lambda: m\n    global m",
            "def f():\n    x = 1\n    def g():\n        nonlocal x",
        ] {
            assert!(error(text).is_none(), "{text}");
        }
    }

    #[test]
    fn newer_syntax_names_its_version() {
        let file = PythonFile::parse("a.py", "match x:\n    case 1: print(f\"{y[\"a\"]}\")");
        let mut versions: Vec<u8> = file
            .newer_syntax
            .iter()
            .map(|new| new.needs.minor)
            .collect();
        versions.sort_unstable();

        assert_eq!(versions, [10, 12]);
    }
}
