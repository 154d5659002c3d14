//! `skill-lint pack`.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde::Serialize;

use super::options::{SettingsOptions, TextOrJson};
use super::{Outcome, output};
use crate::base::text::counted;
use crate::base::{limits, parallel, paths};
use crate::bundle::index;
use crate::bundle::index::IndexEntry;
use crate::bundle::pack::{Bundle, Packed, pack};
use crate::bundle::{archive, manifest, signature};
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::site::{Leftover, Site};
use crate::disk::workspace::Workspace;
use crate::disk::write::Staged;
use crate::disk::{read_text, shown};
use crate::engine::Report;
use crate::findings::sanitize;
use crate::report::json_text;
use crate::tree::exclusions::INDEX_FOLDER;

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

/// What came of one skill.
struct Attempt {
    /// The skill's root, and then those of the skills inside it.
    roots: Vec<String>,
    pending: Option<Pending>,
}

/// A bundle that is written but not yet in place: rules across skills may still stop it.
struct Pending {
    staged: Staged,
    entry: Option<IndexEntry>,
    written: Written,
}

#[derive(Serialize)]
struct Written {
    name: String,
    path: PathBuf,
    /// The content digest.
    digest: String,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.settings.workspace()?;
    let key = arguments
        .sign
        .as_deref()
        .map(|file| {
            signature::private_key(&read_text(file)?)
                .map_err(|cause| anyhow!("{}: {cause}", shown(file)))
        })
        .transpose()?;
    let folders = skill_folders(&workspace, arguments)?;
    let out = arguments.out.as_deref().filter(|_| !arguments.list);
    let site = out.filter(|_| arguments.index).map(Site::open);

    let is_alone = folders.len() == 1;
    let work = |folder: &PathBuf| {
        let mut packed = pack(
            &workspace.load(folder, Reading::Packing),
            &workspace.settings,
            key.as_ref(),
        );
        let listing = if arguments.list {
            listing(&packed)
        } else {
            String::new()
        };

        let mut pending = None;
        if let (Some(bundle), Some(out)) = (&mut packed.bundle, out) {
            // By convention a `.skill` file holds one folder.
            bundle.is_enclosed |= is_file(out)
                && out
                    .extension()
                    .is_some_and(|extension| extension == "skill");
            pending = Some(stage(bundle, out, site.as_ref(), is_alone)?);
        }

        let mut checked = vec![packed.checked];
        checked.extend(packed.nested);
        let roots = checked
            .iter()
            .map(|checked| checked.summary.place.root.clone())
            .collect();
        anyhow::Ok((checked, listing, Attempt { roots, pending }))
    };

    let mut checked = Vec::new();
    let mut listings = String::new();
    let mut attempts = Vec::new();
    for result in parallel::map(folders.iter().collect(), work) {
        let (skills, listing, attempt) = result?;
        checked.extend(skills);
        listings += &listing;
        attempts.push(attempt);
    }

    let report = workspace.report(checked);
    output::findings(&report);
    if out.is_none() {
        output::result(listings)?;
        return Ok(report.is_ok());
    }
    commit(arguments.format, site.as_ref(), &folders, &report, attempts)
}

fn skill_folders(workspace: &Workspace, arguments: &Arguments) -> anyhow::Result<Vec<PathBuf>> {
    let folder = |source| match source {
        Source::Folder(folder) => Ok(folder),
        Source::Archive(file) => bail!(
            "{}: this is already an archive; `pack` takes a skill's folder",
            shown(&file)
        ),
    };
    let folders = workspace
        .find(&arguments.paths)?
        .into_iter()
        .map(folder)
        .collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!folders.is_empty(), "the paths name no skill");
    if let Some(file) = arguments.out.as_deref().filter(|out| is_file(out)) {
        ensure!(
            folders.len() == 1 && !arguments.index,
            "{}: one file holds one skill and no index; give `--out` a folder",
            shown(file)
        );
    }
    Ok(folders)
}

fn is_file(out: &Path) -> bool {
    paths::is_archive(&out.to_string_lossy()) && !out.is_dir()
}

fn listing(packed: &Packed) -> String {
    let mut text = format!("{}\n", sanitize(&packed.checked.summary.place.root));
    let generated = packed
        .bundle
        .iter()
        .flat_map(|bundle| &bundle.files)
        .filter(|(path, _)| paths::below(crate::tree::exclusions::GENERATED, path).is_some());
    for (path, size) in packed
        .included
        .iter()
        .map(|(path, size)| (path, *size))
        .chain(generated.map(|(path, file)| (path, file.size)))
    {
        let _ = writeln!(
            text,
            "  in   {} ({})",
            sanitize(path),
            counted(size as usize, "byte")
        );
    }
    for (path, reason) in &packed.left_out {
        let _ = writeln!(
            text,
            "  out  {} ({})",
            sanitize(path),
            sanitize(&reason.to_string())
        );
    }
    text
}

