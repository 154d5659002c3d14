//! Collects what rules need from the syntax tree of a shell script.

use std::mem;

use brush_parser::ast::{
    self, AndOr, AndOrList, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand,
    CompoundList, ExtendedTestExpr, Pipeline, UnaryPredicate,
};
use brush_parser::word::{self, ParameterExpr, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

use super::script::{Offsets, ShellScript};
use crate::base::text::Span;

pub struct SimpleCommand {
    /// As they are written, with their quotes. The first names the program.
    pub words: Vec<String>,
    pub span: Span,
    /// Whether every run reaches it, and cannot go on if it fails.
    pub must_succeed: bool,
}

/// Something that Bash 3.2 does not have.
pub struct Bash4Feature {
    pub span: Span,
    pub name: &'static str,
}

pub(super) fn summarize(
    program: &ast::Program,
    tokens: &[Token],
    offsets: &Offsets<'_>,
) -> ShellScript {
    let mut walker = Walker {
        offsets,
        script: ShellScript::default(),
        is_optional: false,
    };

    for list in &program.complete_commands {
        walker.list(list);
    }
    for token in tokens {
        if let Some(name) = feature_of_token(token) {
            walker.feature(offsets.span(token.location()), name);
        }
    }

    let mut script = walker.script;
    script.tests_version = tokens
        .iter()
        .any(|token| token.to_str().contains("BASH_VERS"));
    script.bash_4_features.sort_by_key(|feature| feature.span);
    script
}

struct Walker<'w> {
    offsets: &'w Offsets<'w>,
    script: ShellScript,
    /// Whether the script may skip the current command, or go on when it fails.
    is_optional: bool,
}

impl Walker<'_> {
    fn optional(&mut self, walk: impl FnOnce(&mut Self)) {
        let was_optional = mem::replace(&mut self.is_optional, true);
        walk(self);
        self.is_optional = was_optional;
    }

    fn list(&mut self, list: &CompoundList) {
        for item in &list.0 {
            self.and_or_list(&item.0);
        }
    }

    fn and_or_list(&mut self, list: &AndOrList) {
        // `a || true` may fail, and `a || exit 1` may not.
        let has_fallback = list.additional.iter().any(|next| match next {
            AndOr::Or(fallback) => !exits(fallback),
            AndOr::And(_) => false,
        });
        if has_fallback {
            self.optional(|walker| walker.pipeline(&list.first));
        } else {
            self.pipeline(&list.first);
        }

        for AndOr::And(next) | AndOr::Or(next) in &list.additional {
            self.optional(|walker| walker.pipeline(next));
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline) {
        for command in &pipeline.seq {
            self.command(command);
        }
    }

    fn command(&mut self, command: &Command) {
        match command {
            Command::Simple(simple) => self.simple_command(simple),
            Command::Compound(compound, _) => self.optional(|walker| walker.compound(compound)),
            Command::Function(function) => {
                self.optional(|walker| walker.compound(&function.body.0))
            }
            Command::ExtendedTest(test, _) => {
                if tests_variable(&test.expr) {
                    self.feature(self.offsets.span(&test.loc), "`[[ -v ]]`");
                }
            }
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::Arithmetic(_) => {}
            CompoundCommand::ArithmeticForClause(clause) => self.list(&clause.body.list),
            CompoundCommand::ForClause(clause) => self.list(&clause.body.list),
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.list(&clause.0);
                self.list(&clause.1.list);
            }
            CompoundCommand::CaseClause(clause) => {
                for list in clause.cases.iter().filter_map(|case| case.cmd.as_ref()) {
                    self.list(list);
                }
            }
            CompoundCommand::IfClause(clause) => {
                self.list(&clause.condition);
                self.list(&clause.then);
                for other in clause.elses.iter().flatten() {
                    if let Some(condition) = &other.condition {
                        self.list(condition);
                    }
                    self.list(&other.body);
                }
            }
            CompoundCommand::Coprocess(coprocess) => {
                self.feature(self.offsets.span(&coprocess.loc), "`coproc`");
                self.command(&coprocess.body);
            }
        }
    }

    fn simple_command(&mut self, command: &ast::SimpleCommand) {
        let Some(program) = &command.word_or_name else {
            return;
        };
        let Some(location) = &program.loc else {
            return;
        };

        let mut words = vec![program.value.clone()];
        let mut span = self.offsets.span(location);
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            if let Item::Word(word) | Item::AssignmentWord(_, word) = item {
                words.push(word.value.clone());
                if let Some(location) = &word.loc {
                    span.end = self.offsets.span(location).end;
                }
            }
        }

        if let Some(name) = feature_of_command(&words) {
            self.feature(self.offsets.span(location), name);
        }
        self.script.commands.push(SimpleCommand {
            words,
            span,
            must_succeed: !self.is_optional,
        });
    }

    fn feature(&mut self, span: Span, name: &'static str) {
        self.script
            .bash_4_features
            .push(Bash4Feature { span, name });
    }
}

