//! What an import may bring in: published files of the skill's repository, and installed packages.

use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use crate::base::paths::{self, to_slash};
use crate::disk::load::read_file;
use crate::disk::surroundings::{GitSettings, Surroundings};
use crate::disk::{git, real_path};
use crate::tree::SkillTree;
use crate::tree::exclusions::{Exclusions, IGNORE_FILES, SKILLIGNORE};
use crate::tree::imported::ImportFailure;

const NODE_MODULES: &str = "node_modules";

/// Outside git, a folder with one of these is the root of a project.
const PROJECT_FILES: [&str; 3] = ["package.json", "pnpm-workspace.yaml", "tsconfig.json"];

pub struct Boundary<'b> {
    skill_folder: PathBuf,
    root: PathBuf,
    surroundings: &'b Surroundings,
}

impl<'b> Boundary<'b> {
    /// `skill_folder` must be a real path.
    pub fn around(skill_folder: &Path, surroundings: &'b Surroundings) -> Self {
        let is_project =
            |folder: &&Path| PROJECT_FILES.iter().any(|name| folder.join(name).is_file());
        let root = skill_folder
            .ancestors()
            .find(|folder| git::is_repository(folder))
            .or_else(|| {
                skill_folder
                    .ancestors()
                    .find(|folder| is_workspace_root(folder))
            })
            .or_else(|| skill_folder.ancestors().skip(1).find(is_project))
            .unwrap_or(skill_folder);

        Self {
            skill_folder: skill_folder.to_owned(),
            root: root.to_owned(),
            surroundings,
        }
    }

    /// `file` is the real path that `specifier` leads to from `importer`.
    pub fn admit(
        &self,
        importer: &Path,
        specifier: &str,
        file: &Path,
    ) -> Result<(), ImportFailure> {
        let importing_package = package_folder(importer);
        let name = paths::file_name(&to_slash(file)).to_owned();

        if let Some(package) = package_folder(file) {
            let is_reachable = file.starts_with(&self.root)
                || importing_package.as_ref() == Some(&package)
                || self
                    .installed_folders(importer, specifier)
                    .any(|folder| real_path(&folder) == package)
                || importing_package.is_some() && !specifier.starts_with(['.', '/']);

            return match Exclusions::built_in_reason(&name) {
                _ if !is_reachable => Err(ImportFailure::OutsideRepository),
                Some(reason) if reason.is_secret() && !name.ends_with("js") => {
                    Err(ImportFailure::Unpublished)
                }
                _ => Ok(()),
            };
        }

        // A package has no business with the author's files, other than a package of the workspace.
        let is_by_name = self
            .installed_folders(importer, specifier)
            .any(|folder| file.starts_with(real_path(&folder)));
        if !file.starts_with(&self.root) {
            return Err(ImportFailure::OutsideRepository);
        }
        if importing_package.is_some() && !is_by_name {
            return Err(ImportFailure::Unpublished);
        }

        // `excluded-file` reports a file of the skill itself.
        if file.starts_with(&self.skill_folder) || self.is_published(file) {
            Ok(())
        } else {
            Err(ImportFailure::Unpublished)
        }
    }

    /// Whether a relative or absolute specifier, as it is written, stays where imports may go.
    pub fn holds_spelled_path(&self, importer: &Path, specifier: &str) -> bool {
        let base = package_folder(importer).unwrap_or_else(|| self.root.clone());
        let from_base = paths::relative(&to_slash(&base), &to_slash(importer));

        !specifier.starts_with('/')
            && paths::steps_outside(&paths::join(paths::parent(&from_base), specifier)) == 0
    }

    pub fn is_installed(&self, importer: &Path, specifier: &str) -> bool {
        self.installed_folders(importer, specifier).next().is_some()
    }

    /// The folders in which Node finds the package that a specifier names.
    fn installed_folders(&self, importer: &Path, specifier: &str) -> impl Iterator<Item = PathBuf> {
        let step_count = if specifier.starts_with('@') { 2 } else { 1 };
        let name = paths::steps(specifier)
            .take(step_count)
            .collect::<Vec<_>>()
            .join("/");
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let is_name = !specifier.starts_with(['.', '/']);

        let folders = importer.ancestors().skip(1).filter(move |_| is_name);
        folders
            .flat_map(move |folder| {
                [&name, &types].map(|name| folder.join(NODE_MODULES).join(name))
            })
            .filter(|folder| folder.is_dir())
    }

    fn is_published(&self, file: &Path) -> bool {
        // A submodule has ignore files of its own.
        let repository = file
            .ancestors()
            .take_while(|folder| *folder != self.root)
            .find(|folder| git::is_repository(folder))
            .unwrap_or(&self.root);

        if self.passes(&self.root, file, &IGNORE_FILES)
            && (repository == self.root || self.passes(repository, file, &IGNORE_FILES))
        {
            return true;
        }
        // Git ignores no file that it tracks.
        self.passes(&self.root, file, &[SKILLIGNORE]) && git::is_tracked(repository, file)
    }

    /// Whether a skill at `root` would publish `file`, if it had only these kinds of ignore file.
    fn passes(&self, root: &Path, file: &Path, ignore_files: &[&str]) -> bool {
        let path = &paths::relative(&to_slash(root), &to_slash(file));
        let mut tree = SkillTree::new(self.surroundings.place(root, "", GitSettings::Read));

        for folder in paths::prefixes(path).map(paths::parent) {
            for ignore_file in ignore_files.iter().map(|name| paths::child(folder, name)) {
                let on_disk = root.join(&ignore_file);
                if on_disk.symlink_metadata().is_ok() {
                    let entry = read_file(&on_disk, &ignore_file);
                    tree.insert(ignore_file, entry);
                }
            }
        }

        let exclusions = Exclusions::exact(&tree);
        exclusions.faults().is_empty() && exclusions.reason(path, &read_file(file, path)).is_none()
    }
}

/// The folder of the installed package that holds a file.
pub fn package_folder(file: &Path) -> Option<PathBuf> {
    let is_named = |folder: Option<&Path>, test: fn(&str) -> bool| {
        folder
            .and_then(Path::file_name)
            .and_then(|name| name.to_str())
            .is_some_and(test)
    };

    let folder = file.ancestors().skip(1).find(|folder| {
        let parent = folder.parent();
        let is_scope = is_named(Some(folder), |name| name.starts_with('@'));
        let is_in_scope = is_named(parent, |name| name.starts_with('@'));

        let container = if is_in_scope {
            parent.and_then(Path::parent)
        } else {
            parent
        };
        !is_scope && is_named(container, |name| name == NODE_MODULES)
    });
    folder.map(Path::to_owned)
}

fn is_workspace_root(folder: &Path) -> bool {
    let lists_workspaces =
        Manifest::read(folder).is_some_and(|manifest| !manifest.workspaces.is_null());

    lists_workspaces || folder.join("pnpm-workspace.yaml").is_file()
}
