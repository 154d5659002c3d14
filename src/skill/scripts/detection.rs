//! Tells a WebSkill from a skill with ordinary scripts, when the user names no target.

use std::cell::LazyCell;
use std::fmt;

use rustc_hash::FxHashSet;
use swc_ecma_ast::{ModuleItem, Stmt};

use super::command_line::{is_program, loads_subcommands};
use super::interface::exports;
use super::{Importers, SCRIPTS, candidate_paths, is_test};
use crate::base::paths;
use crate::parse::script::Script;
use crate::parse::script::syntax::string_of;
use crate::semantic::globals::{Platform, platform_of};
use crate::semantic::modules::{ResolutionMode, static_specifiers};
use crate::semantic::program::Program;
use crate::skill::Skill;
use crate::skill::plugin::ships_in_plugin;
use crate::skill::references::{Origin, Reference};
use crate::tree::{Entry, SkillTree};

/// What a tool exports.
const TOOL_EXPORTS: [&str; 2] = ["run", "inputSchema"];

/// Why a skill is taken for a WebSkill.
pub enum Evidence<'a> {
    ToolExport {
        path: &'a str,
        export: &'static str,
    },
    /// The scripts look like tools whose author forgot to export `run`.
    OnlyDeclarations,
}

impl fmt::Display for Evidence<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ToolExport { path, export } => write!(formatter, "{path} exports `{export}`"),
            Self::OnlyDeclarations => {
                formatter.write_str("scripts/ holds only modules of declarations")
            }
        }
    }
}

pub fn webskill_evidence<'a>(skill: &Skill<'a>) -> Option<Evidence<'a>> {
    let has_candidates = candidate_paths(skill.modules()).next().is_some();
    if !has_candidates {
        return None;
    }

    if let Some(evidence) = first_tool_export(skill) {
        return Some(evidence);
    }

    // The modules of a plugin's skill serve the plugin's own code.
    if has_only_declarations(skill) && !ships_in_plugin(&skill.tree.place) {
        return Some(Evidence::OnlyDeclarations);
    }
    None
}

/// Finds a script that has an export of a tool, and is no part of a command-line program.
fn first_tool_export<'a>(skill: &Skill<'a>) -> Option<Evidence<'a>> {
    let program = &*skill.program;
    let modules = skill.modules();
    let importers = LazyCell::new(|| Importers::find(modules, ResolutionMode::Runtime));
    let dispatchers = LazyCell::new(|| dispatcher_paths(program));

    for path in candidate_paths(modules) {
        // A look at the text spares most scripts a parse.
        let text = modules.tree.text(path).unwrap_or_default();
        if !text.contains("export") {
            continue;
        }

        let Some(script) = modules.get(path) else {
            continue;
        };
        let Some(export) = tool_export(program, script) else {
            continue;
        };
        if is_program(program, script) && !is_tool_with_self_test(skill, script) {
            continue;
        }

        let path = script.path.as_str();
        let may_be_subcommand = dispatchers.iter().any(|&dispatcher| dispatcher != path);
        if !may_be_subcommand && are_own_helpers(program, script, importers.of(script)) {
            return Some(Evidence::ToolExport { path, export });
        }
    }
    None
}

fn tool_export<'a>(program: &Program<'a>, script: &'a Script) -> Option<&'static str> {
    TOOL_EXPORTS
        .into_iter()
        .find(|name| exports(program, script, name))
}

/// The programs that load their subcommands by a computed path. Any script may be one of those.
fn dispatcher_paths<'a>(program: &Program<'a>) -> Vec<&'a str> {
    let paths = program.modules.paths();
    paths
        .filter(|path| loads_subcommands(program, path))
        .collect()
}

/// A script that looks like a program is a tool with a test at its end, if it has all exports of
/// a tool and no page runs it.
fn is_tool_with_self_test<'a>(skill: &Skill<'a>, script: &'a Script) -> bool {
    let is_run = skill
        .references()
        .any(|reference| reference.origin.is_run() && reference.found() == Some(&script.path));
    if is_run {
        return false;
    }

    TOOL_EXPORTS
        .iter()
        .all(|name| exports(&skill.program, script, name))
}

/// Whether each of the `importers` of `script` is a helper that `script` loads, in a cycle.
fn are_own_helpers<'a>(
    program: &Program<'a>,
    script: &'a Script,
    importers: &[&'a Script],
) -> bool {
    if importers.is_empty() {
        return true;
    }

    let helpers = program.modules.loaded_from([script]);
    let helpers: FxHashSet<&str> = helpers.iter().map(|helper| helper.path.as_str()).collect();

    importers
        .iter()
        .all(|importer| helpers.contains(importer.path.as_str()) && !is_program(program, importer))
}

/// Whether all scripts only declare things, so that starting one would do nothing.
fn has_only_declarations(skill: &Skill<'_>) -> bool {
    let Some(files) = module_files(skill.tree) else {
        return false;
    };

    let is_given_to_command = skill
        .references()
        .filter(|reference| reference.origin == Origin::Argument)
        .filter_map(Reference::found)
        .any(|path| files.contains(path));
    if is_given_to_command {
        return false;
    }

    files.iter().all(|path| match skill.modules().get(path) {
        Some(script) => only_declares(script) && !is_for_other_platform(&skill.program, script),
        None => false,
    })
}

/// The files below `scripts/`, or `None` if one of them is of a kind that a WebSkill does not have.
fn module_files(tree: &SkillTree) -> Option<FxHashSet<&str>> {
    let mut files = FxHashSet::default();

    for (path, entry) in tree.entries_below(SCRIPTS) {
        let name = paths::file_name(path);
        if matches!(entry, Entry::Folder) || is_test(path) || name.starts_with('.') {
            continue;
        }
        if !matches!(paths::extension(path), "ts" | "js" | "json") || name == "package.json" {
            return None;
        }
        files.insert(path);
    }
    Some(files)
}

fn only_declares(script: &Script) -> bool {
    let items = &script.module.body;
    script.is_parsed && !items.is_empty() && items.iter().all(is_declaration)
}

fn is_declaration(item: &ModuleItem) -> bool {
    match item {
        ModuleItem::ModuleDecl(_) => true,
        // `'use strict';`
        ModuleItem::Stmt(Stmt::Expr(statement)) => statement.expr.is_lit(),
        ModuleItem::Stmt(statement) => matches!(statement, Stmt::Decl(_) | Stmt::Empty(_)),
    }
}

/// Whether the script is written for Node, Bun, Deno, a page or some other host.
fn is_for_other_platform<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let scope = program.scope(program.module_scope(script));
    let declares = |name| scope.declared(name).next().is_some();

    let is_snippet = !script.has_module_syntax() && !declares("run") && !declares("inputSchema");
    if is_snippet || is_program(program, script) {
        return true;
    }

    for read in &script.usage().reads {
        if !script.is_global(&read.access.root) || read.context.is_guarded {
            continue;
        }
        match platform_of(&read.access.root.sym) {
            // `function run() { document.title }` is a faulty tool, not a page script.
            Some(Platform::Page) if declares("run") => {}
            Some(_) => return true,
            None => {}
        }
    }

    imports_package(script)
}

fn imports_package(script: &Script) -> bool {
    let is_package = |specifier: &str| !specifier.starts_with('.');
    let loads = &script.usage().loads;

    static_specifiers(script).any(|source| is_package(&string_of(source)))
        || loads.iter().any(|load| is_package(&load.specifier))
}
