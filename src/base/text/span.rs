//! Byte ranges in a file.

use std::ops::Range;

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
