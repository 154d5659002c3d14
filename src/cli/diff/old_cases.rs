//! `diff --run-cases`.

use anyhow::ensure;

use super::pairs::Side;
use crate::disk::workspace::Workspace;
use crate::findings::{quoted, sanitize};
use crate::running::cases::run_file;
use crate::running::{CallOptions, Runner};
use crate::skill::cases::case_files;
use crate::tree::SkillTree;

/// A line for each case of `old_tree` that passes on the old version and fails on the new one.
pub fn failures(
    workspace: &Workspace,
    options: CallOptions,
    old_tree: &SkillTree,
    [old, new]: [&Side; 2],
) -> anyhow::Result<Vec<String>> {
    let mut files = case_files(old_tree);
    ensure!(
        !files.is_empty() || !old_tree.place.is_archive,
        "a bundle holds no cases; give `--run-cases` the old version's folder, or `--base REF`"
    );
    for file in &mut files {
        // Input that was refused may now be taken, and that breaks no caller.
        file.cases
            .retain(|case| case.expect.invalid_input != Some(true));
    }
    if files.iter().all(|file| file.cases.is_empty()) {
        return Ok(Vec::new());
    }

    let mut old_runner = Runner::start(options.clone())?;
    let mut new_runner = Runner::start(options)?;
    let Ok(old_skill) = workspace.make_ready(&old.source) else {
        return Ok(Vec::new());
    };
    let Ok(new_skill) = workspace.make_ready(&new.source) else {
        return Ok(vec![
            "No case can run, since the new version has errors.".to_owned(),
        ]);
    };

    let mut lines = Vec::new();
    for file in &files {
        let before = run_file(&mut old_runner, &old_skill, file)?;
        let after = run_file(&mut new_runner, &new_skill, file)?;

        for (before, after) in before.iter().zip(after) {
            if let Some(failure) = after.failures.first()
                && before.failures.is_empty()
            {
                let cause = failure.split_whitespace().collect::<Vec<_>>().join(" ");
                lines.push(sanitize(&format!(
                    "{}, {}: {cause}",
                    file.path,
                    quoted(&after.name)
                )));
            }
        }
    }
    Ok(lines)
}
