//! The bytes of files, which travel beside the JSON of a request or a reply.

use crate::tree::File;

/// An index into [`Buffers`].
pub type Position = usize;

/// Paths, each with the position of its file's bytes.
pub type Positions = Vec<(String, Position)>;

#[derive(Default)]
pub struct Buffers(Vec<Vec<u8>>);

impl Buffers {
    pub fn put(&mut self, bytes: Vec<u8>) -> Position {
        self.0.push(bytes);
        self.0.len() - 1
    }

    pub fn put_files<'a>(&mut self, files: impl Iterator<Item = (&'a str, &'a File)>) -> Positions {
        let mut positions = Positions::new();
        for (path, file) in files {
            let bytes = file.bytes().unwrap_or_default().to_vec();
            positions.push((path.to_owned(), self.put(bytes)));
        }
        positions
    }

    /// Leaves an empty buffer behind, so that the other positions stay valid.
    pub fn take(&mut self, position: Position) -> Vec<u8> {
        self.0
            .get_mut(position)
            .map(std::mem::take)
            .unwrap_or_default()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
