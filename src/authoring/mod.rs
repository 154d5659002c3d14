//! The steps around checking: starting a skill, converting one, listing many, and comparing two versions.

pub mod catalog;
pub mod convert;
pub mod diff;
pub mod templates;
