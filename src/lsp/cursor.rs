//! The place in a skill's file that a request is about.

use serde::Deserialize;
use serde_json::Value;

use super::protocol::{Position, Range};
use super::server::{OpenSkill, Server};
use crate::base::text::{LineIndex, Span};
use crate::engine;
use crate::infer::tool::Tool;
use crate::skill::Skill;

pub struct Cursor<'s, 'a> {
    pub skill: &'s Skill<'a>,
    pub path: &'s str,
    pub text: &'s str,
    pub offset: usize,
    lines: LineIndex<'s>,
}

pub fn at_cursor(
    server: &Server,
    open: &OpenSkill,
    path: &str,
    params: &Value,
    work: impl FnOnce(&Cursor<'_, '_>) -> Option<Value>,
) -> Option<Value> {
    let text = open.tree.text(path)?;
    let lines = LineIndex::new(text, server.unit);
    let offset = Position::deserialize(&params["position"])
        .ok()?
        .offset(&lines);
    engine::with_skill(&open.tree, &open.workspace.settings, |skill| {
        work(&Cursor {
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
        Range::of(span, &self.lines)
    }

    pub fn line_before(&self) -> &'s str {
        &self.text[self.lines.line(self.lines.position(self.offset).line).start..self.offset]
    }

    /// The name that the cursor is in.
    pub fn word(&self) -> (&'s str, Span) {
        let is_part =
            |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
        let span = Span::new(
            self.text[..self.offset].trim_end_matches(is_part).len(),
            self.text.len() - self.text[self.offset..].trim_start_matches(is_part).len(),
        );
        (&self.text[span.range()], span)
    }

    /// Whether it is between the header's fences, or after an opening fence that has no closing one yet.
    pub fn is_in_header(&self) -> bool {
        let Some(file) = self
            .skill
            .file
            .as_ref()
            .filter(|file| file.path == self.path)
        else {
            return false;
        };
        let is_unclosed = file
            .header
            .fence_faults
            .iter()
            .any(|(fault, _)| *fault == crate::parse::header::FenceFault::Unclosed);
        file.header.span.is_some_and(|span| {
            span.contains(self.offset)
                || is_unclosed
                    && self.offset <= file.header.body
                    && self.text[..self.offset].contains('\n')
        })
    }

    /// The tool that the word at the cursor names.
    pub fn tool(&self) -> Option<&'s Tool<'a>> {
        let word = self.word().0;
        let stem = word
            .strip_prefix(self.skill.name())
            .and_then(|rest| rest.strip_prefix("__"))
            .or_else(|| self.is_in_header().then_some(word));
        let is_its_run = |tool: &Tool<'a>| {
            word == "run"
                && (tool.script.path == self.path
                    || tool
                        .run_site
                        .is_some_and(|site| site.script.path == self.path))
        };
        self.skill
            .tools
            .iter()
            .find(|tool| Some(tool.stem()) == stem || is_its_run(tool))
    }
}
