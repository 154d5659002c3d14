//! Resolves an import to a file as bundlers and TypeScript do.
//!
//! The extension may be left out, and `.js` may stand for `.ts`.

use super::Modules;
use crate::base::paths;
use crate::parse::script::is_declaration_file;
use crate::semantic::packages::is_common_js;
use crate::tree::Lookup;
use crate::tree::imported::{ImportFailure, is_in_package};

/// The extensions that are tried for `./a` when JavaScript runs.
const JAVASCRIPT_FIRST: &[&str] = &["js", "ts", "jsx", "tsx", "mjs", "cjs", "json"];
/// The extensions that are tried for `./a` in all other cases.
const TYPESCRIPT_FIRST: &[&str] = &["ts", "tsx", "d.ts", "js", "jsx", "mjs", "cjs", "json"];

/// What an import is resolved for. `./a.js` may have its types in `a.d.ts` and its code in `a.js`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResolutionMode {
    Types,
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution<'t> {
    File(&'t str),
    /// The code of an installed package. It is linked, and not analysed.
    Package(&'t str),
    /// Something outside the skill that was looked for, and cannot be had.
    Failed(ImportFailure),
    /// A URL, or a package or built-in module that was not looked for.
    External,
    /// A path that leaves the skill, or that leads into a folder that was not read.
    Outside,
    Missing,
}

impl<'t> Modules<'t> {
    /// Resolves `specifier` as it is written in the file at `importer`.
    pub fn resolve(
        &self,
        importer: &str,
        specifier: &str,
        purpose: ResolutionMode,
    ) -> Resolution<'t> {
        // What lies in the skill comes first, so that a stored answer cannot hide a file of the skill.
        let in_skill =
            if self.tree.imported().files.contains_key(importer) && !self.tree.has(importer) {
                Resolution::Outside
            } else {
                self.resolve_in_skill(importer, specifier, purpose)
            };

        match in_skill {
            Resolution::External | Resolution::Outside => self
                .resolve_outside(importer, specifier, purpose)
                .unwrap_or(in_skill),
            _ => in_skill,
        }
    }

    fn resolve_outside(
        &self,
        importer: &str,
        specifier: &str,
        purpose: ResolutionMode,
    ) -> Option<Resolution<'t>> {
        let resolved = self.tree.imported().resolved(importer, specifier)?;
        let path = match purpose {
            ResolutionMode::Runtime => resolved.code.as_deref(),
            ResolutionMode::Types => resolved.types.as_deref(),
        };

        match path {
            Some(path) if purpose == ResolutionMode::Runtime && self.is_opaque(path) => {
                Some(Resolution::Package(path))
            }
            Some(path) => Some(Resolution::File(path)),
            None => resolved.failure.map(Resolution::Failed),
        }
    }

    /// Whether the file at `path` is only linked. What a shared CommonJS file exports is known only when it runs.
    fn is_opaque(&self, path: &str) -> bool {
        is_in_package(path) || self.get(path).is_some_and(is_common_js)
    }

    fn resolve_in_skill(
        &self,
        importer: &str,
        specifier: &str,
        purpose: ResolutionMode,
    ) -> Resolution<'t> {
        if !is_relative(specifier) {
            return Resolution::External;
        }

        let path = specifier_path(importer, specifier);
        if paths::steps_outside(&path) > 0 || matches!(self.tree.lookup(&path), Lookup::Opaque) {
            return Resolution::Outside;
        }

        for candidate in candidates(importer, specifier, purpose) {
            if let Lookup::File(found, _) = self.tree.lookup(&candidate) {
                return Resolution::File(found);
            }
        }

        let is_package = self.tree.has(&paths::child(&path, "package.json"));
        if is_package {
            Resolution::External
        } else {
            Resolution::Missing
        }
    }
}

fn is_relative(specifier: &str) -> bool {
    specifier.starts_with("./") || specifier.starts_with("../") || matches!(specifier, "." | "..")
}

