//! Whether an archive is intact, has the layout that its targets want, and ships what its sources give.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde_json::Value;

use crate::base::paths;
use crate::bundle::manifest::MANIFEST;
use crate::bundle::tools::{self, GeneratedFiles, MODULES, SOURCES, TOOLS};
use crate::bundle::verify::{Pins, Status, verify};
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity};
use crate::hosts::{Host, Outcome};
use crate::skill::Skill;
use crate::tree::SkillTree;

const PACK_AGAIN: &str = "Pack the skill again from its sources.";

pub fn refused_archive(cause: &impl Display) -> Finding {
    Finding::new(
        Rule::InvalidBundle,
        "",
        None,
        format!("The archive is refused: {cause}."),
    )
}

/// A plain zip has no manifest, and needs none.
pub fn invalid_bundle(archive: &SkillTree, findings: &mut Vec<Finding>) {
    if archive.entry(MANIFEST).is_none() {
        return;
    }
    let verification = match verify(archive, &Pins::default()) {
        Ok(verification) => verification,
        Err(cause) => return findings.push(refused_archive(&cause)),
    };

    for file in &verification.files {
        if file.status != Status::Verified {
            let message = format!(
                "Against the bundle's manifest, this file is {}.",
                file.status.name()
            );
            findings.push(
                Finding::new(Rule::InvalidBundle, &file.path, None, message).help(PACK_AGAIN),
            );
        }
    }
    for problem in verification.problems {
        findings
            .push(Finding::new(Rule::InvalidBundle, "", None, problem.message).help(PACK_AGAIN));
    }
}

pub fn missing_enclosing_folder(skill: &Skill<'_>, findings: &mut Vec<Finding>) {
    let Some(path) = skill.tree.skill_file() else {
        return;
    };
    if skill.tree.place.folder.is_some() {
        return;
    }

    let outcome_on = |host: &Host| host.enclosing_folder.then_some(Outcome::Rejected);
    let verdict = skill.targets.judge(outcome_on).unless_harmless();

    let finding = Finding::new(
        Rule::SkillLocation,
        path,
        None,
        "The archive has no folder around the skill.",
    );
    findings.push(
        finding
            .help("Pack it with this `--target`.")
            .verdict(verdict),
    );
}

/// Compares the generated files in an archive with those that were `rebuilt` from its sources.
pub fn stale_module(archive: &SkillTree, rebuilt: &GeneratedFiles, findings: &mut Vec<Finding>) {
    if !archive.has(TOOLS) && !archive.has(MODULES) {
        return;
    }
    let shipped_bytes = |path: &str| archive.file(path)?.bytes();
    let rebuilt_bytes = |path: &str| rebuilt.get(path).map(Vec::as_slice);

    let mut all_paths: BTreeSet<&str> = archive.files().map(|(path, _)| path).collect();
    all_paths.extend(rebuilt.keys().map(String::as_str));

    let is_compiled = archive.has(SOURCES);
    let mut stale = Vec::new();
    for path in all_paths {
        let is_generated = paths::below(MODULES, path).is_some()
            || (is_compiled && tools::is_compiled_script(path));
        if is_generated && shipped_bytes(path) != rebuilt_bytes(path) {
            stale.push(path);
        }
    }

    // Only the list of tools counts, since `packedBy` differs between versions.
    let shipped_list = parse_json(shipped_bytes(TOOLS));
    if shipped_list["tools"] != parse_json(rebuilt_bytes(TOOLS))["tools"] {
        stale.push(TOOLS);
    }

    let mut message =
        "This file differs from what the skill's sources give, so what would run is not what was checked.".to_owned();
    let mut severity = Severity::Error;
    if shipped_list["packedBy"]
        .as_str()
        .is_some_and(|packer| packer != tools::packer())
    {
        message += " Another version of skill-lint packed it, which may be the cause.";
        severity = Severity::Warning;
    }

    for path in stale {
        findings.push(
            Finding::new(Rule::StaleModule, path, None, &message)
                .help(PACK_AGAIN)
                .severity(severity),
        );
    }
}

/// `null` for a file that is absent or no JSON.
fn parse_json(bytes: Option<&[u8]>) -> Value {
    serde_json::from_slice(bytes.unwrap_or_default()).unwrap_or_default()
}
