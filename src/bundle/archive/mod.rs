//! Writes a zip reproducibly, and reads a stranger's archive without trusting it.

mod directory;
mod read;
mod write;

use zip::result::ZipError;

pub use self::read::{enclosing_folder, read};
pub use self::write::write;
use super::names::PathFault;
use crate::base::limits::{ENTRIES, MIB, SKILL_BYTES};
use crate::findings::quoted;

/// Why an archive is refused.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("it is no regular file")]
    NotAFile,
    #[error("it is larger than {} MiB", SKILL_BYTES / MIB)]
    TooLarge,
    #[error("it unpacks to more than {} MiB", SKILL_BYTES / MIB)]
    UnpacksTooLarge,
    #[error("it has more than {ENTRIES} entries")]
    TooManyEntries,
    #[error("it is a web page, not a zip file")]
    WebPage,
    #[error("it is no zip file")]
    NotAZip,
    #[error("it is a zip file whose end is missing, as after a download that broke off")]
    CutShort,
    #[error("it is no readable zip file ({0})")]
    DamagedZip(ZipError),
    #[error("its directory does not agree with its entries")]
    DirectoryMismatch,
    #[error("its directory is cut short")]
    DirectoryCutShort,
    #[error("the name of the entry {} is not UTF-8", quoted(.0))]
    NameNotUtf8(String),
    #[error("the entry {} {fault}", quoted(name))]
    Entry { name: String, fault: EntryFault },
}

#[derive(Debug, thiserror::Error)]
pub enum EntryFault {
    #[error("{0}")]
    Path(PathFault),
    #[error("is there twice")]
    Duplicate,
    #[error("goes by two names")]
    TwoNames,
    #[error("is a folder with content of its own")]
    FolderWithContent,
    #[error("is a symlink")]
    Symlink,
    #[error("is no regular file")]
    NotAFile,
    #[error("clashes with another")]
    Clash,
    #[error("cannot be read ({0})")]
    Unreadable(String),
    #[error("is not of its stated size")]
    WrongSize,
}

impl EntryFault {
    /// The error for the entry with this name.
    pub fn at(self, name: &str) -> ArchiveError {
        ArchiveError::Entry {
            name: name.to_owned(),
            fault: self,
        }
    }
}
