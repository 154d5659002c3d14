//! Names that stand for nothing when a tool runs.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Ident;

use crate::base::text::nearest;
use crate::checks::scripts::loading::key_of_json_module;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Script, span_of};
use crate::semantic::globals::{is_worker_global, platform_of, worker_globals};
use crate::semantic::program::Program;
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::reachability::Reached;
use crate::semantic::scope::{Declaration, Meaning};
use crate::semantic::usage::Use;
use crate::skill::Skill;

const DECLARE_HELP: &str =
    "Give it a value, import it, or take it as input. No bundler fills it in.";

pub fn undefined<'a>(
    skill: &Skill<'a>,
    script: &'a Script,
    reached: &Reached<'_>,
    provided: &ProvidedGlobals<'_>,
) -> Vec<Finding> {
    let program = &*skill.program;
    let type_imports = type_imports(program, script);
    let is_tool = skill
        .tools
        .iter()
        .any(|tool| tool.script.path == script.path);

    let mut judged = FxHashSet::default();
    let mut findings = Vec::new();
    for read in &script.usage().reads {
        let name = &read.access.root;
        if !reached.must_work(script, &read.context) || !judged.insert(name.to_id()) {
            continue;
        }

        if script.is_global(name) {
            if !exists(&name.sym, provided) {
                findings.push(undeclared(program, script, read, is_tool));
            }
        } else if script.is_top_level(name.ctxt) {
            findings.extend(import_without_value(program, script, name, &type_imports));
        }
    }

    findings.extend(missing_exports(program, script, reached));
    findings.extend(keys_of_json_modules(program, script, reached));
    findings
}

/// The globals of other platforms count, because `unavailable-global` reports those.
fn exists(name: &str, provided: &ProvidedGlobals<'_>) -> bool {
    is_worker_global(name) || platform_of(name).is_some() || provided.may_contain(name)
}

fn undeclared<'a>(program: &Program<'a>, script: &'a Script, read: &Use, is_tool: bool) -> Finding {
    let name = &read.access.root;
    let report = |problem: &str| {
        let message = format!(
            "{} {problem}, so using it throws a `ReferenceError`.",
            quoted(&name.sym)
        );
        Finding::new(Rule::UndefinedName, &script.path, span_of(name), message)
    };

    let is_described = script.is_ambient(name)
        || program
            .global(&name.sym, Meaning::Value)
            .is_ok_and(|symbol| !symbol.is_empty());
    let finding = if is_described {
        report("is only described by `declare`, which creates nothing").help(DECLARE_HELP)
    } else {
        let similar = worker_globals().filter(|global| global.len() == name.sym.len());
        match nearest(&name.sym, similar) {
            Some(global) => report("is not declared")
                .help(format!("Declare or import it, or write `{global}`.")),
            None => report("is not declared").help("Declare it, or import it."),
        }
    };

    // A bundled library, or a branch behind a switch, may keep such names in code that never runs.
    let is_sure = is_tool && read.context.conditions.is_empty();
    finding.severity(if is_sure {
        Severity::Error
    } else {
        Severity::Warning
    })
}

/// The names that `import type` brings, and that would be values without `type`.
fn type_imports<'a>(program: &Program<'a>, script: &'a Script) -> FxHashSet<&'a Atom> {
    let scope = program.module_scope(script);
    let mut names = FxHashSet::default();

    for import in script.imports() {
        for specifier in import
            .specifiers
            .iter()
            .filter(|specifier| import.type_only || specifier.is_type_only())
        {
            // A value of the script's own may share the name, or a global, as with a type named `Response`.
            let name = &specifier.local().sym;
            let is_alone = program.scope(scope).declared(name).count() == 1;
            if is_alone
                && program
                    .lookup(scope, name, Meaning::Value)
                    .is_ok_and(|symbol| !symbol.is_empty())
            {
                names.insert(name);
            }
        }
    }
    names
}

