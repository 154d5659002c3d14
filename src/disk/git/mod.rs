//! What git knows: ignored files, revisions and changes.

mod changes;
mod ignores;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

pub use self::changes::{changed_since, commit_of, deleted_files, root_of};
pub use self::ignores::{
    exclude_file, ignores_case, is_tracked, tracked_despite, user_excludes_file,
};

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Runs git in one folder.
pub struct Git<'g> {
    folder: &'g Path,
    index: Option<PathBuf>,
}

impl<'g> Git<'g> {
    pub fn new(folder: &'g Path) -> Self {
        Self {
            folder,
            index: None,
        }
    }

    /// With this file in place of the repository's own index.
    pub fn with_index(self, index: PathBuf) -> Self {
        Self {
            index: Some(index),
            ..self
        }
    }

    pub fn run(&self, arguments: &[&str]) -> anyhow::Result<String> {
        self.run_with_input(arguments, "")
    }

    /// Git must read all of `input` before it writes much.
    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> anyhow::Result<String> {
        let mut command = Command::new("git");
        // A repository's config may name any program as its monitor, and checking runs no code of a skill.
        command
            .args(["-c", "core.fsmonitor=", "-C"])
            .arg(self.folder)
            .args(arguments);
        if let Some(index) = &self.index {
            command.env("GIT_INDEX_FILE", index);
        }

        let mut git = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run `git`")?;
        if let Some(mut stdin) = git.stdin.take() {
            // If git has stopped, its own message says more.
            let _ = stdin.write_all(input.as_bytes());
        }

        let output = git.wait_with_output()?;
        ensure!(
            output.status.success(),
            "git: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
