//! `skill-lint diff`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::options::{SettingsOptions, TextOrJson};
use super::{Outcome, output};
use crate::authoring::diff::{Difference, Snapshot, Step};
use crate::config::Settings;
use crate::disk::load::Reading;
use crate::disk::shown;
use crate::disk::workspace::Workspace;
use crate::engine;
use crate::hosts::Host;
use crate::report::json_text;
use crate::skill::SkillFile;
use crate::tree::SkillTree;

#[derive(clap::Args)]
pub struct Arguments {
    /// The version in use: a skill's folder or a bundle
    old: PathBuf,
    /// The version that would replace it
    new: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = Workspace::new(SettingsOptions::working_folder()?, Settings::default());
    let old_tree = open(&workspace, &arguments.old)?;
    let mut new_tree = open(&workspace, &arguments.new)?;

    // The new version is judged by the hosts that would load it in the place of the old one.
    new_tree.place.absolute.clone_from(&old_tree.place.absolute);
    new_tree.place.nested = old_tree.place.nested;

    let (old, new) = (snapshot(&old_tree), snapshot(&new_tree));
    let lacks_skill_file =
        |path: &Path| format!("{}: it has no `SKILL.md` that can be read", shown(path));
    ensure!(
        SkillFile::read(&old_tree).is_some(),
        lacks_skill_file(&arguments.old)
    );
    // A `SKILL.md` that is there but no longer loads, as in UTF-16, is a breaking change.
    let is_broken = new_tree.skill_file().is_some() && new.has_faults();
    ensure!(
        SkillFile::read(&new_tree).is_some() || is_broken,
        lacks_skill_file(&arguments.new)
    );

    let difference = Difference::between(&old, &new);
    output::result(if arguments.format == TextOrJson::Json {
        json_text(&difference)
    } else {
        describe(&difference)
    })?;
    Ok(!difference.breaking)
}

fn open(workspace: &Workspace, path: &Path) -> anyhow::Result<SkillTree> {
    workspace
        .open(&workspace.find_one(path)?, Reading::Packing)
        .map_err(|cause| anyhow!("{} is refused: {cause}", shown(path)))
}

fn snapshot(tree: &SkillTree) -> Snapshot {
    engine::with_skill(tree, &Settings::default(), |skill| {
        // Naming the target instead would judge a bundle more strictly than the folder that it was made from.
        if tree.has(crate::bundle::tools::TOOLS) && !skill.targets.has(Host::webskill()) {
            skill
                .targets
                .detected(Host::webskill(), "it was packed with tools");
            skill.analyze_tools();
        }
        Snapshot::of(skill)
    })
}

fn describe(difference: &Difference) -> String {
    let mut text = String::new();
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let _ = writeln!(text, "{title}\n  {}\n", lines.join("\n  "));
        }
    };
    let value = |value: &Option<String>| value.clone().unwrap_or_else(|| "(absent)".to_owned());
    section(
        "Files",
        difference
            .files
            .iter()
            .map(|file| format!("{:<8}{}", file.change, file.path))
            .collect(),
    );
    section(
        "Header",
        difference
            .header
            .iter()
            .map(|field| {
                format!(
                    "{}: {} -> {}",
                    field.key,
                    value(&field.old),
                    value(&field.new)
                )
            })
            .collect(),
    );
    section(
        "Renamed, which is breaking",
        difference
            .renamed
            .iter()
            .map(|[old, new]| format!("{old} -> {new}"))
            .collect(),
    );
    section(
        "No longer works, which is breaking",
        difference.broken.clone(),
    );
    section("New tool grants", difference.new_grants.clone());
    section("New dependencies", difference.new_dependencies.clone());
    let tools = difference.tools.iter().flat_map(|tool| {
        let verdict = format!(
            "{:<8}{} ({})",
            tool.change,
            tool.name,
            if tool.breaking {
                "breaking"
            } else {
                "compatible"
            }
        );
        std::iter::once(verdict).chain(
            tool.reasons
                .iter()
                .chain(&tool.defaults)
                .map(|detail| format!("  {detail}")),
        )
    });
    section("Tools", tools.collect());
    text += &match difference.step {
        Step::None => "The two are the same.\n".to_owned(),
        step => format!(
            "This change is {} and needs a {} version step.\n",
            if difference.breaking {
                "breaking"
            } else {
                "compatible"
            },
            step.name()
        ),
    };
    text + &difference
        .version_note
        .as_ref()
        .map(|note| format!("{note}\n"))
        .unwrap_or_default()
}
