//! The scripts of one skill, parsed on first use, and how their imports find one another.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{
    ExportSpecifier, ImportDecl, ImportSpecifier, ModuleDecl, ModuleExportName, Str,
    TsExternalModuleRef, TsImportType, TsModuleRef,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::usage::Context;
use crate::base::paths;
use crate::base::text::Span;
use crate::parse::jsdoc::doc::Doc;
use crate::parse::script::syntax::string_of;
use crate::parse::script::{Grammar, Script, span_of};
use crate::tree::{Lookup, SkillTree};

pub struct Modules<'t> {
    pub tree: &'t SkillTree,
    scripts: BTreeMap<&'t str, OnceCell<Option<Box<Script>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Types,
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution<'t> {
    File(&'t str),
    /// A package, a built-in module or a URL.
    Foreign,
    /// A path that leaves the skill, or that leads into what was not read.
    Outside,
    Missing,
}

/// One place where a script loads another when it runs.
pub struct Import {
    pub specifier: Atom,
    pub span: Span,
    /// The exports that must exist.
    pub names: Vec<(Atom, Span)>,
    pub form: Form,
    /// Whether it is a declaration with attributes, such as `with { type: 'json' }`.
    pub has_attributes: bool,
    pub context: Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Static,
    Dynamic,
    Require,
}

impl<'t> Modules<'t> {
    pub fn new(tree: &'t SkillTree) -> Self {
        Self {
            tree,
            scripts: tree
                .files()
                .filter(|(path, _)| Grammar::of(path).is_some())
                .map(|(path, _)| (path, OnceCell::new()))
                .collect(),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &'t str> {
        self.scripts.keys().copied()
    }

    pub fn get(&self, path: &str) -> Option<&Script> {
        let Lookup::File(path, file) = self.tree.lookup(path) else {
            return None;
        };
        self.scripts
            .get(path)?
            .get_or_init(|| {
                Some(Box::new(Script::parse(
                    path,
                    file.text()?,
                    Grammar::of(path)?,
                )))
            })
            .as_deref()
    }

    /// Finds a file as bundlers and TypeScript do: the extension may be left out, and `.js` may stand for `.ts`.
    pub fn resolve(&self, importer: &str, specifier: &str, purpose: Purpose) -> Resolution<'t> {
        if !(specifier.starts_with("./")
            || specifier.starts_with("../")
            || matches!(specifier, "." | ".."))
        {
            return Resolution::Foreign;
        }
        let path = named_path(importer, specifier);
        if paths::steps_outside(&path) > 0 || matches!(self.tree.lookup(&path), Lookup::Opaque) {
            return Resolution::Outside;
        }
        let file = |candidate: String| {
            if let Lookup::File(path, _) = self.tree.lookup(&candidate) {
                Some(path)
            } else {
                None
            }
        };
        match candidates(importer, specifier, purpose)
            .into_iter()
            .find_map(file)
        {
            Some(path) => Resolution::File(path),
            None if self.tree.has(&paths::child(&path, "package.json")) => Resolution::Foreign,
            None => Resolution::Missing,
        }
    }

    /// `entries` and every script that they load when they run.
    pub fn loaded_from<'a>(
        &'a self,
        entries: impl IntoIterator<Item = &'a Script>,
    ) -> Vec<&'a Script> {
        self.loaded_by(entries.into_iter().collect(), |_| true)
    }

    /// Like `loaded_from`, but by some imports only.
    pub fn loaded_by<'a>(
        &'a self,
        mut loaded: Vec<&'a Script>,
        is_followed: fn(&Import) -> bool,
    ) -> Vec<&'a Script> {
        let mut seen: FxHashSet<&str> = loaded.iter().map(|script| script.path.as_str()).collect();
        let mut next = 0;
        while let Some(&script) = loaded.get(next) {
            next += 1;
            for import in runtime_imports(script).into_iter().filter(is_followed) {
                if let Resolution::File(path) =
                    self.resolve(&script.path, &import.specifier, Purpose::Running)
                    && seen.insert(path)
                {
                    loaded.extend(self.get(path));
                }
            }
        }
        loaded
    }
}

