//! The parts of the engine that the tests in `tests/` call in process.

pub use crate::base::limits::STACK_BYTES;
pub use crate::base::text::is_unprintable;
pub use crate::bundle::archive::read as read_archive;
pub use crate::bundle::verify::{Pins, verify};
pub use crate::config::{Config, Settings};
pub use crate::disk::load::Reading;
pub use crate::disk::workspace::Workspace;
pub use crate::engine::fix::{Fixes, fix};
pub use crate::engine::issue::Issue;
pub use crate::engine::tools::list_tools;
pub use crate::engine::{Report, check};
pub use crate::findings::Severity;
pub use crate::findings::rules::Rule;
pub use crate::hosts::{HOSTS, Host, KEY_MEANINGS};
pub use crate::packing::inspect::inspect;
pub use crate::packing::pack;
pub use crate::parse::header::Header;
pub use crate::report::json::ValidationReport;
pub use crate::report::{json_text, pretty};
pub use crate::schema::compare::losses;
pub use crate::schema::validate::{NoVerdict, Validator};
pub use crate::schema::{ProblemKind, problems};
pub use crate::skill::discovery::skills_in_memory;
pub use crate::tree::{Entry, File, Place, SkillTree};
