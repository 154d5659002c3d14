//! Finds the file that an import names, as a bundler for browsers does.

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::FxHashMap;

use super::boundary::{Boundary, package_folder};
use super::limited_disk::LimitedDisk;
use super::manifest::{Manifests, license_text};
use super::source::Source;
use crate::base::paths::{self, to_slash};
use crate::disk::real_path;
use crate::disk::surroundings::Surroundings;
use crate::parse::script::Grammar;
use crate::semantic::modules::ResolutionMode as Mode;
use crate::tree::imported::{EMPTY_MODULE, ImportFailure, Imported, Package, path_in_package};

type Resolver = ResolverGeneric<LimitedDisk>;

pub struct Locator<'l> {
    skill_folder: PathBuf,
    boundary: Boundary<'l>,
    for_import: Resolver,
    for_require: Resolver,
    for_types: Resolver,
    /// As `for_require`, but it prefers `module` to `main`, as an import does.
    for_module_field: Resolver,
    pub manifests: Manifests,
    /// The key of each package in `Imported::packages`, by its folder.
    package_ids: FxHashMap<PathBuf, String>,
    /// For each package that is required, the file that an import would get instead, and the required one.
    /// Both then get the required one, or the package's classes and state would exist twice.
    pub required_twins: FxHashMap<PathBuf, PathBuf>,
}

pub struct Located {
    /// As the engine names it.
    pub path: String,
    pub on_disk: PathBuf,
    pub is_in_skill: bool,
    package_folder: Option<PathBuf>,
}

impl<'l> Locator<'l> {
    pub fn new(skill_folder: &Path, surroundings: &'l Surroundings) -> Self {
        let skill_folder = real_path(skill_folder);
        let for_import = Resolver::new(options(
            &["browser", "worker", "import", "module"],
            &["browser", "module", "main"],
        ));
        let for_require = options(
            &["browser", "worker", "require", "module"],
            &["browser", "main", "module"],
        );
        let for_module_field = options(
            &["browser", "worker", "require", "module"],
            &["browser", "module", "main"],
        );
        let for_types = options(&["types", "import"], &["types", "typings", "main"]);

        Self {
            boundary: Boundary::around(&skill_folder, surroundings),
            skill_folder,
            for_require: for_import.clone_with_options(for_require),
            for_types: for_import.clone_with_options(for_types),
            for_module_field: for_import.clone_with_options(for_module_field),
            for_import,
            manifests: Manifests::default(),
            package_ids: FxHashMap::default(),
            required_twins: FxHashMap::default(),
        }
    }

    pub fn skill_folder(&self) -> &Path {
        &self.skill_folder
    }

    pub fn locate(
        &mut self,
        importer: &Source,
        specifier: &str,
        mode: Mode,
    ) -> Result<Located, ImportFailure> {
        let is_module = importer.is_module();
        let resolver = if is_module {
            &self.for_import
        } else {
            &self.for_require
        };
        let importer = importer.on_disk.as_path();

        let result = match mode {
            // A package's own `tsconfig.json` is for its build, and often extends one that is not installed.
            Mode::Runtime if package_folder(importer).is_some() => {
                resolver.resolve(importer.parent().unwrap_or(importer), specifier)
            }
            Mode::Runtime => resolver.resolve_file(importer, specifier),
            Mode::Types => self
                .for_types
                .resolve_dts(importer, specifier)
                .or_else(|_| resolver.resolve_file(importer, specifier)),
        };

        let mut on_disk = match result {
            Ok(resolution) if resolution.query().is_some() => {
                return Err(ImportFailure::NotAModule);
            }
            Ok(resolution) => real_path(resolution.path()),
            Err(ResolveError::Ignored(_)) => {
                return Ok(Located::outside(EMPTY_MODULE.to_owned(), PathBuf::new()));
            }
            Err(error) => return Err(self.failure(&error, importer, specifier)),
        };

        if !specifier.ends_with(".js") && package_folder(&on_disk).is_none() {
            on_disk = typescript_source_of(on_disk);
        }
        if mode == Mode::Runtime && !specifier.starts_with('.') {
            if !is_module {
                self.note_required(importer, specifier, &on_disk);
            } else if let Some(required) = self.required_twins.get(&on_disk) {
                on_disk.clone_from(required);
            }
        }

        self.boundary.admit(importer, specifier, &on_disk)?;
        if Grammar::of(&to_slash(&on_disk)).is_none() {
            return Err(ImportFailure::NotAModule);
        }
        Ok(self.place(on_disk))
    }

    fn note_required(&mut self, importer: &Path, specifier: &str, required: &Path) {
        let folder = importer.parent().unwrap_or(importer);
        if let Ok(twin) = self.for_module_field.resolve(folder, specifier) {
            let twin = real_path(twin.path());
            if twin != required {
                self.required_twins.insert(twin, required.to_owned());
            }
        }
    }

