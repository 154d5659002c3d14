//! What one script shows of its role: a tool, a command-line program, or code for another host.
//!
//! The syntax tree decides. A script that does not parse has none, and is judged by its tokens.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{Ident, ModuleItem, Stmt};

use crate::parse::script::Script;
use crate::parse::script::syntax::{as_call, literal_text, string_of};
use crate::parse::script::tokens::Token::{Sign, Text, Word};
use crate::parse::script::tokens::tokens;
use crate::semantic::globals::{Platform, platform_of};
use crate::semantic::modules::{
    Purpose, imported_name, named_modules, runtime_imports, static_sources,
};
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Meaning};
use crate::semantic::usage::Sought;

pub fn exports<'a>(program: &Program<'a>, script: &'a Script, name: &str) -> bool {
    if script.is_parsed {
        return program
            .scope(program.module_scope(script))
            .exports
            .contains_key(name)
            || program
                .export(script, name, Meaning::Runtime)
                .is_ok_and(|symbol| !symbol.is_empty());
    }

    let tokens = tokens(&script.text);
    tokens
        .split(|token| *token == Word("export"))
        .skip(1)
        .any(|exported| match exported {
            [Word("function" | "const" | "let" | "var"), Word(own), ..]
            | [Word("async"), Word("function"), Word(own), ..] => *own == name,
            [Sign('{'), list @ ..] => list
                .iter()
                .take_while(|token| **token != Sign('}'))
                .any(|token| *token == Word(name)),
            _ => false,
        })
}

/// The modules that it imports when it runs or, for `Purpose::Types`, in any way.
pub fn specifiers(script: &Script, purpose: Purpose) -> Vec<Atom> {
    if !script.is_parsed {
        let mut specifiers = Vec::new();
        let tokens = tokens(&script.text);
        for start in 0..tokens.len() {
            if let [Word("from" | "import"), Text(specifier), ..]
            | [Word("import" | "require"), Sign('('), Text(specifier), ..] = tokens[start..]
            {
                specifiers.push(specifier.into());
            }
        }
        return specifiers;
    }

    match purpose {
        Purpose::Running => runtime_imports(script)
            .into_iter()
            .map(|import| import.specifier)
            .collect(),
        Purpose::Types => named_modules(script),
    }
}

/// Whether a script is meant to be started from a command line.
pub fn is_program<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    if !script.is_parsed {
        let is_command_line = |tokens: &[_]| match tokens {
            [Word(object), Sign('.'), Word(key)] => {
                is_command_line(object, key) || (*object, *key) == ("meta", "main")
            }
            _ => false,
        };
        return script.text.starts_with("#!")
            || tokens(&script.text).windows(3).any(is_command_line);
    }

    script.module.shebang.is_some()
        || script.usage().tests_if_main
        || reads_command_line(program, script)
        || starts_itself(program, script)
}

fn is_command_line(object: &str, key: &str) -> bool {
    matches!(
        (object, key),
        ("process" | "Bun", "argv")
            | ("process" | "Bun" | "Deno", "stdin")
            | ("Deno", "args")
            | ("require" | "Bun", "main")
    )
}

fn reads_command_line<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    // `import { argv } from 'node:process'`
    let from_process = script
        .imports()
        .filter(|import| is_process_module(&string_of(&import.src)));
    let mut names = from_process
        .flat_map(|import| &import.specifiers)
        .filter_map(imported_name);
    if names.any(|name| is_command_line("process", &name)) {
        return true;
    }

    script.usage().reads.iter().any(|read| {
        let Some(key) = read.access.first_key() else {
            return false;
        };
        let root = &read.access.root;
        if script.is_global(root) {
            is_command_line(&root.sym, key)
        } else {
            stands_for_global(program, script, root)
                .is_some_and(|global| is_command_line(global, key))
        }
    })
}

fn is_process_module(specifier: &str) -> bool {
    matches!(specifier, "process" | "node:process")
}

/// The global that a top-level name takes the place of, as after `import process from 'node:process'`.
fn stands_for_global<'a>(
    program: &Program<'a>,
    script: &'a Script,
    name: &Ident,
) -> Option<&'static str> {
    if !script.is_top_level(name.ctxt) {
        return None;
    }

    let declared = program
        .scope(program.module_scope(script))
        .declared(&name.sym)
        .next()?;
    match declared.what {
        Declaration::Import { source, .. } => {
            is_process_module(&string_of(source)).then_some("process")
        }
        Declaration::Variable(variable, _) => {
            let (callee, [argument]) = as_call(variable.init.as_deref()?)? else {
                return None;
            };
            if callee.is_ident_ref_to("createRequire") {
                return Some("require");
            }
            is_process_module(&literal_text(&argument.expr)?).then_some("process")
        }
        _ => None,
    }
}

/// Whether loading the script calls its `run`, directly or through its own functions.
///
/// A script without `run` starts itself if it exports nothing and calls a function of its own.
fn starts_itself<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let mut callees: FxHashMap<Option<&str>, Vec<&str>> = FxHashMap::default();
    for call in &script.usage().calls {
        if script.is_top_level(call.callee.root.ctxt) {
            callees
                .entry(call.context.owner.as_deref())
                .or_default()
                .push(&call.callee.root.sym);
        }
    }
    let mut pending = callees.remove(&None).unwrap_or_default();

    let scope = program.scope(program.module_scope(script));
    let run = match scope.exports.get("run") {
        Some(export) => export.declared.name,
        None if scope.declared("run").next().is_some() => "run",
        None => return scope.exports.is_empty() && !pending.is_empty(),
    };

    let mut called = FxHashSet::default();
    while let Some(name) = pending.pop() {
        called.insert(name);
        pending.extend(callees.remove(&Some(name)).unwrap_or_default());
    }
    called.contains(run)
}

/// Whether a program imports a file whose name it computes.
pub fn loads_subcommands(program: &Program<'_>, path: &str) -> bool {
    let modules = program.modules;
    if path.ends_with(".json")
        || !modules
            .tree
            .text(path)
            .is_some_and(|text| text.contains("import"))
    {
        return false;
    }
    let Some(script) = modules.get(path) else {
        return false;
    };

    let mut lookups = script.usage().lookups.iter();
    lookups.any(|lookup| {
        matches!(
            lookup.sought,
            Sought::ComputedModule {
                is_relative: true,
                ..
            }
        )
    }) && is_program(program, script)
}

pub fn is_declaration_only(script: &Script) -> bool {
    let declares = |item: &ModuleItem| match item {
        ModuleItem::Stmt(Stmt::Expr(statement)) => statement.expr.is_lit(),
        ModuleItem::Stmt(statement) => matches!(statement, Stmt::Decl(_) | Stmt::Empty(_)),
        ModuleItem::ModuleDecl(_) => true,
    };
    script.is_parsed && !script.module.body.is_empty() && script.module.body.iter().all(declares)
}

/// Whether it is written for Node, Bun, Deno, a page or some other host.
pub fn shows_another_platform<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let scope = program.scope(program.module_scope(script));
    let declares = |name| scope.declared(name).next().is_some();

    let is_snippet = !script.has_module_syntax() && !declares("run") && !declares("inputSchema");
    if is_snippet || is_program(program, script) {
        return true;
    }

    let usage = script.usage();
    for read in &usage.reads {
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

    let loaded = usage.loads.iter().map(|load| load.specifier.clone());
    static_sources(script)
        .map(string_of)
        .chain(loaded)
        .any(|specifier| !specifier.starts_with('.'))
}
