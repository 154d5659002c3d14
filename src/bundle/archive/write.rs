//! From a bundle to a zip whose bytes depend on nothing but the files.

use std::io::{self, Cursor, Seek, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::base::{limits, parallel, paths};
use crate::bundle::Bundle;
use crate::findings::quoted;
use crate::tree::File;

const COMPRESSION_LEVEL: i64 = 6;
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
    let mut files = bundle
        .files
        .iter()
        .map(|(path, file)| (paths::child(folder, path), file))
        .peekable();

    let mut zip = ZipWriter::new(out);
    while let Some((name, file)) = files.next() {
        let mut batch_bytes = file.size;
        let mut batch = vec![(name, file)];
        while let Some((name, file)) =
            files.next_if(|(_, file)| batch_bytes + file.size <= BATCH_BYTES)
        {
            batch_bytes += file.size;
            batch.push((name, file));
        }

        add_batch(&mut zip, batch)?;
        progress(batch_bytes);
    }
    Ok(zip.finish()?)
}

/// Compresses each file into a zip of its own, on every core, and then joins those in order.
fn add_batch<W: Write + Seek>(
    zip: &mut ZipWriter<W>,
    batch: Vec<(String, &File)>,
) -> io::Result<()> {
    // A file that fills a batch alone may be huge, and is not copied again.
    if let [(name, file)] = batch.as_slice() {
        return add_file(zip, name, file);
    }

    for part in parallel::map_if_large(
        batch,
        |(_, file)| file.size,
        |(name, file)| zip_of_one(&name, file),
    ) {
        zip.merge_archive(part?)?;
    }
    Ok(())
}

fn zip_of_one(name: &str, file: &File) -> io::Result<ZipArchive<Cursor<Vec<u8>>>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    add_file(&mut zip, name, file)?;
    Ok(zip.finish_into_readable()?)
}

fn add_file<W: Write + Seek>(zip: &mut ZipWriter<W>, name: &str, file: &File) -> io::Result<()> {
    let Some(bytes) = file.bytes() else {
        return Err(io::Error::other(format!("{} was not read", quoted(name))));
    };

    let mode = if file.is_executable() { 0o755 } else { 0o644 };
    let mut options = SimpleFileOptions::default()
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(mode)
        .compression_method(CompressionMethod::Stored);
    if is_worth_deflating(bytes)? {
        options = options
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(COMPRESSION_LEVEL));
    }

    zip.start_file(name, options)?;
    // The compressed bytes depend on the size of each write, so there is only one.
    zip.write_all(bytes)
}

/// Tries a sixteenth of a large file, since deflating pictures and archives takes longest and gains nothing.
fn is_worth_deflating(bytes: &[u8]) -> io::Result<bool> {
    const SAMPLE_BYTES: usize = 16 * 1024;

    if bytes.len() < 4 * SAMPLE_BYTES {
        return Ok(!bytes.is_empty());
    }

    let mut encoder = DeflateEncoder::new(io::sink(), Compression::new(2));
    for stretch in bytes.chunks(16 * SAMPLE_BYTES) {
        let sample = &stretch[stretch.len().saturating_sub(SAMPLE_BYTES)..];
        encoder.write_all(sample)?;
    }
    encoder.try_finish()?;

    let saves_one_percent = encoder.total_out() * 100 < encoder.total_in() * 99;
    Ok(saves_one_percent)
}
