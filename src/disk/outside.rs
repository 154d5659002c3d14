//! Answers the rules' questions about the files around a skill.

use std::fs;

use super::{folder_path, read_up_to};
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
        let file = folder_path(folder).join(path);

        // A finding quotes its line, so a link must not bring some other file into a report.
        let real = dunce::canonicalize(&file).ok()?;
        let is_in_folder = real.starts_with(dunce::canonicalize(folder_path(folder)).ok()?);
        if !is_in_folder || real.file_name() != file.file_name() {
            return None;
        }

        let bytes = read_up_to(&real, limits::MANIFEST_BYTES).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in folder_path(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }

        names.sort();
        names
    }
}
