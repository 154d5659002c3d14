//! A short command that a host hands to a shell, such as that of a hook.

use brush_parser::word::{self, Parameter, ParameterExpr, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

use super::gaps;
use super::nesting::with_command_starts;
use super::script::{ShellFailure, ShellScript};
use super::walk::SimpleCommand;

#[derive(Default)]
pub struct Snippet {
    pub commands: Vec<SimpleCommand>,
    /// The variables that it reads without a fallback.
    pub variables: Vec<String>,
    /// The first form that Bash has and the POSIX shell lacks.
    pub bash_syntax: Option<&'static str>,
    /// The first form whose words are known only when it runs.
    pub dynamic_syntax: Option<&'static str>,
}

impl Snippet {
    pub fn parse(text: &str) -> Result<Self, ShellFailure> {
        // This also refuses text that is past a limit.
        let script = ShellScript::parse(text)?;
        let mut snippet = Self {
            commands: script.commands,
            ..Self::default()
        };

        let options = ParserOptions::default();
        let tokens = gaps::tokenize(text).map_err(|_| ShellFailure::Undecided)?;
        let mut assigned = Vec::new();
        for (token, starts_command) in with_command_starts(&tokens) {
            snippet.bash_syntax = snippet.bash_syntax.or(bash_syntax(token, starts_command));

            if let Token::Word(text, _) = token {
                // `read` and `for` take the bare name.
                assigned.extend(text.split('=').next());
                snippet.read_pieces(&word::parse(text, &options).unwrap_or_default());
            }
        }

        snippet
            .variables
            .retain(|name| !assigned.contains(&name.as_str()));
        Ok(snippet)
    }

    fn read_pieces(&mut self, pieces: &[WordPieceWithSource]) {
        for piece in pieces {
            match &piece.piece {
                WordPiece::DoubleQuotedSequence(inner) => self.read_pieces(inner),
                WordPiece::CommandSubstitution(_) | WordPiece::BackquotedCommandSubstitution(_) => {
                    self.dynamic_syntax.get_or_insert("`$(…)`");
                }
                WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                    parameter: Parameter::Named(name),
                    ..
                }) => self.variables.push(name.clone()),
                WordPiece::ParameterExpansion(ParameterExpr::UseDefaultValues { .. }) => {
                    self.dynamic_syntax.get_or_insert("`${…:-…}`");
                }
                _ => {}
            }
        }
    }
}

fn bash_syntax(token: &Token, starts_command: bool) -> Option<&'static str> {
    match (token, token.to_str()) {
        (Token::Operator(..), "<<<") => Some("`<<<`"),
        (Token::Operator(..), "|&") => Some("`|&`"),
        (Token::Operator(..), "&>") => Some("`&>`"),
        (Token::Word(..), "[[") if starts_command => Some("`[[`"),
        (Token::Word(..), "source") if starts_command => Some("`source`"),
        (Token::Word(..), "function") if starts_command => Some("`function`"),
        _ => None,
    }
}
