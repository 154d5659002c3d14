//! One run's view of the disk: its settings, and the skills that it reads.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use rustc_hash::FxHashSet;

use super::find::{self, NoSkill, Source};
use super::imports::{self, Depth};
use super::load::{Reading, load, load_imports, read_archive};
use super::surroundings::{GitSettings, Surroundings, display_path};
use super::{absolute, mcp_settings, neighbours, printable_path, read_text, real_path};
use crate::base::parallel;
use crate::base::paths::{self, to_slash};
use crate::bundle::archive::{self, ArchiveError};
use crate::checks;
use crate::config::{CONFIG_FILE, Config, Settings};
use crate::engine::{self, Report, SkillResult};
use crate::packing::ready::{ReadySkill, make_ready};
use crate::packing::{compile, inspect};
use crate::skill::discovery::skills_in_memory;
use crate::skill::nesting;
use crate::skill::scripts::SCRIPTS;
use crate::tree::exclusions::{Exclusions, Reason};
use crate::tree::imported::{IMPORTS, ImportFailure, Imported};
use crate::tree::{Place, SkillTree};

pub struct Workspace {
    /// The working directory.
    pub folder: PathBuf,
    pub settings: Settings,
    /// What paths in results are relative to. If it is empty, they are absolute.
    pub base: String,
    surroundings: Surroundings,
}

/// The author's files outside a skill that its tools import.
#[derive(Default)]
pub struct SharedFiles {
    pub files: Vec<PathBuf>,
    /// Whether they import anything from outside, a package too.
    pub has_imports: bool,
    /// Whether an import names a file that is not there.
    pub has_missing: bool,
}

/// A skill that was read, or an archive that was refused.
pub type Opened = Result<SkillTree, ArchiveError>;

/// The config file that applies in `folder`: the nearest one at or above it.
pub fn config_file(folder: &Path) -> Option<PathBuf> {
    folder
        .ancestors()
        .map(|folder| folder.join(CONFIG_FILE))
        .find(|file| file.is_file())
}

