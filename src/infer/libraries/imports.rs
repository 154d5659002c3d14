//! Tells whether a name comes from a schema library, by the specifier that it is imported from.

use swc_ecma_ast::Str;

use crate::parse::script::Script;
use crate::parse::script::syntax::string_of;
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Declared, ScopeId, SymbolSpace};
use crate::tree::SkillTree;

/// Ends a cycle of re-exports.
const MOST_MODULES: usize = 64;

/// The names that are followed through `export *`. Following each name would search every module of a barrel file.
const ENTRY_NAMES: [&str; 3] = ["z", "Type", "Static"];

/// Schema libraries that are recognised only to say how they can be used.
const UNREAD: [&str; 8] = [
    "valibot",
    "arktype",
    "yup",
    "superstruct",
    "io-ts",
    "runtypes",
    "joi",
    "sury",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Zod3,
    /// Also `zod/mini`.
    Zod4,
    /// `zod-to-json-schema`, which converts the schemas of zod 3.
    ZodToJsonSchema,
    /// `@sinclair/typebox`
    TypeBox0,
    /// `typebox`
    TypeBox1,
    Unread(&'static str),
}

/// Something that a library exports, such as `z.iso.date`.
#[derive(Clone)]
pub struct Import {
    pub library: Library,
    /// The names after the library's namespace: `["iso", "date"]`.
    pub path: Vec<String>,
    /// Whether it is of `zod/mini`, which has functions in place of most methods.
    pub is_mini: bool,
}

impl Library {
    fn of(tree: &SkillTree, importer: &Script, specifier: &str) -> Option<Self> {
        if specifier == "zod" && installed_major_version(tree, &importer.path, "zod") == Some(3) {
            return Some(Self::Zod3);
        }
        Self::named(specifier)
    }

    fn named(specifier: &str) -> Option<Self> {
        Some(match specifier {
            "zod/v3" => Self::Zod3,
            "zod" | "zod/v4" | "zod/v4/core" | "zod/mini" | "zod/v4/mini" | "zod/v4-mini" => {
                Self::Zod4
            }
            "zod-to-json-schema" => Self::ZodToJsonSchema,
            "@sinclair/typebox" | "@sinclair/typebox/type" => Self::TypeBox0,
            "typebox" | "typebox/type" => Self::TypeBox1,
            "@valibot/to-json-schema" => Self::Unread("valibot"),
            _ => Self::Unread(UNREAD.into_iter().find(|&name| name == specifier)?),
        })
    }

    pub fn is_typebox(self) -> bool {
        matches!(self, Self::TypeBox0 | Self::TypeBox1)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zod3 => "zod 3",
            Self::Zod4 => "zod 4",
            Self::ZodToJsonSchema => "zod-to-json-schema",
            Self::TypeBox0 | Self::TypeBox1 => "TypeBox",
            Self::Unread(package) => package,
        }
    }
}

/// Whether inference knows this module itself, and so does not need its declarations.
pub fn is_read_without_types(specifier: &str) -> bool {
    Library::named(specifier).is_some_and(|library| !matches!(library, Library::Unread(_)))
}

/// The major version of the `package` that `importer` gets. `None` if that is not known.
fn installed_major_version(tree: &SkillTree, importer: &str, package: &str) -> Option<u64> {
    let imported = tree.imported();
    let resolved = imported.resolved(importer, package)?;
    let path = resolved.code.as_ref().or(resolved.types.as_ref())?;

    let (major, _) = imported.package_of(path)?.version.split_once('.')?;
    major.parse().ok()
}

impl Import {
    /// What the dotted name `steps` stands for in `scope`, if it comes from a library.
    pub fn named(
        program: &Program<'_>,
        scope: ScopeId,
        steps: &[&str],
        space: SymbolSpace,
    ) -> Option<Self> {
        Search::new(program, space).name(scope, steps)
    }

    /// What the type `import(source).a.b` stands for, if it comes from a library.
    pub fn from_module(
        program: &Program<'_>,
        importer: &Script,
        source: &Str,
        steps: &[&str],
    ) -> Option<Self> {
        Search::new(program, SymbolSpace::Type).module(importer, source, steps)
    }

    pub fn member(mut self, name: &str) -> Self {
        // `import z`, `import { z }` and `import * as z` all give the same functions.
        let is_namespace = self.path.is_empty() && matches!(name, "default" | "z" | "Type");
        if !is_namespace {
            self.path.push(name.to_owned());
        }
        self
    }
}

struct Search<'p, 'a> {
    program: &'p Program<'a>,
    space: SymbolSpace,
    modules_left: usize,
}

impl<'p, 'a> Search<'p, 'a> {
    fn new(program: &'p Program<'a>, space: SymbolSpace) -> Self {
        Self {
            program,
            space,
            modules_left: MOST_MODULES,
        }
    }

    fn name(&mut self, id: ScopeId, steps: &[&str]) -> Option<Import> {
        let (name, rest) = steps.split_first()?;
        let scope = self.program.scope(id);

        if let Some(declared) = scope.declared(name).next() {
            return self.binding(declared, rest);
        }
        if let Some(namespace) = scope.owner {
            return self.name(namespace.scope, steps);
        }
        let declared = scope.declared_in_jsdoc(name).next()?;
        self.binding(declared, rest)
    }

    fn binding(&mut self, declared: Declared<'a>, rest: &[&str]) -> Option<Import> {
        let Declaration::Import { source, name } = declared.what else {
            return None;
        };
        let steps = [name.as_slice(), rest].concat();
        self.module(self.program.script(declared.scope), source, &steps)
    }

    fn module(&mut self, importer: &Script, source: &Str, steps: &[&str]) -> Option<Import> {
        let tree = self.program.modules.tree;
        let specifier = string_of(source);
        if let Some(library) = Library::of(tree, importer, &specifier) {
            let namespace = Import {
                library,
                path: Vec::new(),
                is_mini: specifier.ends_with("mini"),
            };
            return Some(steps.iter().copied().fold(namespace, Import::member));
        }

        self.modules_left = self.modules_left.checked_sub(1)?;
        let module = self.program.import(importer, source, self.space);
        self.export(module.ok()?, steps)
    }

    /// Follows a module of the author's that passes the library on, as in `export { z } from 'zod'`.
    fn export(&mut self, module: &'a Script, steps: &[&str]) -> Option<Import> {
        let (name, rest) = steps.split_first()?;
        let id = self.program.module_scope(module);
        let scope = self.program.scope(id);

        if let Some(export) = scope.exports.get(name) {
            return match export.declared.what {
                Declaration::LocalExport => {
                    self.name(id, &[&[export.declared.name], rest].concat())
                }
                _ => self.binding(export.declared, rest),
            };
        }
        if !ENTRY_NAMES.contains(name) {
            return None;
        }

        let mut stars = scope.star_exports.iter();
        stars.find_map(|star| self.module(module, &star.src, steps))
    }
}