fn stage(
    bundle: &Bundle,
    out: &Path,
    site: Option<&Site>,
    is_alone: bool,
) -> anyhow::Result<Pending> {
    let name = &bundle.manifest.name;
    let for_index = site.is_some();
    if for_index {
        index::require_listable(bundle)
            .with_context(|| format!("{} cannot be listed", sanitize(name)))?;
    }
    let path = match () {
        () if for_index => out.join(INDEX_FOLDER).join(index::artifact_path(bundle)),
        () if is_file(out) => out.to_owned(),
        () => out.join(format!("{name}.zip")),
    };
    let total: u64 = bundle.files.values().map(|file| file.size).sum();
    let shows_progress = std::io::stderr().is_terminal() && (total > 16 * limits::MIB || !is_alone);
    let mut done = 0;
    let progress = |bytes: u64| {
        done += bytes;
        if shows_progress {
            let _ = write!(
                std::io::stderr(),
                "\r\x1b[KPacking {}: {}%{}",
                sanitize(name),
                done * 100 / total.max(1),
                if done == total { "\r\x1b[K" } else { "" }
            );
        }
    };
    let staged = Staged::new(&path, |file| {
        match index::lone_file(bundle).filter(|_| for_index) {
            Some(bytes) => file.write_all(bytes),
            None => archive::write(bundle, BufWriter::new(file), progress)?.flush(),
        }
    })?;
    let size = std::fs::metadata(staged.path())
        .with_context(|| shown(&path))?
        .len();
    if let Some(most) = bundle.most_zip_bytes.filter(|&most| size > most) {
        bail!(
            "{}: the bundle has {size} bytes, and its target takes {most}",
            shown(&path)
        );
    }
    // The user named the folder, not the file, and may not know that it is there.
    if !is_file(out) && path.exists() && !is_earlier_output(&path, staged.path(), site) {
        bail!(
            "{} was not written by `pack`, and is left as it is; move it, or name another `--out`",
            shown(&path)
        );
    }
    let entry = for_index
        .then(|| std::fs::read(staged.path()))
        .transpose()
        .with_context(|| shown(&path))?
        .map(|bytes| IndexEntry::new(bundle, &manifest::sha256(&bytes)));
    Ok(Pending {
        staged,
        entry,
        written: Written {
            name: name.clone(),
            path,
            digest: bundle.manifest.digest(),
        },
    })
}

/// Whether replacing `path` by the file at `staged` loses nothing.
fn is_earlier_output(path: &Path, staged: &Path, site: Option<&Site>) -> bool {
    if site.is_some_and(|site| site.wrote(path)) {
        return true;
    }
    if paths::is_archive(&path.to_string_lossy()) {
        return is_bundle(path);
    }
    std::fs::read(path).ok() == std::fs::read(staged).ok()
}

/// Whether a zip has a manifest at its root or in its one folder. A backup of an installed copy is no bundle.
fn is_bundle(path: &Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else {
        return false;
    };
    let Ok(zip) = zip::ZipArchive::new(std::io::BufReader::new(file)) else {
        return false;
    };

    let names: Vec<_> = zip.file_names().flatten().collect();
    let folder = archive::enclosing_folder(names.iter().map(AsRef::as_ref)).unwrap_or_default();
    let has = |file: &str| names.iter().any(|name| *name == paths::child(folder, file));
    has(manifest::MANIFEST) && !has(manifest::INSTALL_RECORD)
}

fn commit(
    format: TextOrJson,
    site: Option<&Site>,
    sources: &[PathBuf],
    report: &Report,
    attempts: Vec<Attempt>,
) -> Outcome {
    let failed: rustc_hash::FxHashSet<&str> = report
        .issues
        .iter()
        .filter(|issue| report.fails(issue))
        .map(|issue| issue.root.as_str())
        .collect();
    let total = attempts.len();
    let mut ready: BTreeMap<String, (String, Pending)> = BTreeMap::new();
    for Attempt { roots, pending } in attempts {
        let Some(pending) = pending else { continue };
        if roots.iter().any(|root| failed.contains(root.as_str())) {
            continue;
        }
        let root = sanitize(&roots[0]);
        if let Some((other, pending)) = ready.insert(
            paths::folded(&pending.written.name),
            (root.clone(), pending),
        ) {
            bail!(
                "{other} and {root} are both named {}, so one bundle would replace the other; nothing was written",
                pending.written.name
            );
        }
    }
    let is_whole = ready.len() == total;
    if !is_whole {
        // An index that lacks a skill would withdraw it.
        ready.retain(|_, _| site.is_none());
        output::note(format_args!(
            "{} with errors; {} written.",
            counted(failed.len(), "skill"),
            counted(ready.len(), "bundle")
        ));
    }
    let (mut written, mut entries) = (Vec::new(), Vec::new());
    for (_, pending) in ready.into_values() {
        pending.staged.commit(&pending.written.path)?;
        entries.extend(pending.entry);
        written.push(pending.written);
    }
    if is_whole && let Some(site) = site {
        for leftover in site.publish(entries, sources)? {
            output::note(match leftover {
                Leftover::Removed(path) => {
                    format!("Removed {}, which the index no longer lists.", shown(&path))
                }
                Leftover::Kept(path) => {
                    format!(
                        "warning: {} is not in the index, but is still served; `pack` cannot tell that it wrote it.",
                        shown(&path)
                    )
                }
            });
        }
    }
    output::result(match format {
        TextOrJson::Json => json_text(&serde_json::json!({ "ok": is_whole, "bundles": written })),
        TextOrJson::Text => written
            .iter()
            .map(|bundle| format!("{}  {}\n", bundle.digest, shown(&bundle.path)))
            .collect(),
    })?;
    Ok(is_whole)
}
