//! Code blocks whose closing fence was forgotten.

use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::parse::markdown::CodeBlock;
use crate::skill::Skill;
use crate::skill::pages::Page;

const MESSAGE: &str =
    "This code block is not closed where it ends, so the text after it counts as code.";
const HELP: &str =
    "Close it. If an earlier block holds a fence of its own, give the outer one four backticks.";

pub fn unclosed_fence(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    for page in &skill.pages {
        let Some(block) = unclosed_block(page) else {
            continue;
        };

        let mut finding =
            Finding::new(Rule::UnclosedFence, page.path, block.opening, MESSAGE).help(HELP);
        if page.is_template() || !swallows_prose(page, block) || are_fences_paired(page.text) {
            finding = finding.severity(Severity::Info);
        }
        findings.push(finding);
    }
}

fn unclosed_block<'p>(page: &'p Page<'_>) -> Option<&'p CodeBlock> {
    let blocks = &page.markdown.blocks;
    let swallowing = blocks
        .iter()
        .find(|block| swallows_next_block(page.text, block));
    swallowing.or_else(|| blocks.last().filter(|block| block.is_unclosed))
}

/// A block without a closing fence usually runs on to the closing fence of the next block.
fn swallows_next_block(text: &str, block: &CodeBlock) -> bool {
    let opening = &text[block.opening.range()];
    let has_three_backticks = opening.starts_with('`') && !opening.starts_with("````");
    let may_show_markdown = matches!(block.language.as_str(), "" | "md" | "markdown" | "text");

    has_three_backticks && !may_show_markdown && text[block.content.range()].contains("\n```")
}

/// A doubled fence, or a block whose end is the end of the page, may hide nothing but code.
fn swallows_prose(page: &Page<'_>, block: &CodeBlock) -> bool {
    let content = &page.text[block.content.range()];
    let before_next_fence = content.split("\n```").next().unwrap_or_default();

    before_next_fence.lines().any(|line| {
        let is_heading = line.starts_with("## ") || line.starts_with("### ");
        let is_sentence = line.split(' ').count() > 3 && line.trim_end().ends_with('.');
        let is_lead_in = line.trim_end().ends_with(':');
        let starts_as_prose = line.starts_with(|first: char| first.is_uppercase() || first == '-');
        is_heading
            || line.starts_with("**")
            || line.contains('。')
            || (starts_as_prose && (is_sentence || is_lead_in))
    })
}

/// A block inside a block upsets a renderer, but a model still sees each fence paired.
fn are_fences_paired(text: &str) -> bool {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let fences = text.lines().filter(is_fence).count();
    fences > 0 && fences % 2 == 0
}
