//! Names that stand for nothing when a tool runs.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::Ident;

use super::Worker;
use crate::base::text::nearest;
use crate::checks::scripts::key_of_json_module;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Script, span_of};
use crate::semantic::globals::{is_worker_global, platform_of, worker_globals};
use crate::semantic::program::Program;
use crate::semantic::scope::{Declaration, Meaning, ScopeId};
use crate::semantic::usage::Use;

const DECLARE_HELP: &str =
    "Give it a value, import it, or take it as input. No bundler fills it in.";

pub fn undefined_name<'a>(
    worker: &Worker<'_, 'a>,
    script: &'a Script,
    findings: &mut Vec<Finding>,
) {
    let program = &*worker.skill.program;
    let checker = NameChecker {
        worker,
        program,
        script,
        scope: program.module_scope(script),
    };

    checker.check_reads(findings);
    checker.check_namespace_members(findings);
    checker.check_json_namespaces(findings);
}

/// Checks the names of one script.
struct NameChecker<'w, 'a> {
    worker: &'w Worker<'w, 'a>,
    program: &'w Program<'a>,
    script: &'a Script,
    /// The top level of the script.
    scope: ScopeId,
}

impl<'a> NameChecker<'_, 'a> {
    /// Checks each global and each import, at its first read that must work.
    fn check_reads(&self, findings: &mut Vec<Finding>) {
        let type_imports = self.values_imported_as_types();
        let mut checked = FxHashSet::default();

        for read in &self.script.usage().reads {
            let name = &read.access.root;
            if !self.must_work(read) || !checked.insert(name.to_id()) {
                continue;
            }

            if self.script.is_global(name) {
                if !self.is_known_global(&name.sym) {
                    findings.push(self.undeclared(read));
                }
            } else if let Some(finding) = self.erased_import(name, &type_imports) {
                findings.push(finding);
            }
        }
    }

    /// The globals of other platforms count, because `unavailable-global` reports those.
    fn is_known_global(&self, name: &str) -> bool {
        is_worker_global(name)
            || platform_of(name).is_some()
            || self.worker.provided.may_contain(name)
    }

    fn undeclared(&self, read: &Use) -> Finding {
        let name = &read.access.root;
        let (problem, help) = if self.is_ambient(name) {
            (
                "is only described by `declare`, which creates nothing",
                DECLARE_HELP.to_owned(),
            )
        } else {
            ("is not declared", undeclared_help(&name.sym))
        };
        let message = format!(
            "{} {problem}, so using it throws a `ReferenceError`.",
            quoted(&name.sym)
        );

        // A bundled library, or a branch behind a switch, may keep such names in dead code.
        let severity = if self.is_tool_script() && read.context.conditions.is_empty() {
            Severity::Error
        } else {
            Severity::Warning
        };
        self.finding(name, message).help(help).severity(severity)
    }

    /// Whether a `declare` describes the global, in this script or in another.
    fn is_ambient(&self, name: &Ident) -> bool {
        if self.script.is_ambient(name) {
            return true;
        }

        let symbol = self.program.global(&name.sym, Meaning::Value);
        symbol.is_ok_and(|symbol| !symbol.is_empty())
    }

    fn is_tool_script(&self) -> bool {
        let tools = &self.worker.skill.tools;
        tools
            .iter()
            .any(|tool| tool.script.path == self.script.path)
    }

    /// The classes, enums and other values that the script imports with `type`.
    fn values_imported_as_types(&self) -> FxHashSet<&'a Atom> {
        let scope = self.program.scope(self.scope);
        let mut names = FxHashSet::default();

        for import in self.script.imports() {
            for specifier in &import.specifiers {
                if !import.type_only && !specifier.is_type_only() {
                    continue;
                }

                // A value of the script's own may share the name of an imported type.
                let name = &specifier.local().sym;
                if scope.declared(name).count() == 1 && self.names_value(name) {
                    names.insert(name);
                }
            }
        }
        names
    }

    /// Reports `name` if it is an import that `type` or `declare` leaves out of the running code.
    fn erased_import(&self, name: &Ident, type_imports: &FxHashSet<&Atom>) -> Option<Finding> {
        if !self.is_import(name) {
            return None;
        }

        let is_type_only = type_imports.contains(&name.sym) || self.is_exported_as_type(&name.sym);
        let (problem, help) = if is_type_only {
            (
                "is imported only as a type",
                "Import and export it without `type`.",
            )
        } else if self.is_exported_with_declare(&name.sym) {
            ("is exported with `declare`", DECLARE_HELP)
        } else {
            return None;
        };

        let message = format!(
            "{} {problem}, so it is gone when the script runs.",
            quoted(&name.sym)
        );
        Some(self.finding(name, message).help(help))
    }

    fn is_import(&self, name: &Ident) -> bool {
        if !self.script.is_top_level(name.ctxt) {
            return false;
        }

        let scope = self.program.scope(self.scope);
        scope
            .declared(&name.sym)
            .all(|declared| matches!(declared.what, Declaration::Import { .. }))
    }

    /// `export type { Level }`, where `Level` is an enum.
    fn is_exported_as_type(&self, name: &str) -> bool {
        if !self.script.is_typescript() {
            return false;
        }

        let at_runtime = self.program.lookup(self.scope, name, Meaning::Runtime);
        at_runtime.is_ok_and(|symbol| symbol.is_empty()) && self.names_value(name)
    }

    /// `export declare const VERSION: string`
    fn is_exported_with_declare(&self, name: &str) -> bool {
        let Ok(symbol) = self.program.lookup(self.scope, name, Meaning::Runtime) else {
            return false;
        };
        !symbol.is_empty() && symbol.iter().all(|declared| declared.is_ambient)
    }

    /// Whether `name` leads to a value, if every `type` on the way is ignored.
    fn names_value(&self, name: &str) -> bool {
        let symbol = self.program.lookup(self.scope, name, Meaning::Value);
        symbol.is_ok_and(|symbol| !symbol.is_empty())
    }

    /// Reports `helpers.name()` and `helpers.name.key` where the module has no such export.
    fn check_namespace_members(&self, findings: &mut Vec<Finding>) {
        for used in &self.script.usage().needed_members {
            let namespace = &used.access.root;

            if let Some(member) = used.access.first_key()
                && !is_behind_test_of_itself(used)
                && self.must_work(used)
                && let Some(module) = self.namespace_module(namespace)
                && let Ok(symbol) = self.program.export(module, member, Meaning::Runtime)
                && symbol.is_empty()
            {
                let message = format!(
                    "{} does not export {}.",
                    quoted(&module.path),
                    quoted(member)
                );
                let suggestion = nearest(member, self.program.exported_values(module));
                findings.push(self.finding(namespace, message).suggest(suggestion));
            }
        }
    }

    /// Reports the first use of `data` other than `data.default`, after
    /// `import * as data from './data.json' with { type: 'json' }`.
    fn check_json_namespaces(&self, findings: &mut Vec<Finding>) {
        let mut unreported = FxHashSet::default();
        for import in self.script.imports().filter(|import| import.with.is_some()) {
            for specifier in &import.specifiers {
                let name = specifier.local();
                if self.namespace_module(name).is_some_and(Script::is_json) {
                    unreported.insert(name.to_id());
                }
            }
        }

        for read in &self.script.usage().reads {
            let key = read.access.first_key();
            if key != Some("default")
                && self.worker.reached.runs(self.script, &read.context)
                && unreported.remove(&read.access.root.to_id())
            {
                findings.push(key_of_json_module(
                    Rule::UndefinedName,
                    self.script,
                    read.span,
                    key,
                ));
            }
        }
    }

    /// The module of `import * as name`.
    fn namespace_module(&self, name: &Ident) -> Option<&'a Script> {
        if !self.script.is_top_level(name.ctxt) {
            return None;
        }

        let symbol = self
            .program
            .lookup(self.scope, &name.sym, Meaning::Runtime)
            .ok()?;
        if let [declared] = symbol.as_slice()
            && let Declaration::Module(module) = declared.what
        {
            return Some(module);
        }
        None
    }

    fn must_work(&self, used: &Use) -> bool {
        self.worker.reached.must_work(self.script, &used.context)
    }

    fn finding(&self, name: &Ident, message: String) -> Finding {
        Finding::new(
            Rule::UndefinedName,
            &self.script.path,
            span_of(name),
            message,
        )
    }
}

/// Suggests a global if `name` looks like a slip of one key, as `JSOM` does.
fn undeclared_help(name: &str) -> String {
    let same_length = worker_globals().filter(|global| global.len() == name.len());

    match nearest(name, same_length) {
        Some(global) => format!("Declare or import it, or write `{global}`."),
        None => "Declare it, or import it.".to_owned(),
    }
}

/// `if (helpers.extra) helpers.extra()`
fn is_behind_test_of_itself(used: &Use) -> bool {
    let conditions = &used.context.conditions;
    conditions
        .iter()
        .any(|condition| condition.access.root.sym == used.access.root.sym)
}
