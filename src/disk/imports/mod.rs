//! Collects what a skill's tools import from outside its folder.

mod boundary;
mod exports;
mod limited_disk;
mod locate;
mod manifest;
mod requests;
mod side_effects;
mod source;
mod specifiers;

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

use self::locate::Locator;
use self::requests::{Request, Requests};
use self::source::Source;
use super::surroundings::Surroundings;
use crate::base::limits::{ENTRIES, IMPORTED_BYTES, SCRIPT_BYTES};
use crate::base::paths;
use crate::infer::is_read_without_types;
use crate::parse::script::Grammar;
use crate::semantic::modules::{Modules, Resolution, ResolutionMode as Mode};
use crate::tree::SkillTree;
use crate::tree::imported::{EMPTY_MODULE, ImportFailure, Imported, Resolved, is_in_package};

/// An export, and the members that are read of it: `["z", "iso", "date"]`. An empty path is the whole module.
type ExportPath = Vec<Atom>;

const WHOLE_MODULE: &[ExportPath] = &[ExportPath::new()];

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
            .is_some_and(|text| specifiers::may_leave_skill(path, text))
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
    let mut collector = Collector::new(&modules, Locator::new(folder, surroundings), depth);
    collector.collect(tools);

    // That a package is also required may have come to light only after it was imported.
    let twins = &collector.locator.required_twins;
    if collector
        .sources
        .values()
        .any(|source| twins.contains_key(&source.on_disk))
    {
        collector = Collector::new(&modules, collector.locator, depth);
        collector.collect(tools);
    }
    collector.imported
}

/// What an import leads to.
type Target = Result<Rc<Source>, ImportFailure>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Need {
    /// The file itself, with what it imports for its own use.
    File,
    Export(ExportPath),
}

struct Collector<'c> {
    modules: &'c Modules<'c>,
    locator: Locator<'c>,
    depth: Depth,
    imported: Imported,
    /// By the path that the engine uses.
    sources: FxHashMap<String, Rc<Source>>,
    /// By importer, specifier and mode.
    targets: FxHashMap<(String, String, Mode), Target>,
    /// Each importer with what it loads.
    running_imports: Vec<(Rc<Source>, Rc<Source>)>,
    total_bytes: u64,
    pending: VecDeque<(Rc<Source>, Mode, Need)>,
    seen: FxHashSet<(String, Mode, Need)>,
}

impl<'c> Collector<'c> {
    fn new(modules: &'c Modules<'c>, locator: Locator<'c>, depth: Depth) -> Self {
        Self {
            modules,
            locator,
            depth,
            imported: Imported::default(),
            sources: FxHashMap::default(),
            targets: FxHashMap::default(),
            running_imports: Vec::new(),
            total_bytes: 0,
            pending: VecDeque::new(),
            seen: FxHashSet::default(),
        }
    }

    fn collect(&mut self, tools: &[String]) {
        for path in tools {
            if let Ok(tool) = self.own_source(path) {
                self.need(&tool, Mode::Runtime, WHOLE_MODULE);
            }
        }
        while let Some((source, mode, need)) = self.pending.pop_front() {
            self.meet(&source, mode, need);
        }

        for (importer, target) in &self.running_imports {
            if !target.is_module() && self.locator.imports_as_node_does(&importer.on_disk) {
                self.imported
                    .node_style_importers
                    .insert(importer.path.clone());
            }
        }
    }

    fn need(&mut self, source: &Rc<Source>, mode: Mode, wanted: &[ExportPath]) {
        let exports = wanted.iter().cloned().map(Need::Export);

        for need in [Need::File].into_iter().chain(exports) {
            if self.seen.insert((source.path.clone(), mode, need.clone())) {
                if need == Need::File && mode == Mode::Runtime {
                    source.prefetch();
                }
                self.pending.push_back((source.clone(), mode, need));
            }
        }
    }

    fn meet(&mut self, source: &Rc<Source>, mode: Mode, need: Need) {
        let Need::Export(path) = need else {
            self.include(source, mode);
            return;
        };
        let Some((name, members)) = path.split_first() else {
            self.follow_every_reexport(source, mode);
            return;
        };

        if let Some(reexport) = source.exports().reexports.get(name) {
            let path = [&reexport.original, members].concat();
            self.follow(source, &reexport.specifier, mode, &[path]);
        } else if let Some(star) = self.star_with(source, name, mode, &mut FxHashSet::default()) {
            self.follow(source, star, mode, &[path]);
        }
    }

