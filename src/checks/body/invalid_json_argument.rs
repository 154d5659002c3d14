//! JSON passed as an argument in shell examples, which a model copies as it stands.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::is_word_character;
use crate::base::text::{LineIndex, Position, Span, Unit};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::parse::jsdoc::doc::outside_strings;
use crate::parse::markdown::Markdown;
use crate::parse::shell;
use crate::parse::shell::Word;
use crate::skill::Skill;
use crate::skill::counterexamples;
use crate::skill::pages::Page;

/// Programs whose arguments only look like JSON.
const OTHER_LANGUAGES: &[&str] = &[
    "jq", "yq", "gojq", "awk", "gawk", "sed", "grep", "rg", "echo", "printf", "mongosh", "mongo",
    "ast-grep", "sg", "hidutil",
];
/// Options that take a query or code.
const CODE_OPTIONS: &[&str] = &[
    "--jq",
    "-q",
    "--query",
    "--format",
    "--template",
    "-w",
    "--eval",
    "-e",
    "-c",
    "--filter",
    "--pattern",
    "--command",
];
/// Options after which even `{key: 1}` is meant as JSON.
const DATA_OPTIONS: &[&str] = &[
    "-d",
    "--data",
    "--data-raw",
    "--json",
    "--body",
    "--params",
    "--args",
    "--input",
];
/// Outside strings, these show that the reader or the shell is to fill something in.
const PLACEHOLDER_MARKS: &[&str] = &["<", "...", "…", "$", "{{", "%", "|", "│", "\\"];

const HELP: &str = "A model copies examples as they are. Put the argument in single quotes and \
                    every key and string in double quotes, and drop comments and trailing commas.";

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("the shell removes its inner quotes")]
    InnerQuotesRemoved,
    #[error("{}", without_position(.0))]
    Syntax(serde_json::Error),
}

/// What a command is known to take at the place of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Data,
    Anything,
}

pub fn invalid_json_argument(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in &skill.pages {
        for code in shell_code(&page.markdown) {
            if !may_hold_json(page.text, code) {
                continue;
            }
            for command in shell::commands(page.text, code) {
                if !is_counterexample(page.text, code, &command) {
                    check_command(page, &command, findings);
                }
            }
        }
    }
}

/// The code blocks and code spans that may hold commands.
fn shell_code(markdown: &Markdown) -> impl Iterator<Item = Span> {
    let blocks = markdown
        .blocks
        .iter()
        .filter(|block| block.language.is_empty() || shell::is_shell(&block.language))
        .map(|block| block.content);
    blocks.chain(markdown.code_spans.iter().copied())
}

/// A quick search for a quote before `{` or `[{`, which saves splitting most code into words.
fn may_hold_json(text: &str, code: Span) -> bool {
    memchr::memchr_iter(b'{', text[code.range()].as_bytes()).any(|offset| {
        let before = text[..code.start + offset].trim_end_matches('[');
        before.ends_with(['\'', '"'])
    })
}

fn is_counterexample(text: &str, code: Span, words: &[Word<'_>]) -> bool {
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return false;
    };
    counterexamples::in_code(text, code, Span::new(first.span.start, last.span.end))
}

fn check_command(page: &Page<'_>, words: &[Word<'_>], findings: &mut Vec<Finding>) {
    if words.iter().any(|word| is_one_of(word, OTHER_LANGUAGES)) {
        return;
    }
    // As in `webmcp-cli run search '{…}'`, which takes a tool's input without an option.
    let is_run_command = words.iter().take(2).any(|word| word.text == "run");
    let is_known_program = is_run_command || words.iter().any(takes_only_json);

    for [previous, word] in words.array_windows() {
        if is_one_of(previous, CODE_OPTIONS) {
            continue;
        }
        let is_tool_input = is_run_command && !previous.text.starts_with('-');
        let expected = if is_tool_input || is_one_of(previous, DATA_OPTIONS) {
            Expected::Data
        } else {
            Expected::Anything
        };

        let argument = Argument::new(page.text, word);
        if let Some((span, problem)) = argument.problem(expected) {
            let message = format!("This argument is not valid JSON: {problem}.");
            let mut finding = Finding::new(Rule::InvalidJsonArgument, page.path, span, message);

            // Some programs take JSON5, whose keys need no quotes.
            if !is_known_program && argument.meant_json(Expected::Anything).is_none() {
                finding = finding.severity(Severity::Info);
            }
            findings.push(finding.help(HELP));
        }
    }
}

/// A client of web services, or a skill's script.
fn takes_only_json(word: &Word<'_>) -> bool {
    is_one_of(word, &["curl", "gh", "aws"]) || word.text.contains("scripts/")
}

fn is_one_of(word: &Word<'_>, list: &[&str]) -> bool {
    list.contains(&word.text.as_ref())
}

/// A word of a command. Of `--data='{…}'` it is the part after the `=`.
struct Argument<'a> {
    page_text: &'a str,
    /// As it stands in the page, with its quotes.
    source: &'a str,
    /// As the program receives it.
    value: &'a str,
}

