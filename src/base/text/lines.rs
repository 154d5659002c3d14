//! Lines and columns, and how they map to byte offsets.

use super::{Span, bom_length};

/// What a column or a length counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Characters,
    Utf16,
    Bytes,
}

impl Unit {
    pub fn count(self, text: &str) -> usize {
        self.count_bytes(text.as_bytes())
    }

    /// Counts the bytes that start a character, so `bytes` may begin or end inside one.
    fn count_bytes(self, bytes: &[u8]) -> usize {
        let starts_character = |byte: &&u8| **byte & 0b1100_0000 != 0b1000_0000;
        // A character of four bytes takes two UTF-16 units.
        let starts_long_character = |byte: &&u8| **byte >= 0b1111_0000;

        match self {
            Self::Bytes => bytes.len(),
            Self::Characters => bytes.iter().filter(starts_character).count(),
            Self::Utf16 => {
                Self::Characters.count_bytes(bytes)
                    + bytes.iter().filter(starts_long_character).count()
            }
        }
    }
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Converts between byte offsets and positions.
pub struct LineIndex<'a> {
    text: &'a str,
    unit: Unit,
    line_starts: Vec<usize>,
    /// The units before each block of bytes, so that a column costs the same in a line of any length.
    units_before_block: Vec<usize>,
}

const BLOCK_BYTES: usize = 512;

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        let bytes = text.as_bytes();

        let mut line_starts = vec![bom_length(text)];
        for offset in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            // The line that ends in `\r\n` is counted at its `\n`.
            if !bytes[offset..].starts_with(b"\r\n") {
                line_starts.push(offset + 1);
            }
        }

        let mut units = 0;
        let mut units_before_block = vec![units];
        for block in bytes.chunks(BLOCK_BYTES) {
            units += unit.count_bytes(block);
            units_before_block.push(units);
        }

        Self {
            text,
            unit,
            line_starts,
            units_before_block,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.line_starts[0], self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);

        let line_start = self.line_starts[line - 1];
        let column = self.units_before(offset) - self.units_before(line_start) + 1;
        Position { line, column }
    }

    /// The offset of a position, or the nearest one where the text has no such place.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);

        let mut column = 1;
        for (offset, character) in self.text[line.range()].char_indices() {
            if column >= position.column {
                return line.start + offset;
            }
            column += self.unit.count(character.encode_utf8(&mut [0; 4]));
        }
        line.end
    }

    /// The span of a line without its line end. Lines count from 1.
    pub fn line(&self, line: usize) -> Span {
        let start_at = |index: usize| {
            self.line_starts
                .get(index)
                .copied()
                .unwrap_or(self.text.len())
        };
        let start = start_at(line.saturating_sub(1));
        let next_start = start_at(line);

        let content = self.text[start..next_start].trim_end_matches(['\r', '\n']);
        Span::at(start, content.len())
    }

    fn units_before(&self, offset: usize) -> usize {
        let block = offset / BLOCK_BYTES;
        let in_block = &self.text.as_bytes()[block * BLOCK_BYTES..offset];
        self.units_before_block[block] + self.unit.count_bytes(in_block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_the_asked_unit() {
        let text = "\u{feff}a\r\n岩🙂x\rz";
        let x = text.find('x').unwrap();
        for (unit, column) in [(Unit::Characters, 3), (Unit::Utf16, 4), (Unit::Bytes, 8)] {
            let index = LineIndex::new(text, unit);
            assert_eq!(index.position(x), Position { line: 2, column });
            assert_eq!(index.offset(Position { line: 2, column }), x);
            assert_eq!(index.position(3), Position { line: 1, column: 1 });
            assert_eq!(index.position(text.len()), Position { line: 3, column: 2 });
        }
    }

    #[test]
    fn columns_hold_across_blocks() {
        let text = "岩".repeat(1000);
        assert_eq!(
            LineIndex::new(&text, Unit::Characters)
                .position(2997)
                .column,
            1000
        );
    }
}
