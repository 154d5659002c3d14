//! `skill-lint pack`.

mod destination;
mod publish;
mod release;

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ed25519_dalek::SigningKey;

use self::destination::{Destination, Progress};
use self::publish::Attempt;
use super::options::{SettingsOptions, TextOrJson};
use super::{Outcome, output, progress, selection};
use crate::base::paths;
use crate::base::text::{counted, listed};
use crate::bundle::signature;
use crate::bundle::tools::Scripts;
use crate::config::Settings;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{printable_path, read_text};
use crate::engine::{self, Report, SkillResult};
use crate::findings::{quoted, sanitize};
use crate::packing::adapt::{Adapted, adapt, locate_in_original, refuses_extra_keys};
use crate::packing::{Packed, pack_with};
use crate::tree::exclusions::GENERATED;
use crate::tree::{Place, SkillTree};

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
    /// Let warnings stop a bundle too
    #[arg(long)]
    strict: bool,
    /// Move the header keys that an upload target refuses under `metadata`, in the bundle alone
    #[arg(long)]
    adapt: bool,
    /// Sign with this Ed25519 private key, in PEM form
    #[arg(long, value_name = "KEY")]
    sign: Option<PathBuf>,
    /// Write a .well-known/agent-skills index and its artifacts below the output folder
    #[arg(long, conflicts_with = "list")]
    index: bool,
    /// Delete the skills that the index lists and that are not packed now, with all their versions
    #[arg(long, requires = "index")]
    withdraw: bool,
    /// How the written bundles are listed
    #[arg(long, value_enum, default_value_t, conflicts_with = "list")]
    format: TextOrJson,
}

/// What packing any skill of this run needs.
struct Packer {
    workspace: Workspace,
    key: Option<SigningKey>,
    scripts: Scripts,
    is_strict: bool,
    adapts: bool,
    may_withdraw: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.settings.workspace()?;
    let key = arguments
        .sign
        .as_deref()
        .map(read_private_key)
        .transpose()?;
    let folders = selection::skill_folders(&workspace, &arguments.paths)?;
    if arguments.adapt {
        require_upload_target(&workspace, &folders)?;
    }
    let scripts = if arguments.compile {
        Scripts::Compiled
    } else {
        Scripts::AsWritten
    };
    let packer = Packer {
        workspace,
        key,
        scripts,
        is_strict: arguments.strict,
        adapts: arguments.adapt,
        may_withdraw: arguments.withdraw,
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

fn require_upload_target(workspace: &Workspace, folders: &[PathBuf]) -> anyhow::Result<()> {
    for folder in folders {
        let place = Place {
            absolute: Some(paths::to_slash(folder)),
            ..Place::default()
        };
        ensure!(
            workspace
                .settings
                .named_targets(&place)
                .into_iter()
                .any(refuses_extra_keys),
            "`--adapt` needs a target that refuses other keys than the specification's, such as `--target claude-upload`"
        );
    }
    Ok(())
}

impl Packer {
    fn pack(&self, folder: &Path) -> Packed {
        let tree = self.workspace.load(folder, Reading::Packing);
        let settings = &self.workspace.settings;
        let pack = |tree: &SkillTree, settings: &Settings| {
            pack_with(tree, settings, self.key.as_ref(), self.scripts)
        };

        let adapted = if self.adapts { adapt(&tree) } else { None };
        let Some(Adapted {
            tree: adapted,
            moved_keys,
        }) = adapted
        else {
            return pack(&tree, settings);
        };
        output::note(sanitize(&format!(
            "{}: the bundle has {} under `metadata`, where a host does not act on them.",
            tree.place.root,
            listed(moved_keys.iter().map(|key| quoted(key)), "and")
        )));

        let mut packed = pack(&adapted, settings);
        locate_in_original(&mut packed.results[0], engine::check(&tree, settings));
        packed
    }

    fn report(&self, results: Vec<SkillResult>) -> Report {
        let mut report = self.workspace.report(results);
        report.is_strict = self.is_strict;
        output::findings(&report);
        report
    }

    fn list(&self, folders: &[PathBuf]) -> Outcome {
        let list_one = |folder: &PathBuf| {
            let packed = self.pack(folder);
            (listing(&packed), packed.results)
        };

        let mut listings = String::new();
        let mut results = Vec::new();
        for (listing, own_results) in progress::map("Checking", folders.iter().collect(), list_one)
        {
            listings += &listing;
            results.extend(own_results);
        }

        let report = self.report(results);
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
        for staged in progress::map("Packing", folders.iter().collect(), stage_one) {
            let (attempt, own_results) = staged?;
            attempts.push(attempt);
            results.extend(own_results);
        }

        let report = self.report(results);
        if let Destination::Site(site) = destination
            && report.is_ok()
            && !self.may_withdraw
        {
            publish::require_no_withdrawal(site, &attempts)?;
        }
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
