//! Reads the files of one skill, within the limits on their size.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::{limits, parallel, paths};
use crate::findings::credentials::is_sqlite;
use crate::tree::{Entry, ExceededLimit, File, ReadFailure, SkillTree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// A file above 1 MiB is left unread if its start shows it to be binary.
    UnlessLargeBinary,
}

/// The bytes of one skill that have been read, which several threads add to.
#[derive(Default)]
struct ByteCount(AtomicU64);

impl ByteCount {
    /// Adds `size`, and returns whether the total is still within the limit.
    fn add(&self, size: u64) -> bool {
        self.0.fetch_add(size, Ordering::Relaxed) + size <= limits::SKILL_BYTES
    }
}

/// Reads the files at `paths` below `folder` into `tree`.
pub fn read_files(
    tree: &mut SkillTree,
    folder: &Path,
    paths: Vec<String>,
    extent: Extent,
) -> Result<(), ExceededLimit> {
    const WORTH_THREADS: usize = 200;

    let count = ByteCount::default();
    for (_, file) in tree.files() {
        if file.bytes().is_some() {
            count.add(file.size);
        }
    }

    let read_one = |path: String| {
        let entry = read(&folder.join(&path), &path, extent, &count)
            .unwrap_or_else(|error| unreadable(&error));
        (path, entry)
    };
    let entries = if paths.len() > WORTH_THREADS {
        parallel::map(paths, read_one)
    } else {
        paths.into_iter().map(read_one).collect()
    };

    if count.0.into_inner() > limits::SKILL_BYTES {
        return Err(ExceededLimit::SkillBytes);
    }
    for (path, entry) in entries {
        tree.insert(path, entry);
    }
    Ok(())
}

/// Reads one file on its own. `path` is its path in the skill.
pub fn read_file(file: &Path, path: &str) -> Entry {
    read(file, path, Extent::UnlessLargeBinary, &ByteCount::default())
        .unwrap_or_else(|error| unreadable(&error))
}

fn read(file: &Path, path: &str, extent: Extent, count: &ByteCount) -> io::Result<Entry> {
    const SAMPLE_BYTES: u64 = 64 * 1024;

    let mut file = fs::File::open(file)?;
    let metadata = file.metadata()?;
    let size = metadata.len();
    let executable = is_executable(&metadata);

    let is_page = paths::is_markdown(path);
    if is_page && size > limits::PAGE_BYTES {
        return Ok(Entry::Excessive(ExceededLimit::PageBytes));
    }

    let mut bytes = Vec::new();
    if extent == Extent::UnlessLargeBinary && size > limits::MIB && !is_page {
        (&mut file).take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    }
    // A database is read all the same, since that is where a script caches its tokens.
    let is_large_binary = bytes.contains(&0) && !is_sqlite(&bytes);
    if is_large_binary || !count.add(size) {
        return Ok(Entry::File(File::unread(size, executable)));
    }

    // A file that grows meanwhile is read only up to the size that was counted.
    let remaining = size.saturating_sub(bytes.len() as u64);
    bytes.reserve_exact(remaining as usize);
    file.take(remaining).read_to_end(&mut bytes)?;
    Ok(Entry::File(File::new(bytes, executable)))
}

/// The entry for a file of which only the size and the mode matter.
pub fn unread_file(file: &Path) -> Entry {
    match fs::metadata(file) {
        Ok(metadata) => Entry::File(File::unread(metadata.len(), is_executable(&metadata))),
        Err(error) => unreadable(&error),
    }
}

pub fn unreadable(error: &io::Error) -> Entry {
    if error.kind() == io::ErrorKind::NotFound {
        return Entry::Unreadable(ReadFailure::NotFound);
    }
    Entry::Unreadable(ReadFailure::System(error.to_string()))
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> Option<bool> {
    use std::os::unix::fs::PermissionsExt;
    Some(metadata.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_metadata: &fs::Metadata) -> Option<bool> {
    None
}
