//! What a path of a skill can hold.

use super::File;
use crate::base::limits::{ENTRIES, FOLDER_DEPTH, MIB, PAGE_BYTES, SKILL_BYTES};

#[derive(Clone, Debug)]
pub enum Entry {
    File(File),
    Folder,
    /// A folder whose content is no part of the skill, such as `node_modules`.
    Unlisted,
    Link(Link),
    Unreadable(ReadFailure),
    /// Not read, since it is past a limit.
    Excessive(ExceededLimit),
}

#[derive(Clone, Debug)]
pub enum Link {
    /// To this path of the same skill.
    Inside(String),
    /// With the target as written. Only a linked `SKILL.md` has its file read.
    Outside(String, Option<File>),
    Dangling(String),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadFailure {
    #[error("its name is not UTF-8")]
    NameNotUtf8,
    #[error("it is a pipe, a socket or a device")]
    NotAFile,
    #[error("it is not there; a symlink leads nowhere, or it vanished during the run")]
    NotFound,
    /// With the system's own message.
    #[error("{0}")]
    System(String),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum ExceededLimit {
    #[error("the skill has more than {ENTRIES} files and folders")]
    Entries,
    #[error("the skill is larger than {} MiB", SKILL_BYTES / MIB)]
    SkillBytes,
    #[error("the page is larger than {} MiB", PAGE_BYTES / MIB)]
    PageBytes,
    #[error("it lies more than {FOLDER_DEPTH} folders deep")]
    FolderDepth,
}

impl Entry {
    /// The file whose content this entry brings to the skill.
    pub(super) fn file(&self) -> Option<&File> {
        match self {
            Self::File(file) | Self::Link(Link::Outside(_, Some(file))) => Some(file),
            _ => None,
        }
    }
}
