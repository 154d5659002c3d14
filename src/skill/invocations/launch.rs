//! Which script of the skill a command starts, and with what.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use super::Runner;
use crate::base::paths;
use crate::parse::shell::{Dialect, Word};
use crate::skill::references::Resolver;
use crate::skill::{Skill, pages};

/// How many words at the start of a command are searched for the script.
const LATEST_POSITION: usize = 16;

/// These start the program that follows them, with the arguments that are written.
#[rustfmt::skip]
const LAUNCHERS: [&str; 17] = [
    "uv", "uvx", "poetry", "pdm", "pipenv", "hatch", "pixi", "conda", "mamba", "micromamba", "npx", "pnpm", "bunx",
    "timeout", "nice", "xvfb-run", "caffeinate",
];

/// The options of `python`, `uv run` and the like that take a value.
#[rustfmt::skip]
const OPTIONS_WITH_VALUE: [&str; 12] = [
    "-X", "-W", "--with", "--with-requirements", "--python", "-p", "--project", "--directory", "--extra", "--group",
    "--package", "--env-file",
];

/// The user's own project is as likely to have a script of such a name.
#[rustfmt::skip]
const COMMON_STEMS: [&str; 16] = [
    "main", "app", "cli", "index", "run", "script", "server", "setup", "install", "build", "deploy",
    "test", "train", "eval", "example", "manage",
];

pub struct Launch<'a> {
    /// Of the word that names the script.
    pub index: usize,
    pub script: &'a str,
    pub runner: Runner,
}

/// The scripts of a skill, in any language.
pub struct ScriptIndex<'a> {
    by_file_name: FxHashMap<&'a str, Vec<&'a str>>,
    /// The file names, and `-m` for a Python module.
    needles: Option<AhoCorasick>,
    skill_names: [String; 2],
}

impl<'a> ScriptIndex<'a> {
    pub fn new(skill: &Skill<'a>) -> Self {
        let in_javascript = skill
            .modules()
            .paths()
            .filter(|path| !path.ends_with(".json"));
        let in_shell = skill
            .tree
            .files()
            .filter_map(|(path, file)| Dialect::of(path, file.text()?).map(|_| path));

        let mut by_file_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for path in skill.python.paths().chain(in_javascript).chain(in_shell) {
            by_file_name
                .entry(paths::file_name(path))
                .or_default()
                .push(path);
        }

        let mut needles = None;
        if !by_file_name.is_empty() {
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
            needles = builder.build(by_file_name.keys().chain([&" -m "])).ok();
        }

        let folder = skill.tree.place.folder.clone().unwrap_or_default();
        Self {
            by_file_name,
            needles,
            skill_names: [skill.name().to_owned(), folder],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_file_name.is_empty()
    }

    /// A quick test that rules out most text.
    pub fn may_be_named_in(&self, text: &str) -> bool {
        self.needles
            .as_ref()
            .is_some_and(|needles| needles.is_match(text))
    }

    pub fn launch(
        &self,
        words: &[Word<'_>],
        page: &str,
        resolver: &Resolver<'_>,
    ) -> Option<Launch<'a>> {
        for (index, word) in words.iter().enumerate().take(LATEST_POSITION) {
            // `TOOL="python3 scripts/sum.py"` runs nothing.
            if is_preamble(&word.text) {
                continue;
            }

            let written = word.text.replace('\\', "/");
            let (script, runner) = match &words[..index] {
                [before @ .., flag]
                    if flag.text == "-m" && runner_after(before) == Some(Runner::Python) =>
                {
                    (self.module(&word.text)?, Runner::PythonModule)
                }
                before
                    if self.by_file_name.contains_key(paths::file_name(&written))
                        && !word.is_output =>
                {
                    (
                        self.script(&written, page, resolver)?,
                        runner_after(before)?,
                    )
                }
                _ => continue,
            };
            return Some(Launch {
                index,
                script,
                runner,
            });
        }
        None
    }

    /// Whether `written` means another file than `script` after `cd folder`.
    pub fn leads_away(&self, folder: &str, written: &str, script: &str) -> bool {
        let name = paths::file_name(folder.trim_end_matches('/'));
        let is_in_skill = name.starts_with(['$', '<', '{', '.'])
            || name.to_lowercase().contains("skill")
            || self.skill_names.iter().any(|own| own == name)
            || paths::steps(script).any(|step| step == name);

        !is_in_skill && !written.starts_with(['$', '<', '{', '~', '/'])
    }

    fn at(&self, path: &str) -> Option<&'a str> {
        let namesakes = self.by_file_name.get(paths::file_name(path))?;
        let index = namesakes.binary_search(&path).ok()?;
        Some(namesakes[index])
    }

