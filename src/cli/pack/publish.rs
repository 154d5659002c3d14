//! Moves the staged bundles of the skills that passed into their places, and lists them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::destination::{Destination, StagedBundle};
use crate::base::paths;
use crate::base::text::{counted, listed};
use crate::bundle::index::IndexEntry;
use crate::cli::options::TextOrJson;
use crate::cli::{Outcome, output};
use crate::disk::printable_path;
use crate::disk::site::{Leftover, Site};
use crate::engine::Report;
use crate::report::json_text;

/// What came of one skill.
pub struct Attempt {
    pub folder: PathBuf,
    /// As the report names them: the skill, and then the skills inside it.
    pub roots: Vec<String>,
    pub staged: Option<StagedBundle>,
}

/// What `--format json` prints.
#[derive(Serialize)]
struct Summary {
    ok: bool,
    bundles: Vec<Written>,
}

#[derive(Serialize)]
struct Written {
    name: String,
    path: PathBuf,
    digest: String,
}

pub fn publish(
    attempts: Vec<Attempt>,
    report: &Report,
    destination: &Destination,
    format: TextOrJson,
) -> Outcome {
    let sources: Vec<PathBuf> = attempts
        .iter()
        .map(|attempt| attempt.folder.clone())
        .collect();
    let failures = report.issues.iter().filter(|issue| report.fails(issue));
    let failed: FxHashSet<&str> = failures.map(|issue| issue.root.as_str()).collect();

    let mut ready = passing_bundles(attempts, &failed)?;
    let all_passed = ready.len() == sources.len();
    if !all_passed {
        // An index that lacks a skill would withdraw it.
        if matches!(destination, Destination::Site(_)) {
            ready.clear();
        }
        let (skills, bundles) = (
            counted(failed.len(), "skill"),
            counted(ready.len(), "bundle"),
        );
        let faults = if report.is_strict {
            "errors or warnings"
        } else {
            "errors"
        };
        output::note(format_args!("{skills} with {faults}; {bundles} written."));
    }

    let mut bundles = Vec::new();
    let mut index_entries = Vec::new();
    for StagedBundle {
        file,
        path,
        name,
        digest,
        index_entry,
    } in ready
    {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).with_context(|| printable_path(folder))?;
        }
        file.commit(&path)?;
        bundles.push(Written { name, path, digest });
        if let Some(entry) = index_entry {
            index_entries.push(entry);
        }
    }
    if all_passed && let Destination::Site(site) = destination {
        write_index(site, index_entries, &sources)?;
    }

    print_summary(
        &Summary {
            ok: all_passed,
            bundles,
        },
        format,
    )?;
    Ok(all_passed)
}

/// Packing one skill of several must not delete what the others have published.
pub fn require_no_withdrawal(site: &Site, attempts: &[Attempt]) -> anyhow::Result<()> {
    let staged = attempts
        .iter()
        .filter_map(|attempt| attempt.staged.as_ref());
    let packed: Vec<&str> = staged.map(|bundle| bundle.name.as_str()).collect();

    let others = site.histories_beyond(&packed);
    ensure!(
        others.is_empty(),
        "the index also lists {}, and nothing was written; pack all its skills together, or pass `--withdraw` to delete the others with all their versions",
        listed(others, "and")
    );
    Ok(())
}

/// The bundles of the skills that have not `failed`, by name.
fn passing_bundles(
    attempts: Vec<Attempt>,
    failed: &FxHashSet<&str>,
) -> anyhow::Result<Vec<StagedBundle>> {
    let mut by_name: BTreeMap<String, (String, StagedBundle)> = BTreeMap::new();

    for Attempt { roots, staged, .. } in attempts {
        let Some(staged) = staged else {
            continue;
        };
        if roots.iter().any(|root| failed.contains(root.as_str())) {
            continue;
        }

        let root = &roots[0];
        let key = paths::folded(&staged.name);
        if let Some((other, StagedBundle { name, .. })) = by_name.get(&key) {
            bail!(
                "{other} and {root} are both named {name}, so one bundle would replace the other; nothing was written"
            );
        }
        by_name.insert(key, (root.clone(), staged));
    }
    Ok(by_name.into_values().map(|(_, staged)| staged).collect())
}

fn write_index(site: &Site, entries: Vec<IndexEntry>, sources: &[PathBuf]) -> anyhow::Result<()> {
    for leftover in site.publish(entries, sources)? {
        match leftover {
            Leftover::Removed(path) => {
                output::note(format_args!(
                    "Removed {}, which the index no longer lists.",
                    printable_path(&path)
                ));
            }
            Leftover::Kept(path) => output::note(format_args!(
                "warning: {} is not in the index, but is still served; `pack` cannot tell that it wrote it.",
                printable_path(&path)
            )),
        }
    }
    Ok(())
}

fn print_summary(summary: &Summary, format: TextOrJson) -> anyhow::Result<()> {
    if format == TextOrJson::Json {
        return output::result(json_text(summary));
    }

    let mut lines = String::new();
    for bundle in &summary.bundles {
        lines += &format!("{}  {}\n", bundle.digest, printable_path(&bundle.path));
    }
    output::result(lines)
}
