//! Finds the paths in shell commands, and tells which of them are run.

use rustc_hash::FxHashSet;

use super::Origin;
use super::mentions::Mention;
use super::path_forms::{has_file_extension, path_in_word};
use crate::base::text::Span;
use crate::parse::shell::{self, Word};

const INTERPRETERS: &[&str] = &[
    "python", "node", "bun", "deno", "bash", "sh", "zsh", "pwsh", "ruby", "perl", "Rscript", "tsx",
    "ts-node", "uv", "source", "${BUN_X}",
];

/// How many words at the start of a command are searched for an interpreter.
const MAX_INTERPRETER_POSITION: usize = 8;

/// Where on a page the commands stand.
#[derive(Clone, Copy)]
pub enum CodeKind {
    Span,
    ShellBlock,
    /// A block without a language.
    UnlabelledBlock,
}

/// Adds the paths of the commands in `span` of `text` to `mentions`.
pub fn find(text: &str, span: Span, kind: CodeKind, mentions: &mut Vec<Mention>) {
    let mut has_left_skill = false;
    let mut outputs = FxHashSet::default();

    for words in shell::commands(text, span) {
        let command = Command::new(&words);
        if command.leaves_skill_folder() {
            has_left_skill = true;
        }
        let runs_elsewhere = has_left_skill || command.is_remote();

        for (index, word) in words.iter().enumerate() {
            let unquoted = text[word.span.range()].trim_matches(['"', '\'']);
            let Some(path) = path_in_word(unquoted) else {
                continue;
            };
            if word.is_output {
                outputs.insert(path);
                continue;
            }

            mentions.push(Mention {
                span: Span::of_slice(text, path),
                origin: command.origin_of(index, kind),
                is_elsewhere: runs_elsewhere || outputs.contains(path),
            });
        }
    }
}

struct Command<'w> {
    words: &'w [Word<'w>],
    /// The index of the program's name, which follows any `sudo` and `NAME=value`.
    program_index: usize,
    /// The index of the word that an interpreter is given to run.
    script_index: Option<usize>,
}

impl<'w> Command<'w> {
    fn new(words: &'w [Word<'w>]) -> Self {
        let program_index = words
            .iter()
            .position(|word| {
                (!word.text.contains('=') || word.text.contains('`')) && word.text != "sudo"
            })
            .unwrap_or(0);

        Self {
            words,
            program_index,
            script_index: script_index(words),
        }
    }

    fn program(&self) -> &str {
        &self.words[self.program_index].text
    }

    /// `cd build` leaves it, and `cd $SKILL_DIR` does not.
    fn leaves_skill_folder(&self) -> bool {
        if !matches!(self.program(), "cd" | "pushd") {
            return false;
        }
        self.words
            .last()
            .is_none_or(|folder| !folder.text.to_lowercase().contains("skill"))
    }

    /// Whether its paths are those of a container, another machine or a repository.
    fn is_remote(&self) -> bool {
        matches!(
            self.program(),
            "docker" | "docker-compose" | "podman" | "kubectl" | "ssh" | "git"
        )
    }

    /// What the command does with the path that is its word at `index`.
    fn origin_of(&self, index: usize, kind: CodeKind) -> Origin {
        if self.script_index == Some(index) {
            return Origin::Script;
        }
        // `cat references/api.md` tells the model to read the file, as prose would.
        if index > self.program_index && self.program() == "cat" {
            return Origin::Mention;
        }

        let word = &self.words[index].text;
        if index != self.program_index || !word.contains('/') {
            return Origin::Argument;
        }
        if word.starts_with("./") {
            return Origin::Executable;
        }

        match kind {
            CodeKind::ShellBlock => Origin::Executable,
            // Prose often leaves the interpreter out, as in `scripts/sum.py --all`.
            CodeKind::Span => Origin::Script,
            // The block may as well be a list of files or a diagram.
            CodeKind::UnlabelledBlock => Origin::Argument,
        }
    }
}

/// The first file after an interpreter.
///
/// In `python -m pytest a.py` it is the `-m`, since the interpreter then runs no file.
fn script_index(words: &[Word<'_>]) -> Option<usize> {
    let interpreter = words
        .iter()
        .take(MAX_INTERPRETER_POSITION)
        .position(|word| is_interpreter(&word.text))?;

    (interpreter + 1..words.len()).find(|&index| {
        let word = &*words[index].text;
        has_file_extension(word) || matches!(word, "-m" | "-c" | "-e")
    })
}

/// The name may end in a version, as `python3.12` does.
fn is_interpreter(word: &str) -> bool {
    let name = word.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    INTERPRETERS.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        find(
            text,
            Span::at(0, text.len()),
            CodeKind::ShellBlock,
            &mut mentions,
        );
        mentions
    }

    fn origins(text: &str) -> Vec<(&str, Origin)> {
        mentions(text)
            .into_iter()
            .map(|mention| (&text[mention.span.range()], mention.origin))
            .collect()
    }

    fn paths_elsewhere(text: &str) -> Vec<&str> {
        mentions(text)
            .iter()
            .filter(|mention| mention.is_elsewhere)
            .map(|mention| &text[mention.span.range()])
            .collect()
    }

    #[test]
    fn an_interpreter_runs_the_first_file_after_it() {
        assert_eq!(
            origins("python3.12 -u 'scripts/sum.py' data.csv"),
            [
                ("scripts/sum.py", Origin::Script),
                ("data.csv", Origin::Argument)
            ]
        );
        assert_eq!(
            origins("python -m pytest a.py"),
            [("a.py", Origin::Argument)]
        );
    }

    #[test]
    fn the_program_follows_sudo_and_variables() {
        assert_eq!(
            origins("sudo OUT=a/b scripts/sum.sh"),
            [("scripts/sum.sh", Origin::Executable)]
        );
    }

    #[test]
    fn cat_reads_a_file_and_an_output_is_no_mention() {
        assert_eq!(origins("cat a.md > b.md"), [("a.md", Origin::Mention)]);
    }

    #[test]
    fn a_file_may_be_elsewhere() {
        assert_eq!(paths_elsewhere("sh a.sh; cd build; sh b.sh"), ["b.sh"]);
        assert_eq!(
            paths_elsewhere("cd $SKILL_DIR; sh a.sh; ssh box sh b.sh"),
            ["b.sh"]
        );
        assert_eq!(paths_elsewhere("echo > b.sh; sh a.sh; sh b.sh"), ["b.sh"]);
    }
}
