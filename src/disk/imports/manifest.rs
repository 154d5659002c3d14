//! What is read of a `package.json`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use crate::base::limits::MIB;
use crate::base::paths::{self, to_slash};
use crate::base::text;
use crate::disk::{read_settings, read_up_to};
use crate::tree::imported::Package;

const LICENSE_FILES: [&str; 3] = ["license", "licence", "copying"];

/// Each field may hold anything, so that one odd field does not hide the others.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Manifest {
    name: Value,
    version: Value,
    license: Value,
    licenses: Value,
    #[serde(rename = "type")]
    pub module_type: Value,
    pub side_effects: Value,
    pub workspaces: Value,
}

/// Reads each `package.json` once.
#[derive(Default)]
pub struct Manifests(FxHashMap<PathBuf, Option<Rc<Manifest>>>);

impl Manifests {
    pub fn in_folder(&mut self, folder: &Path) -> Option<Rc<Manifest>> {
        let known = self.0.entry(folder.to_owned());
        known
            .or_insert_with(|| Manifest::read(folder).map(Rc::new))
            .clone()
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Option<Self> {
        let json = read_settings(&folder.join("package.json")).ok()?;
        serde_json::from_str(text::without_bom(&json)).ok()
    }

    /// The package that is installed in `folder`.
    pub fn to_package(&self, folder: &Path) -> Package {
        let text = |value: &Value| value.as_str().map(str::to_owned);

        Package {
            name: text(&self.name)
                .unwrap_or_else(|| paths::file_name(&to_slash(folder)).to_owned()),
            version: text(&self.version).unwrap_or_else(|| "0.0.0".to_owned()),
            license: text(&self.license)
                .or_else(|| text(&self.license["type"]))
                .or_else(|| text(&self.licenses[0]["type"])),
            license_text: None,
        }
    }
}

pub fn license_text(folder: &Path) -> Option<String> {
    let entries = folder.read_dir().ok()?.filter_map(Result::ok);
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));

    let first = files.map(|entry| entry.path()).filter(|path| {
        let name = paths::file_name(&to_slash(path)).to_lowercase();
        LICENSE_FILES.iter().any(|start| name.starts_with(start))
    });
    let bytes = read_up_to(&first.min()?, MIB).ok()?;
    if bytes.len() as u64 > MIB {
        return None;
    }
    String::from_utf8(bytes).ok()
}