pub fn named_path(importer: &str, specifier: &str) -> String {
    paths::join(
        paths::parent(importer),
        specifier.split('?').next().unwrap_or(specifier),
    )
}

/// The files that a relative import may mean, in the order in which they are tried.
pub fn candidates(importer: &str, specifier: &str, purpose: Purpose) -> Vec<String> {
    let path = named_path(importer, specifier);
    let (base, sources): (&str, &[&str]) = match path.rsplit_once('.') {
        Some((base, "js" | "jsx")) => (base, &["ts", "tsx", "d.ts"]),
        Some((base, "mjs")) => (base, &["mts", "d.mts"]),
        Some((base, "cjs")) => (base, &["cts", "d.cts"]),
        _ => (&path, &[]),
    };
    let implied: &[&str] = if importer.ends_with("js") && purpose == Purpose::Running {
        &["js", "ts", "jsx", "tsx", "mjs", "cjs", "json"]
    } else {
        &["ts", "tsx", "d.ts", "js", "jsx", "mjs", "cjs", "json"]
    };
    let sources = sources
        .iter()
        .map(|extension| format!("{base}.{extension}"));
    let exact = std::iter::once(path.clone());
    let first: Vec<String> = if purpose == Purpose::Types {
        sources.chain(exact).collect()
    } else {
        exact.chain(sources).collect()
    };
    let completed = [path.clone(), paths::child(&path, "index")]
        .into_iter()
        .flat_map(|base| {
            implied
                .iter()
                .map(move |extension| format!("{base}.{extension}"))
        });
    first
        .into_iter()
        .chain(completed)
        .filter(|path| {
            purpose == Purpose::Types || !crate::parse::script::is_declaration_file(path)
        })
        .collect()
}

/// Every relative path in quotes, in comments too. This needs no parse, and only tells which files are worth one.
pub fn relative_specifiers(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), "./").filter_map(|slash| {
        let start = slash - usize::from(text[..slash].ends_with('.'));
        text[..start].strip_suffix(['"', '\'', '`'])?;
        text[start..].split(['"', '\'', '`', '\n']).next()
    })
}

/// Every module that a script names, also for its types alone, in TypeScript or in JSDoc.
pub fn named_modules(script: &Script) -> Vec<Atom> {
    struct Sources(Vec<Atom>);

    impl Visit for Sources {
        fn visit_import_decl(&mut self, import: &ImportDecl) {
            self.0.push(string_of(&import.src));
        }

        fn visit_ts_import_type(&mut self, import: &TsImportType) {
            self.0.push(string_of(&import.arg));
            import.visit_children_with(self);
        }

        fn visit_ts_external_module_ref(&mut self, module: &TsExternalModuleRef) {
            self.0.push(string_of(&module.expr));
        }
    }

    let mut sources = Sources(static_sources(script).map(string_of).collect());
    script.module.visit_with(&mut sources);
    script.jsdoc().declarations.visit_with(&mut sources);
    for &comment in &script.comments {
        if Doc::is_doc_comment(&script.text[comment.range()])
            && let Some(annotation) = script
                .jsdoc()
                .annotation(&Doc::parse(&script.text, comment))
        {
            annotation.visit_with(&mut sources);
        }
    }

    sources.0.extend(
        script
            .usage()
            .loads
            .iter()
            .map(|load| load.specifier.clone()),
    );
    sources.0
}

