//! `skill-lint diff`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::options::{SettingsOptions, TextOrJson};
use super::{Outcome, output};
use crate::authoring::diff::{Difference, FieldChange, Snapshot, Step, ToolChange};
use crate::bundle::tools::TOOLS;
use crate::config::Settings;
use crate::disk::load::Reading;
use crate::disk::printable_path;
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

    let old = snapshot(&old_tree);
    let new = snapshot(&new_tree);

    if SkillFile::read(&old_tree).is_none() {
        return Err(no_skill_file(&arguments.old));
    }
    // A `SKILL.md` that is there but no longer loads, as in UTF-16, is a breaking change.
    let is_broken = new_tree.skill_file().is_some() && new.has_faults();
    if SkillFile::read(&new_tree).is_none() && !is_broken {
        return Err(no_skill_file(&arguments.new));
    }

    let difference = Difference::between(&old, &new);
    output::result(match arguments.format {
        TextOrJson::Text => describe(&difference),
        TextOrJson::Json => json_text(&difference),
    })?;
    Ok(!difference.breaking)
}

fn no_skill_file(path: &Path) -> anyhow::Error {
    anyhow!(
        "{}: it has no `SKILL.md` that can be read",
        printable_path(path)
    )
}

fn open(workspace: &Workspace, path: &Path) -> anyhow::Result<SkillTree> {
    let source = workspace.find_one(path)?;
    workspace
        .open(&source, Reading::Packing)
        .map_err(|cause| anyhow!("{} is refused: {cause}", printable_path(path)))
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

fn describe(difference: &Difference) -> String {
    let files: Vec<String> = difference
        .files
        .iter()
        .map(|file| format!("{:<8}{}", file.change, file.path))
        .collect();
    let fields: Vec<String> = difference.header.iter().map(field_line).collect();
    let tools: Vec<String> = difference.tools.iter().flat_map(tool_lines).collect();
    let scripts: Vec<String> = difference.scripts.iter().flat_map(tool_lines).collect();

    let mut text = String::new();
    append_section(&mut text, "Files", &files);
    append_section(&mut text, "Header", &fields);
    if let Some([old, new]) = &difference.renamed {
        append_section(
            &mut text,
            "Renamed, which is breaking",
            &[format!("{old} -> {new}")],
        );
    }
    append_section(
        &mut text,
        "No longer works, which is breaking",
        &difference.broken,
    );
    append_section(&mut text, "New tool grants", &difference.new_grants);
    append_section(&mut text, "New dependencies", &difference.new_dependencies);
    append_section(&mut text, "Tools", &tools);
    append_section(&mut text, "Scripts", &scripts);

    let _ = writeln!(text, "{}", conclusion(difference.step));
    if let Some(note) = &difference.version_note {
        let _ = writeln!(text, "{note}");
    }
    text
}

/// A section without lines is left out.
fn append_section(text: &mut String, title: &str, lines: &[String]) {
    if !lines.is_empty() {
        let _ = writeln!(text, "{title}\n  {}\n", lines.join("\n  "));
    }
}

fn field_line(field: &FieldChange) -> String {
    let old = field.old.as_deref().unwrap_or("(absent)");
    let new = field.new.as_deref().unwrap_or("(absent)");
    format!("{}: {old} -> {new}", field.key)
}

fn tool_lines(tool: &ToolChange) -> Vec<String> {
    let verdict = if tool.breaking {
        "breaking"
    } else {
        "compatible"
    };

    let mut lines = vec![format!("{:<8}{} ({verdict})", tool.change, tool.name)];
    for detail in tool.reasons.iter().chain(&tool.defaults) {
        lines.push(format!("  {detail}"));
    }
    lines
}

fn conclusion(step: Step) -> String {
    let verdict = match step {
        Step::None => return "The two are the same.".to_owned(),
        Step::Patch | Step::Minor => "compatible",
        Step::Major => "breaking",
    };
    format!("This change is {verdict} and needs a {step} version step.")
}
