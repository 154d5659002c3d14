//! Reads a tar.gz, which a discovery index may offer instead of a zip, without trusting it.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::base::{limits, paths};
use crate::bundle::archive::enclosing_folder;
use crate::bundle::names::escape_fault;
use crate::findings::quoted;
use crate::tree::{Entry, File, Place, SkillTree};

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const BLOCK: usize = 512;
const DAMAGED: &str = "it is no readable tar.gz file";

/// The skill at the archive's root, or in its one folder. An error completes "The archive is refused:".
pub fn read(gzipped: &[u8], root: &str) -> Result<SkillTree, String> {
    let mut bytes = Vec::new();
    GzDecoder::new(gzipped)
        .take(limits::SKILL_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| DAMAGED)?;
    if bytes.len() as u64 > limits::SKILL_BYTES {
        return Err(format!(
            "it unpacks to more than {} MiB",
            limits::SKILL_BYTES / limits::MIB
        ));
    }
    let mut tree = SkillTree::new(Place {
        root: root.to_owned(),
        is_archive: true,
        ..Place::default()
    });
    let (mut rest, mut long_name) = (bytes.as_slice(), None);
    for _ in 0..=limits::ENTRIES {
        let (header, after) = rest.split_first_chunk::<BLOCK>().ok_or(DAMAGED)?;
        if header.iter().all(|&byte| byte == 0) {
            return Ok(without_enclosing_folder(tree));
        }
        let content = octal(&header[124..136])
            .and_then(|size| after.get(..size))
            .ok_or(DAMAGED)?;
        rest = after
            .get(content.len().next_multiple_of(BLOCK)..)
            .ok_or(DAMAGED)?;
        match header[156] {
            b'L' => long_name = Some(text(content)?.to_owned()),
            b'x' => long_name = pax_path(content)?,
            b'g' | b'5' => long_name = None,
            kind => {
                let name = long_name.take().map_or_else(|| header_name(header), Ok)?;
                let executable = octal(&header[100..108]).map(|mode| mode & 0o100 != 0);
                let file =
                    matches!(kind, 0 | b'0').then(|| File::new(content.to_vec(), executable));
                add(&mut tree, name.trim_start_matches("./"), file)
                    .map_err(|fault| format!("the entry {} {fault}", quoted(&name)))?;
            }
        }
    }
    Err(format!("it has more than {} entries", limits::ENTRIES))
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
        tree.insert(
            paths::below(folder, path).unwrap_or(path).to_owned(),
            Entry::File(file.clone()),
        );
    }
    tree
}

fn add(tree: &mut SkillTree, path: &str, file: Option<File>) -> Result<(), String> {
    escape_fault(path).map_or(Ok(()), Err)?;
    let file = file.ok_or("is no regular file")?;
    if tree.entry(path).is_some()
        || paths::prefixes(path).any(|above| matches!(tree.entry(above), Some(Entry::File(_))))
    {
        return Err("clashes with another".to_owned());
    }
    tree.insert(path.to_owned(), Entry::File(file));
    Ok(())
}

fn header_name(header: &[u8; BLOCK]) -> Result<String, String> {
    // GNU's own format keeps other fields where POSIX has the folder.
    let folder = if &header[257..263] == b"ustar\0" {
        text(&header[345..500])?
    } else {
        ""
    };
    Ok(paths::child(folder, text(&header[..100])?))
}

/// Each record is `<its own length> <key>=<value>\n`.
fn pax_path(mut records: &[u8]) -> Result<Option<String>, String> {
    let mut path = None;
    while let Some(space) = memchr::memchr(b' ', records) {
        let length: usize = text(&records[..space])?.parse().map_err(|_| DAMAGED)?;
        let record = records
            .get(space + 1..length.saturating_sub(1))
            .ok_or(DAMAGED)?;
        path = record
            .strip_prefix(b"path=")
            .map(text)
            .transpose()?
            .or(path);
        records = records.get(length..).ok_or(DAMAGED)?;
    }
    Ok(path.map(str::to_owned))
}

fn text(field: &[u8]) -> Result<&str, String> {
    let end = memchr::memchr(0, field).unwrap_or(field.len());
    std::str::from_utf8(&field[..end]).map_err(|_| "the name of an entry is not UTF-8".to_owned())
}

fn octal(field: &[u8]) -> Option<usize> {
    usize::from_str_radix(text(field).ok()?.trim(), 8).ok()
}
