//! Names that stand for nothing when a tool runs.

use rustc_hash::FxHashSet;

use super::reached::Reached;
use crate::diagnostic::{Finding, Severity, quoted};
use crate::infer::scope::{Declaration, Meaning};
use crate::parse::guards::{is_global_object, is_worker_global, platform_of};
use crate::parse::script::{Script, span_of};
use crate::parse::usage::{Access, Setting, Use};
use crate::rules::Rule;
use crate::skill::Skill;
use crate::text::nearest;

/// The names that the scripts may make globals under any name for the global object, or that they test for.
pub fn considered<'a>(scripts: &[&'a Script]) -> impl Fn(&str) -> bool + use<'a> {
    let mut names = FxHashSet::default();
    for &script in scripts {
        // A library in the old style is only there to set globals, by ways of its own.
        names.extend((!script.has_module_syntax()).then_some(None));
        names.extend(script.usage().writes.iter().filter_map(|write| write.access.last_key()).map(Some));
        for Use { access, setting, .. } in &script.usage().reads {
            if is_global_object(script, &access.root) {
                names.extend(access.first_key().map(Some));
            } else if setting.is_guarded && access.steps.is_empty() {
                names.insert(Some(&*access.root.sym));
            }
        }
    }
    move |name| names.contains(&None) || names.contains(&Some(name))
}

pub fn undefined<'a>(
    skill: &Skill<'a>,
    script: &'a Script,
    reached: &Reached<'_>,
    is_provided: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    let (program, usage) = (&skill.program, script.usage());
    let scope = program.module_scope(script);
    let runs = |setting: &Setting| !setting.is_caught && reached.runs(script, setting);
    let type_imports: FxHashSet<_> = script
        .imports()
        .flat_map(|import| import.specifiers.iter().filter(|specifier| import.type_only || specifier.is_type_only()))
        .map(|specifier| &specifier.local().sym)
        // A value of the script's own may share the name, or a global, as with a type named `Response`.
        .filter(|name| program.scope(scope).declared(name).count() == 1)
        .filter(|name| program.lookup(scope, name, Meaning::Value).is_ok_and(|symbol| !symbol.is_empty()))
        .collect();
    let mut judged = FxHashSet::default();
    let mut findings = Vec::new();
    for Use { access: Access { root, .. }, setting, .. } in usage.reads.iter().filter(|read| runs(&read.setting)) {
        let name = &*root.sym;
        if !judged.insert(root.to_id()) {
            continue;
        }
        let finding = |message: String| Finding::new(Rule::UndefinedName, &script.path, span_of(root), message);
        if script.is_top_level(root.ctxt) && (type_imports.contains(&root.sym) || is_imported_type(skill, script, name))
        {
            let message = format!("{} is imported only as a type, so it is gone when the script runs.", quoted(name));
            findings.push(finding(message).help("Import and export it without `type`."));
        } else if script.is_undeclared(root) && platform_of(name).is_none() && !is_provided(name) && is_no_global(name)
        {
            let finding = finding(format!("{} is not declared, so using it throws a `ReferenceError`.", quoted(name)));
            // A bundled library, or a branch behind a switch, may keep such names in code that never runs.
            let is_sure =
                setting.conditions.is_empty() && skill.tools.iter().any(|tool| tool.script.path == script.path);
            findings.push(finding.help("Declare it, or import it.").severity(if is_sure {
                Severity::Error
            } else {
                Severity::Warning
            }));
        }
    }
    for call in usage.calls.iter().filter(|call| runs(&call.setting) && script.is_top_level(call.callee.root.ctxt)) {
        let (root, Some(member)) = (&call.callee.root, call.callee.first_key()) else { continue };
        if let Ok([declared]) = program.lookup(scope, &root.sym, Meaning::Runtime).as_deref()
            && let Declaration::Module(module) = declared.what
            && !call.is_optional
            && call.setting.conditions.iter().all(|tested| tested.root.sym != root.sym)
            && program.export(module, member, Meaning::Runtime).is_ok_and(|symbol| symbol.is_empty())
        {
            let message = format!("{} does not export {}.", quoted(&module.path), quoted(member));
            let finding = Finding::new(Rule::UndefinedName, &script.path, span_of(root), message);
            findings.push(finding.suggest(nearest(member, program.exported_values(module))));
        }
    }
    findings
}

/// Whether an import leads to something that only `export type` hands on.
fn is_imported_type<'a>(skill: &Skill<'a>, script: &'a Script, name: &str) -> bool {
    let program = &skill.program;
    let scope = program.module_scope(script);
    let lacks = |meaning| program.lookup(scope, name, meaning).map(|symbol| symbol.is_empty()).ok();
    script.is_typescript()
        && program.scope(scope).declared(name).all(|declared| matches!(declared.what, Declaration::Import { .. }))
        && lacks(Meaning::Runtime) == Some(true)
        && lacks(Meaning::Value) == Some(false)
}

/// A name in upper case counts only if it is in the style of a constant, which no global's is.
fn is_no_global(name: &str) -> bool {
    let is_constant = name.contains('_') && !name.contains(char::is_lowercase) && !name.starts_with('_');
    let is_lower_case = name.starts_with(char::is_lowercase) && !name.starts_with("webkit");
    is_constant || is_lower_case && !is_worker_global(name)
}
