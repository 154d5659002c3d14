//! `skill-lint pack`.

mod destination;
mod publish;

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::Context;
use ed25519_dalek::SigningKey;

use self::destination::{Destination, Progress};
use self::publish::Attempt;
use super::options::{SettingsOptions, TextOrJson};
use super::{Outcome, output, selection};
use crate::base::text::counted;
use crate::base::{parallel, paths};
use crate::bundle::signature;
use crate::bundle::tools::Scripts;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{printable_path, read_text};
use crate::engine::SkillResult;
use crate::findings::sanitize;
use crate::packing::{Packed, pack_with};
use crate::tree::exclusions::GENERATED;

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, or a tree of skills
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A .zip or .skill file for one skill, or a folder that gets <name>.zip for each
    #[arg(
        long,
        short,
        value_name = "FILE.zip|DIR",
        required_unless_present = "list"
    )]
    out: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsOptions,
    /// Show what goes in, what stays out and why, and write nothing
    #[arg(long)]
    list: bool,
    /// Make each tool one self-contained scripts/<tool>.js, for WebSkill hosts that read only scripts/
    #[arg(long)]
    compile: bool,
    /// Sign with this Ed25519 private key, in PEM form
    #[arg(long, value_name = "KEY")]
    sign: Option<PathBuf>,
    /// Write a .well-known/agent-skills index and its artifacts below the output folder
    #[arg(long, conflicts_with = "list")]
    index: bool,
    /// How the written bundles are listed
    #[arg(long, value_enum, default_value_t, conflicts_with = "list")]
    format: TextOrJson,
}

/// What packing any skill of this run needs.
struct Packer {
    workspace: Workspace,
    key: Option<SigningKey>,
    scripts: Scripts,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.settings.workspace()?;
    let key = arguments
        .sign
        .as_deref()
        .map(read_private_key)
        .transpose()?;
    let folders = selection::skill_folders(&workspace, &arguments.paths)?;
    let scripts = if arguments.compile {
        Scripts::Compiled
    } else {
        Scripts::AsWritten
    };
    let packer = Packer {
        workspace,
        key,
        scripts,
    };

    let out = match &arguments.out {
        Some(out) if !arguments.list => out,
        _ => return packer.list(&folders),
    };
    let destination = Destination::new(out, arguments.index, folders.len())?;
    packer.write(&folders, &destination, arguments.format)
}

fn read_private_key(file: &Path) -> anyhow::Result<SigningKey> {
    signature::private_key(&read_text(file)?).with_context(|| printable_path(file))
}

impl Packer {
    fn pack(&self, folder: &Path) -> Packed {
        let tree = self.workspace.load(folder, Reading::Packing);
        pack_with(
            &tree,
            &self.workspace.settings,
            self.key.as_ref(),
            self.scripts,
        )
    }

    fn list(&self, folders: &[PathBuf]) -> Outcome {
        let list_one = |folder: &PathBuf| {
            let packed = self.pack(folder);
            (listing(&packed), packed.results)
        };

        let mut listings = String::new();
        let mut results = Vec::new();
        for (listing, own_results) in parallel::map(folders.iter().collect(), list_one) {
            listings += &listing;
            results.extend(own_results);
        }

        let report = self.workspace.report(results);
        output::findings(&report);
        output::result(listings)?;
        Ok(report.is_ok())
    }

    /// Each bundle is staged as soon as it is made, so that only a few are in memory at a time.
    fn write(&self, folders: &[PathBuf], destination: &Destination, format: TextOrJson) -> Outcome {
        let progress = if folders.len() == 1 {
            Progress::IfLarge
        } else {
            Progress::Always
        };
        let stage_one = |folder: &PathBuf| self.stage(folder, destination, progress);

        let mut attempts = Vec::new();
        let mut results = Vec::new();
        for staged in parallel::map(folders.iter().collect(), stage_one) {
            let (attempt, own_results) = staged?;
            attempts.push(attempt);
            results.extend(own_results);
        }

        let report = self.workspace.report(results);
        output::findings(&report);
        publish::publish(attempts, &report, destination, format)
    }

    fn stage(
        &self,
        folder: &Path,
        destination: &Destination,
        progress: Progress,
    ) -> anyhow::Result<(Attempt, Vec<SkillResult>)> {
        let Packed {
            results, bundle, ..
        } = self.pack(folder);

        let attempt = Attempt {
            folder: folder.to_owned(),
            roots: results
                .iter()
                .map(|result| result.summary.place.root.clone())
                .collect(),
            staged: bundle
                .map(|bundle| destination.stage(bundle, progress))
                .transpose()?,
        };
        Ok((attempt, results))
    }
}

/// What `--list` prints for one skill.
fn listing(packed: &Packed) -> String {
    let mut included: Vec<_> = packed.contents.files.iter().collect();
    if let Some(bundle) = &packed.bundle {
        included = bundle.files.iter().collect();
        included.sort_by_key(|(path, _)| paths::below(GENERATED, path).is_some());
    }

    let mut text = format!("{}\n", sanitize(&packed.results[0].summary.place.root));
    for (path, file) in included {
        let size = counted(file.size as usize, "byte");
        let _ = writeln!(text, "  in   {} ({size})", sanitize(path));
    }
    for file in &packed.contents.imported {
        let mut details = vec![counted(file.size, "byte")];
        details.extend(file.license.as_deref().map(sanitize));
        let _ = writeln!(
            text,
            "  from {} ({})",
            sanitize(&file.path),
            details.join(", ")
        );
    }
    for (path, reason) in &packed.contents.left_out {
        let reason = sanitize(&reason.to_string());
        let _ = writeln!(text, "  out  {} ({reason})", sanitize(path));
    }
    text
}