/// `exit 1`, or a group such as `{ echo failed; exit 1; }`.
fn exits(pipeline: &Pipeline) -> bool {
    match pipeline.seq.last() {
        Some(Command::Simple(simple)) => {
            let program = simple.word_or_name.as_ref();
            program.is_some_and(|word| word.value == "exit")
        }
        Some(Command::Compound(CompoundCommand::BraceGroup(group), _)) => {
            group.list.0.last().is_some_and(|item| exits(&item.0.first))
        }
        _ => false,
    }
}

fn tests_variable(test: &ExtendedTestExpr) -> bool {
    match test {
        ExtendedTestExpr::UnaryTest(predicate, _) => {
            matches!(predicate, UnaryPredicate::ShellVariableIsSetAndAssigned)
        }
        ExtendedTestExpr::And(left, right) | ExtendedTestExpr::Or(left, right) => {
            tests_variable(left) || tests_variable(right)
        }
        ExtendedTestExpr::Not(inner) | ExtendedTestExpr::Parenthesized(inner) => {
            tests_variable(inner)
        }
        ExtendedTestExpr::BinaryTest(..) => false,
    }
}

fn feature_of_command(words: &[String]) -> Option<&'static str> {
    let (program, arguments) = words.split_first()?;
    let has_option = |letter: char| {
        let mut options = arguments.iter().take_while(|word| word.starts_with('-'));
        options.any(|option| option.contains(letter))
    };

    match program.as_str() {
        "mapfile" => Some("`mapfile`"),
        "readarray" => Some("`readarray`"),
        "declare" | "local" | "typeset" | "readonly" if has_option('A') => {
            Some("An associative array")
        }
        "declare" | "local" | "typeset" if has_option('n') => Some("A name reference"),
        "declare" | "typeset" if has_option('g') => Some("`declare -g`"),
        "wait" if has_option('n') => Some("`wait -n`"),
        "shopt" if arguments.iter().any(|word| word == "globstar") => Some("`globstar`"),
        _ => None,
    }
}

fn feature_of_token(token: &Token) -> Option<&'static str> {
    match token {
        Token::Operator(operator, _) => match operator.as_str() {
            "|&" => Some("`|&`"),
            "&>>" => Some("`&>>`"),
            ";&" | ";;&" => Some("Falling through in `case`"),
            _ => None,
        },
        Token::Word(text, _) => feature_of_word(text),
    }
}

fn feature_of_word(text: &str) -> Option<&'static str> {
    // This spares nearly all words a parse.
    let may_have_one = text.contains("${") && [",}", "^}"].iter().any(|end| text.contains(end));
    if !may_have_one {
        return None;
    }

    let pieces = word::parse(text, &ParserOptions::default()).ok()?;
    changes_case(&pieces).then_some("Changing the case with `,,` or `^^`")
}

fn changes_case(pieces: &[WordPieceWithSource]) -> bool {
    pieces.iter().any(|piece| match &piece.piece {
        WordPiece::DoubleQuotedSequence(inner) => changes_case(inner),
        WordPiece::ParameterExpansion(expansion) => matches!(
            expansion,
            ParameterExpr::UppercaseFirstChar { .. }
                | ParameterExpr::UppercasePattern { .. }
                | ParameterExpr::LowercaseFirstChar { .. }
                | ParameterExpr::LowercasePattern { .. }
        ),
        _ => false,
    })
}
