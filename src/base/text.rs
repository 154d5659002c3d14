//! Byte spans, their lines and columns, and text made safe to show.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::ops::Range;

pub const BOM: char = '\u{feff}';

/// A byte range in one file. Offsets count a byte order mark, so that edits apply to the file as saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn at(start: usize, length: usize) -> Self {
        Self::new(start, start + length)
    }

    /// The span of `part`, which must be a slice of `text`.
    pub fn of_slice(text: &str, part: &str) -> Self {
        Self::at(part.as_ptr().addr() - text.as_ptr().addr(), part.len())
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    pub const fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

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

    /// Counts by leading bytes, so `bytes` may begin or end inside a character.
    fn count_bytes(self, bytes: &[u8]) -> usize {
        let characters = || bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        match self {
            Self::Bytes => bytes.len(),
            Self::Characters => characters(),
            Self::Utf16 => characters() + bytes.iter().filter(|&&byte| byte >= 0xf0).count(),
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
    starts: Vec<usize>,
    /// Units before each block, so that a column costs the same in a line of any length.
    before_block: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    const BLOCK: usize = 512;

    pub fn new(text: &'a str, unit: Unit) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![bom_length(text)];
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        starts.extend(breaks.map(|at| at + 1));
        let mut before_block = vec![0];
        for block in bytes.chunks(Self::BLOCK) {
            before_block.push(before_block[before_block.len() - 1] + unit.count_bytes(block));
        }
        Self {
            text,
            unit,
            starts,
            before_block,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.starts[0], self.text.len());
        let line = self.starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: self.units_before(offset) - self.units_before(self.starts[line - 1]) + 1,
        }
    }

    /// The offset of a position, or the nearest one where the text has no such place.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut column = 1;
        for (at, character) in self.text[line.range()].char_indices() {
            if column >= position.column {
                return line.start + at;
            }
            column += self.unit.count(character.encode_utf8(&mut [0; 4]));
        }
        line.end
    }

    /// The span of a line without its line end.
    pub fn line(&self, line: usize) -> Span {
        let start_of = |index: usize| self.starts.get(index).copied().unwrap_or(self.text.len());
        let start = start_of(line.saturating_sub(1));
        Span::at(
            start,
            self.text[start..start_of(line)]
                .trim_end_matches(['\r', '\n'])
                .len(),
        )
    }

    fn units_before(&self, offset: usize) -> usize {
        let block = offset / Self::BLOCK;
        self.before_block[block]
            + self
                .unit
                .count_bytes(&self.text.as_bytes()[block * Self::BLOCK..offset])
    }
}

pub fn bom_length(text: &str) -> usize {
    if text.starts_with(BOM) {
        BOM.len_utf8()
    } else {
        0
    }
}

pub fn without_bom(text: &str) -> &str {
    &text[bom_length(text)..]
}

/// The line end that `text` uses, for lines that a fix adds.
pub fn line_end(text: &str) -> &'static str {
    if text
        .split_once('\n')
        .is_some_and(|(first, _)| first.ends_with('\r'))
    {
        "\r\n"
    } else {
        "\n"
    }
}

/// The offsets at which `word` stands in `text` as a whole identifier.
pub fn word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&at| {
        !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins)
    })
}

/// A token estimate. Against o200k it is 6% high on English and 12% low on Chinese.
pub fn estimated_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}

/// Whether a character can move a terminal's cursor, reorder a line or hide text.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | BOM | '\u{e0000}'..='\u{e007f}')
}

/// `text` as one inert line: each unprintable character is written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unprintable(character) {
            let _ = write!(shown, "{}", character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

/// Joins items as in a sentence: `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `name` most likely misspells, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // A suggestion is a courtesy, and must not make many findings in a large skill quadratic.
    const MOST_CANDIDATES: usize = 200;
    const LONGEST_NAME: usize = 200;
    let normal = |text: &str| text.to_lowercase().replace(['_', ' '], "-");
    let name = normal(name);
    let allowed = (name.chars().count() / 4).clamp(1, 3);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| {
            candidate.len() <= LONGEST_NAME && candidate.len().abs_diff(name.len()) <= allowed * 3
        })
        .map(|candidate| (normal(candidate), candidate))
        // Each letter that the candidate lacks costs an edit, which rules out most without the full comparison.
        .filter(|(spelt, _)| {
            name.chars()
                .filter(|&letter| !spelt.contains(letter))
                .nth(allowed)
                .is_none()
        })
        .map(|(spelt, candidate)| (strsim::osa_distance(&name, &spelt), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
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

    #[test]
    fn escapes_and_overrides_are_shown_not_obeyed() {
        assert_eq!(
            printable("a\x1b[2J\u{202e}\n岩"),
            "a\\u{1b}[2J\\u{202e}\\n岩"
        );
    }
}
