//! The files that a page refers to, and what each reference leads to.
//!
//! A reference is a Markdown link, or a mention: a path in prose or in a command. `mentions` and
//! `commands` find everything that looks like a path, `resolver` looks it up in the skill, and
//! `intent` weighs the evidence that one which leads nowhere was meant as a file of the skill.

mod against;
mod commands;
mod cues;
mod evidence;
mod intent;
mod links;
mod mentions;
mod page_traits;
mod passage;
pub mod path_forms;
mod resolver;

pub use self::cues::Claim;
pub use self::evidence::{Evidence, Sign};
pub use self::intent::Scales;
pub use self::mentions::Mention;
pub use self::resolver::{PagePaths, Resolver};
use crate::base::text::Span;

#[derive(Debug)]
pub struct Reference {
    pub origin: Origin,
    /// The path as written, without a variable before it or a fragment after it.
    pub written: String,
    /// The span of `written`. For a link that does not hold it verbatim, the span of the link.
    pub span: Span,
    /// The folder that `written` is relative to.
    pub base: String,
    /// What stands for the skill's folder before `written`, such as `{baseDir}/`. Mostly it is empty.
    pub prefix: String,
    /// What follows the `#` of a link.
    pub fragment: Option<String>,
    pub target: Target,
    /// That it was meant to lead to a file.
    pub evidence: Evidence,
}

impl Reference {
    pub fn is_anchored(&self) -> bool {
        !self.prefix.is_empty()
    }

    /// The path inside the skill that it leads to, if there is an entry with just that name.
    pub fn found(&self) -> Option<&str> {
        match &self.target {
            Target::Found(path) => Some(path),
            _ => None,
        }
    }
}

/// How a page refers to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `[text](guide.md)` or `![text](chart.png)`.
    Link { text: String, is_image: bool },
    /// A path in prose or in a code span.
    Mention,
    /// An argument of a command, as in `wc data.csv`.
    Argument,
    /// The script that an interpreter is given, as in `python scripts/sum.py`.
    Script,
    /// The first word of a command, as in `./scripts/sum.sh`.
    Executable,
}

impl Origin {
    /// Whether a command runs the file.
    pub fn is_run(&self) -> bool {
        matches!(self, Self::Script | Self::Executable)
    }

    pub fn is_link(&self) -> bool {
        matches!(self, Self::Link { .. })
    }
}

/// What a reference leads to. The paths are relative to the skill's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Found(String),
    /// The entry whose path differs only in letter case or Unicode form.
    Miscased(String),
    Missing(String),
    /// The path leaves the skill's folder.
    Outside,
}
