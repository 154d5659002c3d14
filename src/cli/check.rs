//! `skill-lint check`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::ValueEnum;

use super::options::SettingsOptions;
use super::{Outcome, output};
use crate::base::paths;
use crate::base::text::{counted, printable};
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, read_text, shown, to_slash, write};
use crate::engine::baseline::{Baseline, Folders};
use crate::engine::{Report, SkillResult, fix};
use crate::findings::credentials;
use crate::report;
use crate::report::json::ValidationReport;
use crate::report::{github, json_text, pretty, sarif};
use crate::tree::SkillTree;

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, a tree of skills, any file of a skill, or a bundle
    #[arg(default_value = ".", value_name = "PATH")]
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
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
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

/// The results for a source, the patch of its fixes, and how many those are.
type Mended = anyhow::Result<(Vec<SkillResult>, String, usize)>;

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.settings.workspace()?;
    let baseline = arguments
        .baseline
        .as_deref()
        .map(|file| read_baseline(file, arguments.update_baseline))
        .transpose()?;
    let work = |source: &Source, tree: Result<SkillTree, String>| match (source, tree) {
        (Source::Folder(folder), Ok(tree))
            if arguments.fix || arguments.unsafe_fixes || arguments.diff =>
        {
            mend(arguments, &workspace, folder, tree)
        }
        (_, tree) => Ok((workspace.check(source, tree), String::new(), 0)),
    };
    let (mut checked, mut patch, mut fixed) = (Vec::new(), String::new(), 0);
    for result in workspace.each_skill(workspace.find(&arguments.paths)?, Reading::Checking, &work)
    {
        let (skills, changes, count) = result?;
        checked.extend(skills);
        (patch, fixed) = (patch + &changes, fixed + count);
    }
    let mut report = Report {
        is_strict: arguments.strict,
        ..workspace.report(checked)
    };
    if let Some((file, baseline)) = arguments.baseline.as_deref().zip(baseline) {
        apply_baseline(
            &workspace,
            file,
            baseline,
            arguments.update_baseline,
            &mut report,
        )?;
    }
    for (format, file) in &arguments.also {
        write::output(
            file,
            render(
                &workspace,
                &report,
                *format,
                pretty::Style {
                    has_colour: false,
                    shows_info: arguments.show_info,
                },
            )
            .as_bytes(),
        )?;
    }
    if arguments.diff {
        output::result(patch)?;
        output::note(format_args!(
            "The patch mends {}. {}",
            counted(fixed, "finding"),
            report::summary(&report)
        ));
        return Ok(report.is_ok());
    }
    output::result(render(
        &workspace,
        &report,
        arguments.format,
        pretty::Style {
            has_colour: output::has_colour(&std::io::stdout()),
            shows_info: arguments.show_info,
        },
    ))?;
    if fixed > 0 {
        output::note(format_args!("Mended {}.", counted(fixed, "finding")));
    }
    if matches!(arguments.format, Format::Concise | Format::Github) {
        output::note(report::summary(&report));
    }
    Ok(report.is_ok())
}

fn mend(
    arguments: &Arguments,
    workspace: &Workspace,
    folder: &Path,
    mut tree: SkillTree,
) -> Mended {
    let unchanged = arguments.diff.then(|| tree.clone());
    let fixed = fix::fix(&mut tree, &workspace.settings, arguments.unsafe_fixes);
    let Some(unchanged) = unchanged.filter(|_| !fixed.changes.is_empty()) else {
        fixed
            .changes
            .iter()
            .try_for_each(|(path, (before, after))| {
                write::amend(&folder.join(path), before, after)
            })?;
        return Ok((vec![fixed.checked], String::new(), fixed.count));
    };
    let patch = fixed
        .changes
        .iter()
        .map(|(path, (before, after))| patch(&paths::child(&tree.place.root, path), before, after))
        .collect();
    Ok((
        vec![crate::engine::check(&unchanged, &workspace.settings)],
        patch,
        fixed.count,
    ))
}

/// A unified diff that shows no credential, and holds no control character but tabs and line ends.
fn patch(path: &str, before: &str, after: &str) -> String {
    let (before, after, path) = (
        credentials::mask_lines(before),
        credentials::mask_lines(after),
        printable(path),
    );
    let diff = similar::TextDiff::from_lines(&*before, &*after)
        .unified_diff()
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string();
    let inert_line = |line: &str| {
        let text = line
            .strip_suffix("\r\n")
            .or_else(|| line.strip_suffix('\n'))
            .unwrap_or(line);
        let parts: Vec<String> = text
            .split('\t')
            .map(|part| {
                part.split(crate::base::text::BOM)
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\u{feff}")
            })
            .collect();
        parts.join("\t") + &line[text.len()..]
    };
    diff.split_inclusive('\n').map(inert_line).collect()
}

fn read_baseline(file: &Path, may_be_new: bool) -> anyhow::Result<Baseline> {
    if may_be_new && !file.exists() {
        return Ok(Baseline::default());
    }
    Baseline::parse(&read_text(file)?)
        .map_err(|cause| anyhow!(cause))
        .with_context(|| shown(file))
}

fn apply_baseline(
    workspace: &Workspace,
    file: &Path,
    mut baseline: Baseline,
    updates: bool,
    report: &mut Report,
) -> anyhow::Result<()> {
    let location = to_slash(&absolute(&workspace.folder, file));
    let folders = Folders {
        working: &workspace.base,
        baseline: paths::parent(&location),
    };
    if updates {
        let settings = &workspace.settings;
        let was_looked_for = |code: &str| {
            code.parse()
                .ok()
                .is_none_or(|rule| settings.is_selected(rule))
        };
        baseline = baseline.updated(report, folders, was_looked_for, |path| {
            Path::new(folders.baseline).join(path).exists()
                || path.contains(".zip/")
                || path.contains(".skill/")
        });
        write::output(file, json_text(&baseline).as_bytes())?;
    }
    let known = baseline.apply(report, folders);
    output::note(format_args!(
        "The baseline holds {}.",
        counted(known, "current finding")
    ));
    Ok(())
}

fn render(workspace: &Workspace, report: &Report, format: Format, style: pretty::Style) -> String {
    match format {
        Format::Pretty => pretty::render(report, style),
        Format::Concise => report::concise(report),
        Format::Json => json_text(&ValidationReport::from(report)),
        Format::Sarif => json_text(&sarif::log(&workspace.for_repository(report))),
        Format::Github => github::annotations(&workspace.for_repository(report)),
        Format::Markdown => github::job_summary(&workspace.for_repository(report)),
        Format::Counts => github::counts(report),
    }
}

fn parse_also(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = text
        .split_once('=')
        .ok_or("write a format, `=` and a file, as in `sarif=report.sarif`")?;
    Ok((Format::from_str(format, false)?, file.into()))
}
