//! The ways in which a header can fail to be YAML, each with its message and help.

use std::fmt;

use crate::base::text::Span;
use crate::findings::{Fix, quoted};
use crate::hosts::Situation;
use crate::parse::header::quoting;
use crate::parse::yaml;

#[derive(Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// Decides what each host does with the header.
    pub situation: Situation,
    pub span: Span,
    pub fix: Option<Fix>,
    /// Whether the unreadable text may hold keys.
    pub may_hide_keys: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FaultKind {
    #[error("The key {} {cause}, so YAML does not read it as a key.", quoted(.key))]
    BadColon { key: String, cause: BadColon },
    #[error("This line is indented with a tab, which YAML does not allow.")]
    TabIndentation,
    #[error("The value of {} is {block}, which cannot start on the line of its key.", quoted(.key))]
    MisplacedBlock { key: String, block: BlockKind },
    #[error("The value of {} {cause}.", quoted(.key))]
    NeedsQuotes { key: String, cause: NeedsQuotes },
    #[error("The header is not valid YAML: it is not a list of `key: value` lines.")]
    NotAMap,
    #[error("The header is not valid YAML: {0}.")]
    Other(yaml::ErrorKind),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BadColon {
    #[error("is followed by a full-width colon")]
    FullWidth,
    #[error("has no plain space after its colon")]
    NoSpace,
}

#[derive(Clone, Copy, Debug)]
pub enum BlockKind {
    Text,
    List,
}

/// Why a text is no valid YAML as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NeedsQuotes {
    #[error("starts with a quote but is not one well-formed quoted string")]
    BrokenQuotes,
    #[error("goes on in a line that is not indented")]
    UnindentedLine,
    #[error("starts with a backtick, which YAML reserves")]
    LeadingBacktick,
    #[error("starts with `*`, which YAML reads as an alias")]
    LeadingAsterisk,
    #[error("starts with `[`, which YAML reads as a list")]
    LeadingBracket,
    #[error("starts with a character that YAML reserves")]
    ReservedCharacter,
    #[error("holds a colon that YAML reads as the end of another key")]
    Colon { is_wrapped: bool },
    #[error("is not valid YAML without quotes")]
    Other,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, span: Span, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            situation: kind.situation(),
            kind,
            span,
            fix: fix.into(),
            may_hide_keys: false,
        }
    }

    /// A fault in `span` of `text` about which nothing is known but the parser's error.
    pub(super) fn unexplained(text: &str, span: Span, error: Option<yaml::Error>) -> Self {
        let (kind, offset) = match error {
            Some(error) => (FaultKind::Other(error.kind), error.offset),
            None => (FaultKind::NotAMap, span.start),
        };

        // The parser may stop in the blank space at the end, where there is nothing to point at.
        let last_byte = span.start + text[span.range()].trim_end().len().saturating_sub(1);
        let character = character_at(text, offset.clamp(span.start, last_byte));

        Self {
            may_hide_keys: true,
            ..Self::new(kind, character, None)
        }
    }
}

impl FaultKind {
    pub fn help(&self) -> &'static str {
        match self {
            Self::BadColon { .. } => "Write `key: value`, with an ASCII colon and a space.",
            Self::TabIndentation => "Indent with spaces.",
            Self::MisplacedBlock { .. } => "Start it on the next line, indented.",
            Self::NeedsQuotes {
                cause: NeedsQuotes::BrokenQuotes,
                ..
            } => "Put the whole value in single quotes, and double each single quote inside it.",
            Self::NeedsQuotes { .. } => quoting::HELP,
            Self::NotAMap | Self::Other(_) => {
                "Write each field as `key: value`, indent what belongs to a key evenly with \
                 spaces, and quote text that holds punctuation."
            }
        }
    }

    fn situation(&self) -> Situation {
        match self {
            Self::TabIndentation => Situation::TabIndentation,
            Self::NeedsQuotes { cause, .. } => cause.situation(),
            Self::BadColon { .. }
            | Self::MisplacedBlock { .. }
            | Self::NotAMap
            | Self::Other(_) => Situation::InvalidYaml,
        }
    }
}

impl NeedsQuotes {
    fn situation(self) -> Situation {
        match self {
            Self::BrokenQuotes => Situation::BrokenQuotes,
            Self::LeadingBacktick => Situation::LeadingBacktick,
            Self::LeadingAsterisk => Situation::LeadingAsterisk,
            Self::LeadingBracket => Situation::TextAfterBrackets,
            Self::Colon { is_wrapped: true } => Situation::WrappedColon,
            Self::Colon { is_wrapped: false } => Situation::UnquotedColon,
            Self::UnindentedLine | Self::ReservedCharacter | Self::Other => Situation::InvalidYaml,
        }
    }
}

impl fmt::Display for BlockKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Text => "a block of text",
            Self::List => "a list",
        })
    }
}

/// The span of the character that the byte at `offset` belongs to.
pub fn character_at(text: &str, offset: usize) -> Span {
    let start = text.floor_char_boundary(offset);
    Span::new(start, text.ceil_char_boundary(start + 1))
}
