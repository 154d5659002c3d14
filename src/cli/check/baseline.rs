//! `--baseline` and `--update-baseline`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::base::paths::{self, to_slash};
use crate::base::text::counted;
use crate::cli::output;
use crate::config::Config;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path, read_text, write};
use crate::engine::Report;
use crate::engine::baseline::{Baseline, Folders};
use crate::engine::issue::Issue;
use crate::findings::rules::Rule;
use crate::report::json_text;

pub struct BaselineFile {
    path: PathBuf,
    baseline: Baseline,
    is_updated: bool,
    /// A config file comes with the skills, and so may hide no safety finding.
    is_from_config: bool,
}

impl BaselineFile {
    /// The one that is `named`, or else the config's. A file that `is_updated` by this run need not exist yet.
    pub fn read(
        named: Option<&Path>,
        config: &Config,
        is_updated: bool,
    ) -> anyhow::Result<Option<Self>> {
        let Some(path) = named
            .map(Path::to_owned)
            .or(config.baseline().map(PathBuf::from))
        else {
            ensure!(
                !is_updated,
                "`--update-baseline` needs `--baseline FILE`, or `baseline` in the config"
            );
            return Ok(None);
        };

        let mut baseline = Baseline::default();
        if !is_updated || path.exists() {
            baseline = Baseline::parse(&read_text(&path)?)
                .map_err(|cause| anyhow!(cause))
                .with_context(|| printable_path(&path))?;
        }
        Ok(Some(Self {
            path,
            baseline,
            is_updated,
            is_from_config: named.is_none(),
        }))
    }

    /// Takes the known findings out of `report`.
    pub fn apply(mut self, workspace: &Workspace, report: &mut Report) -> anyhow::Result<()> {
        let location = to_slash(&absolute(&workspace.folder, &self.path));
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
            write::output(&self.path, json_text(&self.baseline).as_bytes())?;
        }

        let unhidable = |issue: &mut Issue| self.is_from_config && issue.rule.guards_safety();
        let safety_issues: Vec<Issue> = report.issues.extract_if(.., unhidable).collect();
        let known = self.baseline.apply(report, folders);
        report.add_issues(safety_issues);
        output::note(format_args!(
            "The baseline holds {}.",
            counted(known, "current finding")
        ));
        Ok(())
    }
}
