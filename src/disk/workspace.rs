//! One run's view of the disk: its settings, and the skills that it reads.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use rustc_hash::FxHashSet;

use super::find;
use super::find::Source;
use super::git::is_repository;
use super::load::{Reading, load, load_imports, read_archive};
use super::surroundings::{GitSettings, Surroundings, display_path};
use super::{read_text, shown, to_slash};
use crate::base::parallel;
use crate::bundle::{archive, inspect};
use crate::config::{CONFIG_FILE, Config, Settings};
use crate::engine;
use crate::engine::{Report, SkillResult, Summary};
use crate::skill::nesting;
use crate::tree::{SKILL_FILE, SkillTree};

pub struct Workspace {
    pub folder: PathBuf,
    pub settings: Settings,
    /// What paths in results are relative to. If it is empty, they are absolute.
    pub base: String,
    surroundings: Surroundings,
}

/// The config file that applies in `folder`: the nearest one at or above it.
pub fn config_file(folder: &Path) -> Option<PathBuf> {
    folder
        .ancestors()
        .map(|folder| folder.join(CONFIG_FILE))
        .find(|file| file.is_file())
}

pub fn read_config(file: &Path) -> anyhow::Result<Config> {
    let folder = to_slash(file.parent().unwrap_or(file));
    Config::parse(&read_text(file)?, &folder).map_err(|error| anyhow!("{}:{error}", shown(file)))
}

impl Workspace {
    /// `folder` must be absolute.
    pub fn new(folder: PathBuf, settings: Settings) -> Self {
        Self {
            base: to_slash(&folder),
            folder,
            settings,
            surroundings: Surroundings::default(),
        }
    }

    pub fn find(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
        find::find(paths, &self.folder, &self.settings.config)
    }

    pub fn display(&self, path: &Path) -> String {
        display_path(&self.base, &to_slash(path))
    }

    pub fn load(&self, folder: &Path, reading: Reading) -> SkillTree {
        let git_settings = if reading == Reading::Packing {
            GitSettings::Read
        } else {
            GitSettings::Skip
        };
        load(
            folder,
            self.surroundings.place(folder, &self.base, git_settings),
            reading,
        )
    }

    /// The skill that a script belongs to with its folder; for a script outside any skill, the script and what it imports.
    pub fn load_script(&self, script: &Path) -> (PathBuf, SkillTree) {
        if let Some(folder) = find::enclosing_skill(script) {
            let tree = self.load(&folder, Reading::Inferring);
            return (folder, tree);
        }
        // As in a skill, `scripts/` may import from the folders beside it.
        let own = script.parent().unwrap_or(script);
        let folder = own
            .parent()
            .filter(|_| own.ends_with("scripts"))
            .unwrap_or(own)
            .to_owned();
        let tree = load_imports(
            &folder,
            script,
            crate::tree::Place {
                root: self.display(&folder),
                ..Default::default()
            },
        );
        (folder, tree)
    }

    /// A folder or an archive as a tree. An error completes "The archive is refused:".
    pub fn open(&self, source: &Source, reading: Reading) -> Result<SkillTree, String> {
        match source {
            Source::Folder(folder) => Ok(self.load(folder, reading)),
            Source::Archive(file) => archive::read(&read_archive(file)?, &self.display(file)),
        }
    }

