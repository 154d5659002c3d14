//! Takes the place of the `crc32fast` crate in the WebAssembly, which has zlib-rs's tables for the same checksum anyway.

#[derive(Clone, Debug, Default)]
pub struct Hasher(u32);

impl Hasher {
    pub fn new() -> Self {
        Self(0)
    }

    pub fn new_with_initial_len(checksum: u32, _length: u64) -> Self {
        Self(checksum)
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0 = zlib_rs::crc32::crc32(self.0, bytes);
    }

    pub fn finalize(self) -> u32 {
        self.0
    }
}

pub fn hash(bytes: &[u8]) -> u32 {
    zlib_rs::crc32::crc32(0, bytes)
}
