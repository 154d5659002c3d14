//! What one file imports and exports, without its syntax tree.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Decl, ExportSpecifier, ImportDecl, ModuleDecl, NamedExport};

use crate::base::{paths, text};
use crate::parse::script::Script;
use crate::parse::script::syntax::{declared_names, string_of};
use crate::semantic::modules::{
    ImportKind, imported_name, mentioned_specifiers, runtime_imports, specifier_path,
};
use crate::semantic::packages::has_exports;
use crate::tree::imported::is_in_package;

/// Inference knows these libraries itself, so their declarations are not needed.
const SCHEMA_LIBRARIES: [&str; 3] = ["zod", "typebox", "@sinclair/typebox"];

#[derive(Default)]
pub struct Outline {
    /// Whether it is an ES module. The exports of any other file are known only when it runs.
    pub is_module: bool,
    /// Whether it is no ES module and exports nothing, as an empty file.
    pub is_plain_script: bool,
    /// The imports that run, apart from re-exports.
    pub code_imports: Vec<(String, Names)>,
    /// The imports that only types use.
    pub type_imports: Vec<(String, Names)>,
    pub all_specifiers: IndexSet<String>,
    pub own_exports: FxHashSet<String>,
    /// For each name that `export … from` gives, the specifier and the name there.
    pub reexports: FxHashMap<String, (String, Names)>,
    /// The specifiers of `export *`.
    pub stars: Vec<String>,
    reexported: IndexSet<String>,
}

/// The exports of a module that are asked for.
pub enum Names {
    All,
    Some(Vec<String>),
}

impl Names {
    pub fn none() -> Self {
        Self::Some(Vec::new())
    }

    pub fn listed(&self) -> &[String] {
        match self {
            Self::All => &[],
            Self::Some(names) => names,
        }
    }
}

impl Outline {
    pub fn of(script: &Script) -> Self {
        let mut outline = Self {
            is_module: script.has_module_syntax() && !script.is_json(),
            ..Self::default()
        };
        if script.is_json() {
            return outline;
        }

        outline.is_plain_script = !outline.is_module && !has_exports(script);

        let running = runtime_imports(script);
        let names_at: FxHashMap<_, _> = running
            .iter()
            .map(|import| (import.span, &import.names))
            .collect();

        for declaration in script.imports_and_exports() {
            match declaration {
                ModuleDecl::Import(import) => {
                    let values = names_at.get(&script.locate(&*import.src));
                    let values = values
                        .map(|names| names.iter().map(|(name, _)| name.to_string()).collect());
                    outline.add_import(import, values);
                }
                export => outline.add_export(export),
            }
        }
        for call in running
            .iter()
            .filter(|import| import.form != ImportKind::Static)
        {
            outline
                .code_imports
                .push((call.specifier.to_string(), Names::All));
        }

        if !is_in_package(&script.path) || script.is_typescript() {
            outline.add_other_mentions(script);
        }
        outline
    }

    pub fn reexported_specifiers(&self) -> impl Iterator<Item = &str> {
        self.reexported.iter().map(String::as_str)
    }

    /// `values` are the names that are used when it runs, or `None` if the import does not run.
    fn add_import(&mut self, import: &ImportDecl, values: Option<Vec<String>>) {
        let specifier = string_of(&import.src).to_string();
        let names = import
            .specifiers
            .iter()
            .map(|one| Some(imported_name(one)?.to_string()));
        let names: Option<Vec<String>> = names.collect();

        let (code, types) = match (names, values) {
            (None, Some(_)) => (Some(Names::All), None),
            (None, None) => (None, Some(Names::All)),
            (Some(mut names), values) => {
                names.retain(|name| values.as_ref().is_none_or(|values| !values.contains(name)));
                (
                    values.map(Names::Some),
                    (!names.is_empty()).then_some(Names::Some(names)),
                )
            }
        };
        self.code_imports
            .extend(code.map(|names| (specifier.clone(), names)));
        self.type_imports
            .extend(types.map(|names| (specifier.clone(), names)));
        self.all_specifiers.insert(specifier);
    }

