//! Checks a skill, and makes its bundle from exactly the bytes that were checked.

use ed25519_dalek::SigningKey;

use super::assemble::assemble;
use super::compile;
use crate::bundle::Bundle;
use crate::bundle::contents::Contents;
use crate::bundle::tools::Scripts;
use crate::checks::{self, bundles};
use crate::config::Settings;
use crate::engine::{self, SkillResult};
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::Measure;
use crate::skill::{Skill, nesting};
use crate::tree::{Entry, Place, SkillTree};

pub struct Packed {
    /// The skill's own result, and then those of the packed skills inside it.
    pub results: Vec<SkillResult>,
    pub contents: Contents,
    /// `None` if one of the results has errors.
    pub bundle: Option<Bundle>,
}

/// Every file of `tree` that goes in must have been read.
pub fn pack(tree: &SkillTree, settings: &Settings, key: Option<&SigningKey>) -> Packed {
    pack_with(tree, settings, key, Scripts::AsWritten)
}

pub fn pack_with(
    tree: &SkillTree,
    settings: &Settings,
    key: Option<&SigningKey>,
    scripts: Scripts,
) -> Packed {
    engine::with_skill(tree, settings, |skill| {
        pack_skill(skill, settings, key, scripts)
    })
}

fn pack_skill(
    skill: &mut Skill<'_>,
    settings: &Settings,
    key: Option<&SigningKey>,
    scripts: Scripts,
) -> Packed {
    let contents = Contents::of(skill);
    let mut findings = check(skill, &contents);
    if scripts == Scripts::Compiled {
        let moved = compile::source_paths(skill, &contents.files);
        bundles::moved_sources(skill, &moved, &mut findings);
    }

    let mut results = vec![apply_settings(skill, &findings, settings)];
    results.extend(check_nested(skill.tree, &contents, settings));
    if !can_be_bundled(skill, &findings) || results.iter().any(SkillResult::has_errors) {
        return Packed {
            results,
            contents,
            bundle: None,
        };
    }

    let bundle = assemble(skill, contents.files.clone(), key, scripts);
    if recheck_host_limits(skill, &bundle, &mut findings) {
        results[0] = engine::report_findings(skill, findings, settings);
    }

    let bundle = if results[0].has_errors() {
        None
    } else {
        Some(bundle)
    };
    Packed {
        results,
        contents,
        bundle,
    }
}

/// The findings of `check`, and those that only packing has.
fn check(skill: &mut Skill<'_>, contents: &Contents) -> Vec<Finding> {
    let of_packing = bundles::before_packing(skill, contents);
    skill
        .tools
        .retain(|tool| contents.files.contains_key(&tool.script.path));

    let mut findings = checks::run(skill);
    // A link that cannot be packed is one fault, not two.
    findings.retain(|finding| {
        finding.span.is_some() || !contents.broken_links.contains_key(&finding.path)
    });
    // Cases stay out of the bundle, so a faulty one does it no harm.
    findings.retain(|finding| finding.rule != Rule::InvalidCase);
    findings.extend(of_packing);

    if skill.file.is_none() && !findings.iter().any(Finding::is_error) {
        findings.push(bundles::missing_skill_file());
    }
    findings
}

/// Applies the settings, unless they would silence the reason for which there can be no bundle.
fn apply_settings(skill: &Skill<'_>, findings: &[Finding], settings: &Settings) -> SkillResult {
    let result = engine::report_findings(skill, findings.to_vec(), settings);
    if result.has_errors() || can_be_bundled(skill, findings) {
        return result;
    }

    let only_targets = Settings {
        targets: settings.named_targets(&skill.tree.place),
        ..Settings::default()
    };
    engine::report_findings(skill, findings.to_vec(), &only_targets)
}

fn can_be_bundled(skill: &Skill<'_>, findings: &[Finding]) -> bool {
    const OBSTACLES: [Rule; 4] = [
        Rule::UnportableName,
        Rule::UnpackableEntry,
        Rule::UnreadableFile,
        Rule::LimitExceeded,
    ];

    let is_obstacle = |finding: &Finding| finding.is_error() && OBSTACLES.contains(&finding.rule);
    skill.file.is_some() && !findings.iter().any(is_obstacle)
}

fn check_nested(tree: &SkillTree, contents: &Contents, settings: &Settings) -> Vec<SkillResult> {
    let mut packed = SkillTree::new(Place {
        outer_ignores: Vec::new(),
        ..tree.place.clone()
    });
    for (path, file) in &contents.files {
        packed.insert(path.clone(), Entry::File(file.clone()));
    }

    let mut results = Vec::new();
    for inner in nesting::nested_skills(&packed) {
        let folder = inner.place.absolute.as_deref().unwrap_or_default();
        if !settings.config.excludes(folder) {
            results.push(engine::check(&inner, settings));
        }
    }
    results
}

/// A host counts the generated files too. Returns whether that changes the findings.
fn recheck_host_limits(skill: &Skill<'_>, bundle: &Bundle, findings: &mut Vec<Finding>) -> bool {
    let path = skill.tree.skill_file().unwrap_or_default();
    let amounts = [
        (Measure::Files, bundle.files.len() as u64),
        (Measure::TotalBytes, bundle.total_bytes()),
    ];

    let mut exceeded = Vec::new();
    for (measure, amount) in amounts {
        if let Some(finding) = checks::size_finding(skill, measure, path, amount) {
            exceeded.push(finding);
        }
    }
    if exceeded.is_empty() {
        return false;
    }

    let is_superseded = |old: &Finding| {
        old.rule == Rule::SkillTooLarge
            && exceeded
                .iter()
                .any(|new| new.verdict.hosts == old.verdict.hosts)
    };
    findings.retain(|finding| !is_superseded(finding));
    findings.append(&mut exceeded);
    true
}