    /// The one skill that a path names.
    pub fn find_one(&self, path: &Path) -> anyhow::Result<Source> {
        match self.find(&[path.to_owned()])?.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(anyhow!(
                "{}: this is no skill, and no part of one",
                shown(path)
            )),
            several => Err(anyhow!(
                "{}: there are {} skills here; name one",
                shown(path),
                several.len()
            )),
        }
    }

    /// Runs `work` on each skill and on the skills inside it, in parallel and in a fixed order.
    pub fn each_skill<T: Send>(
        &self,
        sources: Vec<Source>,
        reading: Reading,
        work: &(impl Fn(&Source, Result<SkillTree, String>) -> T + Sync),
    ) -> Vec<T> {
        let visit = |source: Source| {
            let tree = self.open(&source, reading);
            let inner = match (&source, &tree) {
                (Source::Folder(folder), Ok(tree)) => self.inner_skills(folder, tree),
                _ => Vec::new(),
            };
            std::iter::once(work(&source, tree))
                .chain(self.each_skill(inner, reading, work))
                .collect::<Vec<T>>()
        };
        parallel::map(sources, visit)
            .into_iter()
            .flatten()
            .collect()
    }

    /// The result for a folder, or for an archive and each skill inside it.
    pub fn check(&self, source: &Source, tree: Result<SkillTree, String>) -> Vec<SkillResult> {
        match (source, tree) {
            (Source::Folder(_), Ok(tree)) => vec![engine::check(&tree, &self.settings)],
            (Source::Archive(_), Ok(tree)) => inspect::check_tree(tree, &self.settings).0,
            (Source::Folder(path) | Source::Archive(path), Err(cause)) => {
                vec![inspect::refused(
                    &self.display(path),
                    &cause,
                    &self.settings,
                )]
            }
        }
    }

    /// Adds the rules across skills, for which it reads the headers of unchecked siblings.
    pub fn report(&self, checked: Vec<SkillResult>) -> Report {
        let mut known: FxHashSet<String> = checked
            .iter()
            .filter_map(|checked| checked.summary.place.absolute.clone())
            .collect();
        let mut pending: Vec<Summary> = checked
            .iter()
            .map(|checked| &checked.summary)
            .filter(|summary| summary.needs_neighbours() && !summary.place.is_archive)
            .cloned()
            .collect();
        let (mut neighbours, mut searched) = (Vec::new(), FxHashSet::default());
        while let Some(skill) = pending.pop() {
            let Some(parent) = skill.parent().map(Path::new) else {
                continue;
            };
            // A dependency is usually in the folder of its name, so most runs need not look at every sibling.
            let mut folders: Vec<PathBuf> = skill
                .dependencies
                .iter()
                .map(|claim| parent.join(claim.text.replace(['/', '\\', '.'], "?")))
                .collect();
            let is_misnamed = skill.place.folder.as_deref() != Some(&skill.name);
            if is_misnamed
                || !skill.aliases.is_empty()
                || folders
                    .iter()
                    .any(|folder| !folder.join(SKILL_FILE).is_file())
            {
                folders = if searched.insert(parent.to_owned()) {
                    find::siblings(parent)
                } else {
                    Vec::new()
                };
            }
            folders.retain(|folder| known.insert(to_slash(folder)));
            let found = parallel::map(folders, |folder| self.identify(&folder));
            pending.extend(found.iter().filter(|_| !searched.contains(parent)).cloned());
            neighbours.extend(found);
        }
        neighbours.sort_by(|first: &Summary, second| first.place.root.cmp(&second.place.root));
        Report::new(checked, &neighbours, &self.settings)
    }

    fn identify(&self, folder: &Path) -> Summary {
        engine::with_skill(
            &self.load(folder, Reading::Identifying),
            &self.settings,
            |skill| Summary::of(skill, &self.settings),
        )
    }

    /// Makes paths relative to the repository's root and free of symlinks, as GitHub needs them.
    pub fn for_repository(&self, report: &Report) -> Report {
        let checkout = std::env::var_os("GITHUB_WORKSPACE")
            .map(PathBuf::from)
            .and_then(|checkout| checkout.canonicalize().ok())
            .filter(|checkout| self.folder.starts_with(checkout));
        let root = self
            .folder
            .ancestors()
            .find(|folder| is_repository(folder))
            .map(Path::to_owned)
            .or(checkout)
            .unwrap_or_else(|| self.folder.clone());
        let mut report = report.clone();
        for issues in report
            .issues
            .chunk_by_mut(|first, second| first.path == second.path)
        {
            let path = super::absolute(&self.folder, Path::new(&issues[0].path));
            let real = path.canonicalize().ok().filter(|real| {
                real.starts_with(&root)
                    && (issues[0].location.region.is_some() || !path.is_symlink())
            });
            let path = display_path(&to_slash(&root), &to_slash(&real.unwrap_or(path)));
            issues
                .iter_mut()
                .for_each(|issue| issue.path.clone_from(&path));
        }
        report
    }

    fn inner_skills(&self, folder: &Path, tree: &SkillTree) -> Vec<Source> {
        let inner = nesting::inner_skills(tree)
            .into_iter()
            .map(|path| folder.join(path));
        inner
            .filter(|inner| !self.settings.config.excludes(&to_slash(inner)))
            .map(Source::Folder)
            .collect()
    }
}
