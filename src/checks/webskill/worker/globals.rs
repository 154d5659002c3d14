//! What a script takes from another platform: its globals, and members such as `import.meta.env`.

use rustc_hash::FxHashSet;
use swc_ecma_ast::Ident;

use crate::base::text::Span;
use crate::findings::rules::Rule;
use crate::findings::{Finding, Severity, quoted};
use crate::parse::script::{Script, span_of};
use crate::semantic::globals::{Platform, platform_of};
use crate::semantic::guards::AbsentMember;
use crate::semantic::provided::ProvidedGlobals;
use crate::semantic::reachability::Reached;
use crate::semantic::usage::AbsentUse;

pub fn unavailable(
    script: &Script,
    reached: &Reached<'_>,
    provided: &ProvidedGlobals<'_>,
) -> Vec<Finding> {
    let usage = script.usage();
    let mut findings = Vec::new();

    let mut reported = FxHashSet::default();
    for read in &usage.reads {
        let name = &read.access.root;
        if script.is_global(name)
            && let Some(platform) = platform_of(&name.sym)
            && !provided.contains(&name.sym)
            && reached.must_work(script, &read.context)
            && reported.insert(&name.sym)
        {
            findings.push(unavailable_global(script, name, platform));
        }
    }

    // Each member is reported once, and where it throws if it does.
    let mut absent: Vec<&AbsentUse> = usage.absent.iter().collect();
    absent.sort_by_key(|each| !each.throws);
    let mut reported = FxHashSet::default();
    for each in absent {
        if reached.must_work(script, &each.context) && reported.insert(&each.member) {
            findings.push(unavailable_member(script, each));
        }
    }

    if let Some(&(span, _)) = usage
        .top_level_this
        .iter()
        .find(|(_, context)| reached.must_work(script, context))
    {
        let message = "`this` is `undefined` at the top level of a module, so using its member throws a `TypeError`.";
        let finding = Finding::new(Rule::UnavailableGlobal, &script.path, span, message);
        findings
            .push(finding.help("Use `globalThis` for the global object, or `export` the value."));
    }
    findings
}

fn unavailable_global(script: &Script, name: &Ident, platform: Platform) -> Finding {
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

fn unavailable_member(script: &Script, absent: &AbsentUse) -> Finding {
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
