//! Where the engine meets the bundle format: packing a skill that passes, and checking one that comes as an archive.

pub mod adapt;
mod assemble;
pub mod compile;
pub mod inspect;
mod pack;
pub mod ready;

pub use self::pack::{Packed, pack, pack_with};
