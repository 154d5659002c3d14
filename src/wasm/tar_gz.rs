//! Reads an untrusted tar.gz, which a discovery index may offer instead of a zip.

use std::io::{self, Read};

use flate2::read::GzDecoder;

use crate::base::{limits, paths};
use crate::bundle::archive::{ArchiveError, EntryFault, enclosing_folder};
use crate::bundle::names::escape_fault;
use crate::tree::{Entry, File, Place, SkillTree};

/// Completes "The archive is refused:".
#[derive(Debug, thiserror::Error)]
pub enum TarError {
    #[error("it is no readable tar.gz file")]
    Damaged(#[from] io::Error),
    #[error("the name of an entry is not UTF-8")]
    NameNotUtf8,
    /// What a zip is refused for too.
    #[error(transparent)]
    Refused(#[from] ArchiveError),
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// The skill at the archive's root, or in its one folder.
pub fn read(gzipped: &[u8], root: &str) -> Result<SkillTree, TarError> {
    let bytes = decompress(gzipped)?;
    let mut archive = tar::Archive::new(bytes.as_slice().chain(CutShort));
    let mut tree = SkillTree::new(Place {
        root: root.to_owned(),
        is_archive: true,
        ..Place::default()
    });

    for (index, entry) in archive.entries()?.enumerate() {
        if index == limits::ENTRIES {
            return Err(ArchiveError::TooManyEntries.into());
        }
        add_entry(&mut tree, entry?)?;
    }
    Ok(without_enclosing_folder(tree))
}

fn decompress(gzipped: &[u8]) -> Result<Vec<u8>, TarError> {
    let mut bytes = Vec::new();
    GzDecoder::new(gzipped)
        .take(limits::SKILL_BYTES + 1)
        .read_to_end(&mut bytes)?;

    if bytes.len() as u64 > limits::SKILL_BYTES {
        return Err(ArchiveError::UnpacksTooLarge.into());
    }
    Ok(bytes)
}

/// Makes reading past the last byte an error. The `tar` crate alone accepts an archive that is cut between two entries.
struct CutShort;

impl Read for CutShort {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

fn add_entry(tree: &mut SkillTree, mut entry: tar::Entry<'_, impl Read>) -> Result<(), TarError> {
    // `git archive` starts with a global header that holds the commit's id.
    let kind = entry.header().entry_type();
    if kind.is_dir() || kind.is_pax_global_extensions() {
        return Ok(());
    }

    let name =
        String::from_utf8(entry.path_bytes().into_owned()).map_err(|_| TarError::NameNotUtf8)?;
    let path = name.trim_start_matches("./");
    if let Some(fault) = escape_fault(path) {
        return Err(EntryFault::Path(fault).at(&name).into());
    }
    if !kind.is_file() {
        return Err(EntryFault::NotAFile.at(&name).into());
    }
    if !tree.has_room_for(path) {
        return Err(EntryFault::Clash.at(&name).into());
    }

    let executable = entry.header().mode().ok().map(|mode| mode & 0o100 != 0);
    let mut content = Vec::new();
    entry.read_to_end(&mut content)?;
    tree.insert(path.to_owned(), Entry::File(File::new(content, executable)));
    Ok(())
}

fn without_enclosing_folder(whole: SkillTree) -> SkillTree {
    let Some(folder) = enclosing_folder(whole.files().map(|(path, _)| path)) else {
        return whole;
    };

    let mut tree = SkillTree::new(Place {
        folder: Some(folder.to_owned()),
        ..whole.place.clone()
    });
    for (path, file) in whole.files() {
        let path = paths::below(folder, path).unwrap_or(path);
        tree.insert(path.to_owned(), Entry::File(file.clone()));
    }
    tree
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;
    use tar::{EntryType, Header};

    use super::*;

    const END: [u8; 1024] = [0; 1024];

    /// An empty entry. The name is copied by hand, since the library refuses to write an unsafe one.
    fn entry(name: impl AsRef<[u8]>, kind: EntryType) -> Vec<u8> {
        let name = name.as_ref();
        let mut header = Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name);
        header.set_entry_type(kind);
        header.set_mode(0o755);
        header.set_size(0);
        header.set_cksum();
        header.as_bytes().to_vec()
    }

    fn file(name: impl AsRef<[u8]>) -> Vec<u8> {
        entry(name, EntryType::Regular)
    }

    fn read_blocks(blocks: &[&[u8]]) -> Result<SkillTree, TarError> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&blocks.concat()).unwrap();
        read(&encoder.finish().unwrap(), "skill.tar.gz")
    }

    fn refusal(blocks: &[&[u8]]) -> String {
        read_blocks(blocks).unwrap_err().to_string()
    }

    #[test]
    fn the_enclosing_folder_is_removed_and_the_mode_is_kept() {
        let global = entry("pax_global_header", EntryType::XGlobalHeader);
        let folder = entry("./notes/", EntryType::Directory);

        let tree = read_blocks(&[&global, &folder, &file("./notes/SKILL.md"), &END]).unwrap();

        let files: Vec<_> = tree
            .files()
            .map(|(path, file)| (path, file.executable))
            .collect();
        assert_eq!(files, [("SKILL.md", Some(true))]);
        assert_eq!(tree.place.folder.as_deref(), Some("notes"));
    }

    #[test]
    fn unsafe_entries_are_refused() {
        assert_eq!(
            refusal(&[&file("../a"), &END]),
            "the entry `../a` leads out of the skill"
        );
        assert_eq!(refusal(&[&file("/a"), &END]), "the entry `/a` is absolute");
        assert_eq!(
            refusal(&[&file(b"\xff"), &END]),
            "the name of an entry is not UTF-8"
        );
        assert_eq!(
            refusal(&[&entry("a", EntryType::Link), &END]),
            "the entry `a` is no regular file"
        );
        assert_eq!(
            refusal(&[&file("a"), &file("./a"), &END]),
            "the entry `./a` clashes with another"
        );
        assert_eq!(
            refusal(&[&file("a"), &file("a/b"), &END]),
            "the entry `a/b` clashes with another"
        );
    }

    #[test]
    fn an_archive_without_its_end_is_refused() {
        assert_eq!(refusal(&[&file("a")]), "it is no readable tar.gz file");
    }
}