    /// The file that `python -m dotted` runs from the skill's folder.
    fn module(&self, dotted: &str) -> Option<&'a str> {
        let stem = dotted.replace('.', "/");
        self.at(&format!("{stem}.py"))
            .or_else(|| self.at(&format!("{stem}/__main__.py")))
    }

    fn script(&self, written: &str, page: &str, resolver: &Resolver<'_>) -> Option<&'a str> {
        if let Some(path) = resolver.find(page, written) {
            return self.at(&path);
        }

        match self.by_file_name.get(paths::file_name(written))?.as_slice() {
            [only] if self.is_other_spelling(written, only) && !pages::is_template(page) => {
                Some(only)
            }
            _ => None,
        }
    }

    /// `sum.py` after a `cd scripts`, or `$DIR/scripts/sum.py`, for `scripts/sum.py`.
    fn is_other_spelling(&self, written: &str, path: &str) -> bool {
        let mut written_steps = written.trim_start_matches("./").rsplit('/').peekable();
        let mut shared = 0;
        for step in path.rsplit('/') {
            if written_steps.next_if_eq(&step).is_none() {
                break;
            }
            shared += 1;
        }
        if shared == 1 && COMMON_STEMS.contains(&paths::stem(path)) {
            return false;
        }

        written_steps.next().is_none_or(|step| {
            let is_stand_in = step.starts_with(['$', '<', '{']) || matches!(step, "to" | "...");
            is_stand_in || self.skill_names.iter().any(|name| name == step)
        })
    }
}

/// What runs the word after `before`. `None` if that word is a mere argument, as in `cat sum.py`.
fn runner_after(before: &[Word<'_>]) -> Option<Runner> {
    let words: Vec<&str> = before.iter().map(|word| &*word.text).collect();
    let start = words.iter().position(|word| !is_preamble(word));
    let words = &words[start.unwrap_or(words.len())..];

    // With one of these, an interpreter runs something else, or only checks the script.
    if words
        .last()
        .is_some_and(|word| matches!(*word, "-c" | "-e" | "-m" | "-n" | "--check"))
    {
        return None;
    }

    let Some((&last, launcher)) = without_options(words).split_last() else {
        return words.is_empty().then_some(Runner::Itself);
    };
    match (launcher, last) {
        (["uv" | "pipx" | "poetry" | "pdm"], "run") => Some(Runner::Python),
        (["bun" | "deno"], "run") => Some(Runner::JavaScript),
        ([], _) => interpreter(last),
        ([first, ..], _) if LAUNCHERS.contains(first) => interpreter(last),
        _ => None,
    }
}

/// Drops the options at the end, with their values.
fn without_options<'w, 't>(mut words: &'w [&'t str]) -> &'w [&'t str] {
    loop {
        words = match words {
            [before @ .., option, _] if OPTIONS_WITH_VALUE.contains(option) => before,
            [before @ .., option] if option.starts_with('-') => before,
            _ => return words,
        };
    }
}

/// What may stand before the program.
fn is_preamble(word: &str) -> bool {
    let is_assignment = word.contains('=') && !word.starts_with('-') && !word.contains('`');

    // A label or a prompt, as in `Run: python3 sum.py` and `% python3 sum.py`.
    let is_label = (word.ends_with(':') && word != "::") || matches!(word, "%" | "❯" | "-");

    is_assignment
        || is_label
        || matches!(
            word,
            "sudo" | "time" | "nohup" | "env" | "exec" | "if" | "then" | "do" | "!"
        )
}

fn interpreter(word: &str) -> Option<Runner> {
    let program = paths::file_name(word).trim_end_matches(".exe");
    if program.starts_with("python2") {
        return Some(Runner::Python2);
    }

    // A variable such as `${BUN_X}` or `$PYTHON` is named after what it holds.
    let name = program.trim_start_matches(['$', '{']).to_lowercase();
    let name = name
        .split(|one: char| !one.is_ascii_alphabetic() && one != '-')
        .next()?;
    let is_whole_word =
        program.starts_with('$') || !paths::extension(program).contains(char::is_alphabetic);

    match name {
        _ if !is_whole_word => None,
        "python" | "py" => Some(Runner::Python),
        "node" | "bun" | "tsx" | "ts-node" => Some(Runner::JavaScript),
        "bash" | "sh" | "source" => Some(Runner::Shell),
        _ => None,
    }
}
