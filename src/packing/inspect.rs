//! Checks a skill that comes as an archive, and compares what it ships with what its sources give.

use std::fmt::Display;

use super::compile;
use crate::bundle::manifest::MANIFEST;
use crate::bundle::tools::{self, GeneratedFiles, Scripts, TOOLS};
use crate::checks::{self, bundles};
use crate::config::Settings;
use crate::engine::{self, SkillResult};
use crate::findings::Finding;
use crate::findings::rules::Group;
use crate::hosts::Host;
use crate::skill::discovery::skills_in_memory;
use crate::skill::extension::is_extension;
use crate::skill::{Skill, nesting};
use crate::tree::{Place, SkillTree};

pub struct Inspection {
    /// The skill's own result, and then those of the skills inside it.
    pub results: Vec<SkillResult>,
    /// What the sources give. It is empty if the scripts have errors.
    pub rebuilt: GeneratedFiles,
}

pub fn inspect(archive: &SkillTree, settings: &Settings) -> Inspection {
    let restored = compile::with_sources_restored(archive);
    let (sources, scripts) = match &restored {
        Some(restored) => (restored, Scripts::Compiled),
        None => (archive, Scripts::AsWritten),
    };
    let mut inspection = engine::with_skill(sources, settings, |skill| {
        inspect_skill(skill, archive, scripts, settings)
    });

    for inner in nesting::nested_skills(archive) {
        inspection.results.push(engine::check(&inner, settings));
    }
    inspection
}

fn inspect_skill(
    skill: &mut Skill<'_>,
    archive: &SkillTree,
    scripts: Scripts,
    settings: &Settings,
) -> Inspection {
    // It may have been packed with `--target webskill`, and show no other sign of being one.
    if skill.tree.has(TOOLS) && !skill.is_webskill() {
        skill
            .targets
            .detected(Host::webskill(), "its bundle lists tools");
        skill.analyze_tools();
    }

    let mut findings = checks::run(skill);
    let mut rebuilt = GeneratedFiles::new();
    if !findings.iter().any(is_script_error) {
        rebuilt = tools::generate(skill, scripts);
        bundles::stale_module(archive, &rebuilt, &mut findings);
    }
    bundles::invalid_bundle(archive, &mut findings);
    bundles::missing_enclosing_folder(skill, &mut findings);

    Inspection {
        results: vec![engine::report_findings(skill, findings, settings)],
        rebuilt,
    }
}

fn is_script_error(finding: &Finding) -> bool {
    finding.is_error() && matches!(finding.rule.group(), Group::WebSkill | Group::Scripts)
}

/// An archive of a repository, or of several skills, as the folder that it unpacks to. `None` for any other.
pub fn as_collection(archive: &SkillTree) -> Option<SkillTree> {
    if archive.skill_file().is_some() || archive.has(MANIFEST) || is_extension(archive) {
        return None;
    }

    let mut folder = archive.clone();
    folder.place.is_archive = false;
    if skills_in_memory(&folder)
        .iter()
        .all(|skill| skill.place.root == folder.place.root)
    {
        return None;
    }
    Some(folder)
}

/// The result for an archive that could not be opened.
pub fn refused(root: &str, cause: &impl Display, settings: &Settings) -> SkillResult {
    let empty = SkillTree::new(Place {
        root: root.to_owned(),
        is_archive: true,
        ..Place::default()
    });
    let findings = vec![bundles::refused_archive(cause)];

    engine::with_skill(&empty, settings, |skill| {
        engine::report_findings(skill, findings, settings)
    })
}
