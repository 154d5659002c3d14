//! The names in a zip's own headers.
//!
//! The `zip` crate merges two entries of one name without a word, and extractors differ on which of them wins.
//! So the names are read here too, at the offsets that the format (APPNOTE 4.3) gives.

use rustc_hash::FxHashSet;

use super::{ArchiveError, EntryFault};
use crate::base::limits;
use crate::bundle::names::escape_fault;

const DIRECTORY_SIGNATURE: &[u8] = b"PK\x01\x02";
const DIRECTORY_HEADER_BYTES: usize = 46;
const DIRECTORY_NAME_LENGTH_AT: usize = 28;
const DIRECTORY_EXTRA_LENGTH_AT: usize = 30;
const DIRECTORY_COMMENT_LENGTH_AT: usize = 32;

const LOCAL_HEADER_BYTES: usize = 30;
const LOCAL_NAME_LENGTH_AT: usize = 26;

/// The names in the central directory, which begins at `start`. Each is safe to unpack and there only once.
pub fn names(bytes: &[u8], start: u64) -> Result<Vec<&str>, ArchiveError> {
    let mut rest = from_offset(bytes, start).unwrap_or_default();
    let mut names = Vec::new();
    let mut seen = FxHashSet::default();

    while rest.starts_with(DIRECTORY_SIGNATURE) {
        let length = |offset: usize| length_at(rest, offset).unwrap_or(0);
        let name_end = DIRECTORY_HEADER_BYTES + length(DIRECTORY_NAME_LENGTH_AT);
        let record_end =
            name_end + length(DIRECTORY_EXTRA_LENGTH_AT) + length(DIRECTORY_COMMENT_LENGTH_AT);

        let name = rest
            .get(DIRECTORY_HEADER_BYTES..name_end)
            .ok_or(ArchiveError::DirectoryCutShort)?;
        let Ok(name) = str::from_utf8(name) else {
            return Err(ArchiveError::NameNotUtf8(
                String::from_utf8_lossy(name).into_owned(),
            ));
        };

        let path = name
            .strip_suffix('/')
            .unwrap_or(name)
            .trim_start_matches("./");
        // `./` is the entry that some packers write for the root.
        if name != "./"
            && let Some(fault) = escape_fault(path)
        {
            return Err(EntryFault::Path(fault).at(name));
        }
        if !seen.insert(path) {
            return Err(EntryFault::Duplicate.at(name));
        }

        names.push(name);
        if names.len() > limits::ENTRIES {
            return Err(ArchiveError::TooManyEntries);
        }
        rest = rest.get(record_end..).unwrap_or_default();
    }
    Ok(names)
}

/// The name in the entry's own header at `start`, which some extractors use instead of the directory's.
pub fn local_name(bytes: &[u8], start: u64) -> Option<&[u8]> {
    let header = from_offset(bytes, start)?;
    let name_length = length_at(header, LOCAL_NAME_LENGTH_AT)?;
    header.get(LOCAL_HEADER_BYTES..LOCAL_HEADER_BYTES + name_length)
}

fn from_offset(bytes: &[u8], offset: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)
}

fn length_at(header: &[u8], offset: usize) -> Option<usize> {
    let field = header.get(offset..)?.first_chunk()?;
    Some(u16::from_le_bytes(*field).into())
}
