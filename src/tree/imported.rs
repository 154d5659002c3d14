//! What a skill's tools import from outside its folder: shared code, and installed packages.
//!
//! It is a closed set, with the answer to each import. `pack` stores it, so that a bundle can be
//! checked and linked again with no project around it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Where a bundle stores it.
pub const IMPORTS: &str = ".skill-bundle/imports.json";

/// Starts the path of each file of a package, as in `node_modules/ms@2.1.3/index.js`.
const PACKAGES: &str = "node_modules/";

/// Stands for a module that is left out: one that `browser` turns off, or a re-export that nothing uses.
pub const EMPTY_MODULE: &str = "node_modules/empty.cjs";

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    /// By name and version, as in `ms@2.1.3`.
    pub packages: BTreeMap<String, Package>,
    /// By the path of the importer, and then by specifier. Imports within the skill are not here.
    pub resolutions: BTreeMap<String, BTreeMap<String, Resolved>>,
    /// The importers for which, as in Node, the default export of CommonJS is all of `module.exports`.
    pub node_style_importers: BTreeSet<String>,
    /// The text of each file. The path of a shared file starts at the skill, as in `../shared/units.ts`.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub license_text: Option<String>,
}

/// What one specifier leads to.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Resolved {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<ImportFailure>,
    /// The names that the author imports, and that the package does not export.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_exports: Vec<String>,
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
    #[error("cannot be resolved, since a `package.json` or `tsconfig.json` on its way is invalid")]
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
        files.map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// The package that holds the file at `path`.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        let rest = path.strip_prefix(PACKAGES)?;
        let mut folders = rest.match_indices('/').map(|(slash, _)| &rest[..slash]);
        folders.find_map(|id| self.packages.get(id))
    }
}

impl Package {
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    pub fn path_of(&self, file: &str) -> String {
        format!("{PACKAGES}{}/{file}", self.id())
    }
}

pub fn is_in_package(path: &str) -> bool {
    path.starts_with(PACKAGES)
}