    fn follow_every_reexport(&mut self, source: &Rc<Source>, mode: Mode) {
        for reexport in source.exports().reexports.values() {
            let wanted = std::slice::from_ref(&reexport.original);
            self.follow(source, &reexport.specifier, mode, wanted);
        }
        for star in &source.exports().stars {
            self.follow(source, star, mode, WHOLE_MODULE);
        }
    }

    fn include(&mut self, source: &Rc<Source>, mode: Mode) {
        let script = match &source.outside {
            Some((located, text)) => {
                self.imported
                    .files
                    .insert(source.path.clone(), text.clone());
                self.locator.add_package_of(located, &mut self.imported);
                text.script(&source.path)
            }
            None => self.modules.get(&source.path),
        };
        let requests = script.map(Requests::of).unwrap_or_default();
        let is_authors = !is_in_package(&source.path);

        if mode == Mode::Runtime {
            for request in &requests.code {
                self.follow(source, &request.specifier, Mode::Runtime, &request.wanted);
                self.note_missing_exports(source, request);
            }
            for specifier in source.exports().sources.iter().chain(&requests.unused) {
                self.follow_for_side_effects(source, specifier);
            }
        }
        if mode == Mode::Types || is_authors {
            for request in &requests.types {
                self.follow(source, &request.specifier, Mode::Types, &request.wanted);
            }
        }
        if is_authors {
            self.include_authors_imports(source, &requests, mode);
        }
    }

    /// A module runs even if nothing of it is used, unless its package says that it has no side effects.
    fn follow_for_side_effects(&mut self, importer: &Rc<Source>, specifier: &str) {
        if !self.is_free_of_side_effects(importer, specifier) {
            self.follow(importer, specifier, Mode::Runtime, &[]);
            return;
        }

        self.imported
            .files
            .entry(EMPTY_MODULE.to_owned())
            .or_default();
        let resolved = self.resolved(importer, specifier);
        if resolved.failure.is_none() {
            resolved.code.get_or_insert_with(|| EMPTY_MODULE.to_owned());
        }
    }

    fn is_free_of_side_effects(&mut self, importer: &Source, specifier: &str) -> bool {
        if !is_in_package(&importer.path) {
            return false;
        }

        // A barrel file has hundreds of these, and they need not be looked for.
        if specifier.starts_with("./") && paths::has_extension(specifier, &["js", "mjs"]) {
            let spelled = importer.on_disk.with_file_name(specifier);
            if side_effects::are_absent_around(&spelled, &mut self.locator.manifests) {
                return true;
            }
        }
        self.locator
            .locate(importer, specifier, Mode::Runtime)
            .is_ok_and(|target| {
                side_effects::are_absent_in(&target.on_disk, &mut self.locator.manifests)
            })
    }

    /// Inference may look at the types and the constants of any file of the author's.
    fn include_authors_imports(&mut self, source: &Rc<Source>, requests: &Requests, mode: Mode) {
        self.need(source, mode, WHOLE_MODULE);
        self.need(source, Mode::Types, WHOLE_MODULE);

        for specifier in &requests.mentioned {
            if self
                .target(source, specifier, Mode::Runtime)
                .is_ok_and(|target| !is_in_package(&target.path))
            {
                self.follow(source, specifier, Mode::Types, WHOLE_MODULE);
            }
        }
    }

    /// Records what an import leads to, and that these exports of it are needed.
    fn follow(
        &mut self,
        importer: &Rc<Source>,
        specifier: &str,
        mode: Mode,
        wanted: &[ExportPath],
    ) {
        if specifiers::is_url(specifier)
            || (mode == Mode::Types && is_read_without_types(specifier))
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
        self.need(&target, mode, wanted);
        if self.is_within_skill(importer, specifier, mode) {
            return;
        }

        if mode == Mode::Types {
            self.resolved(importer, specifier).types = Some(target.path.clone());
            return;
        }
        self.resolved(importer, specifier).code = Some(target.path.clone());

        self.running_imports.push((importer.clone(), target));
    }

