//! Makes a source ready to install: verified, checked, packed if it was not, and with the modules that may run.

use std::collections::BTreeMap;
use std::io::Cursor;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::failure::Failure;
use super::source::Opened;
use super::{Exchange, document, find, report_json};
use crate::base::paths;
use crate::bundle::manifest::{MANIFEST, Manifest, sha256};
use crate::bundle::pack::{Bundle, pack};
use crate::bundle::tools::{MODULES, TOOLS};
use crate::bundle::verify::{Pins, Verification, verify};
use crate::bundle::{archive, inspect};
use crate::config::Settings;
use crate::engine;
use crate::engine::Report;
use crate::findings::quoted;
use crate::findings::rules::Rule;
use crate::skill::{SkillFile, nesting};
use crate::tree::exclusions::GENERATED;
use crate::tree::{Entry, File, Place, SkillTree};

pub struct Ready {
    bundle: SkillTree,
    manifest: Manifest,
    name_escapes_pin: bool,
    /// If it was checked.
    report: Option<Report>,
    tools: Vec<Tool>,
    /// The modules that run in place of the bundle's own, by the path of those.
    remade: BTreeMap<String, Vec<u8>>,
}

#[derive(Deserialize)]
struct Listing {
    tools: Vec<Tool>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Tool {
    name: String,
    description: String,
    input_schema: Value,
    script: String,
    module: String,
    /// Of the module that runs.
    #[serde(skip_deserializing)]
    sha256: String,
}

pub fn prepare(opened: Opened, settings: &Settings, pins: &Pins) -> Result<Ready, Failure> {
    prepare_skill(&one_skill(opened)?, settings, pins)
}

/// Like `prepare`, but a skill that is refused still shows its findings, its sources and what tools it has.
pub fn preview(
    opened: Opened,
    settings: &Settings,
    pins: &Pins,
    exchange: &mut Exchange,
) -> Result<Value, Failure> {
    let tree = one_skill(opened)?;
    let sources = tree
        .files()
        .filter(|(path, _)| paths::below(GENERATED, path).is_none());
    let mut answer = json!({ "root": tree.place.root, "sources": hand_over(sources, exchange) });
    match prepare_skill(&tree, settings, pins) {
        Ok(mut ready) => {
            answer["report"] = report_json(
                &ready
                    .report
                    .take()
                    .unwrap_or_else(|| check(&tree, settings)),
            );
            answer["zip"] = exchange.put(ready.zip()?).into();
            answer["ready"] = ready.answer(exchange);
        }
        Err(failure) => {
            answer["report"] = failure
                .report()
                .cloned()
                .unwrap_or_else(|| report_json(&check(&tree, settings)));
            answer["refusal"] = json!(failure);
            answer["tools"] = engine::with_skill(&tree, settings, |skill| {
                skill
                    .tools
                    .iter()
                    .filter_map(|tool| tool.listing(skill.name()))
                    .collect()
            });
        }
    }
    Ok(answer)
}

fn one_skill(opened: Opened) -> Result<SkillTree, Failure> {
    match opened {
        Opened::Refused { cause, .. } => Err(Failure::refused("The archive", &cause)),
        Opened::Archive(tree) => Ok(tree),
        Opened::Folder(folder) => {
            let mut skills = find::skills(&folder).into_iter();
            let mut outermost = skills
                .next()
                .ok_or_else(|| Failure::no_skill(&folder.place.root))?;
            if skills.any(|other| paths::below(&outermost.place.root, &other.place.root).is_none())
            {
                let message = format!(
                    "{} holds several skills. Choose one of them.",
                    quoted(&folder.place.root)
                );
                return Err(Failure::new("several-skills", message));
            }
            // Its dependencies may be installed apart.
            outermost.place.absolute = None;
            Ok(outermost)
        }
    }
}

fn check(tree: &SkillTree, settings: &Settings) -> Report {
    let checked = if tree.place.is_archive {
        inspect::check_tree(tree.clone(), settings).0
    } else {
        let nested = nesting::nested_skills(tree);
        std::iter::once(tree)
            .chain(&nested)
            .map(|skill| engine::check(skill, settings))
            .collect()
    };
    Report::new(checked, &[], settings)
}

fn prepare_skill(tree: &SkillTree, settings: &Settings, pins: &Pins) -> Result<Ready, Failure> {
    match () {
        () if is_vouched_for(tree, pins) => as_shipped(tree, pins),
        () if is_bundle(tree) => with_remade_tools(tree, settings),
        () => from_sources(tree, settings, pins),
    }
}

/// Whether it is a bundle whose exact content, or whose signer, the caller has named.
fn is_vouched_for(tree: &SkillTree, pins: &Pins) -> bool {
    is_bundle(tree) && !pins.is_empty()
}

/// A folder counts by its sources, even if it was once unpacked from a bundle.
fn is_bundle(tree: &SkillTree) -> bool {
    tree.place.is_archive && tree.has(MANIFEST)
}

/// As with `unpack`, it is verified and not checked again.
fn as_shipped(bundle: &SkillTree, pins: &Pins) -> Result<Ready, Failure> {
    Ready::new(bundle.clone(), verified(bundle, pins)?, None)
}

fn with_remade_tools(bundle: &SkillTree, settings: &Settings) -> Result<Ready, Failure> {
    let verification = verified(bundle, &Pins::default())?;
    let (checked, rebuilt) = inspect::check_tree(bundle.clone(), settings);
    let report = Report::new(checked, &[], settings);
    // A stale module is no reason to refuse, since it will not run.
    if report
        .issues
        .iter()
        .any(|issue| report.fails(issue) && issue.rule != Rule::StaleModule)
    {
        return Err(Failure::faulty(&report));
    }
    if bundle.has(TOOLS) && !rebuilt.contains_key(TOOLS) {
        let message =
            "The skill's tools cannot be made from its sources, since its scripts have errors.";
        return Err(Failure::new("invalid-skill", message.to_owned()));
    }
    Ok(Ready {
        report: Some(report),
        ..Ready::new(bundle.clone(), verification, Some(rebuilt))?
    })
}

fn from_sources(tree: &SkillTree, settings: &Settings, pins: &Pins) -> Result<Ready, Failure> {
    let mut packed = pack(tree, settings, None);
    packed.nested.push(packed.checked);
    let report = Report::new(packed.nested, &[], settings);
    let packed = packed
        .bundle
        .filter(|_| report.is_ok())
        .ok_or_else(|| Failure::faulty(&report))?;
    let folder = packed.is_enclosed.then_some(packed.manifest.name);
    let mut bundle = SkillTree::new(Place {
        folder,
        is_archive: true,
        ..Place::default()
    });
    packed
        .files
        .into_iter()
        .for_each(|(path, file)| bundle.insert(path, Entry::File(file)));
    Ok(Ready {
        report: Some(report),
        ..as_shipped(&bundle, pins)?
    })
}

fn verified(bundle: &SkillTree, pins: &Pins) -> Result<Verification, Failure> {
    let verification =
        verify(bundle, pins).map_err(|cause| Failure::refused("The bundle", &cause))?;
    if verification.ok {
        Ok(verification)
    } else {
        Err(Failure::unverified(&verification))
    }
}

impl Ready {
    /// Without `rebuilt`, the bundle's own generated files count.
    fn new(
        bundle: SkillTree,
        verification: Verification,
        rebuilt: Option<BTreeMap<String, Vec<u8>>>,
    ) -> Result<Self, Failure> {
        let Verification {
            manifest,
            name_escapes_pin,
            ..
        } = verification;
        let shipped = |path: &str| bundle.file(path).and_then(File::bytes);
        let generated = |path: &str| match &rebuilt {
            Some(rebuilt) => rebuilt.get(path).map(Vec::as_slice),
            None => shipped(path),
        };
        let unusable = || {
            Failure::refused(
                "The bundle",
                "its `tools.json` does not list this skill's own modules",
            )
        };
        let listing = generated(TOOLS)
            .map(serde_json::from_slice::<Listing>)
            .transpose()
            .map_err(|_| unusable())?;
        let mut tools = listing.map(|listing| listing.tools).unwrap_or_default();
        let mut remade = BTreeMap::new();
        for tool in &mut tools {
            let is_own = tool.name.starts_with(&format!("{}__", manifest.name))
                && paths::parent(&tool.module) == MODULES;
            let code = generated(&tool.module)
                .filter(|_| is_own)
                .ok_or_else(unusable)?;
            tool.sha256 = sha256(code);
            if shipped(&tool.module) != Some(code) {
                remade.insert(tool.module.clone(), code.to_vec());
            }
        }
        Ok(Self {
            bundle,
            manifest,
            name_escapes_pin,
            report: None,
            tools,
            remade,
        })
    }

