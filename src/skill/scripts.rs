//! Which scripts are tools, which are helpers or programs, and whether they make a skill a WebSkill.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{ModuleItem, Stmt};

use super::pages::Page;
use super::references::{Origin, Reference};
use crate::infer::program::Program;
use crate::infer::scope::Meaning;
use crate::parse::guards::{Platform, platform_of};
use crate::parse::modules::{Modules, Purpose, Resolution, relative_specifiers, static_sources};
use crate::parse::script::{Script, is_declaration_file};
use crate::parse::syntax::string_of;
use crate::paths;
use crate::tree::Entry;

pub const SCRIPTS: &str = "scripts";

pub fn is_test(path: &str) -> bool {
    let stem = paths::stem(path);
    [".test", ".spec", "_test"].iter().any(|ending| stem.ends_with(ending))
        || path.split('/').any(|step| matches!(step, "__tests__" | "tests" | "test"))
}

/// The scripts that a host would offer as tools.
pub fn tool_scripts<'a>(program: &Program<'a>) -> Vec<&'a Script> {
    let imported = imported(program.modules);
    candidates(program.modules)
        .filter(|script| !imported.contains_key(script.path.as_str()) || exports(program, script, "run"))
        .collect()
}

/// Why the skill is taken for a WebSkill, if it is.
pub fn webskill_evidence<'a>(program: &Program<'a>, pages: &[Page<'_>]) -> Option<String> {
    let modules = program.modules;
    candidate_paths(modules).next()?;
    let imported = imported(modules);
    // A look at the text spares most scripts a parse.
    let may_be_tool = |path: &&str| {
        let forms = ["function run", "const run", "as run", "{ run", "run }", "inputSchema"];
        let may_export = |text: &str| {
            if imported.contains_key(path) {
                forms.iter().any(|form| text.contains(form))
            } else {
                text.contains("export")
            }
        };
        modules.tree.text(path).is_some_and(|text| !text.starts_with("#!") && may_export(text))
    };
    let references = || pages.iter().flat_map(|page| &page.references);
    let dispatchers =
        LazyCell::new(|| modules.paths().filter(|path| loads_subcommands(modules, path)).collect::<Vec<_>>());
    // A tool may be imported by its own helpers, in a cycle.
    let stands_alone = |script: &'a Script| {
        let own = modules.loaded_from([script]);
        let is_own_helper = |importer: &&str| own.iter().any(|helper| helper.path == *importer && !is_program(helper));
        // A script that also states its schema is a tool with a test at its end.
        let is_run = |reference: &Reference| reference.origin.is_run() && reference.found() == Some(&script.path);
        let is_tested_tool =
            || ["run", "inputSchema"].iter().all(|name| exports(program, script, name)) && !references().any(is_run);
        (!is_program(script) || is_tested_tool())
            && dispatchers.iter().all(|path| *path == script.path)
            && imported.get(script.path.as_str()).is_none_or(|importers| importers.iter().all(is_own_helper))
    };
    for script in candidate_paths(modules).filter(may_be_tool).filter_map(|path| modules.get(path)) {
        if let Some(name) = ["run", "inputSchema"]
            .into_iter()
            .find(|name| exports(program, script, name))
            .filter(|_| stands_alone(script))
        {
            return Some(format!("{} exports `{name}`", script.path));
        }
    }
    let files: Vec<&str> = modules
        .tree
        .entries_below(SCRIPTS)
        .filter(|(path, entry)| {
            !matches!(entry, Entry::Folder) && !is_test(path) && !paths::file_name(path).starts_with('.')
        })
        .map(|(path, _)| path)
        .collect();
    let is_module = |path: &&str| {
        matches!(paths::extension(path), "ts" | "js" | "json") && paths::file_name(path) != "package.json"
    };
    let only_declares = |path: &&str| {
        modules.get(path).is_some_and(|script| is_declaration_only(script) && !shows_another_platform(program, script))
    };
    let is_given_to_a_command = || {
        references().any(|reference| {
            reference.origin == Origin::Argument && reference.found().is_some_and(|path| files.contains(&path))
        })
    };
    (files.iter().all(is_module) && !is_given_to_a_command() && files.iter().all(only_declares))
        .then(|| "scripts/ holds only modules of declarations".to_owned())
}

