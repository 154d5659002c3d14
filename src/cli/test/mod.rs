//! `skill-lint test`.

mod report;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;

use self::report::{FileResult, TestReport};
use super::options::ConfigOptions;
use super::running::RunningOptions;
use super::{Outcome, output, progress};
use crate::base::paths;
use crate::base::text::{LineIndex, Unit, counted};
use crate::disk::find::Source;
use crate::disk::load::Reading;
use crate::disk::workspace::Workspace;
use crate::disk::{absolute, printable_path, write};
use crate::engine::SkillResult;
use crate::report::json_text;
use crate::running::Runner;
use crate::running::cases::{self, CaseResult};
use crate::skill::cases::{CaseFault, CaseFile, case_files};

#[derive(clap::Args)]
pub struct Arguments {
    /// A skill, a tree of skills, or a case file
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Record the result of each case that fails or expects nothing
    #[arg(long, short)]
    update: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    running: RunningOptions,
    #[command(flatten)]
    config: ConfigOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// JUnit's XML, which most CI systems show
    Junit,
}

/// What came of one skill.
#[derive(Default)]
struct Tested {
    files: Vec<FileResult>,
    /// The findings, if it has errors and so cannot run.
    refusal: Vec<SkillResult>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = arguments.config.workspace()?;
    let sources = workspace.find(&arguments.paths)?;
    let named: Vec<PathBuf> = arguments
        .paths
        .iter()
        .map(|path| absolute(&workspace.folder, path))
        .collect();
    let with_cases =
        workspace.each_skill(sources, Reading::Checking, &|source, opened| match source {
            Source::Folder(folder) => {
                let files = case_files(&opened.ok()?);
                Some((folder.clone(), only_named(files, folder, &named)))
            }
            Source::Archive(_) => None,
        });
    let with_cases = with_cases
        .into_iter()
        .flatten()
        .filter(|(_, files)| !files.is_empty());

    let mut files = Vec::new();
    let mut refusals = Vec::new();
    for tested in progress::map("Testing", with_cases.collect(), |(folder, files)| {
        test_skill(arguments, &workspace, &folder, &files)
    }) {
        let tested = tested?;
        files.extend(tested.files);
        refusals.extend(tested.refusal);
    }
    output::findings(&workspace.report(refusals));

    let report = TestReport::new(files);
    output::result(match arguments.format {
        Format::Text => report.text(),
        Format::Json => json_text(&report),
        Format::Junit => report.junit(),
    })?;
    Ok(report.ok)
}

/// A path that names a case file stands for that file, and not for its whole skill.
fn only_named(mut files: Vec<CaseFile>, skill: &Path, named: &[PathBuf]) -> Vec<CaseFile> {
    let is_named = |file: &CaseFile| named.contains(&skill.join(&file.path));
    let is_whole_skill_named = named.iter().any(|path| skill.starts_with(path));

    if !is_whole_skill_named && files.iter().any(is_named) {
        files.retain(is_named);
    }
    files
}

/// Each skill has a process of its own.
fn test_skill(
    arguments: &Arguments,
    workspace: &Workspace,
    folder: &Path,
    files: &[CaseFile],
) -> anyhow::Result<Tested> {
    let mut runner = Runner::start(arguments.running.call_options())?;
    let skill = workspace.make_ready(&Source::Folder(folder.to_owned()));
    let mut tested = Tested::default();

    for file in files {
        let mut cases: Vec<CaseResult> = file
            .faults
            .iter()
            .map(|fault| unreadable_case(file, fault))
            .collect();
        match &skill {
            Ok(skill) => cases.extend(cases::run_file(&mut runner, skill, file)?),
            Err(_) => cases.push(CaseResult::failed(
                "the skill",
                "It has errors, so no case was run.",
            )),
        }

        if arguments.update && file.faults.is_empty() && skill.is_ok() {
            update(&folder.join(&file.path), file, &mut cases)?;
        }
        tested.files.push(FileResult {
            path: paths::join(&workspace.display(folder), &file.path),
            cases,
        });
    }

    tested.refusal = skill.err().unwrap_or_default();
    Ok(tested)
}

fn unreadable_case(file: &CaseFile, fault: &CaseFault) -> CaseResult {
    let offset = fault.span.unwrap_or_default().start;
    let line = LineIndex::new(&file.text, Unit::Bytes)
        .position(offset)
        .line;
    CaseResult::failed(&format!("line {line}"), &fault.message)
}

fn update(path: &Path, file: &CaseFile, results: &mut [CaseResult]) -> anyhow::Result<()> {
    let expectations: Vec<_> = results
        .iter()
        .map(|result| result.actual.as_ref())
        .collect();
    let count = expectations.iter().flatten().count();
    if count == 0 {
        return Ok(());
    }

    let text = cases::record(file, &expectations).with_context(|| printable_path(path))?;
    write::amend(path, &file.text, &text)?;
    output::note(format_args!(
        "Recorded {} in {}.",
        counted(count, "result"),
        printable_path(path)
    ));

    for result in results.iter_mut().filter(|result| result.actual.is_some()) {
        result.failures.clear();
    }
    Ok(())
}
