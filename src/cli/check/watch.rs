//! `check --watch`.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Context;
use notify::{Event, RecursiveMode, Watcher};
use same_file::Handle;

use super::{Arguments, check_once};
use crate::base::paths::to_slash;
use crate::cli::{Outcome, output};
use crate::config::CONFIG_FILE;
use crate::disk::{absolute, printable_path, real_path};
use crate::findings::sanitize;
use crate::tree::exclusions::IGNORE_FILES;
use crate::tree::is_skill_file;
use crate::tree::manifests::Manifest;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";
/// An editor or git changes several files in a row.
const QUIET_TIME: Duration = Duration::from_millis(80);

/// What a run has read. All paths are real ones.
#[derive(Default)]
struct Inputs {
    /// The named folders, in which a new skill may appear.
    trees: BTreeSet<PathBuf>,
    skills: BTreeSet<PathBuf>,
    /// Bundles, shared code, the config and the baseline.
    files: BTreeSet<PathBuf>,
}

/// Ends only with an error.
pub fn watch(arguments: &Arguments) -> Outcome {
    let mut inputs = Inputs::of(arguments)?;

    loop {
        // Watching starts first, so that no change during the check is missed.
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).context("cannot watch files")?;
        inputs.start_watching(&mut watcher)?;

        if io::stdout().is_terminal() {
            output::result(CLEAR_SCREEN)?;
        }
        // A config that is half typed must not end the watch.
        if let Err(error) = check_once(arguments) {
            output::note(sanitize(&format!("skill-lint: {error:#}")));
        }
        output::note("Waiting for a change. Ctrl-C stops.");

        inputs.wait_for_change(&events)?;
        if let Ok(mut current) = Inputs::of(arguments) {
            // A shared file that was deleted may come back.
            current.files.append(&mut inputs.files);
            inputs = current;
        }
    }
}

impl Inputs {
    fn of(arguments: &Arguments) -> anyhow::Result<Self> {
        let workspace = arguments.settings.workspace()?;
        let real = |path: &Path| real_path(&absolute(&workspace.folder, path));
        let mut inputs = Self::default();

        for source in workspace.find(&arguments.paths())? {
            inputs.files.extend(workspace.shared_files(&source).files);
            if source.path().is_dir() {
                inputs.skills.insert(real(source.path()));
            } else {
                inputs.files.insert(real(source.path()));
            }
        }
        let folders = arguments.paths().into_iter().filter(|path| path.is_dir());
        inputs.trees = folders.map(|folder| real(&folder)).collect();

        let config = arguments.settings.config.file(&workspace.folder);
        let baseline = arguments.baseline.clone().or(workspace
            .settings
            .config
            .baseline()
            .map(PathBuf::from));
        inputs
            .files
            .extend(config.iter().chain(&baseline).map(|file| real(file)));
        inputs.files.insert(real(Path::new(CONFIG_FILE)));
        Ok(inputs)
    }

    fn start_watching(&self, watcher: &mut impl Watcher) -> anyhow::Result<()> {
        let folders = self.trees.iter().chain(&self.skills);
        // A change of branch may remove a named folder, and bring it back.
        let around = self.files.iter().chain(&self.trees);
        let around_files =
            around.filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let wanted = folders
            .map(|folder| (folder.as_path(), RecursiveMode::Recursive))
            .chain(around_files.map(|folder| (folder, RecursiveMode::NonRecursive)));

        let mut covered: BTreeSet<&Path> = BTreeSet::new();
        for (folder, mode) in wanted {
            if !folder.is_dir() || folder.ancestors().any(|above| covered.contains(above)) {
                continue;
            }
            watcher
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", printable_path(folder)))?;
            if mode == RecursiveMode::Recursive {
                covered.insert(folder);
            }
        }
        Ok(())
    }

    fn wait_for_change(&self, events: &Receiver<notify::Result<Event>>) -> anyhow::Result<()> {
        while !self.is_changed_by(&events.recv()??) {}

        while let Ok(Ok(event)) = events.recv_timeout(QUIET_TIME) {
            if !event.kind.is_access() && !self.is_changed_by(&event) {
                break;
            }
        }
        Ok(())
    }

    fn is_changed_by(&self, event: &Event) -> bool {
        event.need_rescan()
            || (!event.kind.is_access() && event.paths.iter().any(|path| self.concerns(path)))
    }

    fn concerns(&self, path: &Path) -> bool {
        if path.iter().any(|step| step == ".git") || is_own_output(path) {
            return false;
        }
        if self
            .files
            .iter()
            .chain(&self.skills)
            .any(|input| input.starts_with(path))
        {
            return true;
        }

        let name = to_slash(Path::new(path.file_name().unwrap_or_default()));
        let may_bring_skills = path.is_dir()
            || is_skill_file(&name)
            || name == CONFIG_FILE
            || Manifest::root_of(&to_slash(path)).is_some()
            || IGNORE_FILES.contains(&name.as_str());
        may_bring_skills || path.ancestors().any(|folder| self.skills.contains(folder))
    }
}

/// As with `check --watch > log.txt` inside a skill, which would never rest.
fn is_own_output(path: &Path) -> bool {
    let outputs = [Handle::stdout(), Handle::stderr()];
    path.is_file()
        && Handle::from_path(path)
            .is_ok_and(|file| outputs.iter().flatten().any(|output| *output == file))
}
