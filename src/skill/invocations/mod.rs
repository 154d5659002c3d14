//! The commands on a skill's pages that start one of its own scripts.

mod arguments;
mod launch;

use self::arguments::ArgumentList;
use self::launch::{Launch, ScriptIndex};
use super::Skill;
use super::counterexamples;
use super::programs::is_test_material;
use super::references::Resolver;
use crate::base::paths;
use crate::base::text::Span;
use crate::command_line::judge::Argument;
use crate::parse::markdown::Markdown;
use crate::parse::shell::Word;
use crate::parse::{header, shell};

/// A page with such a name tells of commands that were, or that may come.
const HISTORIES: [&str; 5] = ["changelog", "changes", "history", "roadmap", "todo"];

pub struct Invocation<'a> {
    /// The path of the page.
    pub page: &'a str,
    /// The path of the script in the skill.
    pub script: &'a str,
    /// The word that names the script.
    pub script_span: Span,
    pub runner: Runner,
    pub arguments: Vec<Argument>,
    pub form: Form,
    /// Whether the command is in a code span, and not in a block.
    pub is_in_sentence: bool,
    /// Whether a pipe or a file gives it its standard input.
    pub has_input: bool,
    /// The code span or the block that holds it.
    code: Span,
}

/// What starts the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    /// `python scripts/sum.py`
    Python,
    /// `python -m scripts.sum`
    PythonModule,
    Python2,
    /// Node, Bun or the like.
    JavaScript,
    Shell,
    /// `scripts/sum.py`, with no interpreter before it.
    Itself,
}

/// How much of a real command is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// From this offset on, the number of words is not known, as after `$FILES` or `*.csv`.
    OpenFrom(usize),
    /// A usage line, such as `sum.py [--all] FILE...`.
    Pattern,
}

impl Invocation<'_> {
    /// Whether `offset` is among its arguments, or where another one could be typed.
    pub fn reaches(&self, offset: usize, page_text: &str) -> bool {
        if offset <= self.script_span.end || offset > self.code.end + 1 {
            return false;
        }

        let end = self
            .arguments
            .last()
            .map_or(self.script_span.end, |last| last.span.end);
        let gap = page_text.get(end..offset).unwrap_or_default();
        gap.replace("\\\r\n", "")
            .replace("\\\n", "")
            .trim_matches([' ', '\t'])
            .is_empty()
    }

    /// Whether the page shows it as an example of what not to do.
    pub fn is_counterexample(&self, page_text: &str) -> bool {
        let end = self
            .arguments
            .last()
            .map_or(self.script_span.end, |last| last.span.end);
        let command = Span::new(self.script_span.start, end);

        if self.is_in_sentence {
            counterexamples::in_sentence(page_text, self.code)
        } else {
            counterexamples::in_block(page_text, self.code, command)
        }
    }
}

/// Those of every page, also of one that `SKILL.md` does not lead to.
pub(super) fn find<'a>(skill: &Skill<'a>) -> Vec<Invocation<'a>> {
    let scripts = ScriptIndex::new(skill);
    if scripts.is_empty() {
        return Vec::new();
    }

    let mut finder = Finder {
        scripts,
        resolver: Resolver::new(skill.tree, skill.name()),
        invocations: Vec::new(),
    };
    for page in &skill.pages {
        finder.search_page(page.path, page.text, &page.markdown);
    }

    for (path, text) in skill.unreached_pages() {
        if finder.scripts.may_be_named_in(text) && !is_test_material(path) && skill.is_own(path) {
            finder.search_page(path, text, &Markdown::parse(text, header::body_start(text)));
        }
    }
    finder.invocations
}

struct Finder<'a> {
    scripts: ScriptIndex<'a>,
    resolver: Resolver<'a>,
    invocations: Vec<Invocation<'a>>,
}

/// Where on a page commands stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Sentence,
    ShellBlock,
    /// A block without a language. It may as well be a list of files.
    PlainBlock,
}

impl<'a> Finder<'a> {
    fn search_page(&mut self, page: &'a str, text: &'a str, markdown: &Markdown) {
        if HISTORIES.contains(&paths::stem(page).to_lowercase().as_str()) {
            return;
        }

        for &span in &markdown.code_spans {
            self.search_code(page, text, span, Setting::Sentence);
        }
        for &span in &markdown.indented_blocks {
            self.search_code(page, text, span, Setting::PlainBlock);
        }
        for block in &markdown.blocks {
            if shell::is_shell(&block.language) {
                self.search_code(page, text, block.content, Setting::ShellBlock);
            } else if matches!(block.language.as_str(), "" | "text") {
                self.search_code(page, text, block.content, Setting::PlainBlock);
            }
        }
    }

    fn search_code(&mut self, page: &'a str, text: &'a str, code: Span, setting: Setting) {
        if !self.scripts.may_be_named_in(&text[code.range()]) {
            return;
        }

        let mut working_folder = None;
        let commands = match setting {
            Setting::Sentence => shell::commands_in_sentence(text, code),
            _ => shell::commands(text, code),
        };

        for words in with_substitutions(text, commands) {
            if let [program, folder] = words.as_slice()
                && matches!(&*program.text, "cd" | "pushd")
            {
                working_folder = Some(folder.text.clone());
            }

            let Some(Launch {
                index,
                script,
                runner,
            }) = self.scripts.launch(&words, page, &self.resolver)
            else {
                continue;
            };
            if working_folder
                .as_ref()
                .is_some_and(|folder| self.scripts.leads_away(folder, &words[index].text, script))
            {
                continue;
            }

            let script_span = words[index].span;
            let list = ArgumentList::read(&words[index + 1..], script_span.end, &text[..code.end]);

            let is_only_named = runner == Runner::Itself
                && setting != Setting::ShellBlock
                && !list.arguments.iter().any(|argument| {
                    setting == Setting::Sentence || argument.text.starts_with("--")
                });
            if is_only_named {
                continue;
            }

            // `TOOL=(python3 sum.py)` only stores the words.
            let before = text[code.start..words[0].span.start]
                .trim_end_matches([' ', '\t', '\\', '\n', '\r']);
            if before.ends_with("=(") {
                continue;
            }

            self.invocations.push(Invocation {
                page,
                script,
                script_span,
                runner,
                arguments: list.arguments,
                form: list.form,
                is_in_sentence: setting == Setting::Sentence,
                has_input: list.has_input || before.ends_with('|'),
                code,
            });
        }
    }
}

/// Adds the commands in words such as `SUM="$(python3 sum.py)"`, which their quotes hold together.
fn with_substitutions<'t>(text: &'t str, commands: Vec<Vec<Word<'t>>>) -> Vec<Vec<Word<'t>>> {
    let mut all = Vec::new();

    for words in commands {
        for word in &words {
            if let Some((_, rest)) = text[word.span.range()].split_once("\"$(")
                && let Some(inside) = rest.strip_suffix(")\"")
            {
                all.extend(shell::commands(text, Span::of_slice(text, inside)));
            }
        }
        all.push(words);
    }
    all
}
