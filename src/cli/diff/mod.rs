//! `skill-lint diff`.

mod old_cases;
mod pairs;
mod text;

use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use serde::Serialize;

use self::pairs::{Pair, Side};
use super::options::{SettingsOptions, TextOrJson};
use super::running::RunningOptions;
use super::{Outcome, output, progress};
use crate::authoring::diff::{ChangeKind, Difference, Snapshot};
use crate::base::paths::to_slash;
use crate::bundle::tools::TOOLS;
use crate::config::Settings;
use crate::disk::load::Reading;
use crate::disk::printable_path;
use crate::disk::revision::Checkout;
use crate::disk::workspace::Workspace;
use crate::engine;
use crate::findings::sanitize;
use crate::hosts::Host;
use crate::packing::compile;
use crate::report::json_text;
use crate::skill::SkillFile;
use crate::tree::SkillTree;

#[derive(clap::Args)]
#[command(
    override_usage = "skill-lint diff [OPTIONS] <OLD> <NEW>\n       skill-lint diff [OPTIONS] --base <REF> [PATH]..."
)]
pub struct Arguments {
    /// OLD and NEW, each a skill, a bundle or a tree of skills. With --base, the skills to compare
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare each skill with its state at this git revision
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Exit with 1 only if a `version` does not take the step that its change needs
    #[arg(long)]
    check_version: bool,
    /// Run the old version's stored cases on the new one; a case that fails is a breaking change
    #[arg(long)]
    run_cases: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    running: RunningOptions,
}

/// What `--format json` prints for trees.
#[derive(Serialize)]
struct TreeDifference {
    ok: bool,
    breaking: bool,
    /// Those that have changed.
    skills: Vec<SkillChange>,
    unchanged: usize,
}

#[derive(Serialize)]
struct SkillChange {
    name: String,
    path: String,
    change: ChangeKind,
    /// Only for a skill that both sides have.
    #[serde(flatten)]
    difference: Option<Difference>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = Workspace::new(SettingsOptions::working_folder()?, Settings::default());

    if let Some(revision) = &arguments.base {
        let checkout = Checkout::new(&workspace.folder, revision, &arguments.paths)?;
        let pairs = pairs::with_revision(&workspace, &checkout)?;
        return compare_trees(arguments, &workspace, pairs);
    }

    let [old, new] = arguments.paths.as_slice() else {
        bail!("name the old version and the new one, or give `--base REF`");
    };
    let mut old_sides = pairs::sides_below(&workspace, old)?;
    let mut new_sides = pairs::sides_below(&workspace, new)?;
    if old_sides.len() > 1 || new_sides.len() > 1 {
        return compare_trees(arguments, &workspace, pairs::match_up(old_sides, new_sides));
    }

    let difference = compare(
        arguments,
        &workspace,
        &old_sides.remove(0),
        &new_sides.remove(0),
    )?;
    output::result(match arguments.format {
        TextOrJson::Text => text::describe(&difference),
        TextOrJson::Json => json_text(&difference),
    })?;
    Ok(passes(arguments, &difference))
}

fn passes(arguments: &Arguments, difference: &Difference) -> bool {
    if arguments.check_version {
        difference.version_note.is_none()
    } else {
        !difference.breaking
    }
}

fn compare_trees(arguments: &Arguments, workspace: &Workspace, pairs: Vec<Pair>) -> Outcome {
    let mut trees = TreeDifference {
        ok: true,
        breaking: false,
        skills: Vec::new(),
        unchanged: 0,
    };

    for skill in progress::map("Comparing", pairs, |pair| {
        skill_change(arguments, workspace, pair)
    }) {
        let skill = skill?;
        match (&skill.difference, skill.change) {
            (Some(difference), _) if difference.is_empty() => {
                trees.unchanged += 1;
                continue;
            }
            (Some(difference), _) => {
                trees.breaking |= difference.breaking;
                trees.ok &= passes(arguments, difference);
            }
            // A skill that is gone has no version that could take a step.
            (None, ChangeKind::Removed) => {
                trees.breaking = true;
                trees.ok &= arguments.check_version;
            }
            (None, _) => {}
        }
        trees.skills.push(skill);
    }

    output::result(match arguments.format {
        TextOrJson::Text => text::describe_trees(&trees),
        TextOrJson::Json => json_text(&trees),
    })?;
    Ok(trees.ok)
}

fn skill_change(
    arguments: &Arguments,
    workspace: &Workspace,
    pair: Pair,
) -> anyhow::Result<SkillChange> {
    let (side, change, difference) = match pair {
        Pair::Added(new) => (new, ChangeKind::Added, None),
        Pair::Removed(old) => (old, ChangeKind::Removed, None),
        Pair::Both(old, new) => {
            let difference = compare(arguments, workspace, &old, &new)?;
            (new, ChangeKind::Changed, Some(difference))
        }
    };

    Ok(SkillChange {
        name: sanitize(&side.name),
        path: sanitize(&workspace.display(&side.location)),
        change,
        difference,
    })
}

fn compare(
    arguments: &Arguments,
    workspace: &Workspace,
    old: &Side,
    new: &Side,
) -> anyhow::Result<Difference> {
    let old_tree = open(workspace, old)?;
    let mut new_tree = open(workspace, new)?;

    // The new version is judged by the hosts that would load it in the place of the old one.
    new_tree.place.absolute.clone_from(&old_tree.place.absolute);
    new_tree.place.nested = old_tree.place.nested;

    let old_snapshot = snapshot(&old_tree);
    let new_snapshot = snapshot(&new_tree);

    // A `SKILL.md` that is there but does not load, as in UTF-16, is a fault like any other.
    for (side, tree, snapshot) in [
        (old, &old_tree, &old_snapshot),
        (new, &new_tree, &new_snapshot),
    ] {
        let is_broken = tree.skill_file().is_some() && snapshot.has_faults();
        ensure!(
            SkillFile::read(tree).is_some() || is_broken || side.is_in_tree,
            "{}: it has no `SKILL.md` that can be read",
            printable_path(&side.location)
        );
    }

    let mut failed_cases = Vec::new();
    if arguments.run_cases {
        failed_cases = old_cases::failures(
            workspace,
            arguments.running.call_options(),
            &old_tree,
            [old, new],
        )?;
    }
    Ok(Difference::between(
        &old_snapshot,
        &new_snapshot,
        failed_cases,
    ))
}

fn open(workspace: &Workspace, side: &Side) -> anyhow::Result<SkillTree> {
    let mut tree = workspace
        .open(&side.source, Reading::Packing)
        .map_err(|cause| anyhow!("{} is refused: {cause}", printable_path(&side.location)))?;
    tree = compile::with_sources_restored(&tree).unwrap_or(tree);

    if !tree.place.is_archive {
        tree.place.absolute = Some(to_slash(&side.location));
    }
    Ok(tree)
}

fn snapshot(tree: &SkillTree) -> Snapshot {
    engine::with_skill(tree, &Settings::default(), |skill| {
        // A bundle with a list of tools is a WebSkill. It counts as detected, since a named target
        // would judge the bundle more strictly than the folder that it was made from.
        if tree.has(TOOLS) && !skill.is_webskill() {
            skill
                .targets
                .detected(Host::webskill(), "it was packed with tools");
            skill.analyze_tools();
        }
        Snapshot::of(skill)
    })
}
