//! Scripts that do not parse.

use super::loading::Runtime;
use crate::base::text::line_at;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::parse::SyntaxError;
use crate::parse::script::Script;
use crate::parse::script::tokens::{Token, tokens};
use crate::skill::programs::{Standing, has_template_gap};

/// The directives of Adobe's ExtendScript.
const DIRECTIVES: [&str; 3] = ["#target", "#include", "#script"];

/// How template languages open and close a placeholder.
const PLACEHOLDER_DELIMITERS: [([char; 2], [char; 2]); 3] = [
    (['{', '{'], ['}', '}']),
    (['<', '%'], ['%', '>']),
    (['{', '%'], ['%', '}']),
];

pub fn syntax_error(script: &Script, runtime: Runtime, findings: &mut Vec<Finding>) {
    if runtime != Runtime::Worker && may_run_outside_worker(script) {
        return;
    }
    findings.extend(syntax_errors(script));
}

/// A finding for each reason why `script` is no valid ES module.
pub fn syntax_errors(script: &Script) -> impl Iterator<Item = Finding> {
    script
        .errors
        .iter()
        .map(|error| syntax_error_at(&script.path, error))
}

pub fn syntax_error_at(path: &str, error: &SyntaxError) -> Finding {
    let cause = error.message.trim_end_matches('.');

    if error.past_limit {
        let message = format!("The script was not checked: {cause}.");
        Finding::new(Rule::LimitExceeded, path, error.span, message)
    } else {
        let message = format!("Syntax error: {cause}.");
        Finding::new(Rule::SyntaxError, path, error.span, message)
    }
}

/// For a Python or shell file. `None` if the error is a gap in a template.
pub fn syntax_error_in_program(
    path: &str,
    text: &str,
    error: &SyntaxError,
    standing: Standing,
) -> Option<Finding> {
    if !error.past_limit && has_template_gap(line_at(text, error.span.start)) {
        return None;
    }

    let finding = syntax_error_at(path, error);
    Some(match standing {
        Standing::Possible if !error.past_limit => finding.severity(Severity::Warning),
        _ => finding,
    })
}

/// Other runtimes accept more than ES modules, such as CommonJS, JSX and JSON with comments.
fn may_run_outside_worker(script: &Script) -> bool {
    script.is_valid_leniently || script.path.ends_with(".json") || is_preprocessed(script)
}

/// Whether the line of the first error is one that a preprocessor would replace.
fn is_preprocessed(script: &Script) -> bool {
    let Some(error) = script.errors.first() else {
        return false;
    };
    if error.past_limit {
        return false;
    }

    let line = line_at(&script.text, error.span.start).trim_start();
    DIRECTIVES
        .iter()
        .any(|directive| line.starts_with(directive))
        || has_placeholder(line)
}

/// Whether the line has something like `{{ name }}`. One in a string or a comment does not count,
/// since it causes no error.
fn has_placeholder(line: &str) -> bool {
    let tokens = tokens(line);

    for (opening, closing) in PLACEHOLDER_DELIMITERS {
        if let Some(start) = last_position(&tokens, opening)
            && let Some(end) = last_position(&tokens, closing)
            && start < end
        {
            return true;
        }
    }
    false
}

fn last_position(tokens: &[Token<'_>], signs: [char; 2]) -> Option<usize> {
    let wanted = signs.map(Token::Sign);
    tokens.windows(2).rposition(|pair| pair == wanted)
}
