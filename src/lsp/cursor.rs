//! The place in a skill's file that a request is about.

use lsp_types::{Position, Range};

use super::convert::{position_to_offset, span_to_range};
use super::open_skill::OpenSkill;
use crate::base::text::{LineIndex, Span};
use crate::engine;
use crate::infer::tool::Tool;
use crate::parse::header::{FenceFault, Header};
use crate::skill::Skill;

pub struct Cursor<'s, 'a> {
    pub open_skill: &'s OpenSkill,
    pub skill: &'s Skill<'a>,
    /// Of the file, inside the skill.
    pub path: &'s str,
    pub text: &'s str,
    pub offset: usize,
    lines: LineIndex<'s>,
}

/// Parses the skill and hands `work` the cursor. `None` if the file is no text.
pub fn with_cursor<T>(
    open_skill: &OpenSkill,
    path: &str,
    position: Position,
    work: impl FnOnce(&Cursor<'_, '_>) -> Option<T>,
) -> Option<T> {
    let text = open_skill.tree.text(path)?;
    let lines = open_skill.line_index(text);
    let offset = position_to_offset(position, &lines);

    engine::with_skill(&open_skill.tree, &open_skill.workspace.settings, |skill| {
        work(&Cursor {
            open_skill,
            skill,
            path,
            text,
            offset,
            lines,
        })
    })
}

impl<'s, 'a> Cursor<'s, 'a> {
    pub fn range(&self, span: Span) -> Range {
        span_to_range(span, &self.lines)
    }

    /// The part of its line before the cursor.
    pub fn line_before(&self) -> &'s str {
        let line_number = self.lines.position(self.offset).line;
        &self.text[self.lines.line(line_number).start..self.offset]
    }

    /// The name that the cursor is in or next to, such as `allowed-tools`. It may be empty.
    pub fn word(&self) -> &'s str {
        &self.text[self.word_span().range()]
    }

    pub fn word_span(&self) -> Span {
        let is_in_word =
            |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');

        let before_word = self.text[..self.offset].trim_end_matches(is_in_word);
        let after_word = self.text[self.offset..].trim_start_matches(is_in_word);
        Span::new(before_word.len(), self.text.len() - after_word.len())
    }

    /// The header of `SKILL.md`, if the cursor is in it.
    pub fn enclosing_header(&self) -> Option<&'s Header> {
        let file = self.skill.file.as_ref()?;
        if file.path != self.path {
            return None;
        }

        let header = &file.header;
        let is_inside = header.span?.contains(self.offset) || self.is_in_unclosed(header);
        is_inside.then_some(header)
    }

    /// While a header is being typed, it may have no closing fence yet.
    fn is_in_unclosed(&self, header: &Header) -> bool {
        let is_unclosed = header
            .fence_faults
            .iter()
            .any(|(fault, _)| *fault == FenceFault::Unclosed);
        let is_past_opening_fence = self.text[..self.offset].contains('\n');

        is_unclosed && is_past_opening_fence && self.offset <= header.body
    }

    /// The tool that the word at the cursor names, or whose `run` it is.
    pub fn tool(&self) -> Option<&'s Tool<'a>> {
        let stem = self.tool_stem();
        let is_on_run = self.word() == "run";

        self.skill
            .tools
            .iter()
            .find(|tool| Some(tool.stem()) == stem || (is_on_run && has_run_in(tool, self.path)))
    }

    /// `total` for the word `demo__total`. In the header, a plain `total` names the tool too.
    fn tool_stem(&self) -> Option<&'s str> {
        let word = self.word();
        if let Some(rest) = word.strip_prefix(self.skill.name())
            && let Some(stem) = rest.strip_prefix("__")
        {
            return Some(stem);
        }

        self.enclosing_header().is_some().then_some(word)
    }
}

/// Whether the file at `path` exports or declares the tool's `run`.
fn has_run_in(tool: &Tool<'_>, path: &str) -> bool {
    tool.script.path == path || tool.run_site.is_some_and(|site| site.script.path == path)
}
