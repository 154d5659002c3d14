//! What every other layer needs: text and spans, paths, limits, and work on several cores.

pub mod limits;
pub mod parallel;
pub mod paths;
pub mod text;
pub mod versions;
