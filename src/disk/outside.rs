//! Answers the rules' questions about the files around a skill.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::base::limits;
use crate::tree::outside::{Files, PathKind};

#[derive(Debug)]
pub struct FilesOnDisk;

impl Files for FilesOnDisk {
    fn kind(&self, path: &str) -> Option<PathKind> {
        let mut metadata = fs::symlink_metadata(path).ok()?;
        if metadata.is_symlink() {
            let Ok(target) = fs::metadata(path) else {
                return Some(PathKind::BrokenLink);
            };
            metadata = target;
        }

        Some(if metadata.is_dir() {
            PathKind::Folder
        } else {
            PathKind::File
        })
    }

    fn text(&self, folder: &str, path: &str) -> Option<String> {
        let file = Path::new(folder).join(path);
        // Opening a pipe would wait for ever.
        if !file.is_file() {
            return None;
        }

        // A finding quotes its line, so a link must not bring some other file into a report.
        let real = file.canonicalize().ok()?;
        let is_in_folder = real.starts_with(Path::new(folder).canonicalize().ok()?);
        if !is_in_folder || real.file_name() != file.file_name() {
            return None;
        }

        let mut bytes = Vec::new();
        let mut start = fs::File::open(real).ok()?.take(limits::MANIFEST_BYTES + 1);
        start.read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in Path::new(folder).read_dir().into_iter().flatten().flatten() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }

        names.sort();
        names
    }
}
