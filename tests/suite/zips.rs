//! Reads and writes zips without skill-lint, to look into bundles and to tamper with them.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{MAIN_SEPARATOR, Path};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::sha256;

pub const MANIFEST: &str = ".skill-bundle/manifest.json";

pub struct ZipEntry {
    pub name: String,
    pub content: Vec<u8>,
    pub is_executable: bool,
}

impl ZipEntry {
    pub fn new(name: &str, content: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.to_owned(),
            content: content.into(),
            is_executable: false,
        }
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.content).unwrap()
    }

    /// Does nothing if this entry is not the manifest.
    pub fn edit_manifest(&mut self, edit: impl FnOnce(&mut Value)) {
        if self.name == MANIFEST {
            let mut manifest = serde_json::from_slice(&self.content).unwrap();
            edit(&mut manifest);
            self.content = serde_json::to_vec(&manifest).unwrap();
        }
    }
}

pub fn read_zip(bytes: &[u8]) -> Vec<ZipEntry> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();

    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        file.read_to_end(&mut content).unwrap();

        entries.push(ZipEntry {
            name: file.name().unwrap().into_owned(),
            content,
            is_executable: file.unix_mode().unwrap() & 0o100 != 0,
        });
    }
    entries
}

pub fn write_zip(entries: &[ZipEntry]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));

    for entry in entries {
        let mode = if entry.is_executable { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default()
            .system(zip::System::Unix)
            .unix_permissions(mode);
        writer.start_file(&entry.name, options).unwrap();
        writer.write_all(&entry.content).unwrap();
    }

    writer.finish().unwrap().into_inner()
}

/// A zip that holds `folder` with all its files, as a user would make it.
pub fn zip_folder(folder: &Path) -> Vec<u8> {
    let parent = folder.parent().unwrap();
    let mut entries = Vec::new();

    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else {
            let name = path.strip_prefix(parent).unwrap().to_str().unwrap();
            entries.push(ZipEntry::new(
                &name.replace(MAIN_SEPARATOR, "/"),
                fs::read(&path).unwrap(),
            ));
        }
    }
    write_zip(&entries)
}

/// A copy of a zip, with each entry as `change` leaves it.
pub fn rewrite_zip(bytes: &[u8], change: impl Fn(&mut ZipEntry)) -> Vec<u8> {
    let mut entries = read_zip(bytes);
    entries.iter_mut().for_each(change);
    write_zip(&entries)
}

pub fn find_entry<'a>(entries: &'a [ZipEntry], name: &str) -> &'a ZipEntry {
    entries.iter().find(|entry| entry.name == name).unwrap()
}

/// The digest of the files that a manifest lists: the hash of what `sha256sum` prints for them.
pub fn content_digest(manifest: &Value) -> String {
    let mut lines = String::new();
    for file in manifest["files"].as_array().unwrap() {
        let hash = file["sha256"].as_str().unwrap();
        let path = file["path"].as_str().unwrap();
        lines += &format!("{hash}  {path}\n");
    }
    sha256(lines.as_bytes())
}
