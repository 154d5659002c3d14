//! Finds the file that an import names, as a bundler for browsers does.

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions, Resolver, TsconfigDiscovery};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Source;
use super::boundary::{Boundary, package_folder};
use crate::base::limits::MIB;
use crate::base::paths::{self, to_slash};
use crate::base::text;
use crate::disk::real_path;
use crate::disk::surroundings::Surroundings;
use crate::parse::data::{PackageType, package_type};
use crate::parse::script::Grammar;
use crate::semantic::modules::ResolutionMode as Mode;
use crate::tree::imported::{EMPTY_MODULE, ImportFailure, Imported, Package};

const LICENSE_FILES: [&str; 3] = ["license", "licence", "copying"];

pub struct Locator<'l> {
    skill_folder: PathBuf,
    boundary: Boundary<'l>,
    for_import: Resolver,
    for_require: Resolver,
    for_types: Resolver,
    /// The `package.json` of each package, by its folder.
    manifests: FxHashMap<PathBuf, Value>,
}

pub struct Located {
    /// As the engine names it.
    pub path: String,
    pub on_disk: PathBuf,
    pub is_in_skill: bool,
    /// Whether its package has `"sideEffects": false`.
    pub is_in_pure_package: bool,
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
        let for_types = options(&["types", "import"], &["types", "typings", "main"]);

        Self {
            boundary: Boundary::around(&skill_folder, surroundings),
            skill_folder,
            for_require: for_import.clone_with_options(for_require),
            for_types: for_import.clone_with_options(for_types),
            for_import,
            manifests: FxHashMap::default(),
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
        let resolver = if importer.outline.is_module {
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

        let on_disk = match result {
            Ok(resolution) if resolution.query().is_some() => {
                return Err(ImportFailure::NotAModule);
            }
            Ok(resolution) => real_path(resolution.path()),
            Err(ResolveError::Ignored(_)) => {
                return Ok(Located::outside(EMPTY_MODULE.to_owned(), PathBuf::new()));
            }
            Err(error) => return Err(self.failure(&error, importer, specifier)),
        };

        self.boundary.admit(importer, specifier, &on_disk)?;
        if Grammar::of(&to_slash(&on_disk)).is_none() {
            return Err(ImportFailure::NotAModule);
        }
        Ok(self.place(on_disk))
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
        let path = self.package(&folder).path_of(&file);
        Located {
            is_in_pure_package: self.manifest(&folder)["sideEffects"] == false,
            package_folder: Some(folder),
            ..Located::outside(path, on_disk)
        }
    }

    fn manifest(&mut self, folder: &Path) -> &Value {
        self.manifests.entry(folder.to_owned()).or_insert_with(|| {
            let json = read_small_file(&folder.join("package.json")).unwrap_or_default();
            serde_json::from_str(text::without_bom(&json)).unwrap_or_default()
        })
    }

    fn package(&mut self, folder: &Path) -> Package {
        let manifest = self.manifest(folder);
        let text = |value: &Value| value.as_str().map(str::to_owned);

        Package {
            name: text(&manifest["name"])
                .unwrap_or_else(|| paths::file_name(&to_slash(folder)).to_owned()),
            version: text(&manifest["version"]).unwrap_or_else(|| "0.0.0".to_owned()),
            license: text(&manifest["license"])
                .or_else(|| text(&manifest["license"]["type"]))
                .or_else(|| text(&manifest["licenses"][0]["type"])),
            license_text: None,
        }
    }

    /// Records the package that holds a file, with its licence.
    pub fn add_package_of(&mut self, file: &Located, imported: &mut Imported) {
        let Some(folder) = &file.package_folder else {
            return;
        };

        let package = self.package(folder);
        imported
            .packages
            .entry(package.id())
            .or_insert_with(|| Package {
                license_text: license_text(folder),
                ..package
            });
    }

    /// Bundlers give such a file Node's meaning of a default import from CommonJS.
    pub fn imports_as_node_does(&self, importer: &Path) -> bool {
        if paths::has_extension(&to_slash(importer), &["mjs", "mts"]) {
            return true;
        }

        let nearest = importer
            .ancestors()
            .skip(1)
            .find_map(|folder| read_small_file(&folder.join("package.json")));
        nearest.is_some_and(|json| package_type(&json) == Some(PackageType::Module))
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
            is_in_pure_package: false,
            package_folder: None,
        }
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

fn license_text(folder: &Path) -> Option<String> {
    let entries = folder.read_dir().ok()?.filter_map(Result::ok);
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));

    let first = files.map(|entry| entry.path()).filter(|path| {
        let name = paths::file_name(&to_slash(path)).to_lowercase();
        LICENSE_FILES.iter().any(|start| name.starts_with(start))
    });
    read_small_file(&first.min()?)
}

fn read_small_file(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MIB {
        return None;
    }
    std::fs::read_to_string(path).ok()
}
