//! Recognises a command-line program, which is no tool even if it exports `run`.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Expr, Ident};

use crate::parse::script::Script;
use crate::parse::script::syntax::{as_call, literal_text, string_of};
use crate::parse::script::tokens::Token::{Sign, Word};
use crate::parse::script::tokens::tokens;
use crate::semantic::modules::imported_name;
use crate::semantic::program::Program;
use crate::semantic::scope::Declaration;
use crate::semantic::usage::{Access, Sought};

/// Whether a script is meant to be started from a command line.
pub fn is_program<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    if !script.is_parsed {
        return is_program_by_tokens(&script.text);
    }

    script.module.shebang.is_some()
        || script.usage().tests_if_main
        || imports_command_line(script)
        || reads_command_line(program, script)
        || starts_itself(program, script)
}

/// Whether the file is a program that imports by a computed path, as in
/// ``import(`./${command}.js`)``.
pub fn loads_subcommands(program: &Program<'_>, path: &str) -> bool {
    // A look at the text spares most scripts a parse.
    let text = program.modules.tree.text(path).unwrap_or_default();
    if path.ends_with(".json") || !text.contains("import") {
        return false;
    }
    let Some(script) = program.modules.get(path) else {
        return false;
    };

    let has_computed_import = script.usage().lookups.iter().any(|lookup| {
        matches!(
            lookup.sought,
            Sought::ComputedModule {
                is_relative: true,
                ..
            }
        )
    });
    has_computed_import && is_program(program, script)
}

/// For a script that does not parse.
fn is_program_by_tokens(source: &str) -> bool {
    if source.starts_with("#!") {
        return true;
    }

    tokens(source).windows(3).any(|window| match window {
        [Word("meta"), Sign('.'), Word("main")] => true,
        [Word(object), Sign('.'), Word(key)] => is_command_line_member(object, key),
        _ => false,
    })
}

/// Whether only a program has a use for `object.key`.
fn is_command_line_member(object: &str, key: &str) -> bool {
    matches!(
        (object, key),
        ("process" | "Bun", "argv")
            | ("process" | "Bun" | "Deno", "stdin")
            | ("Deno", "args")
            | ("require" | "Bun", "main")
    )
}

fn is_process_module(specifier: &str) -> bool {
    matches!(specifier, "process" | "node:process")
}

/// `import { argv } from 'node:process'`
fn imports_command_line(script: &Script) -> bool {
    script
        .imports()
        .filter(|import| is_process_module(&string_of(&import.src)))
        .flat_map(|import| &import.specifiers)
        .filter_map(imported_name)
        .any(|name| is_command_line_member("process", &name))
}

/// `process.argv`, `Deno.args` and the like.
fn reads_command_line<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let reads = &script.usage().reads;
    reads
        .iter()
        .any(|read| is_command_line_access(program, script, &read.access))
}

fn is_command_line_access<'a>(program: &Program<'a>, script: &'a Script, access: &Access) -> bool {
    let Some(key) = access.first_key() else {
        return false;
    };
    if script.is_global(&access.root) {
        return is_command_line_member(&access.root.sym, key);
    }

    let global = aliased_global(program, script, &access.root);
    global.is_some_and(|global| is_command_line_member(global, key))
}

/// The global that a top-level name stands for, as after `import process from 'node:process'`.
fn aliased_global<'a>(
    program: &Program<'a>,
    script: &'a Script,
    name: &Ident,
) -> Option<&'static str> {
    if !script.is_top_level(name.ctxt) {
        return None;
    }

    let scope = program.scope(program.module_scope(script));
    let declared = scope.declared(&name.sym).next()?;

    match declared.what {
        Declaration::Import { source, .. } if is_process_module(&string_of(source)) => {
            Some("process")
        }
        Declaration::Variable(variable, _) => global_returned_by(variable.init.as_deref()?),
        _ => None,
    }
}

/// `createRequire(url)` returns `require`, and `require('process')` returns `process`.
fn global_returned_by(call: &Expr) -> Option<&'static str> {
    let (callee, [argument]) = as_call(call)? else {
        return None;
    };
    if callee.is_ident_ref_to("createRequire") {
        return Some("require");
    }

    let specifier = literal_text(&argument.expr)?;
    is_process_module(&specifier).then_some("process")
}

/// Whether loading the script calls its `run`, directly or through its own functions.
///
/// A script without `run` starts itself if it exports nothing and calls a function of its own.
fn starts_itself<'a>(program: &Program<'a>, script: &'a Script) -> bool {
    let called = called_on_load(script);
    let scope = program.scope(program.module_scope(script));

    if let Some(export) = scope.exports.get("run") {
        return called.contains(export.declared.name);
    }
    if scope.declared("run").next().is_some() {
        return called.contains("run");
    }
    scope.exports.is_empty() && !called.is_empty()
}

/// The top-level functions that are called, at any depth, while the script loads.
fn called_on_load(script: &Script) -> FxHashSet<&str> {
    let mut pending = Vec::new();
    let mut callees_by_caller: FxHashMap<&str, Vec<&str>> = FxHashMap::default();

    for call in &script.usage().calls {
        let callee = &call.callee.root;
        if !script.is_top_level(callee.ctxt) {
            continue;
        }
        match &call.context.owner {
            Some(caller) => callees_by_caller
                .entry(caller)
                .or_default()
                .push(&callee.sym),
            None => pending.push(callee.sym.as_str()),
        }
    }

    let mut called = FxHashSet::default();
    while let Some(name) = pending.pop() {
        called.insert(name);
        if let Some(callees) = callees_by_caller.remove(name) {
            pending.extend(callees);
        }
    }
    called
}
