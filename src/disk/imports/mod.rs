//! Collects what a skill's tools import from outside its folder.

mod boundary;
mod locate;
mod outline;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::locate::{Located, Locator};
use self::outline::{Names, Outline};
use super::surroundings::Surroundings;
use crate::base::limits::{ENTRIES, IMPORTED_BYTES, SCRIPT_BYTES};
use crate::parse::script::{Grammar, Script};
use crate::semantic::modules::{Modules, Resolution, ResolutionMode as Mode};
use crate::tree::SkillTree;
use crate::tree::imported::{EMPTY_MODULE, ImportFailure, Imported, Resolved, is_in_package};

/// Whether the code of packages is wanted. Inference needs only shared code and types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    ForInference,
    ForLinking,
}

/// A quick look at the text, which spares most skills all the rest.
pub fn may_import_from_outside(tree: &SkillTree) -> bool {
    let mut scripts = tree
        .files()
        .filter(|(path, _)| Grammar::of(path).is_some_and(|one| one != Grammar::Json));
    scripts.any(|(path, file)| {
        file.text()
            .is_some_and(|text| outline::may_leave_skill(path, text))
    })
}

/// `tools` are the paths of scripts in `tree`, which was read from `folder`.
pub fn collect(
    tree: &SkillTree,
    folder: &Path,
    tools: &[String],
    depth: Depth,
    surroundings: &Surroundings,
) -> Imported {
    let modules = Modules::new(tree);
    let mut collector = Collector {
        modules: &modules,
        locator: Locator::new(folder, surroundings),
        depth,
        imported: Imported::default(),
        sources: FxHashMap::default(),
        total_bytes: 0,
        pending: VecDeque::new(),
        seen: FxHashSet::default(),
    };

    for path in tools {
        if let Ok(tool) = collector.own_source(path) {
            collector.need(&tool, Mode::Runtime, &Names::All);
        }
    }
    while let Some((source, mode, need)) = collector.pending.pop_front() {
        collector.meet(&source, mode, need);
    }
    collector.imported
}

/// A file that was read. It gets into the result only once it is needed.
struct Source {
    /// As the engine names it.
    path: String,
    on_disk: PathBuf,
    /// `None` for a file of the skill itself.
    outside: Option<(Located, String)>,
    outline: Outline,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Need {
    /// The file itself, with what it imports for its own use.
    File,
    Export(String),
    AllExports,
}

struct Collector<'c> {
    modules: &'c Modules<'c>,
    locator: Locator<'c>,
    depth: Depth,
    imported: Imported,
    /// By the path that the engine uses.
    sources: FxHashMap<String, Rc<Source>>,
    total_bytes: u64,
    pending: VecDeque<(Rc<Source>, Mode, Need)>,
    seen: FxHashSet<(String, Mode, Need)>,
}

