//! The few shapes of the protocol that the server reads and writes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::text;
use crate::base::text::{LineIndex, Span};
use crate::engine::issue::Region;

/// Counted from 0, in the unit that was agreed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

impl From<text::Position> for Position {
    fn from(position: text::Position) -> Self {
        Self {
            line: position.line as u32 - 1,
            character: position.column as u32 - 1,
        }
    }
}

impl From<Region> for Range {
    fn from(region: Region) -> Self {
        Self {
            start: region.start.into(),
            end: region.end.into(),
        }
    }
}

impl Position {
    pub fn offset(self, lines: &LineIndex<'_>) -> usize {
        lines.offset(text::Position {
            line: (self.line as usize).saturating_add(1),
            column: (self.character as usize).saturating_add(1),
        })
    }
}

impl Range {
    pub fn of(span: Span, lines: &LineIndex<'_>) -> Self {
        Self {
            start: lines.position(span.start).into(),
            end: lines.position(span.end).into(),
        }
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

/// `None` for what is no file, such as an untitled buffer.
pub fn path_of(uri: &serde_json::Value) -> Option<PathBuf> {
    Url::parse(uri.as_str()?)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}

pub fn uri_of(path: &Path) -> String {
    Url::from_file_path(path)
        .map(String::from)
        .unwrap_or_default()
}
