//! The reasons why an expression is no constant.

use crate::infer::problem::{Problem, ProblemKind};
use crate::infer::site::Site;
use crate::semantic::program::Unresolved;

/// A message shows the code at fault, and then this reason.
#[derive(Debug, thiserror::Error)]
pub enum NotConstant {
    #[error("is only known when the script runs")]
    NeedsRunning,
    #[error("is defined in terms of itself")]
    Circular,
    #[error("is no constant")]
    FunctionOrClass,
    #[error("is no constant of the skill")]
    Undeclared,
    #[error("{0}")]
    UnresolvedImport(Unresolved),
    #[error("is not given its value where it is declared")]
    NoInitializer,
    #[error("is used before it is declared, which throws when the script loads")]
    UsedBeforeDeclaration,
    #[error("follows a member that is no number")]
    EnumMemberAfterNonNumber,
    #[error("is declared twice")]
    DuplicateEnumMember,
    #[error("is an object or array where text is needed")]
    NotText,
    #[error("is spread but is no array")]
    SpreadOfNonArray,
    #[error("is a `RegExp`, which JSON cannot carry")]
    RegExp,
}

impl NotConstant {
    /// The problem that gives this reason for the code at `site`.
    pub fn at(self, site: Site<'_>) -> Box<Problem> {
        let message = format!("{} {self}.", site.quoted());
        site.error(ProblemKind::DynamicValue, message, self.help())
    }

    fn help(&self) -> &'static str {
        match self {
            Self::RegExp => "Write the pattern as a string, or take its `.source`.",
            _ => {
                "Build it from literals, constants, spreads, templates, arithmetic, `join`, and `Object.keys`, `values` and `freeze`."
            }
        }
    }
}