    fn place(&mut self, on_disk: PathBuf) -> Located {
        let Some(folder) = package_folder(&on_disk) else {
            let path = paths::relative(&to_slash(&self.skill_folder), &to_slash(&on_disk));
            return Located {
                is_in_skill: paths::steps_outside(&path) == 0,
                ..Located::outside(path, on_disk)
            };
        };

        let file = paths::relative(&to_slash(&folder), &to_slash(&on_disk));
        let path = path_in_package(&self.package_id(&folder), &file);
        Located {
            package_folder: Some(folder),
            ..Located::outside(path, on_disk)
        }
    }

    fn package(&mut self, folder: &Path) -> Package {
        let manifest = self.manifests.in_folder(folder).unwrap_or_default();
        manifest.to_package(folder)
    }

    /// Two copies of one version may have different dependencies, so each has its own key.
    fn package_id(&mut self, folder: &Path) -> String {
        if let Some(id) = self.package_ids.get(folder) {
            return id.clone();
        }

        let Package { name, version, .. } = self.package(folder);
        let mut id = format!("{name}@{version}");
        let mut copy = 1;
        while self.package_ids.values().any(|taken| *taken == id) {
            copy += 1;
            id = format!("{name}@{version}~{copy}");
        }
        self.package_ids.insert(folder.to_owned(), id.clone());
        id
    }

    /// Records the package that holds a file, with its licence.
    pub fn add_package_of(&mut self, file: &Located, imported: &mut Imported) {
        let Some(folder) = &file.package_folder else {
            return;
        };

        let package = self.package(folder);
        imported
            .packages
            .entry(self.package_id(folder))
            .or_insert_with(|| Package {
                license_text: license_text(folder),
                ..package
            });
    }

    /// Bundlers give such a file Node's meaning of a default import from CommonJS.
    pub fn imports_as_node_does(&mut self, importer: &Path) -> bool {
        if paths::has_extension(&to_slash(importer), &["mjs", "mts"]) {
            return true;
        }

        let nearest = importer
            .ancestors()
            .skip(1)
            .find_map(|folder| self.manifests.in_folder(folder));
        nearest.is_some_and(|manifest| manifest.module_type == "module")
    }

    fn failure(&self, error: &ResolveError, importer: &Path, specifier: &str) -> ImportFailure {
        // Whether a file exists out there is none of a report's business.
        if specifier.starts_with(['.', '/'])
            && !self.boundary.holds_spelled_path(importer, specifier)
        {
            return ImportFailure::OutsideRepository;
        }

        match error {
            _ if nodejs_built_in_modules::is_nodejs_builtin_module(specifier) => {
                ImportFailure::BuiltIn
            }
            ResolveError::PackagePathNotExported { .. } => ImportFailure::NotExported,
            ResolveError::Json(_)
            | ResolveError::TsconfigNotFound(_)
            | ResolveError::TsconfigLoadFailed { .. }
            | ResolveError::TsconfigCircularExtend(_)
            | ResolveError::TsconfigSelfReference(_)
            | ResolveError::InvalidPackageConfig(_)
            | ResolveError::InvalidPackageTarget(..) => ImportFailure::InvalidSettings,
            _ if specifier.starts_with(['.', '/', '#'])
                || self.boundary.is_installed(importer, specifier) =>
            {
                ImportFailure::Missing
            }
            _ => ImportFailure::NotInstalled,
        }
    }
}

impl Located {
    fn outside(path: String, on_disk: PathBuf) -> Self {
        Self {
            path,
            on_disk,
            is_in_skill: false,
            package_folder: None,
        }
    }
}

/// Beside `a.ts`, an `a.js` is most likely an old build of it.
fn typescript_source_of(file: PathBuf) -> PathBuf {
    let source = file.with_extension("ts");
    if file.extension().is_some_and(|extension| extension == "js") && source.is_file() {
        real_path(&source)
    } else {
        file
    }
}

fn options(conditions: &[&str], main_fields: &[&str]) -> ResolveOptions {
    let strings = |list: &[&str]| list.iter().map(|&item| item.to_owned()).collect::<Vec<_>>();

    ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: strings(conditions),
        main_fields: strings(main_fields),
        alias_fields: vec![strings(&["browser"])],
        extensions: strings(&[".js", ".mjs", ".cjs", ".ts", ".json"]),
        extension_alias: vec![
            (".js".to_owned(), strings(&[".js", ".ts"])),
            (".mjs".to_owned(), strings(&[".mjs", ".mts"])),
        ],
        // What a bundle holds must not depend on the environment.
        node_path: false,
        ..ResolveOptions::default()
    }
}
