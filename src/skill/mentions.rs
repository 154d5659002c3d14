//! Finds the paths in prose, code spans and commands.

use rustc_hash::FxHashSet;

use super::references::Origin;
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::markdown::Markdown;
use crate::parse::shell;
use crate::parse::shell::Word;

pub struct Mention {
    pub span: Span,
    pub origin: Origin,
    /// Whether its command runs in another folder or on another machine, or an earlier one wrote the file.
    pub is_elsewhere: bool,
    /// Where the heading above it starts.
    pub heading: Option<usize>,
}

const INTERPRETERS: [&str; 16] = [
    "python", "node", "bun", "deno", "bash", "sh", "zsh", "pwsh", "ruby", "perl", "Rscript", "tsx",
    "ts-node", "uv", "source", "${BUN_X}",
];

pub fn find(text: &str, markdown: &Markdown) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let plain = |span| Mention {
        span,
        origin: Origin::Mention,
        is_elsewhere: false,
        heading: None,
    };
    let may_hold_path = |span: &&Span| has_dot_or_slash(&text[span.range()]);
    for span in &markdown.prose {
        found.extend(
            words_with_paths(&text[span.range()])
                .filter_map(|word| path_in(text, word))
                .map(plain),
        );
    }
    for &span in markdown.code_spans.iter().filter(may_hold_path) {
        let (code, known) = (&text[span.range()], found.len());
        let lead = text[..span.start].trim_end_matches(['`', ' ', ':']);
        if code.contains(' ')
            || code.starts_with("./") && ["un", "xecute"].iter().any(|verb| lead.ends_with(verb))
        {
            in_commands(text, span, Some(Origin::Script), &mut found);
        }
        found.extend(
            path_in(text, code)
                .filter(|_| found.len() == known)
                .map(plain),
        );
    }
    for block in markdown
        .blocks
        .iter()
        .filter(|block| may_hold_path(&&block.content))
    {
        // A block without a language may as well be a listing or a diagram.
        if shell::is_shell(&block.language) || block.language.is_empty() {
            in_commands(
                text,
                block.content,
                block.language.is_empty().then_some(Origin::Argument),
                &mut found,
            );
        }
    }
    for mention in &mut found {
        let above = markdown
            .headings
            .partition_point(|(start, _)| *start <= mention.span.start);
        mention.heading = markdown.headings[..above].last().map(|(start, _)| *start);
    }
    found
}

/// The words around each dot or slash that has a letter after it. Most prose has none, and is not split at all.
fn words_with_paths(prose: &str) -> impl Iterator<Item = &str> {
    let ends_word = |character: char| {
        character.is_whitespace()
            || matches!(
                character,
                '(' | ')' | '"' | '\'' | '（' | '）' | '，' | '。' | '：' | '；' | '、' | '“' | '”'
            )
    };
    let mut end = 0;
    memchr::memchr2_iter(b'.', b'/', prose.as_bytes()).filter_map(move |at| {
        if at < end
            || prose.as_bytes()[at] == b'.' && !prose[at + 1..].starts_with(char::is_alphanumeric)
        {
            return None;
        }
        let start = prose[..at]
            .trim_end_matches(|character| !ends_word(character))
            .len();
        end = prose[at..]
            .find(ends_word)
            .map_or(prose.len(), |length| at + length);
        let word = &prose[start..end];
        // Chinese puts no space before a path.
        let folders = ["references/", "scripts/", "assets/"]
            .iter()
            .filter(|_| !word.is_ascii());
        let bundled = folders.filter_map(|folder| word.find(folder)).min();
        Some(
            bundled
                .filter(|&at| word[..at].ends_with(|last: char| !last.is_ascii()))
                .map_or(word, |at| &word[at..]),
        )
    })
}

/// Outside a shell block only `./` shows that a first word is run as it stands; otherwise it counts as `loose`.
fn in_commands(text: &str, span: Span, loose: Option<Origin>, found: &mut Vec<Mention>) {
    let (mut has_left, mut written) = (false, FxHashSet::default());
    for words in shell::commands(text, span) {
        let start = words
            .iter()
            .position(|word| !word.text.contains('=') && word.text != "sudo")
            .unwrap_or(0);
        let program = &*words[start].text;
        has_left |= matches!(program, "cd" | "pushd")
            && !words
                .last()
                .is_some_and(|folder| folder.text.to_lowercase().contains("skill"));
        let is_remote = matches!(
            program,
            "docker" | "docker-compose" | "podman" | "kubectl" | "ssh" | "git"
        );
        let script = script_position(&words);
        for (index, word) in words.iter().enumerate() {
            let Some(span) = path_in(text, text[word.span.range()].trim_matches(['"', '\'']))
            else {
                continue;
            };
            let origin = match &loose {
                _ if word.is_output => {
                    written.insert(&text[span.range()]);
                    continue;
                }
                _ if Some(index) == script => Origin::Script,
                _ if index > start && program == "cat" => Origin::Mention,
                _ if index != start || !word.text.contains('/') => Origin::Argument,
                Some(origin) if !word.text.starts_with("./") => origin.clone(),
                _ => Origin::Executable,
            };
            found.push(Mention {
                span,
                origin,
                is_elsewhere: has_left || is_remote || written.contains(&text[span.range()]),
                heading: None,
            });
        }
    }
}

/// The word that an interpreter is given to run.
fn script_position(words: &[Word<'_>]) -> Option<usize> {
    let is_interpreter = |word: &Word<'_>| {
        INTERPRETERS.contains(
            &word
                .text
                .trim_end_matches(|last: char| last.is_ascii_digit() || last == '.'),
        )
    };
    let interpreter = words.iter().take(8).position(is_interpreter)?;
    (interpreter + 1..words.len()).find(|&index| {
        has_file_extension(&words[index].text) || matches!(&*words[index].text, "-m" | "-c" | "-e")
    })
}

/// The path that a word is, without the punctuation around it.
fn path_in(text: &str, word: &str) -> Option<Span> {
    const LONGEST_PATH: usize = 300;
    let word = Some(word).filter(|word| has_dot_or_slash(word))?;
    let word = word
        .trim_end_matches(['.', ',', ';', ':', '!', '?'])
        .trim_start_matches('@');
    let word = word.split(['#']).next().unwrap_or(word);
    let is_path = word.len() <= LONGEST_PATH
        && (word.contains('/') || has_file_extension(word))
        && !word.contains(['\n', '=', '(']);
    is_path.then(|| Span::of_slice(text, word))
}

fn has_dot_or_slash(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'.' | b'/'))
}

pub fn has_file_extension(path: &str) -> bool {
    let extension = paths::extension(path);
    (1..=8).contains(&extension.len())
        && extension.starts_with(|first: char| first.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
