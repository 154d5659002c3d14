//! What the user can set: `skill-lint.toml`, and the options of the command line that join it.

mod braces;
mod file;
mod settings;

pub use self::file::{CONFIG_FILE, Config};
pub use self::settings::Settings;