impl Collector<'_> {
    fn need(&mut self, source: &Rc<Source>, mode: Mode, names: &Names) {
        let mut needs = vec![Need::File];
        match names {
            Names::All => needs.push(Need::AllExports),
            Names::Some(names) => needs.extend(names.iter().cloned().map(Need::Export)),
        }

        for need in needs {
            if self.seen.insert((source.path.clone(), mode, need.clone())) {
                self.pending.push_back((source.clone(), mode, need));
            }
        }
    }

    fn meet(&mut self, source: &Rc<Source>, mode: Mode, need: Need) {
        let outline = &source.outline;

        match need {
            Need::File => self.include(source, mode),
            Need::AllExports => {
                for specifier in outline.reexported_specifiers() {
                    self.follow(source, specifier, mode, &Names::All);
                }
            }
            Need::Export(name) => {
                if let Some((specifier, original)) = outline.reexports.get(&name) {
                    self.follow(source, specifier, mode, original);
                } else if let Some(star) =
                    self.star_with(source, &name, mode, &mut FxHashSet::default())
                {
                    self.follow(source, star, mode, &Names::Some(vec![name]));
                }
            }
        }
    }

    fn include(&mut self, source: &Rc<Source>, mode: Mode) {
        if let Some((located, text)) = &source.outside {
            self.imported
                .files
                .insert(source.path.clone(), text.clone());
            self.locator.add_package_of(located, &mut self.imported);
        }
        let outline = &source.outline;
        let is_authors = !is_in_package(&source.path);

        if mode == Mode::Runtime {
            for (specifier, names) in &outline.code_imports {
                self.follow(source, specifier, Mode::Runtime, names);
            }
            self.include_reexports(source);
        }
        if mode == Mode::Types || is_authors {
            for (specifier, names) in &outline.type_imports {
                self.follow(source, specifier, Mode::Types, names);
            }
        }
        if is_authors {
            self.include_authors_imports(source, mode);
        }
    }

    /// A module that is re-exported runs too, unless its package says that it has no side effects.
    fn include_reexports(&mut self, source: &Rc<Source>) {
        let is_pure = source
            .outside
            .as_ref()
            .is_some_and(|(located, _)| located.is_in_pure_package);

        for specifier in source.outline.reexported_specifiers() {
            if is_pure && specifier.starts_with('.') {
                self.imported
                    .files
                    .entry(EMPTY_MODULE.to_owned())
                    .or_default();
                let resolved = self.resolved(source, specifier);
                if resolved.failure.is_none() {
                    resolved.code.get_or_insert_with(|| EMPTY_MODULE.to_owned());
                }
            } else {
                self.follow(source, specifier, Mode::Runtime, &Names::none());
            }
        }
    }

    /// Inference may look at the types and the constants of any file of the author's.
    fn include_authors_imports(&mut self, source: &Rc<Source>, mode: Mode) {
        self.need(source, mode, &Names::All);
        self.need(source, Mode::Types, &Names::All);

        for specifier in &source.outline.all_specifiers {
            if self
                .target(source, specifier, Mode::Runtime)
                .is_ok_and(|target| !is_in_package(&target.path))
            {
                self.follow(source, specifier, Mode::Types, &Names::All);
            }
        }
    }

    /// Records what an import leads to, and that these names of it are needed.
    fn follow(&mut self, importer: &Rc<Source>, specifier: &str, mode: Mode, names: &Names) {
        if outline::is_url(specifier)
            || (mode == Mode::Types && outline::is_read_without_types(specifier))
        {
            return;
        }

        let target = match self.target(importer, specifier, mode) {
            Ok(target) => target,
            Err(_) if self.is_within_skill(importer, specifier, mode) => return,
            Err(failure) => {
                let resolved = self.resolved(importer, specifier);
                if mode == Mode::Runtime {
                    resolved.code = None;
                    resolved.failure = Some(failure);
                } else if resolved.code.is_none() {
                    resolved.failure.get_or_insert(failure);
                }
                return;
            }
        };
        self.need(&target, mode, names);
        if self.is_within_skill(importer, specifier, mode) {
            return;
        }

        if mode == Mode::Types {
            self.resolved(importer, specifier).types = Some(target.path.clone());
            return;
        }
        let missing = self.missing_exports(importer, specifier, &target);
        let resolved = self.resolved(importer, specifier);
        resolved.code = Some(target.path.clone());
        resolved.missing_exports = missing;

        if !target.outline.is_module && self.locator.imports_as_node_does(&importer.on_disk) {
            self.imported
                .node_style_importers
                .insert(importer.path.clone());
        }
    }

    fn resolved(&mut self, importer: &Source, specifier: &str) -> &mut Resolved {
        let by_specifier = self
            .imported
            .resolutions
            .entry(importer.path.clone())
            .or_default();
        by_specifier.entry(specifier.to_owned()).or_default()
    }

    fn missing_exports(
        &mut self,
        importer: &Source,
        specifier: &str,
        target: &Rc<Source>,
    ) -> Vec<String> {
        if is_in_package(&importer.path) || !is_in_package(&target.path) {
            return Vec::new();
        }

        let imports = importer
            .outline
            .code_imports
            .iter()
            .filter(|(own, _)| own == specifier);
        let names = imports.flat_map(|(_, names)| names.listed());
        names
            .filter(|name| !self.may_export(target, name, Mode::Runtime, &mut FxHashSet::default()))
            .cloned()
            .collect()
    }

    /// The specifier of the `export *` that brings `name`.
    fn star_with<'s>(
        &mut self,
        source: &'s Source,
        name: &str,
        mode: Mode,
        visited: &mut FxHashSet<String>,
    ) -> Option<&'s str> {
        if name == "default" || source.outline.own_exports.contains(name) {
            return None;
        }

        // A file is mostly named after its export, and trying that first spares reading the others.
        let mut stars: Vec<&str> = source.outline.stars.iter().map(String::as_str).collect();
        stars.sort_by_key(|specifier| !outline::is_named_after(specifier, name));

        stars
            .into_iter()
            .find(|specifier| match self.target(source, specifier, mode) {
                Ok(target) if target.outline.is_plain_script => false,
                Ok(target) => self.may_export(&target, name, mode, visited),
                // Following it reports the failure.
                Err(_) => true,
            })
    }

    fn may_export(
        &mut self,
        source: &Source,
        name: &str,
        mode: Mode,
        visited: &mut FxHashSet<String>,
    ) -> bool {
        let outline = &source.outline;
        if !outline.is_module
            || outline.own_exports.contains(name)
            || outline.reexports.contains_key(name)
        {
            return true;
        }
        visited.insert(source.path.clone()) && self.star_with(source, name, mode, visited).is_some()
    }

    /// The engine resolves such an import itself.
    fn is_within_skill(&self, importer: &Source, specifier: &str, mode: Mode) -> bool {
        importer.outside.is_none()
            && matches!(
                self.modules.resolve(&importer.path, specifier, mode),
                Resolution::File(_) | Resolution::Missing
            )
    }

    fn target(
        &mut self,
        importer: &Source,
        specifier: &str,
        mode: Mode,
    ) -> Result<Rc<Source>, ImportFailure> {
        if self.is_within_skill(importer, specifier, mode) {
            return match self.modules.resolve(&importer.path, specifier, mode) {
                Resolution::File(path) => self.own_source(path),
                _ => Err(ImportFailure::Missing),
            };
        }

        let located = self.locator.locate(importer, specifier, mode)?;
        if located.is_in_skill {
            return self.own_source(&located.path);
        }
        if let Some(known) = self.sources.get(&located.path) {
            return Ok(known.clone());
        }

        let is_package_code = is_in_package(&located.path) && mode == Mode::Runtime;
        let text = if located.path == EMPTY_MODULE
            || (is_package_code && self.depth == Depth::ForInference)
        {
            String::new()
        } else {
            self.read(&located.on_disk)?
        };
        let grammar = Grammar::of(&located.path).ok_or(ImportFailure::NotAModule)?;

        Ok(self.remember(Source {
            path: located.path.clone(),
            on_disk: located.on_disk.clone(),
            outline: Outline::of(&Script::parse(&located.path, &text, grammar)),
            outside: Some((located, text)),
        }))
    }

    fn own_source(&mut self, path: &str) -> Result<Rc<Source>, ImportFailure> {
        if let Some(known) = self.sources.get(path) {
            return Ok(known.clone());
        }

        let script = self.modules.get(path).ok_or(ImportFailure::NotAModule)?;
        Ok(self.remember(Source {
            path: script.path.clone(),
            on_disk: self.locator.skill_folder().join(&script.path),
            outside: None,
            outline: Outline::of(script),
        }))
    }

    fn remember(&mut self, source: Source) -> Rc<Source> {
        let source = Rc::new(source);
        self.sources.insert(source.path.clone(), source.clone());
        source
    }

    fn read(&mut self, file: &Path) -> Result<String, ImportFailure> {
        let size = file
            .metadata()
            .map_err(|_| ImportFailure::Unreadable)?
            .len();
        self.total_bytes += size;

        if size > SCRIPT_BYTES as u64
            || self.total_bytes > IMPORTED_BYTES
            || self.sources.len() >= ENTRIES
        {
            return Err(ImportFailure::TooLarge);
        }
        std::fs::read_to_string(file).map_err(|_| ImportFailure::Unreadable)
    }
}
