//! Globals that only another platform has, and members such as `import.meta.env`.

use rustc_hash::FxHashSet;
use swc_ecma_ast::Ident;

use super::Worker;
use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Script, span_of};
use crate::semantic::globals::{Platform, platform_of};
use crate::semantic::guards::AbsentMember;
use crate::semantic::usage::AbsentUse;

pub fn unavailable_global(worker: &Worker<'_, '_>, script: &Script, findings: &mut Vec<Finding>) {
    globals_of_other_platforms(worker, script, findings);
    absent_members(worker, script, findings);
    top_level_this(worker, script, findings);
}

/// `document`, `process` and the like. Each is reported once.
fn globals_of_other_platforms(
    worker: &Worker<'_, '_>,
    script: &Script,
    findings: &mut Vec<Finding>,
) {
    let mut reported = FxHashSet::default();

    for read in &script.usage().reads {
        let name = &read.access.root;
        if script.is_global(name)
            && let Some(platform) = platform_of(&name.sym)
            && !worker.provided.contains(&name.sym)
            && worker.reached.must_work(script, &read.context)
            && reported.insert(&name.sym)
        {
            findings.push(report_global(script, name, platform));
        }
    }
}

/// `import.meta.env`, `navigator.clipboard` and the like.
fn absent_members(worker: &Worker<'_, '_>, script: &Script, findings: &mut Vec<Finding>) {
    // Each member is reported once, so the uses that throw come first.
    let mut uses: Vec<&AbsentUse> = script.usage().absent.iter().collect();
    uses.sort_by_key(|used| !used.throws);

    let mut reported = FxHashSet::default();
    for used in uses {
        if worker.reached.must_work(script, &used.context) && reported.insert(&used.member) {
            findings.push(report_member(script, used));
        }
    }
}

/// The first `this.name` outside all functions.
fn top_level_this(worker: &Worker<'_, '_>, script: &Script, findings: &mut Vec<Finding>) {
    let uses = &script.usage().top_level_this;
    let first_use = uses
        .iter()
        .find(|(_, context)| worker.reached.must_work(script, context));
    let Some(&(span, _)) = first_use else {
        return;
    };

    let message = "`this` is `undefined` at the top level of a module, so using its member throws a `TypeError`.";
    let finding = Finding::new(Rule::UnavailableGlobal, &script.path, span, message);
    findings.push(finding.help("Use `globalThis` for the global object, or `export` the value."));
}

fn report_global(script: &Script, name: &Ident, platform: Platform) -> Finding {
    let (owner, help) = match platform {
        Platform::Page => (
            "a page",
            "Return content for the host to show, and use `context` to ask the user. `self` is the Worker's global object.",
        ),
        Platform::CommonJs => ("CommonJS", "Use `import` and `export`."),
        Platform::Node => (
            "Node",
            "Use web APIs such as `TextEncoder`, `btoa` and `setTimeout`, and take settings as input.",
        ),
        Platform::Bun => (
            "Bun",
            "Use web APIs, and `context` to read the skill's files.",
        ),
        Platform::Deno => (
            "Deno",
            "Use web APIs, and `context` to read the skill's files.",
        ),
    };

    let span = Span::at(span_of(name).start, name.sym.len());
    let message = format!(
        "`{}` belongs to {owner} and does not exist in a Worker.",
        name.sym
    );
    Finding::new(Rule::UnavailableGlobal, &script.path, span, message).help(help)
}

fn report_member(script: &Script, absent: &AbsentUse) -> Finding {
    let (name, help) = match &absent.member {
        AbsentMember::ImportMeta(key) => (
            format!("import.meta.{key}"),
            "No bundler or Node fills in `import.meta` for a tool. Take settings as input, and read files with `context.readAsset`.",
        ),
        AbsentMember::Navigator(key) => (
            format!("navigator.{key}"),
            "Only a page has it. Return content for the host to show, or take the value as input.",
        ),
    };

    let (outcome, severity) = if absent.throws {
        (", so this throws a `TypeError`", Severity::Error)
    } else {
        ("", Severity::Warning)
    };
    let message = format!("{} is `undefined` in a Worker{outcome}.", quoted(&name));
    Finding::new(Rule::UnavailableGlobal, &script.path, absent.span, message)
        .severity(severity)
        .help(help)
}
