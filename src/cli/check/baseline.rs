//! `--baseline` and `--update-baseline`.

use std::path::Path;

use anyhow::{Context, anyhow};

use crate::base::paths::{self, to_slash};
use crate::base::text::counted;
use crate::cli::output;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, read_text, shown, write};
use crate::engine::Report;
use crate::engine::baseline::{Baseline, Folders};
use crate::findings::rules::Rule;
use crate::report::json_text;

pub struct BaselineFile<'a> {
    path: &'a Path,
    baseline: Baseline,
    is_updated: bool,
}

impl<'a> BaselineFile<'a> {
    /// A file that `is_updated` by this run need not exist yet.
    pub fn read(path: &'a Path, is_updated: bool) -> anyhow::Result<Self> {
        let mut baseline = Baseline::default();
        if !is_updated || path.exists() {
            baseline = Baseline::parse(&read_text(path)?)
                .map_err(|cause| anyhow!(cause))
                .with_context(|| shown(path))?;
        }
        Ok(Self {
            path,
            baseline,
            is_updated,
        })
    }

    /// Takes the known findings out of `report`.
    pub fn apply(mut self, workspace: &Workspace, report: &mut Report) -> anyhow::Result<()> {
        let location = to_slash(&absolute(&workspace.folder, self.path));
        let folders = Folders {
            working: &workspace.base,
            baseline: paths::parent(&location),
        };

        if self.is_updated {
            // The code of a rule that no longer exists counts as looked for, so that its entries go.
            let was_looked_for = |code: &str| {
                code.parse::<Rule>()
                    .ok()
                    .is_none_or(|rule| workspace.settings.is_selected(rule))
            };
            let still_exists = |path: &str| {
                let is_in_archive = path.contains(".zip/") || path.contains(".skill/");
                is_in_archive || Path::new(folders.baseline).join(path).exists()
            };

            self.baseline = self
                .baseline
                .updated(report, folders, was_looked_for, still_exists);
            write::output(self.path, json_text(&self.baseline).as_bytes())?;
        }

        let known = self.baseline.apply(report, folders);
        output::note(format_args!(
            "The baseline holds {}.",
            counted(known, "current finding")
        ));
        Ok(())
    }
}
