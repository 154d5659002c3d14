//! Why a text could not be read as YAML.

use crate::base::limits;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Error {
    pub offset: usize,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    /// A syntax error, in the words of the parser.
    #[error("{0}")]
    Syntax(String),
    #[error("a second document starts here")]
    SecondDocument,
    #[error("an alias refers to the value that holds it")]
    RecursiveAlias,
    /// The parser's own bound on nesting, in its words.
    #[error("{0}")]
    ParserLimit(String),
    #[error("values are nested more than {} deep", limits::YAML_DEPTH)]
    TooDeep,
    #[error("it expands to more than {} values", limits::YAML_VALUES)]
    TooManyValues,
}

impl Error {
    /// Whether reading stopped at a limit, so that the text may well be valid.
    pub fn is_past_limit(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::ParserLimit(_) | ErrorKind::TooDeep | ErrorKind::TooManyValues
        )
    }
}

impl ErrorKind {
    pub(super) fn at(self, offset: usize) -> Error {
        Error { offset, kind: self }
    }
}