pub fn read_config(file: &Path) -> anyhow::Result<Config> {
    let text = read_text(file)?;
    let folder = to_slash(file.parent().unwrap_or(file));

    Config::parse(&text, &folder).map_err(|error| anyhow!("{}:{error}", printable_path(file)))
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

    /// An absolute path as results name it.
    pub fn display(&self, path: &Path) -> String {
        display_path(&self.base, &to_slash(path))
    }

    pub fn find(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
        find::find(paths, &self.folder, &self.settings.config)
    }

    /// Like `find`, but a path may be absent or hold no skill.
    pub fn find_any(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
        let mut sources = Vec::new();
        for path in paths
            .iter()
            .filter(|path| absolute(&self.folder, path).exists())
        {
            match self.find(std::slice::from_ref(path)) {
                Ok(found) => sources.extend(found),
                Err(error) if error.is::<NoSkill>() => {}
                Err(error) => return Err(error),
            }
        }

        let mut seen = FxHashSet::default();
        sources.retain(|source| seen.insert(real_path(source.path())));
        Ok(sources)
    }

    /// The one skill that a path names.
    pub fn find_one(&self, path: &Path) -> anyhow::Result<Source> {
        match self.find(&[path.to_owned()])?.as_slice() {
            [only] => Ok(only.clone()),
            [] => bail!(
                "{}: this is no skill, and no part of one",
                printable_path(path)
            ),
            several => bail!(
                "{}: there are {} skills here; name one",
                printable_path(path),
                several.len()
            ),
        }
    }

    pub fn open(&self, source: &Source, reading: Reading) -> Opened {
        match source {
            Source::Folder(folder) => Ok(self.load(folder, reading)),
            Source::Archive(file) => archive::read(&read_archive(file)?, &self.display(file)),
        }
    }

    pub fn load(&self, folder: &Path, reading: Reading) -> SkillTree {
        let git_settings = if reading == Reading::Packing {
            GitSettings::Read
        } else {
            GitSettings::Skip
        };
        let place = self.surroundings.place(folder, &self.base, git_settings);

        let mut tree = load(folder, place, reading);
        if matches!(reading, Reading::Checking | Reading::Packing) && tree.has(SCRIPTS) {
            tree.place.is_served = mcp_settings::is_served(&tree.place);
            self.add_imports(&mut tree, folder);
        }
        tree
    }

    /// Adds what the tools of a WebSkill import from outside its `folder`.
    pub fn add_imports(&self, tree: &mut SkillTree, folder: &Path) {
        if !tree.has(SCRIPTS) || tree.has(IMPORTS) || !imports::may_import_from_outside(tree) {
            return;
        }

        tree.set_imported(Imported::default());
        let tools: Vec<String> = engine::with_skill(tree, &self.settings, |skill| {
            skill
                .tools
                .iter()
                .map(|tool| tool.script.path.clone())
                .collect()
        });
        if tools.is_empty() {
            return;
        }

        let depth = Depth::ForLinking;
        tree.set_imported(imports::collect(
            tree,
            folder,
            &tools,
            depth,
            &self.surroundings,
        ));
        if tree.imported().may_hold_unused_files() {
            self.drop_unused_imports(tree);
        }
    }

    /// One type from a server's module must not publish all else that the module imports.
    fn drop_unused_imports(&self, tree: &mut SkillTree) {
        let read = engine::with_skill(tree, &self.settings, |skill| {
            checks::run(skill);
            skill.modules().opened()
        });

        let mut imported = tree.imported().clone();
        imported.drop_unused_files(read);
        tree.set_imported(imported);
    }

    pub fn shared_files(&self, source: &Source) -> SharedFiles {
        let mut shared = SharedFiles::default();
        let Source::Folder(folder) = source else {
            return shared;
        };
        if !folder.join(SCRIPTS).is_dir() {
            return shared;
        }

        let tree = self.load(folder, Reading::Checking);
        let imported = tree.imported();
        for (path, _) in imported.shared_files() {
            shared
                .files
                .push(absolute(&real_path(folder), Path::new(path)));
        }
        let mut resolutions = imported
            .resolutions
            .values()
            .flat_map(|by_specifier| by_specifier.values());
        shared.has_imports = !imported.resolutions.is_empty();
        shared.has_missing =
            resolutions.any(|resolved| resolved.failure == Some(ImportFailure::Missing));
        shared
    }

    /// The line of an ignore file that hides the whole skill in `folder`, if there is one.
    pub fn reason_to_ignore(&self, folder: &Path) -> Option<Reason> {
        let place = self
            .surroundings
            .place(folder, &self.base, GitSettings::Read);
        if place.outer_ignores.is_empty() {
            return None;
        }

        let tree = load(folder, place, Reading::Listing);
        Exclusions::new(&tree).reason_for_whole_skill()
    }

    /// The skill that a script belongs to, and its folder. Outside any skill, the script and what it imports.
    pub fn load_script(&self, script: &Path) -> (PathBuf, SkillTree) {
        let (folder, mut tree) = self.load_around(script);

        if !tree.has(IMPORTS) && imports::may_import_from_outside(&tree) {
            let path = paths::relative(&to_slash(&folder), &to_slash(script));
            tree.set_imported(imports::collect(
                &tree,
                &folder,
                &[path],
                Depth::ForInference,
                &self.surroundings,
            ));
        }
        (folder, tree)
    }

    fn load_around(&self, script: &Path) -> (PathBuf, SkillTree) {
        if let Some(folder) = find::enclosing_skill(script) {
            let is_python = script
                .extension()
                .is_some_and(|extension| extension == "py");
            let reading = if is_python {
                Reading::Checking
            } else {
                Reading::Inferring
            };

            let tree = self.load(&folder, reading);
            return (folder, tree);
        }

        // As in a skill, `scripts/` may import from the folders beside it.
        let mut folder = script.parent().unwrap_or(script);
        if folder.ends_with("scripts") {
            folder = folder.parent().unwrap_or(folder);
        }

        let place = Place {
            root: self.display(folder),
            ..Place::default()
        };
        (folder.to_owned(), load_imports(folder, script, place))
    }

    /// Runs `work` on each skill and on the skills inside it, in parallel and in a fixed order.
    pub fn each_skill<T: Send>(
        &self,
        sources: Vec<Source>,
        reading: Reading,
        work: &(impl Fn(&Source, Opened) -> T + Sync),
    ) -> Vec<T> {
        let visit = |source: Source| {
            let opened = self.open(&source, reading);
            let inner = match (&source, &opened) {
                (Source::Folder(folder), Ok(tree)) => self.inner_skills(folder, tree),
                _ => Vec::new(),
            };

            let mut results = vec![work(&source, opened)];
            results.extend(self.each_skill(inner, reading, work));
            results
        };
        parallel::map(sources, visit)
            .into_iter()
            .flatten()
            .collect()
    }

    fn inner_skills(&self, folder: &Path, tree: &SkillTree) -> Vec<Source> {
        let mut sources = Vec::new();
        for path in nesting::inner_skills(tree) {
            let inner = folder.join(path);
            if !self.settings.config.excludes(&to_slash(&inner)) {
                sources.push(Source::Folder(inner));
            }
        }
        sources
    }

    /// The result for a folder, or for an archive and each skill inside it.
    pub fn check(&self, source: &Source, opened: Opened) -> Vec<SkillResult> {
        let tree = match opened {
            Ok(tree) => tree,
            Err(cause) => {
                return vec![inspect::refused(
                    &self.display(source.path()),
                    &cause,
                    &self.settings,
                )];
            }
        };

        match source {
            // Its `scripts/` is generated, and holds the code of packages.
            Source::Folder(folder) if compile::is_compiled(&tree) => {
                inspect::inspect(&self.load(folder, Reading::Verifying), &self.settings).results
            }
            Source::Folder(_) => vec![engine::check(&tree, &self.settings)],
            Source::Archive(_) => self.check_archive(&tree),
        }
    }

    fn check_archive(&self, archive: &SkillTree) -> Vec<SkillResult> {
        // An upload takes only a zip of one skill.
        let targets = self.settings.named_targets(&archive.place);
        let is_for_upload = targets.iter().any(|host| host.enclosing_folder);

        match inspect::as_collection(archive) {
            Some(folder) if !is_for_upload => {
                let skills = skills_in_memory(&folder);
                skills
                    .iter()
                    .map(|skill| engine::check(skill, &self.settings))
                    .collect()
            }
            _ => inspect::inspect(archive, &self.settings).results,
        }
    }

    /// The error has the findings that keep the skill from running.
    pub fn make_ready(&self, source: &Source) -> Result<ReadySkill, Vec<SkillResult>> {
        match (source, self.open(source, Reading::Packing)) {
            (Source::Folder(folder), Ok(tree)) if compile::is_compiled(&tree) => {
                make_ready(&self.load(folder, Reading::Verifying), &self.settings)
            }
            (_, Ok(tree)) => make_ready(&tree, &self.settings),
            (_, refused) => Err(self.check(source, refused)),
        }
    }

    /// Adds the rules across skills, for which it reads the headers of siblings that were not checked.
    pub fn report(&self, results: Vec<SkillResult>) -> Report {
        let neighbours = neighbours::find(self, &results);
        Report::new(results, &neighbours, &self.settings)
    }

    /// Like `report`, with the manifests and host folders around the skills and in the `named` paths.
    pub fn report_with_layout(&self, results: Vec<SkillResult>, named: &[PathBuf]) -> Report {
        let mut places = Vec::new();
        for path in named {
            let path = absolute(&self.folder, path);
            places.push(self.surroundings.place_of_named(&path, &self.base));
        }

        let mut report = self.report(results);
        report.add_layout(&places, &self.settings);
        report
    }
}
