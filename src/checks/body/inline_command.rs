//! `` !`command` `` inside code. In prose it is a feature; in code it looks like an example, but
//! runs all the same.

use memchr::memmem;

use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, quoted};
use crate::hosts::Situation;
use crate::parse::markdown::Markdown;
use crate::skill::{Skill, SkillFile};

const OPENING: &str = "!`";
const CLOSING: &str = "`";
const HELP: &str =
    "If it is only an example, move it to a page under `references/`, where nothing is run.";

pub fn inline_command(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let (Some(file), Some(page)) = (&skill.file, skill.pages.first()) else {
        return;
    };

    for start in openings_in_code(page.text, &page.markdown) {
        let Some(command) = command_at(page.text, start) else {
            continue;
        };
        if is_granted(file, command) {
            continue;
        }

        let span = Span::at(start, OPENING.len() + command.len() + CLOSING.len());
        let shown = quoted(command);
        let message = format!("{shown} is an inline command, even inside code.");
        findings.push(
            Finding::new(Rule::InlineCommand, page.path, span, message)
                .help(HELP)
                .verdict(skill.targets.on(Situation::InlineCommand)),
        );
    }
}

/// The offset of each `` !` `` in a code block or a code span.
fn openings_in_code(text: &str, markdown: &Markdown) -> Vec<usize> {
    // A block tagged `!` is meant to be run.
    let blocks = markdown.blocks.iter().filter(|block| block.language != "!");
    let block_contents = blocks.map(|block| &block.content);

    let finder = memmem::Finder::new(OPENING);
    let mut openings = Vec::new();
    for code in block_contents.chain(&markdown.code_spans) {
        for offset in finder.find_iter(text[code.range()].as_bytes()) {
            openings.push(code.start + offset);
        }
    }
    openings
}

/// The command that opens at `start`. It must follow white space, and close on the same line.
pub(super) fn command_at(text: &str, start: usize) -> Option<&str> {
    if !text[..start].ends_with(char::is_whitespace) {
        return None;
    }

    let rest = &text[start + OPENING.len()..];
    let (command, after) = rest.split_at(rest.find(['`', '\n'])?);
    if !after.starts_with(CLOSING) || command.trim().is_empty() {
        return None;
    }
    Some(command)
}

/// An author who grants `Bash(git …)` in `allowed-tools` means `git` to be run.
fn is_granted(file: &SkillFile<'_>, command: &str) -> bool {
    let Some(allowed_tools) = file.header.get("allowed-tools") else {
        return false;
    };
    let program = command.split(' ').next().unwrap_or_default();
    file.text[allowed_tools.span.range()].contains(&format!("Bash({program}"))
}
