//! Shell code. A script must be valid, and gets a real parser. An example on a page need not be.

mod examples;
mod gaps;
mod nesting;
mod script;
mod snippet;
mod walk;

pub use self::examples::{Word, commands, commands_in_sentence, is_shell, unescaped};
pub use self::script::{Dialect, ShellFailure, ShellScript};
pub use self::snippet::Snippet;
pub use self::walk::SimpleCommand;
