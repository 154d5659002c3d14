//! The body's size, and code blocks that never end.

use crate::base::text::estimated_tokens;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::parse::markdown::CodeBlock;
use crate::skill::{Skill, SkillFile};

const ADVISED_TOKENS: usize = 5000;
const ADVISED_LINES: usize = 500;

pub fn budget(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    let Some(SkillFile { path, text, header }) = &skill.file else {
        return;
    };
    let body = &text[header.body..];
    let lines = memchr::memchr_iter(b'\n', body.trim_end().as_bytes()).count() + 1;
    let tokens = estimated_tokens(body.len() - memchr::memchr_iter(b'\r', body.as_bytes()).count());
    if tokens > ADVISED_TOKENS || lines > ADVISED_LINES {
        let message = format!(
            "The body has {lines} lines and an estimated {tokens} tokens, all loaded when the skill is used; the specification advises under {ADVISED_LINES} lines and {ADVISED_TOKENS} tokens."
        );
        out.push(
            Finding::new(Rule::BodyOverBudget, path, None, message)
                .help("Move detail into pages under `references/`, which are read on demand."),
        );
    }
}

pub fn unclosed_fences(skill: &Skill<'_>, out: &mut Vec<Finding>) {
    for page in &skill.pages {
        // A forgotten fence is usually made up for by the closing fence of the next block, whose opening it swallows.
        let swallows = |block: &&CodeBlock| {
            !matches!(block.language.as_str(), "" | "md" | "markdown" | "text")
                && !page.text[block.opening.range()].starts_with("````")
                && page.text[block.content.range()].contains("\n```")
        };
        let suspects = || {
            page.markdown
                .blocks
                .iter()
                .filter(|block| page.text[block.opening.range()].starts_with('`'))
                .find(swallows)
        };
        let Some(block) = suspects().or_else(|| {
            page.markdown
                .blocks
                .last()
                .filter(|block| block.is_unclosed)
        }) else {
            continue;
        };
        // A block inside a block upsets a renderer, but a model still sees each fence paired.
        let fences = page
            .text
            .lines()
            .filter(|line| line.trim_start().starts_with("```"))
            .count();
        let is_harmless =
            page.text[block.content.range()].trim().is_empty() || fences > 0 && fences % 2 == 0;
        let finding = Finding::new(
            Rule::UnclosedFence,
            page.path,
            block.opening,
            "This code block is not closed where it ends, so the text after it counts as code.",
        );
        let finding =
            finding.help("Close it. If an earlier block holds a fence of its own, give the outer one four backticks.");
        out.push(if is_harmless {
            finding.severity(crate::findings::Severity::Info)
        } else {
            finding
        });
    }
}
