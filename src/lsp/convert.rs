//! Between the protocol's URIs and positions and our paths and offsets.
//!
//! The protocol counts lines and columns from 0, and we count from 1.

use std::path::{Path, PathBuf};

use lsp_types::{MarkupContent, MarkupKind, Position, Range, Uri};
use url::Url;

use crate::base::text::{self, LineIndex, Span};
use crate::findings::location::Region;

/// `None` for what is no file, such as `untitled:1`.
pub fn uri_to_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok()?;
    if url.scheme() != "file" {
        return None;
    }
    url.to_file_path().ok()
}

/// The path must be absolute.
pub fn path_to_uri(path: &Path) -> Uri {
    let url = Url::from_file_path(path).map(String::from);
    Uri(url.unwrap_or_default())
}

/// The nearest offset, if the text has no such position.
pub fn position_to_offset(position: Position, lines: &LineIndex<'_>) -> usize {
    lines.offset(text::Position {
        line: (position.line as usize).saturating_add(1),
        column: (position.character as usize).saturating_add(1),
    })
}

pub fn span_to_range(span: Span, lines: &LineIndex<'_>) -> Range {
    region_to_range(Region {
        start: lines.position(span.start),
        end: lines.position(span.end),
    })
}

pub fn region_to_range(region: Region) -> Range {
    let convert = |position: text::Position| Position {
        line: position.line as u32 - 1,
        character: position.column as u32 - 1,
    };

    Range {
        start: convert(region.start),
        end: convert(region.end),
    }
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}
