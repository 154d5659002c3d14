//! What a skill's tools import from outside its folder: shared code, and installed packages.
//!
//! It is a closed set, with the answer to each import. `pack` stores it, so that a bundle can be
//! checked and linked again with no project around it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

/// Where a bundle stores it.
pub const IMPORTS: &str = ".skill-bundle/imports.json";

/// Starts the path of each file of a package, as in `node_modules/ms@2.1.3/index.js`.
const PACKAGES: &str = "node_modules/";

/// Stands for a module that is left out: one that `browser` turns off, or a re-export that nothing uses.
pub const EMPTY_MODULE: &str = "node_modules/empty.cjs";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    /// By name and version, as in `ms@2.1.3`. A second installed copy of that version is `ms@2.1.3~2`.
    pub packages: BTreeMap<String, Package>,
    /// By the path of the importer, and then by specifier. Imports within the skill are not here.
    pub resolutions: BTreeMap<String, BTreeMap<String, Resolved>>,
    /// The importers for which, as in Node, the default export of CommonJS is all of `module.exports`.
    pub node_style_importers: BTreeSet<String>,
    /// The text of each file. The path of a shared file starts at the skill, as in `../shared/units.ts`.
    pub files: BTreeMap<String, ImportedText>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(transparent)]
pub struct ImportedText {
    pub text: String,
    /// A later layer keeps its parse here, so that collecting, checking and linking share one.
    #[serde(skip)]
    pub parsed: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub license_text: Option<String>,
}

/// What one specifier leads to.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Resolved {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<ImportFailure>,
    /// The names that the author imports, and that the package does not export.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub missing_exports: BTreeSet<String>,
}

/// A message puts the import before it. None names a place, since that must not get into a bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum ImportFailure {
    #[error("is not installed")]
    NotInstalled,
    #[error("names no file")]
    Missing,
    #[error("is not among the `exports` that its package has for a browser")]
    NotExported,
    #[error("is a built-in module of Node, which a browser does not have")]
    BuiltIn,
    #[error("is no JavaScript, TypeScript or JSON module")]
    NotAModule,
    #[error("lies outside the skill's repository")]
    OutsideRepository,
    #[error("is a file that is not published: git or `.skillignore` ignores it, or it is a secret")]
    Unpublished,
    #[error("cannot be read as UTF-8 text")]
    Unreadable,
    #[error(
        "cannot be resolved, since a `package.json` or `tsconfig.json` on its way is invalid or too large"
    )]
    InvalidSettings,
    #[error("is past the limit on the size of a script, or of all that a skill imports")]
    TooLarge,
}

impl Imported {
    pub fn resolved(&self, importer: &str, specifier: &str) -> Option<&Resolved> {
        self.resolutions.get(importer)?.get(specifier)
    }

    /// The author's own files outside the skill, each with its text.
    pub fn shared_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter().filter(|(path, _)| !is_in_package(path));
        files.map(|(path, file)| (path.as_str(), file.text.as_str()))
    }

    /// Whether a shared file that only gives types has imports of its own.
    pub fn may_hold_unused_files(&self) -> bool {
        let running = self.running_files();
        self.resolutions
            .keys()
            .any(|path| is_shared(path) && !running.contains(path))
    }

    /// Drops the files that do not run and are not among the `read` ones.
    pub fn drop_unused_files(&mut self, read: BTreeSet<String>) {
        let mut used = self.running_files();
        used.extend(read);
        let unused: BTreeSet<String> = self
            .files
            .keys()
            .filter(|path| !used.contains(*path))
            .cloned()
            .collect();

        self.files.retain(|path, _| !unused.contains(path));
        self.resolutions.retain(|path, _| !unused.contains(path));
        for resolved in self.resolutions.values_mut().flat_map(BTreeMap::values_mut) {
            resolved.types.take_if(|path| unused.contains(path));
        }

        let files = &self.files;
        self.packages.retain(|id, _| {
            let folder = format!("{PACKAGES}{id}/");
            files.keys().any(|path| path.starts_with(&folder))
        });
    }

    fn running_files(&self) -> BTreeSet<String> {
        let resolutions = self.resolutions.values().flat_map(BTreeMap::values);
        resolutions
            .filter_map(|resolved| resolved.code.clone())
            .collect()
    }

    /// The package that holds the file at `path`.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        let rest = path.strip_prefix(PACKAGES)?;
        let mut folders = rest.match_indices('/').map(|(slash, _)| &rest[..slash]);
        folders.find_map(|id| self.packages.get(id))
    }
}

impl ImportedText {
    pub fn new(text: String) -> Self {
        Self {
            text,
            parsed: Arc::default(),
        }
    }
}

/// The path of a file in the package with this key of `packages`.
pub fn path_in_package(id: &str, file: &str) -> String {
    format!("{PACKAGES}{id}/{file}")
}

pub fn is_in_package(path: &str) -> bool {
    path.starts_with(PACKAGES)
}

pub fn is_shared(path: &str) -> bool {
    path.starts_with("../")
}