    pub fn answer(self, exchange: &mut Exchange) -> Value {
        let file = SkillFile::read(&self.bundle);
        let remade: Vec<_> = self
            .remade
            .into_iter()
            .map(|(path, code)| (path, exchange.put(code)))
            .collect();
        json!({
            "manifest": self.manifest,
            "nameEscapesPin": self.name_escapes_pin,
            "metadata": file.as_ref().map(|file| document::metadata(file, &self.manifest.name)),
            "skillFile": self.bundle.skill_file(),
            "bodyStart": file.as_ref().map(|file| file.text[..file.header.body].encode_utf16().count()),
            "tools": self.tools,
            "files": hand_over(self.bundle.files(), exchange),
            "remade": remade,
        })
    }

    fn zip(&self) -> Result<Vec<u8>, Failure> {
        let bundle = Bundle {
            manifest: self.manifest.clone(),
            description: String::new(),
            files: self
                .bundle
                .files()
                .map(|(path, file)| (path.to_owned(), file.clone()))
                .collect(),
            is_enclosed: self.bundle.place.folder.is_some(),
            most_zip_bytes: None,
        };
        let written = archive::write(&bundle, Cursor::new(Vec::new()), |_| {});
        written
            .map(Cursor::into_inner)
            .map_err(|error| Failure::refused("The bundle", &error.to_string()))
    }
}

/// Each path with the position of its bytes.
fn hand_over<'a>(
    files: impl Iterator<Item = (&'a str, &'a File)>,
    exchange: &mut Exchange,
) -> Vec<(&'a str, usize)> {
    files
        .map(|(path, file)| {
            (
                path,
                exchange.put(file.bytes().unwrap_or_default().to_vec()),
            )
        })
        .collect()
}
