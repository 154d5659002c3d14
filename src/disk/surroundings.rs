//! What lies above a skill: the ignore files that apply to it, its project, and any skill that encloses it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::host_links::HostLinks;
use super::outside::FilesOnDisk;
use super::{folder_path, git, read_settings, read_up_to, real_path};
use crate::base::limits;
use crate::base::paths::{self, to_slash};
use crate::hosts::folders::SkillsRoot;
use crate::parse::data::{PackageType, package_type};
use crate::skill::nesting::{self, Ancestor};
use crate::tree::exclusions::{GIT_EXCLUDE, GITIGNORE, IgnoreFile, OuterIgnore, SKILLIGNORE};
use crate::tree::gitignore::Case;
use crate::tree::outside::Outside;
use crate::tree::{Place, SKILL_FILE};

/// Remembers each folder for the length of one run, since siblings share them.
pub struct Surroundings {
    folders: Mutex<FxHashMap<PathBuf, Arc<Folder>>>,
    outside: Outside,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            folders: Mutex::default(),
            outside: Outside::new(Arc::new(FilesOnDisk)),
        }
    }
}

struct Folder {
    /// Its path without symlinks.
    real: PathBuf,
    is_skill: bool,
    /// Whether its `package.json` has `"type": "module"`. `None` if it has no such file.
    is_module_project: Option<bool>,
    gitignore: Option<Arc<IgnoreFile>>,
    skillignore: Option<Arc<IgnoreFile>>,
    repository: Option<Arc<Repository>>,
    host_links: OnceLock<HostLinks>,
}

struct Repository {
    root: PathBuf,
    exclude: Option<Arc<IgnoreFile>>,
    user_settings: OnceLock<UserSettings>,
}

/// What git's configuration adds to a repository's own ignore files.
struct UserSettings {
    excludes: Option<(PathBuf, Arc<IgnoreFile>)>,
    case: Case,
}

/// Whether to ask git for the user's settings. That starts a process, which only packing is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GitSettings {
    Read,
    Skip,
}

impl Surroundings {
    /// The place of the skill in the absolute `folder`, named from `working`.
    pub fn place(&self, folder: &Path, working: &str, git_settings: GitSettings) -> Place {
        let absolute = to_slash(folder);
        let own_repository = Repository::at(folder);
        let mut place = Place {
            root: display_path(working, &absolute),
            folder: folder
                .file_name()
                .map(|name| name.to_string_lossy().into_owned()),
            nested: if own_repository.is_some() {
                None
            } else {
                self.steps_to_enclosing_skill(folder)
            },
            absolute: Some(absolute),
            is_in_module_project: own_repository.is_none() && self.is_in_module_project(folder),
            ..Place::default()
        };

        let top = match &own_repository {
            Some(_) => Some(folder),
            None => self.repository_above(folder),
        };
        place.outside = Some(self.outside.up_to(top.map(to_slash)));

        // A linked skill has two sets of folders above it. Those of its real place come last, and so count most.
        self.add_ignore_files(&mut place, folder, own_repository.clone(), git_settings);
        let real = self.real_path_of(folder);
        if real != folder {
            self.add_ignore_files(&mut place, &real, own_repository, git_settings);
        }

        self.add_links(&mut place, &real, top);
        place
    }

    /// The place of a path that the user has named, which need not be a skill.
    pub fn place_of_named(&self, path: &Path, working: &str) -> Place {
        let absolute = to_slash(path);
        Place {
            root: display_path(working, &absolute),
            absolute: Some(absolute),
            outside: Some(self.outside.clone()),
            ..Place::default()
        }
    }

