//! From the bytes of a zip to a tree. Nothing is unpacked before every entry has been found harmless.

use std::io::{Cursor, Read};

use zip::result::ZipError;
use zip::{System, ZipArchive};

use super::{ArchiveError, EntryFault, directory};
use crate::base::{limits, parallel, paths};
use crate::tree::{Entry, File, Place, SkillTree};

// The bits of a Unix mode that give the type of a file.
const TYPE_MASK: u32 = 0o170_000;
const TYPE_UNSTATED: u32 = 0;
const TYPE_FILE: u32 = 0o100_000;
const TYPE_FOLDER: u32 = 0o040_000;
const TYPE_SYMLINK: u32 = 0o120_000;

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// An entry that is a file.
struct Member<'a> {
    index: usize,
    name: &'a str,
    size: u64,
}

/// The skill in a zip, whose files are at its root or in one folder. Reports name it `root`.
pub fn read(bytes: &[u8], root: &str) -> Result<SkillTree, ArchiveError> {
    // This is what a link to a file's page on GitHub gives.
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err(ArchiveError::WebPage);
    }

    let mut zip =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| why_unreadable(bytes, error))?;
    let members = list_files(&mut zip, bytes)?;

    let folder = enclosing_folder(members.iter().map(|member| member.name));
    let place = Place {
        root: root.to_owned(),
        folder: folder.map(str::to_owned),
        is_archive: true,
        ..Place::default()
    };
    let mut tree = SkillTree::new(place);

    let extracted = parallel::map_if_large(
        members,
        |member| member.size,
        |member| (member.name, extract(zip.clone(), &member)),
    );
    for (name, file) in extracted {
        let file = file.map_err(|fault| fault.at(name))?;

        // What lies beside the skill's folder is the litter of macOS. It stays, so that `verify` sees it.
        let path = folder
            .and_then(|folder| paths::below(folder, name))
            .unwrap_or(name);
        if !tree.has_room_for(path) {
            return Err(EntryFault::Clash.at(name));
        }
        tree.insert(path.to_owned(), Entry::File(file));
    }
    Ok(tree)
}

fn why_unreadable(bytes: &[u8], error: ZipError) -> ArchiveError {
    const END_OF_DIRECTORY: &[u8] = b"PK\x05\x06";

    if !bytes.starts_with(b"PK") {
        ArchiveError::NotAZip
    } else if memchr::memmem::rfind(bytes, END_OF_DIRECTORY).is_none() {
        ArchiveError::CutShort
    } else {
        ArchiveError::DamagedZip(error)
    }
}

fn list_files<'a>(zip: &mut Zip<'a>, bytes: &'a [u8]) -> Result<Vec<Member<'a>>, ArchiveError> {
    let names = directory::names(bytes, zip.central_directory_start())?;
    if zip.offset() != 0 || names.len() != zip.len() {
        return Err(ArchiveError::DirectoryMismatch);
    }

    let mut members = Vec::new();
    let mut total_bytes: u64 = 0;
    for (index, name) in names.into_iter().enumerate() {
        let entry = zip.by_index_raw(index).map_err(ArchiveError::DamagedZip)?;

        total_bytes = total_bytes.saturating_add(entry.size());
        if total_bytes > limits::SKILL_BYTES {
            return Err(ArchiveError::UnpacksTooLarge);
        }

        let local_name = directory::local_name(bytes, entry.header_start());
        if entry.name_raw() != name.as_bytes() || local_name != Some(name.as_bytes()) {
            return Err(EntryFault::TwoNames.at(name));
        }

        let is_folder = name.ends_with('/');
        if is_folder && entry.size() > 0 {
            return Err(EntryFault::FolderWithContent.at(name));
        }
        match entry.unix_mode().unwrap_or(0) & TYPE_MASK {
            TYPE_UNSTATED | TYPE_FILE | TYPE_FOLDER => {}
            TYPE_SYMLINK => return Err(EntryFault::Symlink.at(name)),
            _ => return Err(EntryFault::NotAFile.at(name)),
        }

        if !is_folder {
            members.push(Member {
                index,
                name: name.trim_start_matches("./"),
                size: entry.size(),
            });
        }
    }
    Ok(members)
}

fn extract(mut zip: Zip<'_>, member: &Member<'_>) -> Result<File, EntryFault> {
    let entry = zip
        .by_index(member.index)
        .map_err(|error| EntryFault::Unreadable(error.to_string()))?;

    // For a zip made on Windows, the library makes a mode up.
    let mode = if entry.system() == System::Dos {
        None
    } else {
        entry.unix_mode()
    };
    let executable = mode.map(|mode| mode & 0o100 != 0);

    // One byte more than stated shows a false size, and no more than that is unpacked.
    let most = member.size + 1;
    let mut content = Vec::with_capacity(most as usize);
    entry
        .take(most)
        .read_to_end(&mut content)
        .map_err(|error| EntryFault::Unreadable(error.to_string()))?;
    if content.len() as u64 != member.size {
        return Err(EntryFault::WrongSize);
    }
    Ok(File::new(content, executable))
}

/// The one folder that holds all of an archive's files, apart from what macOS adds beside it.
pub fn enclosing_folder<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut enclosing = None;

    for name in names {
        if name.starts_with("__MACOSX/") || name == ".DS_Store" {
            continue;
        }
        let (folder, _) = name.split_once('/')?;
        if *enclosing.get_or_insert(folder) != folder {
            return None;
        }
    }
    enclosing
}