/// An import that leads to something which `type` or `declare` leaves out of the running code.
fn import_without_value<'a>(
    program: &Program<'a>,
    script: &'a Script,
    name: &Ident,
    type_imports: &FxHashSet<&Atom>,
) -> Option<Finding> {
    let scope = program.module_scope(script);
    if !program
        .scope(scope)
        .declared(&name.sym)
        .all(|declared| matches!(declared.what, Declaration::Import { .. }))
    {
        return None;
    }
    let report = |problem: &str| {
        let message = format!(
            "{} {problem}, so it is gone when the script runs.",
            quoted(&name.sym)
        );
        Finding::new(Rule::UndefinedName, &script.path, span_of(name), message)
    };

    let running = program.lookup(scope, &name.sym, Meaning::Runtime).ok();
    let is_exported_as_type = script.is_typescript()
        && running.as_ref().is_some_and(Vec::is_empty)
        && program
            .lookup(scope, &name.sym, Meaning::Value)
            .is_ok_and(|symbol| !symbol.is_empty());
    if is_exported_as_type || type_imports.contains(&name.sym) {
        return Some(
            report("is imported only as a type").help("Import and export it without `type`."),
        );
    }

    let running = running?;
    if !running.is_empty() && running.iter().all(|declared| declared.is_ambient) {
        return Some(report("is exported with `declare`").help(DECLARE_HELP));
    }
    None
}

/// `helpers.name()` or `helpers.name.key`, where the module has no such export.
fn missing_exports<'a>(
    program: &Program<'a>,
    script: &'a Script,
    reached: &Reached<'_>,
) -> Vec<Finding> {
    let mut findings = Vec::new();

    for needed in &script.usage().needed_members {
        let (root, Some(member)) = (&needed.access.root, needed.access.first_key()) else {
            continue;
        };
        let is_tested = needed
            .context
            .conditions
            .iter()
            .any(|test| test.access.root.sym == root.sym);
        if is_tested || !reached.must_work(script, &needed.context) {
            continue;
        }

        if let Some(module) = imported_module(program, script, root)
            && program
                .export(module, member, Meaning::Runtime)
                .is_ok_and(|symbol| symbol.is_empty())
        {
            let message = format!(
                "{} does not export {}.",
                quoted(&module.path),
                quoted(member)
            );
            let finding = Finding::new(Rule::UndefinedName, &script.path, span_of(root), message);
            findings.push(finding.suggest(nearest(member, program.exported_values(module))));
        }
    }
    findings
}

/// Uses of `data` other than `data.default`, after `import * as data from './data.json' with { type: 'json' }`.
fn keys_of_json_modules<'a>(
    program: &Program<'a>,
    script: &'a Script,
    reached: &Reached<'_>,
) -> Vec<Finding> {
    let mut namespaces = FxHashSet::default();
    for import in script.imports().filter(|import| import.with.is_some()) {
        for name in import.specifiers.iter().map(|specifier| specifier.local()) {
            if imported_module(program, script, name).is_some_and(Script::is_json) {
                namespaces.insert(name.to_id());
            }
        }
    }

    let mut findings = Vec::new();
    for read in &script.usage().reads {
        let key = read.access.first_key();
        if key != Some("default")
            && reached.runs(script, &read.context)
            && namespaces.remove(&read.access.root.to_id())
        {
            findings.push(key_of_json_module(
                Rule::UndefinedName,
                script,
                read.span,
                key,
            ));
        }
    }
    findings
}

/// The module that `import * as name` brings.
fn imported_module<'a>(
    program: &Program<'a>,
    script: &'a Script,
    name: &Ident,
) -> Option<&'a Script> {
    if !script.is_top_level(name.ctxt) {
        return None;
    }
    match program
        .lookup(program.module_scope(script), &name.sym, Meaning::Runtime)
        .ok()?
        .as_slice()
    {
        [declared] if let Declaration::Module(module) = declared.what => Some(module),
        _ => None,
    }
}