impl<'a> Argument<'a> {
    fn new(page_text: &'a str, word: &'a Word<'_>) -> Self {
        let mut source = &page_text[word.span.range()];
        let mut value = word.text.as_ref();

        if source.starts_with("--")
            && let Some((_, source_after_option)) = source.split_once('=')
            && let Some((_, value_after_option)) = value.split_once('=')
        {
            source = source_after_option;
            value = value_after_option;
        }
        Self {
            page_text,
            source,
            value,
        }
    }

    /// Where and why the argument is not valid JSON, if it is meant to be.
    fn problem(&self, expected: Expected) -> Option<(Span, Problem)> {
        let start = Span::of_slice(self.page_text, self.source).start;

        // In `"{"key": 1}"`, the second quote ends the shell's string.
        if let Some(key) = self.source.strip_prefix("\"{\"")
            && key.starts_with(char::is_alphabetic)
        {
            return Some((Span::at(start + 2, 1), Problem::InnerQuotesRemoved));
        }

        let inside_quotes = self.inside_quotes()?;
        let json = self.meant_json(expected)?;
        let error = first_syntax_error(&json)?;
        if has_placeholder(&json) {
            return None;
        }

        // Once escapes are removed, offsets in the JSON no longer match those in the page.
        let offset = if json == inside_quotes {
            start + 1 + error_offset(&json, &error)
        } else {
            start
        };
        let character = Span::new(offset, self.page_text.ceil_char_boundary(offset + 1));
        Some((character, Problem::Syntax(error)))
    }

    /// The source without its quotes, if it is one quoted string.
    fn inside_quotes(&self) -> Option<&'a str> {
        if let Some(rest) = self.source.strip_prefix('"') {
            return rest.strip_suffix('"');
        }

        // Quotes that close and open again splice in a variable: `'{"id": '$ID'}'`.
        let inside = self.source.strip_prefix('\'')?.strip_suffix('\'')?;
        if inside.contains('\'') {
            return None;
        }
        Some(inside)
    }

    /// The text that a JSON parser would get, if the argument is meant for one.
    fn meant_json(&self, expected: Expected) -> Option<Cow<'a, str>> {
        let first_object = self.value.trim_start().trim_start_matches('[').trim_start();
        let first_key = first_object.strip_prefix('{')?.trim_start();

        // PowerShell escapes the inner quotes even inside single quotes.
        if first_key.starts_with('\\') {
            return Some(Cow::Owned(shell::unescaped(self.value)));
        }

        // `{""key"": 1}` is how cmd escapes quotes.
        let is_json_key = first_key.starts_with('"') && !first_key.starts_with("\"\"");
        let is_bare_key = first_key
            .trim_start_matches(is_word_character)
            .starts_with(':');
        let is_javascript_key = is_bare_key || first_key.starts_with('\'');

        let is_meant_as_json = is_json_key || (is_javascript_key && expected == Expected::Data);
        is_meant_as_json.then_some(Cow::Borrowed(self.value))
    }
}

/// Several values in a row are valid, as in JSON Lines.
fn first_syntax_error(json: &str) -> Option<serde_json::Error> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<IgnoredAny>();
    values.find_map(Result::err)
}

fn error_offset(json: &str, error: &serde_json::Error) -> usize {
    LineIndex::new(json, Unit::Bytes).offset(Position {
        line: error.line(),
        column: error.column(),
    })
}

/// The error's message without its line and column, which are those of the argument, not the page.
fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&position, "")
}

/// Whether a part is still to be filled in, as in `{"id": <id>}` or `{"count": N}`.
fn has_placeholder(json: &str) -> bool {
    let structure: String = outside_strings(json)
        .map(|(_, character)| character)
        .collect();
    let mut values = structure.split([':', '[']).skip(1);

    PLACEHOLDER_MARKS
        .iter()
        .any(|mark| structure.contains(mark))
        || json.contains("\"...\"")
        || values.any(starts_with_placeholder_word)
        || structure.split('{').skip(1).any(is_name_in_braces)
}

/// Whether the text after a `{` is that of `{USER_ID}`.
fn is_name_in_braces(after_brace: &str) -> bool {
    let rest = after_brace.trim_start_matches(|next| is_word_character(next) || next == '-');
    rest.len() < after_brace.len() && rest.starts_with('}')
}

fn starts_with_placeholder_word(value: &str) -> bool {
    let ends_word = |character: char| !character.is_alphanumeric() && character != '.';
    let word = value
        .trim_start()
        .split(ends_word)
        .next()
        .unwrap_or_default();

    // Python's `True`, `False` and `None` are mistakes, not placeholders.
    let is_literal = matches!(word, "true" | "false" | "null" | "True" | "False" | "None");
    !is_literal && word.starts_with(|first: char| first.is_alphabetic() || first == '.')
}
