//! The facts about a skill's Python: the files that run, and the version and packages that it names.

mod loading;
pub mod mentions;
pub mod packages;
pub mod version;

pub use self::loading::{LoadedFile, loaded_files};