    fn add_export(&mut self, export: &ModuleDecl) {
        match export {
            ModuleDecl::ExportDecl(export) => {
                let names = declared_names(&export.decl).into_iter();
                self.own_exports
                    .extend(names.map(|name| name.sym.to_string()));
                self.own_exports.extend(declared_type(&export.decl));
            }
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                self.own_exports.insert("default".to_owned());
            }
            ModuleDecl::ExportAll(export) => {
                let specifier = string_of(&export.src).to_string();
                self.stars.push(specifier.clone());
                self.reexported.insert(specifier);
            }
            ModuleDecl::ExportNamed(list) => self.add_export_list(list),
            _ => {}
        }
    }

    fn add_export_list(&mut self, list: &NamedExport) {
        let source = list
            .src
            .as_ref()
            .map(|source| string_of(source).to_string());
        self.reexported.extend(source.clone());

        for specifier in &list.specifiers {
            let (name, original) = match specifier {
                ExportSpecifier::Named(named) => {
                    let original = Names::Some(vec![named.orig.atom().to_string()]);
                    (named.exported.as_ref().unwrap_or(&named.orig), original)
                }
                ExportSpecifier::Namespace(whole) => (&whole.name, Names::All),
                ExportSpecifier::Default(_) => continue,
            };

            let name = name.atom().to_string();
            if let Some(source) = &source {
                self.reexports.insert(name, (source.clone(), original));
            } else {
                self.own_exports.insert(name);
            }
        }
    }

    /// `import('./a').A` in a type, and the imports in JSDoc.
    fn add_other_mentions(&mut self, script: &Script) {
        self.all_specifiers.extend(self.reexported.iter().cloned());
        self.all_specifiers.extend(
            self.code_imports
                .iter()
                .map(|(specifier, _)| specifier.clone()),
        );

        for specifier in mentioned_specifiers(script) {
            if self.all_specifiers.insert(specifier.to_string()) {
                self.type_imports.push((specifier.to_string(), Names::All));
            }
        }
    }
}

fn declared_type(declaration: &Decl) -> Option<String> {
    let name = match declaration {
        Decl::TsInterface(interface) => &interface.id,
        Decl::TsTypeAlias(alias) => &alias.id,
        Decl::TsEnum(enumeration) => &enumeration.id,
        Decl::TsModule(namespace) => namespace.id.as_ident()?,
        _ => return None,
    };
    Some(name.sym.to_string())
}

/// Whether the text of a script has something like an import of a package, or of a file outside the skill.
pub fn may_leave_skill(path: &str, text: &str) -> bool {
    let after_keywords = ["from", "import"].into_iter().flat_map(|keyword| {
        text::word_offsets(text, keyword).map(move |offset| &text[offset + keyword.len()..])
    });

    let mut specifiers = after_keywords.filter_map(|rest| {
        let quoted = rest
            .trim_start_matches([' ', '(', '\t', '\r', '\n'])
            .strip_prefix(['"', '\'', '`'])?;
        quoted.split(['"', '\'', '`', '\n']).next()
    });
    specifiers.any(|specifier| {
        !specifier.starts_with('.')
            || specifier.contains("node_modules")
            || paths::steps_outside(&specifier_path(path, specifier)) > 0
    })
}

pub fn is_url(specifier: &str) -> bool {
    specifier.starts_with("data:") || specifier.contains("://")
}

pub fn is_read_without_types(specifier: &str) -> bool {
    SCHEMA_LIBRARIES
        .iter()
        .any(|library| specifier == *library || paths::below(library, specifier).is_some())
}

/// `./addDays.js` and `./source/add-days.d.ts` are named after `addDays`.
pub fn is_named_after(specifier: &str, name: &str) -> bool {
    let stem = paths::file_name(specifier)
        .split('.')
        .next()
        .unwrap_or_default();
    stem.replace('-', "").eq_ignore_ascii_case(name)
}
