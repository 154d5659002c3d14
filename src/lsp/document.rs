//! A file that is open in the editor.

use lsp_types::Uri;

use super::convert::position_to_offset;
use super::params::ContentChange;
use crate::base::text::{LineIndex, Unit};

pub struct Document {
    /// As the client spells it, since it may not know `file:///c:/a` for `file:///c%3A/a`.
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: String,
}

impl Document {
    /// The server asks for whole texts, but takes a change to a range too.
    pub fn apply(&mut self, change: ContentChange, column_unit: Unit) {
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };

        let lines = LineIndex::new(&self.text, column_unit);
        let start = position_to_offset(range.start, &lines);
        let end = position_to_offset(range.end.max(range.start), &lines);
        self.text.replace_range(start..end, &change.text);
    }
}

#[cfg(test)]
mod tests {
    use lsp_types::{Position, Range};

    use super::*;

    #[test]
    fn a_range_is_counted_in_the_agreed_unit() {
        let mut document = Document {
            uri: Uri::from("file:///a.md"),
            version: None,
            text: "a\n🙂bc\n".to_owned(),
        };
        let change = ContentChange {
            range: Some(Range::new(Position::new(1, 2), Position::new(1, 3))),
            text: "X".to_owned(),
        };

        document.apply(change, Unit::Utf16);
        assert_eq!(document.text, "a\n🙂Xc\n");
    }
}
