//! Checks a skill that comes as an archive, and compares what it ships with what its sources give.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::MANIFEST;
use super::tools;
use super::tools::{MODULES, TOOLS};
use super::verify::{Pins, Status, verify};
use crate::base::paths;
use crate::checks;
use crate::config::Settings;
use crate::engine;
use crate::engine::SkillResult;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::hosts::Host;
use crate::skill::{Skill, nesting};
use crate::tree::{Place, SkillTree};

pub fn check_archive(bytes: &[u8], root: &str, settings: &Settings) -> Vec<SkillResult> {
    match super::archive::read(bytes, root) {
        Ok(tree) => check_tree(tree, settings).0,
        Err(cause) => vec![refused(root, &cause, settings)],
    }
}

/// The result for an archive that could not be opened.
pub fn refused(root: &str, cause: &str, settings: &Settings) -> SkillResult {
    let tree = SkillTree::new(Place {
        root: root.to_owned(),
        is_archive: true,
        ..Place::default()
    });
    engine::with_skill(&tree, settings, |skill| {
        engine::conclude(skill, vec![refusal(cause)], settings)
    })
}

/// Checks an opened archive and each skill inside it, and gives the generated files that its sources lead to.
pub fn check_tree(
    tree: SkillTree,
    settings: &Settings,
) -> (Vec<SkillResult>, BTreeMap<String, Vec<u8>>) {
    let mut findings = integrity(&tree);
    engine::with_skill(&tree, settings, |skill| {
        if tree.has(TOOLS) && !skill.targets.has(Host::webskill()) {
            skill
                .targets
                .detected(Host::webskill(), "its bundle lists tools");
            skill.analyze_tools();
        }
        let own = checks::run(skill);
        let is_sound = !own.iter().any(|finding| {
            finding.is_error()
                && matches!(
                    finding.rule.group(),
                    crate::findings::rules::Group::WebSkill
                        | crate::findings::rules::Group::Scripts
                )
        });
        let rebuilt = if is_sound {
            tools::generate(skill)
        } else {
            BTreeMap::new()
        };
        if is_sound && (tree.has(TOOLS) || tree.has(MODULES)) {
            findings.extend(stale_files(&tree, &rebuilt));
        }
        findings.extend(own);
        findings.extend(layout(skill));

        let mut checked = vec![engine::conclude(skill, findings, settings)];
        for inner in nesting::nested_skills(&tree) {
            checked.push(engine::check(&inner, settings));
        }
        (checked, rebuilt)
    })
}

fn refusal(cause: &str) -> Finding {
    Finding::new(
        Rule::InvalidBundle,
        "",
        None,
        format!("The archive is refused: {cause}."),
    )
}

fn integrity(tree: &SkillTree) -> Vec<Finding> {
    match tree.entry(MANIFEST).map(|_| verify(tree, &Pins::default())) {
        None => Vec::new(),
        Some(Err(cause)) => vec![refusal(&cause)],
        Some(Ok(verification)) => {
            let damaged = verification
                .files
                .iter()
                .filter(|file| file.status != Status::Verified);
            let files = damaged.map(|file| {
                Finding::new(
                    Rule::InvalidBundle,
                    &file.path,
                    None,
                    format!(
                        "Against the bundle's manifest, this file is {}.",
                        file.status.name()
                    ),
                )
            });
            files
                .chain(
                    verification.problems.into_iter().map(|problem| {
                        Finding::new(Rule::InvalidBundle, "", None, problem.message)
                    }),
                )
                .map(|finding| finding.help("Pack the skill again from its sources."))
                .collect()
        }
    }
}

fn layout(skill: &Skill<'_>) -> Option<Finding> {
    let verdict = skill
        .targets
        .judge(|host| {
            (host.enclosing_folder && skill.tree.place.folder.is_none())
                .then_some(crate::hosts::Outcome::Rejected)
        })
        .unless_harmless();
    let finding = Finding::new(
        Rule::SkillLocation,
        skill.tree.skill_file()?,
        None,
        "The archive has no folder around the skill.",
    );
    Some(
        finding
            .help("Pack it with this `--target`.")
            .verdict(verdict),
    )
}

fn stale_files(shipped: &SkillTree, rebuilt: &BTreeMap<String, Vec<u8>>) -> Vec<Finding> {
    let listing = |bytes: Option<&[u8]>| {
        bytes
            .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(bytes).ok())
            .unwrap_or_default()
    };
    let bytes_of = |path: &str| shipped.file(path).and_then(|file| file.bytes());
    let (theirs, ours) = (
        listing(bytes_of(TOOLS)),
        listing(rebuilt.get(TOOLS).map(Vec::as_slice)),
    );
    let is_same_version = theirs["packedBy"]
        .as_str()
        .is_none_or(|packer| packer == tools::packer());
    let modules: BTreeSet<&str> = shipped
        .files()
        .map(|(path, _)| path)
        .chain(rebuilt.keys().map(String::as_str))
        .filter(|path| paths::below(MODULES, path).is_some())
        .collect();
    let changed = modules
        .into_iter()
        .filter(|path| bytes_of(path) != rebuilt.get(*path).map(Vec::as_slice))
        .chain((theirs["tools"] != ours["tools"]).then_some(TOOLS));
    let (cause, severity) = if is_same_version {
        ("", Severity::Error)
    } else {
        (
            " Another version of skill-lint packed it, which may be the cause.",
            Severity::Warning,
        )
    };
    let report = |path| {
        Finding::new(
            Rule::StaleModule,
            path,
            None,
            format!(
                "This file differs from what the skill's sources give, so what would run is not what was checked.{cause}"
            ),
        )
    };
    changed
        .map(|path| {
            report(path)
                .help("Pack the skill again from its sources.")
                .severity(severity)
        })
        .collect()
}
