//! What lies above a skill: its repository's ignore files, and any skill that encloses it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::slashed;
use crate::exclusions::IGNORE_FILES;
use crate::paths;
use crate::skill::nesting;
use crate::tree::{OuterIgnore, Place, SKILL_FILE};

/// Remembers each folder for the length of one run, since siblings share them.
#[derive(Default)]
pub struct Surroundings(Mutex<FxHashMap<PathBuf, Arc<Folder>>>);

struct Folder {
    is_repository: bool,
    is_skill: bool,
    ignores: Vec<(&'static str, Arc<str>)>,
}

impl Surroundings {
    /// The place of the skill in the absolute `folder`, named from `working`.
    pub fn place(&self, folder: &Path, working: &str) -> Place {
        let absolute = slashed(folder);
        let mut place = Place {
            root: display_path(working, &absolute),
            folder: folder.file_name().map(|name| name.to_string_lossy().into_owned()),
            ..Place::default()
        };
        let (mut is_in_repository, mut passed) = (is_repository(folder), Vec::new());
        for above in folder.ancestors().skip(1) {
            if is_in_repository {
                break;
            }
            let known = self.folder(above);
            is_in_repository = known.is_repository;
            passed.push((above.file_name().and_then(|name| name.to_str()).unwrap_or_default(), known.is_skill));
            place.outer_ignores.splice(
                ..0,
                known.ignores.iter().map(|(name, patterns)| OuterIgnore {
                    skill: paths::relative(&slashed(above), &absolute),
                    name,
                    patterns: patterns.clone(),
                }),
            );
        }
        place.outer_ignores.retain(|_| is_in_repository);
        Place { absolute: Some(absolute), nested: nesting::steps_to_enclosing(passed.into_iter()), ..place }
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let read = || {
            let ignores =
                IGNORE_FILES.into_iter().filter_map(|name| Some((name, read_ignore_file(&path.join(name))?.into())));
            Arc::new(Folder {
                is_repository: is_repository(path),
                is_skill: path.join(SKILL_FILE).is_file(),
                ignores: ignores.collect(),
            })
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert_with(read).clone()
    }
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

pub fn read_ignore_file(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// An absolute path as seen from `working`, unless it is on another drive.
pub fn display_path(working: &str, absolute: &str) -> String {
    let drive = |path: &'_ str| path.split('/').next().map(str::to_ascii_lowercase);
    if working.is_empty() || drive(working) != drive(absolute) {
        absolute.to_owned()
    } else {
        paths::relative(working, absolute)
    }
}
