//! A bundle that passed verification, with the modules that its tools may run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::buffers::{Buffers, Positions};
use super::failure::Failure;
use super::metadata::metadata;
use crate::base::paths;
use crate::bundle::manifest::{MANIFEST, Manifest, sha256};
use crate::bundle::tools::{GeneratedFiles, MODULES, TOOLS};
use crate::bundle::verify::{Pins, verify};
use crate::skill::SkillFile;
use crate::tree::{File, SkillTree};

pub struct Ready {
    pub bundle: SkillTree,
    pub manifest: Manifest,
    name_escapes_pin: bool,
    tools: Vec<Tool>,
    /// The rebuilt modules that differ from the bundle's own, by path.
    remade: BTreeMap<String, Vec<u8>>,
}

/// All that the page needs to write a skill into its storage.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installation {
    manifest: Manifest,
    /// Whether the only pin is a digest that does not cover the skill's name.
    name_escapes_pin: bool,
    metadata: Option<Map<String, Value>>,
    skill_file: Option<String>,
    /// Where the body of the skill file starts, in UTF-16 units, as JavaScript counts.
    body_start: Option<usize>,
    tools: Vec<Tool>,
    files: Positions,
    remade: Positions,
}

/// The content of `tools.json`.
#[derive(Deserialize)]
struct ToolList {
    tools: Vec<Tool>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Tool {
    name: String,
    description: String,
    input_schema: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Map<String, Value>>,
    script: String,
    module: String,
    /// The hash of the module that runs.
    #[serde(skip_deserializing)]
    sha256: String,
}

/// A folder is never a bundle, even if it was unpacked from one: it is packed again from its sources.
pub fn is_bundle(tree: &SkillTree) -> bool {
    tree.place.is_archive && tree.has(MANIFEST)
}

impl Ready {
    /// Verifies a bundle and trusts its own modules, as `unpack` does.
    pub fn as_shipped(bundle: SkillTree, pins: &Pins) -> Result<Self, Failure> {
        let mut ready = Self::verified(bundle, pins)?;
        ready.tools = read_tools(&ready.manifest.name, |path| ready.shipped(path))?;
        Ok(ready)
    }

    /// Verifies a bundle, but gives it no tools yet.
    pub fn verified(bundle: SkillTree, pins: &Pins) -> Result<Self, Failure> {
        let verification = verify(&bundle, pins).map_err(Failure::RefusedBundle)?;
        if let Some(failure) = Failure::first_in(&verification) {
            return Err(failure);
        }

        Ok(Self {
            bundle,
            manifest: verification.manifest,
            name_escapes_pin: verification.name_escapes_pin,
            tools: Vec::new(),
            remade: BTreeMap::new(),
        })
    }

    /// Takes the tools from generated files that were built again from the bundle's sources.
    pub fn with_rebuilt_tools(mut self, rebuilt: &GeneratedFiles) -> Result<Self, Failure> {
        self.tools = read_tools(&self.manifest.name, |path| {
            rebuilt.get(path).map(Vec::as_slice)
        })?;

        for tool in &self.tools {
            let code = &rebuilt[&tool.module];
            if self.shipped(&tool.module) != Some(code) {
                self.remade.insert(tool.module.clone(), code.clone());
            }
        }
        Ok(self)
    }

    pub fn into_installation(self, buffers: &mut Buffers) -> Installation {
        let file = SkillFile::read(&self.bundle);
        let file = file.as_ref();

        Installation {
            metadata: file.map(|file| metadata(&file.header, &self.manifest.name)),
            skill_file: self.bundle.skill_file().map(str::to_owned),
            body_start: file.map(|file| file.text[..file.header.body].encode_utf16().count()),
            manifest: self.manifest,
            name_escapes_pin: self.name_escapes_pin,
            tools: self.tools,
            files: buffers.put_files(self.bundle.files()),
            remade: self
                .remade
                .into_iter()
                .map(|(path, code)| (path, buffers.put(code)))
                .collect(),
        }
    }

    fn shipped(&self, path: &str) -> Option<&[u8]> {
        self.bundle.file(path).and_then(File::bytes)
    }
}

/// Parses `tools.json` and hashes each tool's module. `read` gives a generated file by its path.
fn read_tools<'a>(
    skill: &str,
    read: impl Fn(&str) -> Option<&'a [u8]>,
) -> Result<Vec<Tool>, Failure> {
    let Some(json) = read(TOOLS) else {
        return Ok(Vec::new());
    };
    let ToolList { mut tools } = serde_json::from_slice(json).map_err(|_| Failure::ForeignTools)?;

    let prefix = format!("{skill}__");
    for tool in &mut tools {
        // Otherwise a bundle could pose as another skill, or run a file from outside its modules.
        if !tool.name.starts_with(&prefix) || paths::parent(&tool.module) != MODULES {
            return Err(Failure::ForeignTools);
        }
        let code = read(&tool.module).ok_or(Failure::ForeignTools)?;
        tool.sha256 = sha256(code);
    }
    Ok(tools)
}