    fn repository_above<'a>(&self, skill: &'a Path) -> Option<&'a Path> {
        let mut above = skill.ancestors().skip(1);
        above.find(|path| self.folder(path).repository.is_some())
    }

    /// `real` is the skill's folder without symlinks.
    fn add_links(&self, place: &mut Place, real: &Path, repository: Option<&Path>) {
        let Some(root) = SkillsRoot::of(place) else {
            return;
        };

        let project = self.folder(repository.unwrap_or(&folder_path(root.project())));
        let links = project
            .host_links
            .get_or_init(|| HostLinks::of(&project.real));

        place.is_linked_outside = !real.starts_with(&self.folder(&folder_path(root.absolute)).real);
        place.host_links = links.leading_to(real);
    }

    fn steps_to_enclosing_skill(&self, skill: &Path) -> Option<usize> {
        let mut above = Vec::new();
        for path in skill.ancestors().skip(1) {
            let folder = self.folder(path);
            let name = path
                .file_name()
                .and_then(|name| name.to_str())
                .unwrap_or_default();
            above.push(Ancestor {
                name,
                is_skill: folder.is_skill,
            });
            if folder.repository.is_some() {
                break;
            }
        }
        nesting::steps_to_enclosing(&above)
    }

    /// Only the skill's own repository counts, since what lies above that differs between machines.
    fn is_in_module_project(&self, skill: &Path) -> bool {
        for path in skill.ancestors().skip(1) {
            let folder = self.folder(path);
            if folder.is_module_project.is_some() || folder.repository.is_some() {
                return folder.is_module_project == Some(true);
            }
        }
        false
    }

    /// Adds each `.skillignore` above the skill, and git's files up to the repository's root.
    fn add_ignore_files(
        &self,
        place: &mut Place,
        skill: &Path,
        mut repository: Option<Arc<Repository>>,
        git_settings: GitSettings,
    ) {
        let from = |base: &Path| match skill.strip_prefix(base) {
            Ok(relative) => to_slash(relative),
            Err(_) => String::new(),
        };
        let in_folder = |base: &Path, name: &str, file: &Arc<IgnoreFile>| {
            OuterIgnore::above(&from(base), name, file.clone())
        };

        let mut strongest_first = Vec::new();
        for path in skill.ancestors().skip(1) {
            let folder = self.folder(path);
            if let Some(file) = &folder.skillignore {
                strongest_first.push(in_folder(path, SKILLIGNORE, file));
            }
            if repository.is_none() {
                strongest_first.extend(
                    folder
                        .gitignore
                        .as_ref()
                        .map(|file| in_folder(path, GITIGNORE, file)),
                );
                repository.clone_from(&folder.repository);
            }
        }

        if let Some(repository) = &repository {
            if let Some(file) = &repository.exclude {
                strongest_first.push(in_folder(&repository.root, GIT_EXCLUDE, file));
            }
            if git_settings == GitSettings::Read {
                let settings = repository.user_settings();
                place.ignore_case = settings.case;
                if let Some((path, file)) = &settings.excludes {
                    let skill = from(&repository.root);
                    strongest_first.push(OuterIgnore {
                        name: to_slash(path),
                        skill,
                        file: file.clone(),
                    });
                }
            }
        }
        place
            .outer_ignores
            .extend(strongest_first.into_iter().rev());
    }

    /// Like `canonicalize`, with one system call for most skills.
    fn real_path_of(&self, skill: &Path) -> PathBuf {
        match (skill.parent(), skill.file_name()) {
            (Some(parent), Some(name)) if !skill.is_symlink() => {
                self.folder(parent).real.join(name)
            }
            _ => real_path(skill),
        }
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = folders.get(path) {
            return known.clone();
        }

        let folder = Arc::new(Folder {
            real: real_path(path),
            is_skill: path.join(SKILL_FILE).is_file(),
            is_module_project: is_module_package(&path.join("package.json")),
            gitignore: read_ignore_file(&path.join(GITIGNORE)),
            skillignore: read_ignore_file(&path.join(SKILLIGNORE)),
            repository: Repository::at(path),
            host_links: OnceLock::new(),
        });
        folders.insert(path.to_owned(), folder.clone());
        folder
    }
}

impl Repository {
    fn at(root: &Path) -> Option<Arc<Self>> {
        if !git::is_repository(root) {
            return None;
        }
        let exclude = read_ignore_file(&git::exclude_file(root));
        Some(Arc::new(Self {
            root: root.to_owned(),
            exclude,
            user_settings: OnceLock::new(),
        }))
    }

    fn user_settings(&self) -> &UserSettings {
        self.user_settings.get_or_init(|| UserSettings {
            excludes: self.read_user_excludes(),
            case: if git::ignores_case(&self.root) {
                Case::Insensitive
            } else {
                Case::Sensitive
            },
        })
    }

    /// One person's `*.csv` must not take a committed table out of the bundle.
    fn read_user_excludes(&self) -> Option<(PathBuf, Arc<IgnoreFile>)> {
        let path = git::user_excludes_file(&self.root)?;
        let mut file = Arc::into_inner(read_ignore_file(&path)?)?;

        file.bring_back(&git::tracked_despite(&self.root, &path));
        Some((path, Arc::new(file)))
    }
}

/// `None` if there is no file at `path`.
fn is_module_package(path: &Path) -> Option<bool> {
    let text = read_settings(path).ok()?;
    Some(package_type(&text) == Some(PackageType::Module))
}

/// `None` if there is no file at `path`.
pub fn read_ignore_file(path: &Path) -> Option<Arc<IgnoreFile>> {
    // `/dev/null` counts as no file, and is how people turn git's own file off.
    let file = match read_up_to(path, limits::SETTINGS_BYTES) {
        Ok(bytes) => IgnoreFile::parse(&bytes),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return None;
        }
        Err(error) => IgnoreFile::unreadable(error),
    };
    Some(Arc::new(file))
}

/// An absolute path as seen from `working`, unless it is on another drive.
pub fn display_path(working: &str, absolute: &str) -> String {
    if working.is_empty() || !drive(working).eq_ignore_ascii_case(drive(absolute)) {
        return absolute.to_owned();
    }
    paths::relative(working, absolute)
}

/// `C:` on Windows, and empty elsewhere.
fn drive(absolute: &str) -> &str {
    absolute.split('/').next().unwrap_or_default()
}
