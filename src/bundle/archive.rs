//! Writes a zip reproducibly, and reads a stranger's zip without trusting it.

use std::io::{self, Cursor, Read, Seek, Write};

use rustc_hash::FxHashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::names::escape_fault;
use super::pack::Bundle;
use crate::base::{limits, parallel, paths};
use crate::findings::quoted;
use crate::tree::{Entry, File, Place, SkillTree, is_skill_file};

const LEVEL: u32 = 6;
/// How much is compressed side by side, which bounds the memory beyond the skill's own.
const BATCH_BYTES: u64 = 8 * limits::MIB;

/// Writes `bundle`, and tells `progress` the size of each part that is done.
pub fn write<W: Write + Seek>(
    bundle: &Bundle,
    out: W,
    mut progress: impl FnMut(u64),
) -> io::Result<W> {
    let folder = if bundle.is_enclosed {
        bundle.manifest.name.as_str()
    } else {
        ""
    };
    let mut zip = ZipWriter::new(out);
    let mut files = bundle
        .files
        .iter()
        .map(|(path, file)| (paths::child(folder, path), file))
        .peekable();
    while let Some(first) = files.next() {
        let mut size = first.1.size;
        let mut batch = vec![first];
        while let Some(next) = files.next_if(|(_, file)| size + file.size <= BATCH_BYTES) {
            size += next.1.size;
            batch.push(next);
        }
        if let [(name, file)] = batch.as_slice() {
            add(&mut zip, name, file)?;
        } else {
            let alone = |(name, file): (String, &File)| {
                let mut part = ZipWriter::new(Cursor::new(Vec::new()));
                add(&mut part, &name, file)?;
                part.finish_into_readable().map_err(io::Error::from)
            };
            for part in parallel::map_if_large(batch, |(_, file)| file.size, alone) {
                zip.merge_archive(part?)?;
            }
        }
        progress(size);
    }
    Ok(zip.finish()?)
}

fn add<W: Write + Seek>(zip: &mut ZipWriter<W>, name: &str, file: &File) -> io::Result<()> {
    let bytes = file
        .bytes()
        .ok_or_else(|| io::Error::other(format!("{} was not read", quoted(name))))?;
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(if file.is_executable() { 0o755 } else { 0o644 });
    let options = if is_worth_deflating(bytes)? {
        options
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(LEVEL.into()))
    } else {
        options.compression_method(CompressionMethod::Stored)
    };
    zip.start_file(name, options)?;
    // The output depends on the size of each write.
    zip.write_all(bytes)
}

/// Tries a sixteenth of a large file, since deflating pictures and archives takes longest and gains nothing.
fn is_worth_deflating(bytes: &[u8]) -> io::Result<bool> {
    const SAMPLE: usize = 16 * 1024;
    if bytes.len() < 4 * SAMPLE {
        return Ok(!bytes.is_empty());
    }
    let mut encoder = flate2::write::DeflateEncoder::new(io::sink(), flate2::Compression::new(2));
    for stretch in bytes.chunks(16 * SAMPLE) {
        encoder.write_all(&stretch[stretch.len().saturating_sub(SAMPLE)..])?;
    }
    encoder.try_finish()?;
    Ok(encoder.total_out() * 100 < encoder.total_in() * 99)
}

