//! Runs the rules on what a page hands over.

use crate::base::paths;
use crate::config::Settings;
use crate::engine;
use crate::engine::Report;
use crate::packing::inspect::{inspect, refused};
use crate::skill::discovery::skills_in_memory;
use crate::skill::nesting;
use crate::skill::summary::Summary;
use crate::tree::{Place, SkillTree};
use crate::wasm::failure::Failure;
use crate::wasm::source::Opened;

/// Reports on every skill of a source, or on those at or below the folder `only`.
pub fn check_source(
    opened: Opened,
    only: Option<&str>,
    settings: &Settings,
) -> Result<Report, Failure> {
    match opened {
        Opened::Archive(tree) => Ok(check_skill(&tree, settings)),
        Opened::Folder(folder) => check_folder(&folder, only, settings),
        Opened::Refused { name, cause } => {
            let checked = refused(&name, &cause, settings);
            Ok(Report::new(vec![checked], &[], settings))
        }
    }
}

/// Reports on one skill and the skills nested in it.
pub fn check_skill(tree: &SkillTree, settings: &Settings) -> Report {
    if tree.place.is_archive {
        return Report::new(inspect(tree, settings).results, &[], settings);
    }

    let mut checked = vec![engine::check(tree, settings)];
    for nested in nesting::nested_skills(tree) {
        checked.push(engine::check(&nested, settings));
    }
    Report::new(checked, &[], settings)
}

fn check_folder(
    folder: &SkillTree,
    only: Option<&str>,
    settings: &Settings,
) -> Result<Report, Failure> {
    let mut checked = Vec::new();
    let mut neighbours = Vec::new();
    for tree in skills_in_memory(folder) {
        if is_within(&tree.place.root, only) {
            checked.push(engine::check(&tree, settings));
        } else {
            neighbours.push(engine::with_skill(&tree, settings, |skill| {
                Summary::of(skill, settings)
            }));
        }
    }

    if checked.is_empty() {
        let folder = only.unwrap_or(&folder.place.root).to_owned();
        return Err(Failure::NoSkill { folder });
    }

    let mut named = Vec::new();
    if only.is_none() {
        named.push(Place {
            absolute: Some(nesting::absolute_folder(&folder.place)),
            ..Place::default()
        });
    }
    let mut report = Report::new(checked, &neighbours, settings);
    report.add_layout(&named, settings);
    Ok(report)
}

/// Without `only`, every skill is.
pub fn is_within(root: &str, only: Option<&str>) -> bool {
    only.is_none_or(|only| paths::is_within(only, root))
}
