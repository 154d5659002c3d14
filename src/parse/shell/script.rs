//! Shell scripts, parsed by `brush-parser`.

use brush_parser::{ParseError, ParserOptions, SourceSpan, Token, TokenizerError};

use super::walk::{self, Bash4Feature, SimpleCommand};
use super::{gaps, nesting};
use crate::base::paths;
use crate::base::text::{self, Span};
use crate::parse::SyntaxError;

#[derive(Default)]
pub struct ShellScript {
    /// At any depth, apart from those inside `$(…)`.
    pub commands: Vec<SimpleCommand>,
    pub bash_4_features: Vec<Bash4Feature>,
    /// Whether it reads `BASH_VERSION` or `BASH_VERSINFO`.
    pub tests_version: bool,
}

/// The shell that a script is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Bash, or the POSIX shell, which it includes.
    Bash,
    /// Such as zsh, whose syntax the parser does not know.
    Other,
}

impl Dialect {
    /// `None` if the file is no shell script.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        match (text::interpreter(text), paths::extension(path)) {
            (Some("bash" | "sh" | "dash"), _) | (None, "sh" | "bash") => Some(Self::Bash),
            (Some("zsh" | "ksh"), _) | (None, "zsh") => Some(Self::Other),
            _ => None,
        }
    }
}

/// Why a script gave no syntax tree.
pub enum ShellFailure {
    Refused(SyntaxError),
    /// Bash only warns of this, and takes the rest of the script for the document.
    UnendedHereDocument(Span),
    /// The script may use one of the rare forms that Bash has and the parser lacks.
    Undecided,
}

impl ShellScript {
    pub fn parse(text: &str) -> Result<Self, ShellFailure> {
        let result = Self::parse_known_forms(text);
        if result.is_err()
            && let Some(Ok(script)) = gaps::before_exit(text).map(Self::parse_known_forms)
        {
            return Ok(script);
        }

        match result {
            Err(ShellFailure::Refused(error)) if gaps::may_explain(&error, text) => {
                Err(ShellFailure::Undecided)
            }
            Err(ShellFailure::UnendedHereDocument(_)) if gaps::has_misread_substitution(text) => {
                Err(ShellFailure::Undecided)
            }
            result => result,
        }
    }

    fn parse_known_forms(text: &str) -> Result<Self, ShellFailure> {
        SyntaxError::check_size(text)?;
        nesting::check_expansions(text)?;

        let offsets = Offsets::new(text);
        let mut tokens =
            gaps::tokenize(text).map_err(|error| tokenizer_failure(&error, &offsets))?;
        gaps::read_select_as_for(&mut tokens);
        gaps::shorten_numbers(&mut tokens);
        nesting::check_blocks(&tokens, &offsets)?;

        let program = brush_parser::parse_tokens(&tokens, &ParserOptions::default())
            .map_err(|error| parser_error(&error, &tokens, &offsets))?;
        Ok(walk::summarize(&program, &tokens, &offsets))
    }
}

impl From<SyntaxError> for ShellFailure {
    fn from(error: SyntaxError) -> Self {
        Self::Refused(error)
    }
}

fn tokenizer_failure(error: &TokenizerError, offsets: &Offsets<'_>) -> ShellFailure {
    let (opener, position) = match error {
        TokenizerError::UnterminatedSingleQuote(at)
        | TokenizerError::UnterminatedAnsiCQuote(at) => ("single quote", at),
        TokenizerError::UnterminatedDoubleQuote(at) => ("double quote", at),
        TokenizerError::UnterminatedBackquote(at) => ("backquote", at),
        TokenizerError::UnterminatedExtendedGlob(at) => ("bracket", at),
        TokenizerError::UnterminatedHereDocuments(..) => {
            return ShellFailure::UnendedHereDocument(offsets.end());
        }
        _ => return SyntaxError::new(offsets.end(), error.to_string()).into(),
    };

    let span = Span::at(offsets.byte(position.index), 0);
    SyntaxError::new(span, format!("this {opener} is never closed")).into()
}

fn parser_error(error: &ParseError, tokens: &[Token], offsets: &Offsets<'_>) -> SyntaxError {
    let ParseError::ParsingNear(position) = error else {
        return SyntaxError::new(offsets.end(), "the script ends before a block is closed");
    };

    let token = tokens
        .iter()
        .find(|token| token.location().start.index == position.index);
    let span = token.map_or(offsets.end(), |token| offsets.span(token.location()));
    SyntaxError::new(span, "the shell does not expect this here")
}

/// Turns the parser's positions, which count characters, into byte offsets.
pub(super) struct Offsets<'t> {
    text: &'t str,
    /// Empty for ASCII, where both are the same.
    bytes: Vec<usize>,
}

impl<'t> Offsets<'t> {
    fn new(text: &'t str) -> Self {
        let mut bytes = Vec::new();
        if !text.is_ascii() {
            bytes.extend(text.char_indices().map(|(offset, _)| offset));
        }
        Self { text, bytes }
    }

    fn byte(&self, index: usize) -> usize {
        if self.bytes.is_empty() {
            return index.min(self.text.len());
        }
        self.bytes.get(index).copied().unwrap_or(self.text.len())
    }

    pub fn span(&self, span: &SourceSpan) -> Span {
        let start = self.byte(span.start.index);
        Span::new(start, self.byte(span.end.index).max(start))
    }

    fn end(&self) -> Span {
        Span::at(self.text.trim_end().len(), 0)
    }
}
