//! JSON passed as an argument in shell examples, which a model copies as it stands.

use serde::de::IgnoredAny;

use crate::base::text::{LineIndex, Position, Span, Unit};
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::parse::jsdoc::doc::outside_strings;
use crate::parse::shell;
use crate::parse::shell::Word;
use crate::skill::Skill;

/// Programs whose arguments only look like JSON.
const OTHER_LANGUAGES: &str =
    "jq yq gojq awk gawk sed grep rg echo printf mongosh mongo ast-grep sg";
/// Options that take a query or code.
const CODE_OPTIONS: &str =
    "--jq -q --query --format --template -w --eval -e -c --filter --pattern --command";
/// Options after which even `{key: 1}` is meant as JSON.
const DATA_OPTIONS: &str = "-d --data --data-raw --json --body --params --args --input";

pub fn json_arguments(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    for page in &skill.pages {
        let blocks = page
            .markdown
            .blocks
            .iter()
            .filter(|block| shell::is_shell(&block.language) || block.language.is_empty());
        let may_hold_json = |span: &Span| {
            memchr::memchr_iter(b'{', page.text[span.range()].as_bytes()).any(|at| {
                page.text[..span.start + at]
                    .trim_end_matches('[')
                    .ends_with(['\'', '"'])
            })
        };
        let code = blocks
            .map(|block| block.content)
            .chain(page.markdown.code_spans.iter().copied())
            .filter(may_hold_json);
        for words in code
            .flat_map(|span| shell::commands(page.text, span))
            .filter(|words| !words.iter().any(|word| lists(OTHER_LANGUAGES, &word.text)))
        {
            for pair in words
                .windows(2)
                .filter(|pair| !lists(CODE_OPTIONS, &pair[0].text))
            {
                let is_data = lists(DATA_OPTIONS, &pair[0].text)
                    || words.iter().take(2).any(|word| word.text == "run")
                        && !pair[0].text.starts_with('-');
                let Some((span, problem)) = json_fault(page.text, &pair[1], is_data) else {
                    continue;
                };
                let help = "A model copies examples as they are. Put the argument in single quotes and every key and string in double quotes, and drop comments and trailing commas.";
                out.push(
                    Finding::new(
                        Rule::InvalidJsonArgument,
                        page.path,
                        span,
                        format!("This argument is not valid JSON: {problem}."),
                    )
                    .help(help),
                );
            }
        }
    }
}

fn json_fault(text: &str, word: &Word<'_>, is_data: bool) -> Option<(Span, String)> {
    let source = &text[word.span.range()];
    let (source, value) = source
        .split_once('=')
        .zip(word.text.split_once('='))
        .filter(|_| source.starts_with("--"))
        .map_or((source, &*word.text), |((_, source), (_, value))| {
            (source, value)
        });
    let span = Span::of_slice(text, source);
    if source.starts_with("\"{\"") && source[3..].starts_with(char::is_alphabetic) {
        return Some((
            Span::at(span.start + 2, 1),
            "the shell removes its inner quotes".to_owned(),
        ));
    }
    let quote = source.chars().next().filter(|&quote| {
        matches!(quote, '\'' | '"') && source.len() > 1 && source.ends_with(quote)
    })?;
    let first_key = value
        .trim_start()
        .trim_start_matches('[')
        .trim_start()
        .strip_prefix('{')?
        .trim_start();
    let is_bare_key = first_key
        .trim_start_matches(|character: char| character.is_alphanumeric() || character == '_')
        .starts_with(':');
    let is_meant_as_json = first_key.starts_with(['"', '\\']) && !first_key.starts_with("\"\"")
        || is_data && (is_bare_key || first_key.starts_with('\''));
    // Quotes that close and open again splice in a variable.
    if !is_meant_as_json || quote == '\'' && source[1..source.len() - 1].contains('\'') {
        return None;
    }
    // PowerShell escapes the inner quotes even inside single quotes.
    let json = if first_key.starts_with('\\') {
        shell::unescaped(value)
    } else {
        value.to_owned()
    };
    let error = serde_json::Deserializer::from_str(&json)
        .into_iter::<IgnoredAny>()
        .find_map(Result::err)?;
    let outside: String = outside_strings(&json)
        .map(|(_, character)| character)
        .collect();
    let is_stand_in = |value: &str| {
        let word = value
            .trim_start()
            .split(|character: char| !character.is_alphanumeric() && character != '.')
            .next()
            .unwrap_or_default();
        word.starts_with(|first: char| first.is_alphabetic() || first == '.')
            && !matches!(word, "true" | "false" | "null" | "True" | "False" | "None")
    };
    if ["<", "...", "…", "$", "{{", "%", "|", "\\"]
        .iter()
        .any(|mark| outside.contains(mark))
        || outside.split([':', '[']).skip(1).any(is_stand_in)
    {
        return None;
    }
    let offset = LineIndex::new(&json, Unit::Bytes).offset(Position {
        line: error.line(),
        column: error.column(),
    });
    let start = if json == source[1..source.len() - 1] {
        span.start + 1 + offset
    } else {
        span.start
    };
    let message = error.to_string();
    Some((
        Span::new(start, text.ceil_char_boundary(start + 1)),
        message
            .split(" at line ")
            .next()
            .unwrap_or_default()
            .to_owned(),
    ))
}
