//! Which files of installed packages may be left out when nothing of them is used.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::boundary::package_folder;
use super::manifest::{Manifest, Manifests};
use crate::base::paths::{self, to_slash};

/// Whether `sideEffects` is `false` for `file`, whatever its exact name is.
pub fn are_absent_around(file: &Path, manifests: &mut Manifests) -> bool {
    declaring_manifest(file, manifests).is_some_and(|(_, manifest)| manifest.side_effects == false)
}

pub fn are_absent_in(file: &Path, manifests: &mut Manifests) -> bool {
    let Some((folder, manifest)) = declaring_manifest(file, manifests) else {
        return false;
    };
    let Value::Array(patterns) = &manifest.side_effects else {
        return manifest.side_effects == false;
    };

    let path = paths::relative(&to_slash(folder), &to_slash(file));
    !patterns.iter().any(|pattern| matches(pattern, &path))
}

/// The nearest `package.json` that has `sideEffects`, within the package of `file`.
fn declaring_manifest<'f>(
    file: &'f Path,
    manifests: &mut Manifests,
) -> Option<(&'f Path, Rc<Manifest>)> {
    let package = package_folder(file)?;

    for folder in file.ancestors().skip(1) {
        if let Some(manifest) = manifests.in_folder(folder)
            && !manifest.side_effects.is_null()
        {
            return Some((folder, manifest));
        }
        if folder == package {
            break;
        }
    }
    None
}

/// A pattern without a slash matches in every folder. One that is no string keeps every file.
fn matches(pattern: &Value, path: &str) -> bool {
    let Some(pattern) = pattern.as_str() else {
        return true;
    };

    if pattern.contains('/') {
        fast_glob::glob_match(pattern.trim_start_matches("./"), path)
    } else {
        fast_glob::glob_match(pattern, paths::file_name(path))
    }
}