/// The path in the skill that a relative import spells out, without a query such as `?raw`.
pub fn specifier_path(importer: &str, specifier: &str) -> String {
    let without_query = specifier.split('?').next().unwrap_or(specifier);
    paths::join(paths::parent(importer), without_query)
}

/// The files that a relative import may mean, in the order in which they are tried.
pub fn candidates(importer: &str, specifier: &str, purpose: ResolutionMode) -> Vec<String> {
    let path = specifier_path(importer, specifier);

    let mut candidates = typescript_sources(&path);
    match purpose {
        ResolutionMode::Runtime => candidates.insert(0, path.clone()),
        ResolutionMode::Types => candidates.push(path.clone()),
    }

    let extensions = if purpose == ResolutionMode::Runtime && importer.ends_with("js") {
        JAVASCRIPT_FIRST
    } else {
        TYPESCRIPT_FIRST
    };
    candidates.extend(with_extensions(&path, extensions));
    candidates.extend(with_extensions(&paths::child(&path, "index"), extensions));

    if purpose == ResolutionMode::Runtime {
        candidates.retain(|candidate| !is_declaration_file(candidate));
    }
    candidates
}

/// The TypeScript files that a JavaScript path may stand for, such as `a.ts` for `a.js`.
fn typescript_sources(path: &str) -> Vec<String> {
    match path.rsplit_once('.') {
        Some((stem, "js" | "jsx")) => with_extensions(stem, &["ts", "tsx", "d.ts"]).collect(),
        Some((stem, "mjs")) => with_extensions(stem, &["mts", "d.mts"]).collect(),
        Some((stem, "cjs")) => with_extensions(stem, &["cts", "d.cts"]).collect(),
        _ => Vec::new(),
    }
}

fn with_extensions(stem: &str, extensions: &[&str]) -> impl Iterator<Item = String> {
    extensions
        .iter()
        .map(move |extension| format!("{stem}.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::test_tree;

    #[test]
    fn types_and_code_may_come_from_different_files() {
        let tree = test_tree(&[("a.js", ""), ("a.d.ts", ""), ("b.d.ts", ""), ("c.ts", "")]);
        let modules = Modules::new(&tree);

        assert_eq!(
            modules.resolve("main.ts", "./a.js", ResolutionMode::Runtime),
            Resolution::File("a.js")
        );
        assert_eq!(
            modules.resolve("main.ts", "./a.js", ResolutionMode::Types),
            Resolution::File("a.d.ts")
        );
        assert_eq!(
            modules.resolve("main.ts", "./b.js", ResolutionMode::Runtime),
            Resolution::Missing
        );
        assert_eq!(
            modules.resolve("main.ts", "./c.js", ResolutionMode::Runtime),
            Resolution::File("c.ts")
        );
    }

    #[test]
    fn a_missing_extension_follows_the_language_of_the_importer() {
        let tree = test_tree(&[("a.js", ""), ("a.ts", ""), ("lib/index.js", "")]);
        let modules = Modules::new(&tree);

        assert_eq!(
            modules.resolve("main.js", "./a", ResolutionMode::Runtime),
            Resolution::File("a.js")
        );
        assert_eq!(
            modules.resolve("main.ts", "./a", ResolutionMode::Runtime),
            Resolution::File("a.ts")
        );
        assert_eq!(
            modules.resolve("main.ts", "./lib", ResolutionMode::Runtime),
            Resolution::File("lib/index.js")
        );
        assert_eq!(
            modules.resolve("lib/b.js", "../a.js?raw", ResolutionMode::Runtime),
            Resolution::File("a.js")
        );
    }

    #[test]
    fn packages_and_outside_paths_are_not_missing() {
        let tree = test_tree(&[("vendor/package.json", "{}")]);
        let modules = Modules::new(&tree);

        assert_eq!(
            modules.resolve("main.js", "node:fs", ResolutionMode::Runtime),
            Resolution::External
        );
        assert_eq!(
            modules.resolve("main.js", "./vendor", ResolutionMode::Runtime),
            Resolution::External
        );
        assert_eq!(
            modules.resolve("main.js", "../a.js", ResolutionMode::Runtime),
            Resolution::Outside
        );
    }
}
