//! Bundles of format 1: bytes in, bytes out. `docs/bundles.md` specifies the format.

pub mod archive;
mod attributes;
pub mod contents;
pub mod index;
pub mod inspect;
pub mod manifest;
pub mod names;
pub mod pack;
pub mod signature;
mod sourced;
pub mod tools;
pub mod verify;