    fn resolved(&mut self, importer: &Source, specifier: &str) -> &mut Resolved {
        let by_specifier = self
            .imported
            .resolutions
            .entry(importer.path.clone())
            .or_default();
        by_specifier.entry(specifier.to_owned()).or_default()
    }

    fn note_missing_exports(&mut self, importer: &Source, request: &Request) {
        if is_in_package(&importer.path) {
            return;
        }
        let Ok(target) = self.target(importer, &request.specifier, Mode::Runtime) else {
            return;
        };
        if !is_in_package(&target.path) {
            return;
        }

        for name in request.wanted.iter().filter_map(|path| path.first()) {
            if !self.may_export(&target, name, Mode::Runtime, &mut FxHashSet::default()) {
                let resolved = self.resolved(importer, &request.specifier);
                resolved.missing_exports.insert(name.to_string());
            }
        }
    }

    /// The specifier of the `export *` that brings `name`.
    fn star_with<'s>(
        &mut self,
        source: &'s Source,
        name: &Atom,
        mode: Mode,
        visited: &mut FxHashSet<String>,
    ) -> Option<&'s str> {
        if name == "default" || source.exports().own.contains(name) {
            return None;
        }

        // Trying the likeliest file first spares parsing the others.
        let mut stars: Vec<&str> = source.exports().stars.iter().map(Atom::as_str).collect();
        let likeliest = stars
            .iter()
            .position(|star| specifiers::is_named_after(star, name))
            .or_else(|| {
                stars.iter().position(|star| {
                    let target = self.target(source, star, mode);
                    target.is_ok_and(|target| target.seems_to_export(name))
                })
            });
        if let Some(position) = likeliest {
            stars[..=position].rotate_right(1);
        }

        stars
            .into_iter()
            .find(|specifier| match self.target(source, specifier, mode) {
                Ok(target) if target.exports().is_plain_script => false,
                Ok(target) => self.may_export(&target, name, mode, visited),
                // Following it reports the failure.
                Err(_) => true,
            })
    }

    fn may_export(
        &mut self,
        source: &Source,
        name: &Atom,
        mode: Mode,
        visited: &mut FxHashSet<String>,
    ) -> bool {
        let exports = source.exports();
        if !exports.is_module || exports.own.contains(name) || exports.reexports.contains_key(name)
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

    fn target(&mut self, importer: &Source, specifier: &str, mode: Mode) -> Target {
        if self.is_within_skill(importer, specifier, mode) {
            return match self.modules.resolve(&importer.path, specifier, mode) {
                Resolution::File(path) => self.own_source(path),
                _ => Err(ImportFailure::Missing),
            };
        }

        let key = (importer.path.clone(), specifier.to_owned(), mode);
        if let Some(known) = self.targets.get(&key) {
            return known.clone();
        }
        let target = self.find_target(importer, specifier, mode);
        self.targets.insert(key, target.clone());
        target
    }

    fn find_target(&mut self, importer: &Source, specifier: &str, mode: Mode) -> Target {
        let located = match self.locator.locate(importer, specifier, mode) {
            // The declarations of a workspace's package may be an ignored build of its sources.
            Err(ImportFailure::Unpublished) if mode == Mode::Types => {
                self.locator.locate(importer, specifier, Mode::Runtime)?
            }
            other => other?,
        };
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
            self.read(&located.on_disk, is_in_package(&located.path))?
        };
        Ok(self.remember(Source::outside(located, text)))
    }

    fn own_source(&mut self, path: &str) -> Target {
        if let Some(known) = self.sources.get(path) {
            return Ok(known.clone());
        }

        let script = self.modules.get(path).ok_or(ImportFailure::NotAModule)?;
        Ok(self.remember(Source::of_skill(script, self.locator.skill_folder())))
    }

    fn remember(&mut self, source: Source) -> Rc<Source> {
        let source = Rc::new(source);
        self.sources.insert(source.path.clone(), source.clone());
        source
    }

    fn read(&mut self, file: &Path, is_of_package: bool) -> Result<String, ImportFailure> {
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

        let bytes = std::fs::read(file).map_err(|_| ImportFailure::Unreadable)?;
        if is_of_package {
            // As Node reads it. Old packages have Latin-1 in their comments.
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        }
        String::from_utf8(bytes).map_err(|_| ImportFailure::Unreadable)
    }
}
