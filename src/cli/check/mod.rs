//! `skill-lint check`.

mod baseline;
mod fixing;
mod watch;

use std::io;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::ValueEnum;

use self::baseline::BaselineFile;
use self::fixing::{Checked, Fixer};
use super::options::SettingsOptions;
use super::{Outcome, output, progress};
use crate::base::text::counted;
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::{Opened, Workspace};
use crate::disk::{changed, for_repository, write};
use crate::engine::Report;
use crate::engine::fix::Fixes;
use crate::report::json::ValidationReport;
use crate::report::{self, github, json_text, pretty, sarif};

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, a tree of skills, any file of a skill, or a bundle [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: SettingsOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the report in another format to a file
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_also)]
    also: Vec<(Format, PathBuf)>,
    /// Let warnings fail the run too
    #[arg(long)]
    strict: bool,
    /// Show info findings in the pretty format, which otherwise only counts them
    #[arg(long)]
    show_info: bool,
    /// Apply the fixes that keep the author's meaning
    #[arg(long)]
    fix: bool,
    /// Also apply, or with --diff show, the fixes that guess at the meaning
    #[arg(long)]
    unsafe_fixes: bool,
    /// Print the fixes as a patch, and change nothing
    #[arg(long)]
    diff: bool,
    /// Pass over the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the current findings to the baseline
    #[arg(long)]
    update_baseline: bool,
    /// Check only skills with a file that was changed, added or deleted since this git revision
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// For the pre-commit hook: the paths are changed files, and git names the deleted ones
    #[arg(long, conflicts_with = "changed")]
    pre_commit: bool,
    /// Check again on each change
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "update_baseline", "also", "pre_commit"])]
    watch: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Excerpts, for a terminal
    #[default]
    Pretty,
    /// One line for each finding
    Concise,
    /// A ValidationReport
    Json,
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A table for a GitHub job summary
    Markdown,
    /// The totals, as name=value lines
    Counts,
}

impl Arguments {
    fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() {
            return vec![PathBuf::from(".")];
        }
        self.paths.clone()
    }

    fn sources(&self, workspace: &Workspace) -> anyhow::Result<Vec<Source>> {
        match &self.changed {
            Some(revision) => changed::since(workspace, &self.paths(), revision),
            None if self.pre_commit => changed::for_pre_commit(workspace, &self.paths),
            None => workspace.find(&self.paths()),
        }
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    if arguments.watch {
        return watch::watch(arguments);
    }
    check_once(arguments)
}

fn check_once(arguments: &Arguments) -> Outcome {
    let workspace = arguments.settings.workspace()?;
    // A baseline that cannot be read must stop the run before a fix is written.
    let baseline = BaselineFile::read(
        arguments.baseline.as_deref(),
        &workspace.settings.config,
        arguments.update_baseline,
    )?;

    let Checked {
        results,
        patch,
        fixed,
    } = check_all(arguments, &workspace)?;
    let mut report = workspace.report_with_layout(results, &arguments.paths());
    report.is_strict = arguments.strict;
    if let Some(baseline) = baseline {
        baseline.apply(&workspace, &mut report)?;
    }

    for (format, file) in &arguments.also {
        let style = pretty::Style {
            has_colour: false,
            shows_info: arguments.show_info,
        };
        write::output(file, render(&workspace, &report, *format, style).as_bytes())?;
    }

    if arguments.diff {
        output::result(patch)?;
        output::note(format_args!(
            "The patch mends {}. {}",
            counted(fixed, "finding"),
            report::summary(&report)
        ));
    } else {
        print_report(arguments, &workspace, &report, fixed)?;
    }
    Ok(report.is_ok())
}

fn check_all(arguments: &Arguments, workspace: &Workspace) -> anyhow::Result<Checked> {
    let sources = arguments.sources(workspace)?;
    let check = |source: &Source, opened: Opened| {
        let checked = check_one(arguments, workspace, source, opened);
        progress::advance();
        checked
    };
    let each_checked = progress::during("Checking", sources.len(), || {
        workspace.each_skill(sources, Reading::Checking, &check)
    });

    let mut all = Checked::default();
    for checked in each_checked {
        let checked = checked?;
        all.results.extend(checked.results);
        all.patch += &checked.patch;
        all.fixed += checked.fixed;
    }
    Ok(all)
}

fn check_one(
    arguments: &Arguments,
    workspace: &Workspace,
    source: &Source,
    opened: Opened,
) -> anyhow::Result<Checked> {
    let fixer = Fixer {
        settings: &workspace.settings,
        fixes: if arguments.unsafe_fixes {
            Fixes::All
        } else {
            Fixes::Safe
        },
    };

    // An archive is never fixed.
    match (source, opened) {
        (Source::Folder(_), Ok(tree)) if arguments.diff => Ok(fixer.preview(&tree)),
        (Source::Folder(folder), Ok(tree)) if arguments.fix || arguments.unsafe_fixes => {
            fixer.apply(folder, tree)
        }
        (_, opened) => Ok(Checked {
            results: workspace.check(source, opened),
            ..Checked::default()
        }),
    }
}

fn print_report(
    arguments: &Arguments,
    workspace: &Workspace,
    report: &Report,
    fixed: usize,
) -> anyhow::Result<()> {
    let style = pretty::Style {
        has_colour: output::has_colour(&io::stdout()),
        shows_info: arguments.show_info,
    };
    output::result(render(workspace, report, arguments.format, style))?;

    if fixed > 0 {
        output::note(format_args!("Mended {}.", counted(fixed, "finding")));
    }
    // The other formats have their own totals.
    if matches!(arguments.format, Format::Concise | Format::Github) {
        output::note(report::summary(report));
    }
    Ok(())
}

fn render(workspace: &Workspace, report: &Report, format: Format, style: pretty::Style) -> String {
    let for_github = || for_repository(report, &workspace.folder);

    match format {
        Format::Pretty => pretty::render(report, style),
        Format::Concise => report::concise(report),
        Format::Json => json_text(&ValidationReport::from(report)),
        Format::Sarif => json_text(&sarif::log(&for_github())),
        Format::Github => github::annotations(&for_github()),
        Format::Markdown => github::job_summary(&for_github()),
        Format::Counts => github::counts(report),
    }
}

fn parse_also(text: &str) -> anyhow::Result<(Format, PathBuf)> {
    let (name, file) = text
        .split_once('=')
        .context("write a format, `=` and a file, as in `sarif=report.sarif`")?;
    let format = Format::from_str(name, false).map_err(|message| anyhow!(message))?;

    Ok((format, file.into()))
}