/// The skill in an archive, whose files are at its root or in one folder. An error completes "The archive is refused:".
pub fn read(bytes: &[u8], root: &str) -> Result<SkillTree, String> {
    let damaged = |error: zip::result::ZipError| format!("it is no readable zip file ({error})");
    if bytes.trim_ascii_start().starts_with(b"<") {
        return Err("it is a web page, not a zip file".to_owned());
    }
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = directory_names(bytes, zip.central_directory_start())?;
    if zip.offset() != 0 || names.len() != zip.len() {
        return Err("its directory does not agree with its entries".to_owned());
    }
    let (mut total, mut files) = (0u64, Vec::new());
    for (index, &name) in names.iter().enumerate() {
        let entry = zip.by_index_raw(index).map_err(damaged)?;
        total = total.saturating_add(entry.size());
        let fault = match entry.unix_mode().unwrap_or(0) & 0o170_000 {
            _ if total > limits::SKILL_BYTES => {
                return Err(format!(
                    "it unpacks to more than {} MiB",
                    limits::SKILL_BYTES / limits::MIB
                ));
            }
            _ if entry.name_raw() != name.as_bytes()
                || local_name(bytes, entry.header_start()) != Some(name.as_bytes()) =>
            {
                "goes by two names"
            }
            _ if name.ends_with('/') && entry.size() > 0 => "is a folder with content of its own",
            0o120_000 => "is a symlink",
            0 | 0o100_000 | 0o040_000 => {
                files.extend(
                    (!name.ends_with('/')).then_some((index, name.trim_start_matches("./"))),
                );
                continue;
            }
            _ => "is no regular file",
        };
        return Err(format!("the entry {} {fault}", quoted(name)));
    }
    let folder = enclosing_folder(files.iter().map(|&(_, name)| name));
    let mut tree = SkillTree::new(Place {
        root: root.to_owned(),
        folder: folder.map(str::to_owned),
        is_archive: true,
        ..Place::default()
    });
    let size = |&(index, _): &(usize, &str)| {
        zip.clone()
            .by_index_raw(index)
            .map_or(0, |entry| entry.size())
    };
    for result in parallel::map_if_large(files, size, |(index, name)| {
        Ok::<_, String>((name, extract(zip.clone(), index, name)?))
    }) {
        let (name, file) = result?;
        // What lies beside the skill's folder is the litter of macOS; it stays visible to `verify`.
        let path = folder
            .and_then(|folder| paths::below(folder, name))
            .unwrap_or(name);
        if tree.entry(path).is_some()
            || paths::prefixes(path)
                .any(|prefix| matches!(tree.entry(prefix), Some(Entry::File(_))))
        {
            return Err(format!("the entry {} clashes with another", quoted(name)));
        }
        tree.insert(path.to_owned(), Entry::File(file));
    }
    Ok(tree)
}

fn extract(mut zip: ZipArchive<Cursor<&[u8]>>, index: usize, name: &str) -> Result<File, String> {
    let unreadable = |error: &dyn std::fmt::Display| {
        format!("the entry {} cannot be read ({error})", quoted(name))
    };
    let entry = zip.by_index(index).map_err(|error| unreadable(&error))?;
    let size = entry.size();
    // For a zip made on Windows, the library makes a mode up.
    let mode = if entry.system() == System::Dos {
        None
    } else {
        entry.unix_mode()
    };
    let executable = mode.map(|mode| mode & 0o100 != 0);
    let mut content = Vec::with_capacity(size as usize + 1);
    entry
        .take(size + 1)
        .read_to_end(&mut content)
        .map_err(|error| unreadable(&error))?;
    if content.len() as u64 == size {
        Ok(File::new(content, executable))
    } else {
        Err(format!(
            "the entry {} is not of its stated size",
            quoted(name)
        ))
    }
}

/// The names in the central directory. The zip reader merges entries of one name without a word, so they are read here.
fn directory_names(bytes: &[u8], start: u64) -> Result<Vec<&str>, String> {
    const HEADER: usize = 46;
    let mut rest = usize::try_from(start)
        .ok()
        .and_then(|start| bytes.get(start..))
        .unwrap_or_default();
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    while rest.starts_with(b"PK\x01\x02") {
        let lengths = [28, 30, 32].map(|at| length_at(rest, at).unwrap_or(0));
        let name = rest
            .get(HEADER..HEADER + lengths[0])
            .ok_or("its directory is cut short")?;
        let name = std::str::from_utf8(name).map_err(|_| {
            format!(
                "the name of the entry {} is not UTF-8",
                quoted(&String::from_utf8_lossy(name))
            )
        })?;
        let path = name
            .strip_suffix('/')
            .unwrap_or(name)
            .trim_start_matches("./");
        if let Some(fault) = escape_fault(path)
            .filter(|_| name != "./")
            .or_else(|| (!seen.insert(path)).then(|| "is there twice".to_owned()))
        {
            return Err(format!("the entry {} {fault}", quoted(name)));
        }
        names.push(name);
        if names.len() > limits::ENTRIES {
            return Err(format!("it has more than {} entries", limits::ENTRIES));
        }
        rest = rest
            .get(HEADER + lengths.iter().sum::<usize>()..)
            .unwrap_or_default();
    }
    Ok(names)
}

/// The name in an entry's own header, which some extractors use instead.
fn local_name(bytes: &[u8], start: u64) -> Option<&[u8]> {
    let header = bytes.get(usize::try_from(start).ok()?..)?;
    header.get(30..30 + length_at(header, 26)?)
}

fn length_at(header: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(header.get(at..at + 2)?.try_into().ok()?).into())
}

pub fn enclosing_folder<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut tops = names
        .filter(|name| !name.starts_with("__MACOSX/") && *name != ".DS_Store")
        .map(|name| {
            name.split_once('/')
                .map(|(top, _)| top)
                .filter(|_| !is_skill_file(name))
        });
    let first = tops.next()??;
    tops.all(|top| top == Some(first)).then_some(first)
}