/// The imports that remain once TypeScript has dropped those that only bring types.
pub fn runtime_imports(script: &Script) -> Vec<Import> {
    let declarations = || {
        script
            .module
            .body
            .iter()
            .filter_map(|item| item.as_module_decl())
    };
    let usage = script.usage();
    let exported = declarations()
        .filter_map(ModuleDecl::as_export_named)
        .filter(|export| export.src.is_none() && !export.type_only)
        .flat_map(|export| &export.specifiers);
    let exported = exported.filter_map(|specifier| {
        match specifier
            .as_named()
            .filter(|named| !named.is_type_only)?
            .orig
        {
            ModuleExportName::Ident(ref name) => Some(&name.sym),
            ModuleExportName::Str(_) => None,
        }
    });
    let used: FxHashSet<&Atom> = usage
        .reads
        .iter()
        .filter(|read| script.is_top_level(read.access.root.ctxt))
        .map(|read| &read.access.root.sym)
        .chain(exported)
        .collect();
    let import = |source: &Str, names, form, has_attributes| Import {
        has_attributes,
        specifier: string_of(source),
        span: span_of(source),
        names,
        form,
        context: Context::default(),
    };
    let statics = declarations().filter_map(|declaration| match declaration {
        ModuleDecl::Import(from) if !from.type_only => {
            let kept: Vec<&ImportSpecifier> = from
                .specifiers
                .iter()
                .filter(|specifier| {
                    !script.is_typescript()
                        || !specifier.is_type_only() && used.contains(&specifier.local().sym)
                })
                .collect();
            let names = kept
                .iter()
                .filter_map(|specifier| Some((imported_name(specifier)?, span_of(*specifier))))
                .collect();
            (!kept.is_empty() || from.specifiers.is_empty())
                .then(|| import(&from.src, names, Form::Static, from.with.is_some()))
        }
        ModuleDecl::ExportNamed(export) if !export.type_only => {
            let kept: Vec<&ExportSpecifier> = export
                .specifiers
                .iter()
                .filter(|specifier| specifier.as_named().is_none_or(|named| !named.is_type_only))
                .collect();
            let names = kept
                .iter()
                .filter_map(|specifier| specifier.as_named())
                .map(|named| (named.orig.atom().into_owned(), span_of(named)))
                .collect();
            export
                .src
                .as_ref()
                .filter(|_| !kept.is_empty())
                .map(|source| import(source, names, Form::Static, export.with.is_some()))
        }
        ModuleDecl::ExportAll(export) if !export.type_only => Some(import(
            &export.src,
            Vec::new(),
            Form::Static,
            export.with.is_some(),
        )),
        ModuleDecl::TsImportEquals(alias)
            if !alias.is_type_only
                && let TsModuleRef::TsExternalModuleRef(module) = &alias.module_ref =>
        {
            Some(import(&module.expr, Vec::new(), Form::Require, false))
        }
        _ => None,
    });
    let loads = usage.loads.iter().map(|load| Import {
        specifier: load.specifier.clone(),
        span: load.span,
        names: Vec::new(),
        form: if load.is_require {
            Form::Require
        } else {
            Form::Dynamic
        },
        has_attributes: false,
        context: load.context.clone(),
    });
    statics.chain(loads).collect()
}

/// The export that a specifier imports. A namespace import takes them all.
pub fn imported_name(specifier: &ImportSpecifier) -> Option<Atom> {
    match specifier {
        ImportSpecifier::Named(named) => Some(
            named
                .imported
                .as_ref()
                .map_or_else(|| named.local.sym.clone(), |name| name.atom().into_owned()),
        ),
        ImportSpecifier::Default(_) => Some("default".into()),
        ImportSpecifier::Namespace(_) => None,
    }
}

/// The source of each `import` and `export … from`, whether it brings values or types.
pub fn static_sources(script: &Script) -> impl Iterator<Item = &Str> {
    script
        .module
        .body
        .iter()
        .filter_map(|item| match item.as_module_decl()? {
            ModuleDecl::Import(import) => Some(&*import.src),
            ModuleDecl::ExportNamed(export) => export.src.as_deref(),
            ModuleDecl::ExportAll(export) => Some(&*export.src),
            _ => None,
        })
}