fn candidate_paths<'a>(modules: &Modules<'a>) -> impl Iterator<Item = &'a str> {
    let is_candidate = |path: &&str| {
        paths::parent(path) == SCRIPTS
            && matches!(paths::extension(path), "ts" | "js")
            && !is_declaration_file(path)
            && !is_test(path)
    };
    modules
        .tree
        .entries_below(SCRIPTS)
        .map(|(path, _)| path)
        .filter(is_candidate)
        .filter(|path| !paths::file_name(path).starts_with('.'))
}

fn candidates<'a>(modules: &'a Modules<'a>) -> impl Iterator<Item = &'a Script> {
    let mut seen = FxHashSet::default();
    candidate_paths(modules).filter_map(|path| modules.get(path)).filter(move |script| seen.insert(&script.path))
}

/// Each file that other scripts name as a module, in code or in JSDoc, with those scripts.
fn imported<'a>(modules: &Modules<'a>) -> FxHashMap<&'a str, Vec<&'a str>> {
    let mut imported: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (importer, text) in modules
        .paths()
        .filter(|path| !is_test(path) && !path.ends_with(".json"))
        .filter_map(|path| Some((path, modules.tree.text(path)?)))
    {
        for specifier in relative_specifiers(text) {
            for purpose in [Purpose::Running, Purpose::Types] {
                if let Resolution::File(path) = modules.resolve(importer, specifier, purpose)
                    && path != importer
                {
                    imported.entry(path).or_default().push(importer);
                }
            }
        }
    }
    imported
}

fn exports<'a>(program: &Program<'a>, script: &'a Script, name: &str) -> bool {
    if !script.is_parsed {
        let forms = ["export function ", "export async function ", "export const "];
        return crate::text::word_offsets(&script.text, name)
            .any(|at| forms.iter().any(|form| script.text[..at].ends_with(form)));
    }
    program.scope(program.module_scope(script)).exports.contains_key(name)
        || program.export(script, name, Meaning::Runtime).is_ok_and(|symbol| !symbol.is_empty())
}

/// Whether a script is meant to be started from a command line.
fn is_program(script: &Script) -> bool {
    if !script.is_parsed {
        return ["process.argv", "import.meta.main", "Deno.args", "Bun.argv"]
            .iter()
            .any(|sign| script.text.contains(sign));
    }
    let usage = script.usage();
    let reads_command_line = usage.reads.iter().any(|read| {
        let is_process = matches!(&*read.access.root.sym, "process" | "Deno" | "Bun" | "require");
        is_process && matches!(read.access.first_key(), Some("argv" | "args" | "stdin" | "main"))
    });
    let starts_itself = usage.calls.iter().any(|call| {
        call.setting.owner.is_none()
            && matches!(&*call.callee.root.sym, "run" | "main")
            && script.is_top_level(call.callee.root.ctxt)
    });
    script.module.shebang.is_some() || usage.tests_if_main || reads_command_line || starts_itself
}

/// Whether a program imports a file whose name it computes.
fn loads_subcommands(modules: &Modules<'_>, path: &str) -> bool {
    let computes =
        |text: &str| ["import(`.", "import('./' +", "import(\"./\" +"].iter().any(|form| text.contains(form));
    modules.tree.text(path).is_some_and(computes) && modules.get(path).is_some_and(is_program)
}

fn is_declaration_only(script: &Script) -> bool {
    let declares = |item: &ModuleItem| match item {
        ModuleItem::Stmt(Stmt::Expr(statement)) => statement.expr.is_lit(),
        ModuleItem::Stmt(statement) => matches!(statement, Stmt::Decl(_) | Stmt::Empty(_)),
        ModuleItem::ModuleDecl(_) => true,
    };
    script.is_parsed && !script.module.body.is_empty() && script.module.body.iter().all(declares)
}

/// Node, Bun or Deno; or a page, unless the script declares a `run`.
fn shows_another_platform<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let declares_run = program.scope(program.module_scope(script)).declared("run").next().is_some();
    let platforms = script
        .usage()
        .reads
        .iter()
        .filter(|read| script.is_global(&read.access.root) && !read.setting.is_guarded)
        .filter_map(|read| platform_of(&read.access.root.sym));
    let specifiers =
        static_sources(script).map(string_of).chain(script.usage().loads.iter().map(|load| load.specifier.clone()));
    // Without `export` or `run`, it is no module but a snippet for some other host.
    let is_snippet = !script.has_module_syntax() && !declares_run && !script.text.contains("inputSchema");
    is_program(script) || is_snippet || { platforms }.any(|platform| platform != Platform::Page || !declares_run) || {
        specifiers
    }
    .any(|specifier| !specifier.starts_with('.'))
}
