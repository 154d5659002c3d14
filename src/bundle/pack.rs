//! Checks a skill and makes its bundle from exactly the bytes that were checked.

use std::collections::BTreeMap;

use ed25519_dalek::SigningKey;

use super::attributes::{ATTRIBUTES, Attributes};
use super::contents::Contents;
use super::manifest::{ListedFile, MANIFEST, Manifest, SIGNATURE, sha256};
use super::{signature, tools};
use crate::base::parallel;
use crate::checks;
use crate::config::Settings;
use crate::engine;
use crate::engine::SkillResult;
use crate::findings::Finding;
use crate::findings::rules::Rule;
use crate::hosts::Measure;
use crate::skill::{Skill, nesting};
use crate::tree::exclusions::Reason;
use crate::tree::{Entry, File, Place, SkillTree};

pub struct Packed {
    pub checked: SkillResult,
    /// The results for the skills inside it that go into the bundle.
    pub nested: Vec<SkillResult>,
    /// The author's files that go in, with their sizes.
    pub included: Vec<(String, u64)>,
    pub left_out: BTreeMap<String, Reason>,
    /// `None` if the skill has errors.
    pub bundle: Option<Bundle>,
}

pub struct Bundle {
    pub manifest: Manifest,
    pub description: String,
    /// Every file of the archive, by its path inside the skill.
    pub files: BTreeMap<String, File>,
    /// Whether the archive has one folder around them.
    pub is_enclosed: bool,
    /// The most bytes that a target takes of the archive itself.
    pub most_zip_bytes: Option<u64>,
}

/// Every file of `tree` that goes in must have been read.
pub fn pack(tree: &SkillTree, settings: &Settings, key: Option<&SigningKey>) -> Packed {
    engine::with_skill(tree, settings, |skill| {
        let Contents {
            files,
            left_out,
            findings: unpackable,
        } = Contents::of(skill);
        skill
            .tools
            .retain(|tool| files.contains_key(&tool.script.path));
        let mut findings = checks::run(skill);
        // A link that cannot be packed is one fault, not two.
        findings.retain(|finding| {
            finding.span.is_some()
                || !unpackable
                    .iter()
                    .any(|own| own.rule == Rule::UnpackableEntry && own.path == finding.path)
        });
        findings.extend(unpackable);
        if skill.file.is_none() && !findings.iter().any(Finding::is_error) {
            findings.push(
                Finding::new(
                    Rule::SkillFileName,
                    "",
                    None,
                    "A bundle needs a `SKILL.md`.",
                )
                .help("`skill-lint convert` writes one."),
            );
        }
        let included = files
            .iter()
            .map(|(path, file)| (path.clone(), file.size))
            .collect();
        // Settings may silence a finding, but cannot make a bundle hold what it has no form for.
        let is_possible = skill.file.is_some() && !findings.iter().any(prevents_bundle);
        let mut checked = engine::conclude(skill, findings.clone(), settings);
        if !is_possible && !checked.has_errors() {
            checked = engine::conclude(
                skill,
                findings.clone(),
                &Settings {
                    targets: settings.named_targets(&tree.place),
                    ..Settings::default()
                },
            );
        }
        let nested = check_nested(tree, &files, settings);
        let has_errors = checked.has_errors() || nested.iter().any(SkillResult::has_errors);
        let mut bundle = (is_possible && !has_errors).then(|| assemble(skill, files, key));
        if let Some(excess) = bundle
            .as_ref()
            .map(|bundle| excess(skill, bundle))
            .filter(|excess| !excess.is_empty())
        {
            findings.retain(|finding| {
                finding.rule != Rule::SkillTooLarge
                    || !excess
                        .iter()
                        .any(|own| own.verdict.hosts == finding.verdict.hosts)
            });
            checked = engine::conclude(skill, [findings, excess].concat(), settings);
            bundle.take_if(|_| checked.has_errors());
        }
        Packed {
            checked,
            nested,
            included,
            left_out,
            bundle,
        }
    })
}

fn check_nested(
    tree: &SkillTree,
    files: &BTreeMap<String, File>,
    settings: &Settings,
) -> Vec<SkillResult> {
    let mut packed = SkillTree::new(Place {
        outer_ignores: Vec::new(),
        ..tree.place.clone()
    });
    for (path, file) in files {
        packed.insert(path.clone(), Entry::File(file.clone()));
    }

    let mut nested = nesting::nested_skills(&packed);
    if tree.place.absolute.is_some() {
        nested.retain(|inner| {
            !settings
                .config
                .excludes(inner.place.absolute.as_deref().unwrap_or_default())
        });
    }
    nested
        .iter()
        .map(|inner| engine::check(inner, settings))
        .collect()
}

fn prevents_bundle(finding: &Finding) -> bool {
    finding.is_error()
        && matches!(
            finding.rule,
            Rule::UnportableName
                | Rule::UnpackableEntry
                | Rule::UnreadableFile
                | Rule::LimitExceeded
        )
}

fn assemble(
    skill: &Skill<'_>,
    mut files: BTreeMap<String, File>,
    key: Option<&SigningKey>,
) -> Bundle {
    let generated = |bytes: Vec<u8>| File::new(bytes, Some(false));
    files.extend(
        tools::generate(skill)
            .into_iter()
            .map(|(path, bytes)| (path, generated(bytes))),
    );

    let mut attributes = Attributes {
        name: skill.name().to_owned(),
        executable: Vec::new(),
    };
    for (path, file) in &mut files {
        file.executable = Some(file.is_executable());
        if file.is_executable() {
            attributes.executable.push(path.clone());
        }
    }
    files.insert(
        ATTRIBUTES.to_owned(),
        generated(crate::report::json_text(&attributes).into_bytes()),
    );

    let list = |(path, file): (&String, &File)| ListedFile {
        path: path.clone(),
        size: file.size,
        sha256: sha256(file.bytes().unwrap_or_default()),
        executable: file.is_executable(),
    };
    let header = skill.header();
    let manifest = Manifest::new(
        skill.name(),
        header.and_then(|header| header.version()),
        parallel::map_if_large(files.iter().collect(), |(_, file)| file.size, list),
    );
    let manifest_bytes = crate::report::json_text(&manifest).into_bytes();
    files.extend(key.map(|key| {
        (
            SIGNATURE.to_owned(),
            generated(signature::sign(key, &manifest_bytes)),
        )
    }));
    files.insert(MANIFEST.to_owned(), generated(manifest_bytes));
    Bundle {
        manifest,
        description: header
            .and_then(|header| header.text("description"))
            .unwrap_or_default()
            .to_owned(),
        files,
        is_enclosed: skill.targets.hosts.iter().any(|host| host.enclosing_folder),
        most_zip_bytes: skill
            .targets
            .hosts
            .iter()
            .filter_map(|host| Some(host.limits.get(Measure::ZipBytes)?.max))
            .min(),
    }
}

/// A host counts the generated files too.
fn excess(skill: &Skill<'_>, bundle: &Bundle) -> Vec<Finding> {
    let amounts = [
        (Measure::Files, bundle.files.len() as u64),
        (
            Measure::TotalBytes,
            bundle.files.values().map(|file| file.size).sum(),
        ),
    ];
    let path = skill.tree.skill_file().unwrap_or_default();
    amounts
        .into_iter()
        .filter_map(|(measure, amount)| checks::over_limit(skill, measure, path, amount))
        .collect()
}
