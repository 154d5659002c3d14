//! Makes any skill ready to install: verified, checked, and packed if it is no bundle yet.

use super::check::is_within;
use crate::base::paths;
use crate::bundle::Bundle;
use crate::bundle::tools::TOOLS;
use crate::bundle::verify::Pins;
use crate::config::Settings;
use crate::engine::Report;
use crate::findings::rules::Rule;
use crate::packing::inspect::{Inspection, inspect};
use crate::packing::pack;
use crate::skill::discovery::skills_in_memory;
use crate::tree::{Entry, Place, SkillTree};
use crate::wasm::failure::Failure;
use crate::wasm::ready::{Ready, is_bundle};
use crate::wasm::source::Opened;

pub struct Prepared {
    pub ready: Ready,
    /// `None` for a pinned bundle, which is not checked.
    pub report: Option<Report>,
}

pub fn prepare(tree: &SkillTree, settings: &Settings, pins: &Pins) -> Result<Prepared, Failure> {
    if !is_bundle(tree) {
        return pack_sources(tree, settings, pins);
    }
    if pins.is_empty() {
        return rebuild_tools(tree, settings);
    }

    let ready = Ready::as_shipped(tree.clone(), pins)?;
    Ok(Prepared {
        ready,
        report: None,
    })
}

/// The one skill of a source, or of its folder `only`. Other skills may only be nested in it.
pub fn single_skill(opened: Opened, only: Option<&str>) -> Result<SkillTree, Failure> {
    let folder = match opened {
        Opened::Refused { cause, .. } => return Err(Failure::RefusedArchive(cause)),
        Opened::Archive(tree) => return Ok(tree),
        Opened::Folder(folder) => folder,
    };

    let mut skills = skills_in_memory(&folder)
        .into_iter()
        .filter(|skill| is_within(&skill.place.root, only));
    let Some(mut outermost) = skills.next() else {
        return Err(Failure::NoSkill {
            folder: only.map_or(folder.place.root, str::to_owned),
        });
    };
    if skills.any(|other| paths::below(&outermost.place.root, &other.place.root).is_none()) {
        return Err(Failure::SeveralSkills {
            folder: folder.place.root,
        });
    }

    // Its dependencies may be installed separately, so they need not lie beside it.
    outermost.place.absolute = None;
    Ok(outermost)
}

/// Checks and packs a folder or a plain archive. The pins apply to the bundle that results.
fn pack_sources(tree: &SkillTree, settings: &Settings, pins: &Pins) -> Result<Prepared, Failure> {
    let packed = pack(tree, settings, None);
    let report = Report::new(packed.results, &[], settings);

    let bundle = match packed.bundle {
        Some(bundle) if report.is_ok() => bundle,
        _ => return Err(Failure::SkillHasErrors(report.into())),
    };
    let ready = Ready::as_shipped(tree_of(bundle), pins)?;
    Ok(Prepared {
        ready,
        report: Some(report),
    })
}

fn tree_of(bundle: Bundle) -> SkillTree {
    let folder = bundle.is_enclosed.then_some(bundle.manifest.name);
    let mut tree = SkillTree::new(Place {
        folder,
        is_archive: true,
        ..Place::default()
    });
    for (path, file) in bundle.files {
        tree.insert(path, Entry::File(file));
    }
    tree
}

/// Nobody vouches for a bundle without a pin, so its sources are checked, and its tools are built from them again.
fn rebuild_tools(bundle: &SkillTree, settings: &Settings) -> Result<Prepared, Failure> {
    let verified = Ready::verified(bundle.clone(), &Pins::default())?;
    let Inspection { results, rebuilt } = inspect(bundle, settings);
    let report = Report::new(results, &[], settings);

    // A stale module is no reason to refuse, since it will not run.
    if report
        .issues
        .iter()
        .any(|issue| report.fails(issue) && issue.rule != Rule::StaleModule)
    {
        return Err(Failure::SkillHasErrors(report.into()));
    }
    if bundle.has(TOOLS) && !rebuilt.contains_key(TOOLS) {
        return Err(Failure::ToolsHaveErrors);
    }

    let ready = verified.with_rebuilt_tools(&rebuilt)?;
    Ok(Prepared {
        ready,
        report: Some(report),
    })
}
